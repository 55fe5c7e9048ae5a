//! The replay page: one HTML file that holds a record, its maps and log, and a script that checks it.

use super::{Block, Reading, Templates, one_line};
use crate::game::{Game, Record, Replay, fortunes};
use crate::registry::{self, Sketch};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use std::collections::HashMap;

/// The checker is not a template, since a club's rewording must not be able to change it.
const SCRIPT: &str = concat!(
    include_str!("page/crypto.js"),
    include_str!("page/check.js"),
    include_str!("page/dom.js"),
    include_str!("page/evidence.js"),
    include_str!("page/steps.js"),
    include_str!("page/main.js"),
);
const STYLE: &str = include_str!("page/style.css");

/// Past this many bytes of SVG, which compress to about 3 MB, not every line gets a map of its own.
const MOST_DRAWN: usize = 18 << 20;

/// A line of the record as the page shows it.
#[derive(Serialize)]
struct Step {
    log: Vec<Block>,
    /// Missing where the last map serves.
    map: Option<Map>,
}

#[derive(Serialize)]
struct Map {
    /// The number of the sheet that `overlay` is drawn on.
    sheet: usize,
    overlay: String,
    alt: String,
}

/// The maps of a page. Each backdrop is kept once, as a whole SVG file.
#[derive(Default)]
struct Atlas {
    sheets: HashMap<String, usize>,
    bytes: usize,
}

impl Atlas {
    fn draw(&mut self, game: &Game) -> anyhow::Result<Map> {
        let scenario = &*game.scenario;
        let sketch = Reading { game, reader: None }.sketch();
        let picture = sketch.unwrap_or_else(|| Sketch::set_up(scenario)).draw(scenario)?;
        let next = self.sheets.len();
        let sheet = *self.sheets.entry(picture.document(&[&picture.backdrop])).or_insert(next);
        self.bytes +=
            picture.overlay.len() + if sheet == next { picture.backdrop.len() } else { 0 };
        Ok(Map { sheet, overlay: picture.overlay, alt: picture.alt })
    }

    /// Whether the maps so far leave room for another, this many lines through a record.
    fn has_room(&self, line: usize, lines: usize) -> bool {
        let head_start = MOST_DRAWN / 8;
        line == lines || self.bytes <= head_start + (MOST_DRAWN - head_start) / lines * line
    }

    fn into_sheets(self) -> Vec<String> {
        let mut sheets: Vec<_> = self.sheets.into_iter().collect();
        sheets.sort_unstable_by_key(|(_, number)| *number);
        sheets.into_iter().map(|(sheet, _)| sheet).collect()
    }
}

impl Templates {
    /// The page of any record whose first line can be read. Its maps stop at the first wrong line.
    pub fn page(&self, text: &str) -> anyhow::Result<String> {
        let record = Record::read(text);
        let mut replay = Replay::new(&record, registry::recorded, None)?;
        let scenario = replay.game.scenario.clone();
        let (mut steps, mut atlas) = (Vec::new(), Atlas::default());
        let wrong = loop {
            let line = match replay.step() {
                Ok(Some(line)) => line,
                Ok(None) => break None,
                Err(wrong) => break Some(json!({ "line": wrong.line, "why": wrong.why })),
            };
            let log = Block::read(&self.record_log(&*scenario, [line]));
            let room = atlas.has_room(steps.len() + 1, record.lines.len());
            steps.push(Step { log, map: room.then(|| atlas.draw(&replay.game)).transpose()? });
        };
        let replayed = record.lines.iter().take(steps.len()).map(|(line, _)| line);
        let luck = self.luck(&*scenario, &fortunes(&*scenario, replayed))?;

        let heading = scenario.heading();
        let story = serde_json::to_vec(&json!({ "sheets": atlas.into_sheets(), "steps": steps }))?;
        let notes = json!({
            "names": scenario.by_side(|seat| &heading.sides[seat].name),
            "seal": replay.game.progress.seal,
            "lines": steps.len(),
            "wrong": wrong,
        });
        let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
        // A browser hashes these after making its own line ends, whatever a checkout made of them.
        let [script, style] = [SCRIPT, STYLE].map(|text| text.replace('\r', ""));
        let facts = json!({
            "title": one_line(&heading.title),
            "game": replay.game.progress.id,
            "luck": luck,
            "record": BASE64_STANDARD.encode(text),
            "notes": BASE64_STANDARD.encode(notes.to_string()),
            "story": BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&story, 6)),
            "script_hash": hash(&script),
            "style_hash": hash(&style),
            "script": script,
            "style": style,
        });
        self.render("replay/page.html", facts)
    }
}

#[cfg(test)]
mod tests;
