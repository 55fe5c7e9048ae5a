//! The map and the log after each line of a record, packed for the replay page.

use super::Block;
use crate::game::Game;
use crate::registry::Sketch;
use crate::rules::Audience;
use serde::Serialize;
use serde_json::json;
use std::collections::{BTreeMap, HashMap, HashSet};

/// No more maps than this are drawn, however long the record.
const MOST_MAPS: usize = 2_000;

pub struct Story {
    steps: Vec<Step>,
    /// Each backdrop as a whole SVG file, with its number.
    sheets: HashMap<String, usize>,
    /// How many lines are expected.
    lines: usize,
    /// One line in so many has a map, and so has the last.
    stride: usize,
}

#[derive(Serialize)]
struct Step {
    log: Vec<Block>,
    map: Option<Map>,
}

#[derive(Serialize)]
struct Map {
    /// The sheet that `overlay` is drawn on.
    sheet: usize,
    overlay: String,
    alt: String,
}

impl Story {
    pub fn of(lines: usize) -> Self {
        let stride = lines.div_ceil(MOST_MAPS).max(1);
        Self { steps: Vec::new(), sheets: HashMap::new(), lines, stride }
    }

    fn has_map(&self, index: usize) -> bool {
        index.is_multiple_of(self.stride) || index + 1 == self.lines
    }

    /// The next line, with the game as it then stands.
    pub fn add(&mut self, game: &Game, log: Vec<Block>) -> anyhow::Result<()> {
        let map = self.has_map(self.steps.len()).then(|| self.draw(game)).transpose()?;
        self.steps.push(Step { log, map });
        Ok(())
    }

    fn draw(&mut self, game: &Game) -> anyhow::Result<Map> {
        let scenario = &*game.scenario;
        let picture = Sketch::of(game, Audience::Public).draw(scenario)?;
        let next = self.sheets.len();
        let sheet = *self.sheets.entry(picture.document(&[&picture.backdrop])).or_insert(next);
        Ok(Map { sheet, overlay: picture.overlay, alt: picture.alt })
    }

    /// JSON in zlib's format. Every other map is dropped until it fits in `room` bytes.
    pub fn packed(mut self, room: usize) -> serde_json::Result<Vec<u8>> {
        loop {
            let used: HashSet<_> =
                self.steps.iter().flat_map(|step| &step.map).map(|map| map.sheet).collect();
            self.sheets.retain(|_, number| used.contains(number));
            let sheets: BTreeMap<_, _> = self.sheets.iter().map(|(svg, n)| (n, svg)).collect();
            let story = serde_json::to_vec(&json!({ "sheets": sheets, "steps": self.steps }))?;
            let packed = miniz_oxide::deflate::compress_to_vec_zlib(&story, 6);
            if packed.len() <= room || self.stride >= self.steps.len() {
                return Ok(packed);
            }
            self.stride *= 2;
            for index in 0..self.steps.len() {
                if !self.has_map(index) {
                    self.steps[index].map = None;
                }
            }
        }
    }
}
