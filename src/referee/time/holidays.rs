//! The club's holidays, as one game knows them.

use super::evidence::Stretch;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Holidays {
    /// In order, and apart. The shell loads them.
    #[serde(skip)]
    all: Vec<Stretch>,
    /// Those that the players have heard of, until they have heard of the end too.
    told: Vec<Stretch>,
}

/// What is left of each from now on.
fn remaining(holidays: &[Stretch], now: Timestamp) -> impl Iterator<Item = Stretch> {
    holidays.iter().filter(move |(_, end)| *end > now).map(move |&(from, end)| (from.max(now), end))
}

impl Holidays {
    /// `holidays` come in the order of their beginnings. Those that meet become one.
    pub fn set(&mut self, holidays: impl IntoIterator<Item = Stretch>) {
        self.all.clear();
        for (from, until) in holidays {
            match self.all.last_mut().filter(|(_, end)| *end >= from) {
                Some((_, end)) => *end = until.max(*end),
                None => self.all.push((from, until)),
            }
        }
    }

    pub fn all(&self) -> &[Stretch] {
        &self.all
    }

    /// Those that are not over.
    pub fn coming(&self, now: Timestamp) -> impl Iterator<Item = Stretch> {
        self.all.iter().copied().filter(move |(_, end)| *end > now)
    }

    /// Whether one has been called, changed or called off since the players were told.
    pub fn are_news(&self, now: Timestamp) -> bool {
        !remaining(&self.all, now).eq(remaining(&self.told, now))
    }

    /// Whether the players were told of time off that they are not to have.
    pub fn are_cut_short(&self, now: Timestamp) -> bool {
        let stands = |(from, end): Stretch| self.all.iter().any(|it| it.0 <= from && end <= it.1);
        !remaining(&self.told, now).all(stands)
    }

    /// When the first that the players have heard of ends.
    pub fn next_end(&self) -> Option<Timestamp> {
        self.told.first().map(|(_, end)| *end)
    }

    pub fn mark_told(&mut self, now: Timestamp) {
        self.told = self.coming(now).collect();
    }
}
