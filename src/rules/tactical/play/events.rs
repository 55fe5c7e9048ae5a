//! What happens in a battle, as public facts with their reasons.

use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::{
    Effect, Face, FlagOrder, Kind, PieceId, RetreatOrder, Section, Side, Terrain,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

/// Every hex from the start to the end, both included.
pub type Path = SmallVec<[Hex; 8]>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Who {
    pub id: PieceId,
    pub side: Side,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<SmolStr>,
}

/// A throw of battle dice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    /// The number of the throw.
    pub n: u32,
    pub values: SmallVec<[u8; 16]>,
    pub faces: SmallVec<[Face; 16]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// `battle` counts from 1. The events before it belong to another battlefield.
    BattleBegan {
        battle: usize,
        title: SmolStr,
    },
    TurnBegan {
        turn: u32,
        side: Side,
    },
    CardPlayed {
        side: Side,
        card: SmolStr,
        /// The card that a counterattack repeats.
        repeats: Option<SmolStr>,
        section: Option<Section>,
        effect: Effect,
        /// What a battle cry or rally throws; a preview has the number and no roll.
        dice: u8,
        roll: Option<Roll>,
    },
    /// A train's path is its locomotive's.
    Moved {
        piece: Who,
        general: Option<Who>,
        path: Path,
        place: Option<SmolStr>,
    },
    Unloaded {
        piece: Who,
        from: Hex,
        to: Hex,
        chosen: bool,
    },
    StayedAboard {
        piece: Who,
    },
    Attacked(Attack),
    FlagsIgnored {
        piece: Who,
        flags: u8,
    },
    RetreatAsked {
        piece: Who,
        at: Hex,
        choices: HexSet,
    },
    /// The path is one hex long if it could not move at all. `flags` is those not ignored, `short` the
    /// hexes not made, and `by` the standing order that chose among several ends.
    Retreated {
        piece: Who,
        general: Option<Who>,
        flags: u8,
        path: Path,
        short: u8,
        by: Option<RetreatOrder>,
    },
    /// Figures lost, or hits on a warship or train.
    Lost {
        piece: Who,
        at: Hex,
        lost: u8,
        left: u8,
    },
    WagonLost {
        piece: Who,
        at: Hex,
    },
    PassengerLost {
        piece: Who,
    },
    /// `medals` is what the enemy now has.
    Eliminated {
        piece: Who,
        at: Hex,
        medals: u8,
    },
    Advanced {
        piece: Who,
        general: Option<Who>,
        from: Hex,
        to: Hex,
    },
    MarkerPlaced {
        ship: Who,
        at: Hex,
    },
    MarkerReturned {
        ship: Who,
        at: Hex,
    },
    Built {
        piece: Who,
        at: Hex,
    },
    Restored {
        piece: Who,
        at: Hex,
        strength: u8,
    },
    Recalled {
        piece: Who,
        general: Option<Who>,
        from: Hex,
        to: Hex,
    },
    Sniped {
        target: Who,
        at: Hex,
        roll: Option<Roll>,
        hit: bool,
    },
    Objective {
        side: Side,
        at: Hex,
        place: Option<SmolStr>,
        held: bool,
        medals: u8,
    },
    StandingOrder {
        side: Side,
        retreat: Option<RetreatOrder>,
        flags: Option<FlagOrder>,
        piece: Option<Who>,
        at: Option<Hex>,
    },
    TurnEnded {
        side: Side,
    },
    BattleEnded {
        title: SmolStr,
        winner: Option<Side>,
        why: Ending,
        medals: BySide,
    },
    CampaignEnded {
        winner: Option<Side>,
        medals: BySide,
        battles: BySide,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attack {
    pub piece: Who,
    pub from: Hex,
    pub target: Who,
    pub at: Hex,
    /// The hexes that the order named, its `or` targets included.
    pub named: SmallVec<[Hex; 8]>,
    pub advance: bool,
    #[serde(flatten)]
    pub fire: Fire,
    /// A preview has odds in place of a roll.
    pub roll: Option<Roll>,
    pub odds: Option<Odds>,
    pub hits: u8,
    pub flags: u8,
}

/// How many dice an attack has, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fire {
    pub range: u8,
    /// The dice for that range, before modifiers.
    pub printed: u8,
    /// The attacker's ground, where it sets the printed dice.
    pub fired_from: Option<Terrain>,
    pub modifiers: SmallVec<[Modifier; 6]>,
    /// Garibaldi is alone, so his two dice replace the attack's.
    pub casualty_check: bool,
    pub dice: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifier {
    #[serde(flatten)]
    pub reason: Reason,
    pub dice: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "reason", content = "of", rename_all = "snake_case")]
pub enum Reason {
    Cover(Terrain),
    Fieldworks,
    Hindrance(Terrain),
    Card(Effect),
    General(Kind),
    Marker,
}

/// Chances, in per cent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Odds {
    pub hit: u8,
    pub flag: u8,
    pub elimination: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Medals,
    GaribaldiFell,
    NoUnitsLeft,
    LastTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BySide {
    pub bourbon: u32,
    pub garibaldini: u32,
}

impl From<[u32; 2]> for BySide {
    fn from([bourbon, garibaldini]: [u32; 2]) -> Self {
        Self { bourbon, garibaldini }
    }
}
