//! Orders tied to pieces and hexes. Forces go by id, which means the same on any board.

use crate::hex::flat::Hex;
use crate::rules::errata::{Mode, Side};
use crate::rules::operational::{Defence, UnitId};
use smallvec::SmallVec;
use smol_str::SmolStr;

pub type Units = SmallVec<[UnitId; 8]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub side: Side,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Detach {
        from: SmolStr,
        units: Units,
        name: SmolStr,
    },
    Merge {
        force: SmolStr,
        into: SmolStr,
    },
    March(MarchOrder),
    Scout(Hex),
    Attack(AttackOrder),
    /// With no `forces`, it is for the whole side.
    Standing {
        defence: Defence,
        forces: Vec<SmolStr>,
    },
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarchOrder {
    pub force: SmolStr,
    pub to: Hex,
    pub via: Vec<Hex>,
    pub mode: Mode,
    pub staff: bool,
    pub drops: Vec<(UnitId, Hex)>,
    /// In a double-blind game, the hexes that were fixed from what its side knew.
    pub route: Option<Vec<Hex>>,
}

impl MarchOrder {
    pub fn plain(force: SmolStr, to: Hex, mode: Mode, staff: bool) -> Self {
        Self { force, to, via: Vec::new(), mode, staff, drops: Vec::new(), route: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttackOrder {
    pub target: Hex,
    /// The first is the one that advances.
    pub forces: SmallVec<[SmolStr; 2]>,
    pub staff: bool,
    pub advance: bool,
}
