//! Chapter 2: the pieces and the faces of the dice.

use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::Side;
use serde::{Deserialize, Serialize};

/// The most pieces in a battle, passengers included.
pub const MOST_PIECES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Infantry,
    Picciotti,
    Cavalry,
    Artillery,
    General,
    Garibaldi,
    Warship,
    Train,
}

impl Kind {
    /// Only a land unit has an arm.
    pub fn arm(self) -> Option<Arm> {
        match self {
            Self::Infantry | Self::Picciotti => Some(Arm::Infantry),
            Self::Cavalry => Some(Arm::Cavalry),
            Self::Artillery => Some(Arm::Artillery),
            Self::General | Self::Garibaldi | Self::Warship | Self::Train => None,
        }
    }

    pub fn is_unit(self) -> bool {
        self.arm().is_some()
    }

    pub fn is_general(self) -> bool {
        matches!(self, Self::General | Self::Garibaldi)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Infantry => "infantry",
            Self::Picciotti => "picciotti",
            Self::Cavalry => "cavalry",
            Self::Artillery => "artillery",
            Self::General | Self::Garibaldi => "general",
            Self::Warship => "warship",
            Self::Train => "train",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    Infantry,
    Cavalry,
    Artillery,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Face {
    Infantry,
    Cavalry,
    Artillery,
    Sabres,
    Flag,
}

impl Face {
    pub fn of(value: u32) -> Self {
        match value {
            ..=2 => Self::Infantry,
            3 => Self::Cavalry,
            4 => Self::Artillery,
            5 => Self::Sabres,
            _ => Self::Flag,
        }
    }

    pub fn symbol(arm: Arm) -> Self {
        [Self::Infantry, Self::Cavalry, Self::Artillery][arm as usize]
    }

    pub fn hits(self, kind: Kind) -> bool {
        self == Self::Sabres || kind.arm().map(Self::symbol) == Some(self)
    }
}

/// A piece's number in its battle, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PieceId(pub u8);

impl PieceId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PieceSet(u64);

impl PieceSet {
    pub fn contains(self, piece: PieceId) -> bool {
        self.0 >> piece.0 & 1 == 1
    }

    /// Whether it is new to the set.
    pub fn insert(&mut self, piece: PieceId) -> bool {
        let new = !self.contains(piece);
        self.0 |= 1 << piece.0;
        new
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> u8 {
        self.0.count_ones() as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Whereabouts {
    /// For a train, the hex of its locomotive.
    At(Hex),
    Aboard {
        train: PieceId,
        in_wagon: bool,
    },
    Fell(Hex),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub id: PieceId,
    pub side: Side,
    pub kind: Kind,
    pub whereabouts: Whereabouts,
    /// Figures, or the hits that a warship or train can still take.
    pub strength: u8,
    /// A train's wagon, until it is lost.
    pub wagon: Option<Hex>,
    /// Which way a locomotive faces: 1 toward the end of the railway's `track`, -1 toward its start.
    pub facing: i8,
    /// Standing orders for this piece alone.
    pub retreat: Option<RetreatOrder>,
    pub flags: Option<FlagOrder>,
}

impl Piece {
    /// Its hex, if it is on the board.
    pub fn at(&self) -> Option<Hex> {
        match self.whereabouts {
            Whereabouts::At(hex) => Some(hex),
            Whereabouts::Aboard { .. } | Whereabouts::Fell(_) => None,
        }
    }

    pub fn hexes(&self) -> HexSet {
        self.at().into_iter().chain(self.wagon).collect()
    }

    pub fn has_fallen(&self) -> bool {
        matches!(self.whereabouts, Whereabouts::Fell(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RetreatOrder {
    #[default]
    Cover,
    Near,
    Far,
    Ask,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FlagOrder {
    #[default]
    Hold,
    Yield,
}
