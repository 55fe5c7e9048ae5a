//! The replay page: one HTML file that holds a record, its maps and log, and a script that checks it.

use super::findings::Examination;
use super::luck::luck;
use super::story::Story;
use super::{Templates, one_line};
use crate::dice::Hash;
use crate::game::{Record, Replay, luck_of_sides};
use crate::registry;
use crate::rules::{Audience, Seat};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The checker is not a template, since a club's rewording must not be able to change it.
const SCRIPT: &str = concat!(
    include_str!("page/crypto.js"),
    include_str!("page/signatures.js"),
    include_str!("page/check.js"),
    include_str!("page/seals.js"),
    include_str!("page/dom.js"),
    include_str!("page/evidence.js"),
    include_str!("page/lens.js"),
    include_str!("page/shuttle.js"),
    include_str!("page/steps.js"),
    include_str!("page/main.js"),
);
const STYLE: &str = include_str!("page/style.css");

/// To stay under this many bytes, a page gives up maps. It never gives up any of its record or log.
const MOST_BYTES: usize = 5_000_000;
/// Room for the script, the style and the luck figures.
const FIXED_BYTES: usize = 120_000;
/// So many digits of each line's seal show the script how far a record is the one that the page was made from.
const MARK_DIGITS: usize = 8;

/// The page of any record whose first line can be read. Its maps stop at the first wrong line.
pub fn replay_page(templates: &Templates, text: &str) -> anyhow::Result<String> {
    objecting_page(templates, text, None)
}

/// Likewise. `objection` is why the record failed a check that the page cannot make, such as of a seal.
pub fn objecting_page(
    templates: &Templates,
    text: &str,
    objection: Option<&str>,
) -> anyhow::Result<String> {
    let record = Record::read(text);
    let examination = Examination::of(&record);
    let (findings, wrong) = match &examination.verdict {
        Ok(verified) => (json!(examination.findings(templates, verified)?), None),
        Err(wrong) => (Value::Null, Some(wrong.clone())),
    };
    drop(examination);
    let mut replay = Replay::new(&record, registry::recorded, None)?;
    let scenario = replay.game.scenario.clone();
    // Base64 makes four bytes of three.
    let taken = text.len() + findings.to_string().len() + record.lines.len() * MARK_DIGITS;
    let room = ((MOST_BYTES - FIXED_BYTES) / 4 * 3).saturating_sub(taken);
    let sound = wrong.as_ref().map_or(record.lines.len(), |wrong| wrong.line as usize - 1);
    let audiences = match scenario.is_foggy() && !replay.is_blind() {
        true => vec![Audience::Umpire, Seat::A.into(), Seat::B.into()],
        false => vec![Audience::Public],
    };
    let story = |audience: &Audience| Story::of(*audience, sound, room / audiences.len());
    let (mut stories, mut marks) = (audiences.iter().map(story).collect::<Vec<_>>(), String::new());
    for _ in 0..sound {
        let Some(_) = replay.step()? else { break };
        marks += &replay.game.progress.seal.to_string()[..MARK_DIGITS];
        stories.iter_mut().try_for_each(|story| story.add(&replay, templates))?;
    }
    let stories = stories.into_iter().map(Story::packed).collect::<Result<Vec<_>, _>>()?;
    let view = |(audience, story): (&Audience, &Vec<u8>)| json!({ "side": audience.seat().map(|seat| scenario.side(seat)), "bytes": story.len() });
    let lines = replay.game.progress.lines as usize;
    let replayed = replay.lines().filter(|_| !replay.is_blind());
    let luck = luck(templates, &*scenario, &luck_of_sides(&*scenario, replayed))?;

    let heading = scenario.heading();
    let notes = json!({
        "names": scenario.by_side(|seat| &heading.sides[seat].name),
        "seal": replay.game.progress.seal,
        "lines": lines,
        "marks": marks,
        "views": audiences.iter().zip(&stories).map(view).collect::<Value>(),
        "wrong": wrong.map(|wrong| json!({ "line": wrong.line, "why": wrong.why })),
        "objection": objection,
        "findings": findings,
    });
    let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
    // A browser hashes these after making its own line ends, whatever a checkout made of them.
    let [script, style] = [SCRIPT, STYLE].map(|text| text.replace('\r', ""));
    // Only marks pass through the template, which would copy the bulk several times. No record
    // can hold its own hash.
    let mark = format!("bulk{}", Hash::of(text));
    let facts = json!({
        "title": one_line(&heading.title),
        "game": replay.game.progress.id,
        "luck": luck,
        "rules_wait": replay.is_blind(),
        "record": format!("{mark}r"),
        "notes": BASE64_STANDARD.encode(notes.to_string()),
        "story": format!("{mark}s"),
        "script_hash": hash(&script),
        "style_hash": hash(&style),
        "script": script,
        "style": style,
    });
    drop(replay);
    drop(record);
    let (frame, story) = (templates.render("replay/page.html", facts)?, stories.concat());
    let mut page = String::with_capacity(frame.len() + (text.len() + story.len()) / 3 * 4 + 8);
    let mut pieces = frame.split(&mark);
    page.extend(pieces.next());
    for piece in pieces {
        let bulk = if piece.starts_with('r') { text.as_bytes() } else { &story };
        BASE64_STANDARD.encode_string(bulk, &mut page);
        page.extend(piece.get(1..));
    }
    Ok(page)
}

#[cfg(test)]
pub mod tests;
