//! The tactical game: the card-driven battles of Garibaldi's campaign of 1860.

mod battle;
mod battlefield;
mod board;
mod cards;
mod choices;
mod command;
mod event;
mod example;
mod fight;
mod file;
mod fire;
mod luck;
mod movement;
mod muster;
mod notation;
mod numbers;
mod order;
mod piece;
mod position;
mod refusals;
mod retreat;
mod rule_set;
mod situation;
mod specials;
#[cfg(test)]
mod tests;
mod train;
mod victory;
mod warship;

pub use battlefield::Battlefield;
pub use board::{Edge, Section, Side, Terrain};
pub use event::{Attack, Ending, Event, Fire, Modifier, Odds, Path, Reason, Roll, Who};
pub use fight::View;
pub use file::{Place, Railway};
pub use numbers::Effect;
pub use order::{Act, Landing, Named, Order};
pub use piece::{Arm, Face, Kind, Piece, PieceId, PieceSet, Whereabouts};
pub use position::{Asked, Command, FlagOrder, Marker, Phase, Played, Position, RetreatOrder};
pub use specials::Task;

use crate::rules::{FileError, Source};
use file::Scenario;
use notation::VERBS;

/// One battle, or a campaign of several.
pub struct Tactical {
    pub battles: Vec<Battlefield>,
    scenario: Scenario,
}

impl Tactical {
    pub fn load(source: &Source) -> Result<Self, FileError> {
        Scenario::read(source)?.check().map_err(|error| source.locate(error))
    }

    pub fn title(&self) -> &str {
        Some(self.scenario.title.trim()).filter(|title| !title.is_empty()).unwrap_or("Untitled")
    }

    /// The battle being fought.
    pub fn field(&self, position: &Position) -> &Battlefield {
        &self.battles[position.battle]
    }

    pub fn view<'a>(&'a self, position: &'a Position) -> View<'a> {
        View { field: self.field(position), position }
    }
}
