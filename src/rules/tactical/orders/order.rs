//! Chapter 10: orders tied to pieces and hexes.

use crate::dice::Card;
use crate::hex::pointy::Hex;
use crate::rules::tactical::{FlagOrder, PieceId, RetreatOrder, Section, Side};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub side: Side,
    pub act: Act,
}

pub type Landing = SmallVec<[Hex; 2]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    Play {
        card: Card,
        section: Option<Section>,
    },
    Move {
        piece: Named,
        to: Hex,
        unload: Landing,
    },
    Attack {
        piece: Named,
        targets: SmallVec<[Named; 4]>,
        advance: bool,
    },
    Special(Task, Named),
    Unload {
        train: Named,
        onto: Landing,
    },
    Retreat(Hex),
    /// A piece comes with the number of its battle, since the order may outlast that.
    Standing {
        rule: StandingOrder,
        piece: Option<(usize, Named)>,
    },
    Done,
}

/// What a hex in an order stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Named {
    /// The piece that stood there in the rehearsal, wherever it has gone since.
    Piece(PieceId, Hex),
    /// The hex was empty, so whoever is there when the line runs.
    Whoever(Hex),
    /// Likewise, where a general is meant.
    General(Hex),
}

impl Named {
    pub fn hex(self) -> Hex {
        let (Self::Piece(_, hex) | Self::Whoever(hex) | Self::General(hex)) = self;
        hex
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Build,
    Restore,
    Recall,
    Snipe,
}

impl Task {
    pub const ALL: [Self; 4] = [Self::Build, Self::Restore, Self::Recall, Self::Snipe];

    pub fn verb(self) -> &'static str {
        ["build", "restore", "recall", "snipe"][self as usize]
    }

    pub fn card(self) -> &'static str {
        ["fieldworks", "rally", "short supply", "sharpshooter"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandingOrder {
    Retreat(RetreatOrder),
    Flags(FlagOrder),
}
