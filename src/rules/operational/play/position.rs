//! Where everything stands.

use crate::hex::flat::Hex;
use crate::rules::Outcome;
use crate::rules::errata::Side;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

/// A unit's place in the scenario's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UnitId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub id: UnitId,
    pub cf: u32,
    pub demoralized: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Force {
    pub side: Side,
    /// What players type.
    pub id: SmolStr,
    pub at: Hex,
    /// In the scenario's order, and never empty.
    pub units: SmallVec<[Unit; 8]>,
    pub marched: bool,
    pub attacked: bool,
}

impl Force {
    pub fn new(side: Side, id: SmolStr, at: Hex) -> Self {
        Self { side, id, at, units: SmallVec::new(), marched: false, attacked: false }
    }

    pub fn cf(&self) -> u32 {
        self.units.iter().map(|unit| unit.cf).sum()
    }

    /// Whether any unit is in good order, so that the force has a zone and can attack.
    pub fn is_steady(&self) -> bool {
        self.units.iter().any(|unit| !unit.demoralized)
    }

    pub fn has_demoralized(&self) -> bool {
        self.units.iter().any(|unit| unit.demoralized)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fort {
    pub side: Side,
    pub at: Hex,
    pub cf: u32,
}

/// The earliest step of the turn that is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Reorganize,
    March,
    Battle,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub turn: u32,
    pub to_move: Side,
    pub step: Step,
    pub will: [u32; 2],
    /// The Staff markers and the CFs of rail that the side on move has left.
    pub staff: u32,
    pub rail: u32,
    pub forces: Vec<Force>,
    /// In order of hex number.
    pub forts: Vec<Fort>,
    /// Who holds each of the scenario's objectives.
    pub holders: Vec<Option<Side>>,
    /// The reinforcements to come, as places in the scenario's list of forces.
    pub awaited: Vec<usize>,
    /// The hexes attacked in this side's turn.
    pub attacked: Vec<Hex>,
    pub outcome: Option<Outcome>,
}

impl Position {
    pub fn forces_of(&self, side: Side) -> impl Iterator<Item = &Force> + Clone {
        self.forces.iter().filter(move |force| force.side == side)
    }

    pub fn fort_at(&self, hex: Hex) -> Option<&Fort> {
        self.forts.iter().find(|fort| fort.at == hex)
    }

    /// The side with a force or a fort here.
    pub fn occupant(&self, hex: Hex) -> Option<Side> {
        let force = self.forces.iter().find(|force| force.at == hex && !force.units.is_empty());
        force.map(|force| force.side).or_else(|| self.fort_at(hex).map(|fort| fort.side))
    }
}
