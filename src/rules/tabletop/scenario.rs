//! A tabletop scenario, and the little that changes in its game.

use crate::rules::KeyError;
use crate::rules::errata::{self, Side};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub title: String,
    rules: String,
    pub year: u32,
    #[serde(default)]
    pub briefing: String,
    /// It can only repeat what the errata say.
    #[serde(default, skip_serializing)]
    first: Option<Side>,
    #[serde(default)]
    will: StartingWill,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StartingWill {
    austrian: i32,
    italian: i32,
}

pub struct Tabletop {
    pub file: File,
    pub first: Side,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Position {
    pub turn: u32,
    pub to_move: Side,
    pub will: [i32; 2],
}

impl Tabletop {
    pub fn new(file: File) -> Result<Self, KeyError> {
        let File { title, year, .. } = &file;
        if !(1..=100).contains(&title.trim().chars().count()) || title.contains(char::is_control) {
            return Err(KeyError::new("title", "`title` must be one line of 1 to 100 characters"));
        }
        if file.briefing.chars().count() > 10_000 {
            return Err(KeyError::new("briefing", "a briefing may have 10,000 characters at most"));
        }
        let first = errata::first_to_move(*year).ok_or_else(|| {
            KeyError::new("year", format!("the errata know 1848, 1859 and 1866, not {year}"))
        })?;
        if file.first.is_some_and(|side| side != first) {
            let why = format!("by the errata the {} move first in {year}", first.name(*year));
            return Err(KeyError::new("first", why));
        }
        Ok(Self { file, first })
    }

    pub fn name(&self, side: Side) -> &'static str {
        side.name(self.file.year)
    }

    pub fn set_up(&self, turn: u32, to_move: Side) -> Position {
        Position { turn, to_move, will: [self.file.will.austrian, self.file.will.italian] }
    }
}
