//! The map and the log after each line of a record, packed for the replay page.

use super::{Block, Templates};
use crate::game::{Game, Replay};
use crate::registry::Sketch;
use crate::rules::Audience;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, BufRead, BufReader, BufWriter, Write};

/// No more maps than this are drawn, however long the record.
const MOST_MAPS: usize = 2_000;
/// More bytes of maps than this could not be packed into any page, so they are not held.
const MOST_MAP_BYTES: usize = 96 << 20;

pub struct Story {
    /// A line of JSON for each step. It is kept packed, since a log can be larger than its record.
    logs: ZlibEncoder<Vec<u8>>,
    steps: usize,
    maps: Maps,
    /// The bytes that the packed story should fit in.
    room: usize,
}

struct Maps {
    audience: Audience,
    by_step: BTreeMap<usize, Map>,
    /// Each backdrop as a whole SVG file, with its number.
    sheets: HashMap<String, usize>,
    /// How many lines are expected.
    lines: usize,
    /// One line in so many has a map, and so has the last.
    stride: usize,
}

#[derive(Serialize)]
struct Map {
    /// The sheet that `overlay` is drawn on.
    sheet: usize,
    overlay: String,
    alt: String,
}

impl Story {
    pub fn of(audience: Audience, lines: usize, room: usize) -> Self {
        let stride = if room == 0 { lines } else { lines.div_ceil(MOST_MAPS) }.max(1);
        let maps =
            Maps { audience, by_step: BTreeMap::new(), sheets: HashMap::new(), lines, stride };
        Self { logs: ZlibEncoder::new(Vec::new(), Compression::fast()), steps: 0, maps, room }
    }

    /// The line that `replay` has just played.
    pub fn add(&mut self, replay: &Replay<'_>, templates: &Templates) -> anyhow::Result<()> {
        let (scenario, line) = (&*replay.game.scenario, replay.last_line());
        // A blind replay has only the public events, and the board as it began.
        let log = match replay.is_blind() && line.entry.has_events() {
            true => templates.log(scenario, &line.entry.events()),
            false => templates.record_log(scenario, [line], self.maps.audience),
        };
        let log = &Block::read(&log);
        if self.maps.is_wanted(self.steps) && (self.steps == 0 || !replay.is_blind()) {
            self.maps.draw(self.steps, &replay.standing())?;
        }
        self.steps += 1;
        self.logs.write_all(&serde_json::to_vec(log)?)?;
        Ok(self.logs.write_all(b"\n")?)
    }

    /// JSON in zlib's format. Every other map is dropped until it fits in its room.
    pub fn packed(self) -> io::Result<Vec<u8>> {
        let (logs, mut maps) = (self.logs.finish()?, self.maps);
        loop {
            let packed = pack(&logs, &maps)?;
            if packed.len() <= self.room || maps.stride >= self.steps {
                return Ok(packed);
            }
            maps.thin();
        }
    }
}

fn pack(logs: &[u8], maps: &Maps) -> io::Result<Vec<u8>> {
    let mut out = BufWriter::new(ZlibEncoder::new(Vec::new(), Compression::new(6)));
    let sheets: BTreeMap<_, _> = maps.sheets.iter().map(|(svg, n)| (n, svg)).collect();
    write!(out, r#"{{"sheets":{},"steps":["#, serde_json::to_string(&sheets)?)?;
    for (step, log) in BufReader::new(ZlibDecoder::new(logs)).lines().enumerate() {
        let (comma, map) = (if step == 0 { "" } else { "," }, maps.by_step.get(&step));
        write!(out, r#"{comma}{{"log":{},"map":{}}}"#, log?, serde_json::to_string(&map)?)?;
    }
    out.write_all(b"]}")?;
    out.into_inner()?.finish()
}

impl Maps {
    fn is_wanted(&self, step: usize) -> bool {
        step.is_multiple_of(self.stride) || step + 1 == self.lines
    }

    fn draw(&mut self, step: usize, game: &Game) -> anyhow::Result<()> {
        let picture = Sketch::of(game, self.audience).draw(&*game.scenario)?;
        let sheet = *self.sheets.entry(picture.document(&[&picture.backdrop])).or_insert(step);
        self.by_step.insert(step, Map { sheet, overlay: picture.overlay, alt: picture.alt });
        while self.bytes() > MOST_MAP_BYTES && self.stride < self.lines {
            self.thin();
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        let overlays = self.by_step.values().map(|map| &map.overlay);
        overlays.chain(self.sheets.keys()).map(String::len).sum()
    }

    /// Drops every other map.
    fn thin(&mut self) {
        self.stride *= 2;
        let all = std::mem::take(&mut self.by_step);
        self.by_step = all.into_iter().filter(|(step, _)| self.is_wanted(*step)).collect();
        let used: HashSet<_> = self.by_step.values().map(|map| map.sheet).collect();
        self.sheets.retain(|_, number| used.contains(number));
    }
}
