//! What a throw put at stake, from which each side's luck is reckoned.

use super::Seat;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chance {
    /// Whose throw it was.
    pub seat: Seat,
    /// The number of the throw.
    pub throw: u32,
    pub stakes: Vec<Stake>,
}

/// What is counted. Each is added up apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Hits,
    /// Marches that went as ordered.
    Marches,
    Pips,
}

/// How a throw of six-sided dice is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stake {
    pub measure: Measure,
    /// What each face, from 1 to 6, is worth.
    pub faces: [u32; 6],
    /// The worth of the whole throw is divided by this, and rounded down.
    pub divisor: u32,
}

impl Chance {
    pub fn new(seat: Seat, throw: u32) -> Self {
        Self { seat, throw, stakes: Vec::new() }
    }

    pub fn scoring(self, measure: Measure, worth: impl Fn(u32) -> u32) -> Self {
        self.scoring_per(measure, 1, worth)
    }

    pub fn scoring_per(
        mut self,
        measure: Measure,
        divisor: u32,
        worth: impl Fn(u32) -> u32,
    ) -> Self {
        self.stakes.push(Stake { measure, faces: [1, 2, 3, 4, 5, 6].map(worth), divisor });
        self
    }
}
