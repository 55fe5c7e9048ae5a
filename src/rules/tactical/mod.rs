//! The tactical game: the card-driven battles of Garibaldi's campaign of 1860.

mod battlefield;
mod board;
mod event;
mod file;
mod muster;
mod numbers;
mod piece;
mod position;

pub use battlefield::{Army, Battlefield};
pub use board::{Edge, Section, Side, Terrain};
pub use event::{Attack, Ending, Event, Fire, Modifier, Odds, Path, Reason, Roll, Who};
pub use file::{Place, Railway};
pub use numbers::Effect;
pub use piece::{Arm, Face, Kind, Piece, PieceId, PieceSet, Whereabouts};
pub use position::{FlagOrder, Marker, Played, Position, RetreatOrder};

use crate::rules::{FileError, Source};
use file::Scenario;

const VERBS: &[&str] = &[
    "play", "move", "attack", "build", "restore", "recall", "snipe", "unload", "retreat",
    "standing", "done",
];

/// One battle, or a campaign of several.
pub struct Tactical {
    pub battles: Vec<Battlefield>,
    scenario: Scenario,
}

impl Tactical {
    pub fn load(source: &Source) -> Result<Self, FileError> {
        Scenario::read(source)?.check().map_err(|flaw| source.locate(flaw))
    }

    pub fn title(&self) -> &str {
        &self.scenario.title
    }

    /// The battle being fought.
    pub fn field(&self, position: &Position) -> &Battlefield {
        &self.battles[position.battle]
    }
}

#[cfg(test)]
#[test]
fn the_campaign_loads() {
    for id in ["garibaldi-1860.toml", "garibaldi-1860-train.toml"] {
        assert_eq!(Tactical::load(&Source::bundled(id).unwrap()).unwrap().battles.len(), 4);
    }
}
