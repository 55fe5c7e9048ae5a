//! Checking an archive: every record, and then the table, worked out again from them.
//! Nothing is written to disk, and one record is held at a time.

use super::archive::{FORMAT, MANIFEST, Manifest};
use super::sheet::{Encounter, Sheet};
use super::state::MOST_PLAYERS;
use super::table::walkover;
use crate::club::results::Conclusion;
use crate::dice::Hash;
use crate::game::Record;
use crate::game::record::{MOST_BYTES, check_line};
use crate::report::{Examination, Templates, Verdict, one_line};
use crate::signing::PublicKey;
use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use serde::Serialize;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

const MOST_GAMES: usize = MOST_PLAYERS * (MOST_PLAYERS - 1);
/// With room for the folders and notes that come of packing it again.
const MOST_ENTRIES: usize = 5 * MOST_GAMES;
const MOST_UNPACKED: u64 = 256 << 20;
const LONGEST_MANIFEST: u64 = 256 << 10;
const DAMAGED: &str = "the archive is damaged or cut short; fetch a whole copy";

fn is_gzipped(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// A browser may have taken the gzip off.
pub fn is_archive(bytes: &[u8]) -> bool {
    is_gzipped(bytes) || matches!(bytes.get(257..263), Some(b"ustar\0" | b"ustar "))
}

/// A record that verifies, and whose game has ended.
#[derive(Serialize)]
struct Checked {
    game: String,
    seal: Hash,
    throws: usize,
    /// Rollbacks, restores and moderators' acts.
    interventions: usize,
    /// What `verify` would have the host explain.
    questions: usize,
    #[serde(skip)]
    host_key: Option<PublicKey>,
    #[serde(skip)]
    scenario: (String, Hash),
    #[serde(skip)]
    conclusion: Conclusion,
}

fn check_record(templates: &Templates, text: &str) -> Result<Result<Checked, String>> {
    let record = Record::read(text);
    let examination = Examination::of(&record);
    let verified = match &examination.verdict {
        Ok(verified) => verified,
        Err(fault) => return Ok(Err(format!("is wrong at {fault}"))),
    };
    let Some(conclusion) = Conclusion::of(&record) else {
        return Ok(Err("stops before its game has ended".to_owned()));
    };
    let (created, verdict) = (record.created()?, examination.verdict(templates, &[])?);
    let identity = json!([created.rules, created.revision, created.fog, created.scenario]);
    let title = one_line(&verified.game.scenario.heading().title);
    Ok(Ok(Checked {
        game: created.game.clone(),
        seal: verified.game.progress.seal,
        throws: verified.throws,
        interventions: verified.interventions.len(),
        questions: verdict.json["questions"].as_array().map_or(0, Vec::len),
        host_key: verified.host_key,
        scenario: (title, Hash::of(identity.to_string())),
        conclusion,
    }))
}

#[derive(Default)]
struct Contents {
    manifest: Option<String>,
    /// By their games' ids.
    records: BTreeMap<String, Checked>,
    faults: Vec<String>,
}

impl Contents {
    fn read(templates: &Templates, bytes: &[u8]) -> Result<Self> {
        let unpacked: Box<dyn Read> =
            if is_gzipped(bytes) { Box::new(GzDecoder::new(bytes)) } else { Box::new(bytes) };
        let (mut archive, mut contents) = (tar::Archive::new(unpacked), Self::default());
        let (mut total, mut records) = (0u64, 0);
        // Raw, or the reader would take a long name into memory whatever its length.
        for (entry, number) in archive.entries().context(DAMAGED)?.raw(true).zip(1..) {
            let mut entry = entry.ok().context(DAMAGED)?;
            total = total.saturating_add(entry.size());
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let name = one_line(path.rsplit('/').next().unwrap_or_default());
            let is_file = entry.header().entry_type().is_file() && !name.starts_with('.');
            let is_record = is_file && name.ends_with(".jsonl");
            records += usize::from(is_record);
            ensure!(
                number <= MOST_ENTRIES && records <= MOST_GAMES && total <= MOST_UNPACKED,
                "the archive is past the limit of {MOST_GAMES} games, or of {} MB unpacked",
                MOST_UNPACKED >> 20
            );
            if !(is_record || (is_file && name == MANIFEST)) {
                continue;
            }
            let (size, most) =
                (entry.size(), if is_record { MOST_BYTES as u64 } else { LONGEST_MANIFEST });
            ensure!(size <= most, "{name} in the archive is larger than any that a host writes");
            let mut text = String::new();
            ensure!(entry.read_to_string(&mut text).is_ok_and(|it| it as u64 == size), DAMAGED);
            match is_record {
                true => contents.add(&name, check_record(templates, &text)?),
                false => ensure!(
                    contents.manifest.replace(text).is_none(),
                    "the archive has {MANIFEST} twice"
                ),
            }
        }
        Ok(contents)
    }

    fn add(&mut self, file: &str, checked: Result<Checked, String>) {
        match checked.map(|it| self.records.insert(it.game.clone(), it)) {
            Ok(None) => {}
            Ok(Some(_)) => self.faults.push(format!("{file} is a second record of its game.")),
            Err(why) => self.faults.push(format!("{file} {}.", one_line(&why))),
        }
    }
}

/// Fails unless its pairings are a whole round robin, so that its numbers can be used as indices.
fn read_manifest(text: &str) -> Result<Manifest, String> {
    let manifest: Manifest = serde_json::from_str(text).map_err(|_| {
        format!("{MANIFEST} cannot be read. If a newer version wrote it, upgrade this one.")
    })?;
    if manifest.tournament_format != FORMAT {
        return Err(format!("{MANIFEST} was written by a newer version; upgrade this one."));
    }
    check_line(text.trim(), manifest.host_key)
        .map_err(|_| format!("{MANIFEST} has been changed since the host signed it."))?;
    let Sheet { players, games, .. } = &manifest.tournament;
    let pairs: BTreeSet<_> = games.iter().map(|it| it.players).collect();
    let is_whole = (2..=MOST_PLAYERS).contains(&players.len())
        && [games.len(), pairs.len()] == [players.len() * (players.len() - 1); 2]
        && pairs.iter().all(|[a, b]| a != b && *a.max(b) < players.len());
    let why = "Its games are not those of a round robin in which each pair plays both sides.";
    if is_whole { Ok(manifest) } else { Err(why.to_owned()) }
}

/// The tournament with the points that its records give, and all in which the manifest is at odds with them.
fn recompute(manifest: &Manifest, records: &BTreeMap<String, Checked>) -> (Sheet, Vec<String>) {
    let (mut sheet, mut faults) = (manifest.tournament.clone(), Vec::new());
    let (mut unused, scenario): (BTreeSet<_>, _) =
        (records.keys().collect(), records.values().next().map(|it| it.scenario.1));
    for Encounter { game, players, half_points, .. } in &mut sheet.games {
        let [a, b] = players.map(|player| &sheet.players[player]);
        let found = match game.as_ref().map(|game| (game, records.get(game))) {
            None => walkover([a.withdrawn, b.withdrawn])
                .ok_or("was never played, and neither had withdrawn"),
            Some((_, None)) => Err("has no sound record in the archive"),
            Some((game, Some(_))) if !unused.remove(game) => {
                Err("has the record of another pairing")
            }
            Some((game, Some(it))) if manifest.seals.get(game) != Some(&it.seal) => {
                Err("has another record than the one that the host listed")
            }
            Some((_, Some(it))) if it.host_key != Some(manifest.host_key) => {
                Err("was signed by another host")
            }
            Some((_, Some(it)))
                if (&it.scenario.0, Some(it.scenario.1), &it.conclusion.sides)
                    != (&sheet.title, scenario, &sheet.sides) =>
            {
                Err("was not played on the same scenario as the rest")
            }
            Some((_, Some(it))) => Ok(it.conclusion.points),
        };
        let is_misstated = found.is_ok() && found.ok() != *half_points;
        if let Some(why) = found.err().or(is_misstated.then_some("is listed with the wrong result"))
        {
            let id = game.as_ref().map(|game| format!(" ({game})")).unwrap_or_default();
            faults.push(one_line(&format!("The game of {} against {}{id} {why}.", a.name, b.name)));
        }
        *half_points = found.ok();
    }
    let stray = |game| one_line(&format!("The record of game {game} belongs to no pairing."));
    faults.extend(unused.into_iter().map(stray));
    if faults.is_empty() && sheet.table() != manifest.table {
        faults.push("The host's table is not the one that the results give.".to_owned());
    }
    (sheet, faults)
}

/// An error means that nothing could be checked.
pub fn audit(templates: &Templates, bytes: &[u8]) -> Result<Verdict> {
    let Contents { manifest, records, mut faults } = Contents::read(templates, bytes)?;
    let Some(manifest) = manifest else {
        bail!("it has no {MANIFEST}, so it is not a tournament's archive, and nothing was checked")
    };
    let mut json = json!({});
    match read_manifest(&manifest) {
        Ok(manifest) => {
            let (sheet, more) = recompute(&manifest, &records);
            faults.extend(more);
            json = sheet.json();
            json["host_key"] = json!(manifest.host_key);
        }
        Err(why) => faults.push(why),
    }
    json["valid"] = faults.is_empty().into();
    json["why"] = json!(faults.first());
    json["faults"] = faults.into();
    json["records"] = json!(records.values().collect::<Vec<_>>());
    let letter = templates.club_letter("audited", false, json.clone())?;
    Ok(Verdict { letter, json })
}
