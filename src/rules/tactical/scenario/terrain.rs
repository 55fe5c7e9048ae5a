//! Chapters 1 and 3: the sides, the sections and the kinds of ground.

use crate::hex::pointy::{Hex, ROWS};
use crate::rules::Seat;
use crate::rules::seat::indexes_pairs;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Bourbon,
    Garibaldini,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Bourbon, Self::Garibaldini];

    pub fn of(seat: Seat) -> Self {
        Self::BOTH[seat]
    }

    pub fn seat(self) -> Seat {
        Seat::BOTH[self]
    }

    pub fn enemy(self) -> Self {
        Self::of(self.seat().other())
    }

    pub fn id(self) -> &'static str {
        ["bourbon", "garibaldini"][self]
    }

    /// As it stands after "the".
    pub fn name(self) -> &'static str {
        ["Bourbons", "Garibaldini"][self]
    }
}

indexes_pairs!(Side);

/// The edge of the board toward which a side retreats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    North,
    South,
}

impl Edge {
    pub fn opposite(self) -> Self {
        match self {
            Self::North => Self::South,
            Self::South => Self::North,
        }
    }

    pub fn row(self) -> u8 {
        match self {
            Self::North => 1,
            Self::South => ROWS,
        }
    }

    /// The row so many steps nearer to this edge, which may be off the board.
    pub fn behind(self, row: u8, steps: u8) -> u8 {
        match self {
            Self::North => row.saturating_sub(steps),
            Self::South => row.saturating_add(steps),
        }
    }
}

/// Left and right are the picture's, for both players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    Left,
    Center,
    Right,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Left, Self::Center, Self::Right];

    pub fn name(self) -> &'static str {
        ["left", "center", "right"][self as usize]
    }

    /// The two lines run through the centres of `d` and `i` on even rows.
    pub fn holds(self, hex: Hex) -> bool {
        match self {
            Self::Left => hex.east() <= 7,
            Self::Center => (7..=17).contains(&hex.east()),
            Self::Right => hex.east() >= 17,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    Clear,
    Beach,
    Bridge,
    Woods,
    Town,
    Homestead,
    Orchard,
    Wall,
    Hill,
    Waterway,
    Rough,
    Sea,
}

impl Terrain {
    /// As it stands after "the".
    pub fn name(self) -> &'static str {
        match self {
            Self::Clear => "open ground",
            Self::Beach => "beach",
            Self::Bridge => "bridge",
            Self::Woods => "wood",
            Self::Town => "town",
            Self::Homestead => "homestead",
            Self::Orchard => "orchard",
            Self::Wall => "wall",
            Self::Hill => "hill",
            Self::Waterway => "waterway",
            Self::Rough => "rough ground",
            Self::Sea => "sea",
        }
    }
}
