//! The two places at a table, whatever a game calls its sides.

use serde::{Deserialize, Serialize};

/// `A` is the side whose id comes first in the alphabet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Seat {
    A,
    B,
}

impl Seat {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

/// Whom a position, an event or a picture is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Audience {
    Side(Seat),
    /// Knows only what both sides are told.
    Public,
    /// Sees all, and so is for a game that has ended.
    Umpire,
}

impl Audience {
    pub fn seat(self) -> Option<Seat> {
        match self {
            Self::Side(seat) => Some(seat),
            Self::Public | Self::Umpire => None,
        }
    }
}

impl From<Seat> for Audience {
    fn from(seat: Seat) -> Self {
        Self::Side(seat)
    }
}

/// Lets an enum of two pick its own from a pair.
macro_rules! indexes_pairs {
    ($side:ty) => {
        impl<T> std::ops::Index<$side> for [T; 2] {
            type Output = T;

            fn index(&self, side: $side) -> &T {
                &self[side as usize]
            }
        }

        impl<T> std::ops::IndexMut<$side> for [T; 2] {
            fn index_mut(&mut self, side: $side) -> &mut T {
                &mut self[side as usize]
            }
        }
    };
}
pub(super) use indexes_pairs;

indexes_pairs!(Seat);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Won(Seat),
    Draw,
}
