//! Where everything stands.

use crate::hex::flat::Hex;
use crate::rules::Outcome;
use crate::rules::errata::Side;
use crate::rules::operational::Fog;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

/// A unit's place in the scenario's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UnitId(pub u16);

impl UnitId {
    /// Troops that a side only supposes its enemy to have.
    pub const UNKNOWN: Self = Self(u16::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub id: UnitId,
    pub cf: u32,
    pub demoralized: bool,
}

/// A standing order: what a force does when it is attacked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Defence {
    #[default]
    Stand,
    Hold,
    Delay,
}

impl Defence {
    pub const ALL: [Self; 3] = [Self::Stand, Self::Hold, Self::Delay];

    pub fn word(self) -> &'static str {
        ["stand", "hold", "delay"][self as usize]
    }
}

/// What the second edition added is left out of a first-edition position, which 0.1.0 can then read.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub defence: Defence,
    /// It has slipped away from an attack in this turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delayed: bool,
    /// By a forced march, until its turn ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tired: bool,
}

impl Force {
    pub fn new(side: Side, id: SmolStr, at: Hex) -> Self {
        Self {
            side,
            id,
            at,
            units: SmallVec::new(),
            marched: false,
            attacked: false,
            defence: Defence::Stand,
            delayed: false,
            tired: false,
        }
    }

    pub fn cf(&self) -> u32 {
        self.units.iter().map(|unit| unit.cf).sum()
    }

    /// The CFs in good order.
    pub fn steady_cf(&self) -> u32 {
        self.units.iter().filter(|unit| !unit.demoralized).map(|unit| unit.cf).sum()
    }

    /// Whether any unit is in good order, so that the force can attack.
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
    /// Each side's last standing order for all its forces, with which reinforcements arrive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub defence: [Defence; 2],
    /// The places in which the waiting side has had enough troops ever since its turn ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub claims: Vec<Hex>,
    /// In a double-blind game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fog: Option<Box<Fog>>,
}

impl Position {
    pub fn forces_of(&self, side: Side) -> impl Iterator<Item = &Force> + Clone {
        self.forces.iter().filter(move |force| force.side == side)
    }

    /// The CFs in good order in a hex.
    pub fn steady_cf(&self, hex: Hex) -> u32 {
        self.forces.iter().filter(|force| force.at == hex).map(Force::steady_cf).sum()
    }

    pub fn fort_at(&self, hex: Hex) -> Option<&Fort> {
        self.forts.iter().find(|fort| fort.at == hex)
    }

    /// The side with a force or a fort here.
    pub fn occupant(&self, hex: Hex) -> Option<Side> {
        let force = self.forces.iter().find(|force| force.at == hex && !force.units.is_empty());
        let sighted = || self.in_sight().find(|it| it.at == hex).map(|it| it.side);
        force
            .map(|force| force.side)
            .or_else(|| self.fort_at(hex).map(|it| it.side))
            .or_else(sighted)
    }
}
