//! The wars of 1848, 1859 and 1866: corps and divisions on a map of northern Italy.

mod battle;
mod binding;
pub mod board;
mod checks;
mod choices;
mod defeat;
pub mod events;
mod example;
pub mod file;
pub mod house;
mod losses;
mod luck;
pub mod map;
mod march;
mod notation;
pub mod order;
pub mod position;
mod rally;
mod reorganize;
pub mod routes;
pub mod scenario;
mod spelling;
pub mod supply;
mod turn;
mod view;
mod will;

pub use events::Event;
pub use position::Position;
pub use scenario::Operational;

use super::errata::Side;
use super::{
    CaseOpening, Chance, Choice, FileError, Heading, KeyError, RuleSet, Seat, SideHeading, Source,
    Status, Timing,
};
use crate::dice::{Luck, Neutral};
use crate::orders::{Refusal, Words};
use crate::rules::Audience;
use binding::Binder;
use board::{Board, Play};
use choices::{Draft, Menu};
use notation::Notation;
use order::Order;
use serde_json::{Map, Value};

/// The headings of the manual that refusals cite.
mod rule {
    pub const TURN_ORDER: &str = "1. Turn order";
    pub const PIECES: &str = "2. Map and pieces";
    pub const TURN: &str = "3. A side's turn";
    pub const MARCH: &str = "5. March";
    pub const BATTLE: &str = "6. Battle";
    pub const WILL: &str = "9. National Will and victory";
}

impl Operational {
    pub fn board<'a>(&'a self, position: &'a Position) -> Board<'a> {
        Board { game: self, position }
    }
}

impl RuleSet for Operational {
    const NAME: &'static str = "operational";
    const REVISION: u32 = 1;
    const VERBS: &'static [&'static str] = spelling::VERBS;
    const MANUAL: &'static str = include_str!("../../../docs/rules-operational.md");

    type Position = Position;
    type Notation = Notation;
    type Order = Order;
    type Draft = Draft;
    type Event = Event;

    fn read(source: &Source) -> Result<Self, FileError> {
        Self::from_source(source)
    }

    fn to_record(&self) -> Value {
        self.to_json()
    }

    fn from_record(scenario: Value) -> Result<Self, KeyError> {
        Self::from_json(scenario)
    }

    fn heading(&self) -> Heading {
        let tables = [&self.file.sides.austrian, &self.file.sides.italian];
        Heading {
            title: self.title.clone(),
            briefing: self.file.briefing.clone(),
            sides: Side::BOTH.map(|side| SideHeading {
                id: side.id(),
                name: side.name(self.year).to_owned(),
                briefing: tables[side].briefing.clone(),
            }),
            score: "National Will",
            turns: Some(self.turns),
        }
    }

    fn open(&self, luck: &mut dyn Luck, events: &mut Vec<Event>) -> Position {
        let mut position = self.set_up(1, self.first);
        Play { game: self, position: &mut position, luck, events }.begin_turn();
        position
    }

    fn open_case(&self, opening: &CaseOpening) -> Result<Position, KeyError> {
        if !opening.hands.is_empty() {
            return Err(KeyError::new("case.hands", "the operational game has no cards"));
        }
        let turn = checks::within("case.turn", opening.turn.unwrap_or(1), 1..=self.turns)?;
        let side = opening.to_move.map_or(self.first, Side::from);
        let mut position = self.set_up(turn, side);
        let events = &mut Vec::new();
        let mut play = Play { game: self, position: &mut position, luck: &mut Neutral, events };
        play.reinforce(self.first, turn);
        play.reinforce(self.first.enemy(), turn - u32::from(side == self.first));
        Ok(position)
    }

    fn status(&self, position: &Position) -> Status {
        Status {
            to_move: position.to_move.seat(),
            answering: false,
            turn: position.turn,
            turns_begun: position.turn * 2 - u32::from(position.to_move == self.first),
            score: position.will.map(|will| will as i32),
            outcome: position.outcome,
        }
    }

    fn parse(words: &mut Words<'_>) -> Result<Notation, Refusal> {
        notation::parse(words)
    }

    fn timing(notation: &Notation) -> Timing {
        match notation {
            Notation::Done => Timing::EndsTurn,
            _ => Timing::OnMove,
        }
    }

    fn out_of_turn(&self, position: &Position, _: Seat) -> Refusal {
        self.must_wait(position)
    }

    fn bind(&self, position: &Position, seat: Seat, notation: &Notation) -> Result<Order, Refusal> {
        let side = seat.into();
        Ok(Order { side, action: Binder::new(self.board(position), side).bind(notation)? })
    }

    fn apply(
        &self,
        position: &mut Position,
        order: &Order,
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        Play { game: self, position, luck, events }.carry_out(order)
    }

    fn choices(&self, position: &Position, draft: &Draft, choices: &mut Vec<Choice<Self>>) {
        Menu { board: self.board(position), choices }.list(draft);
    }

    fn prompt(&self, position: &Position, draft: &Draft) -> String {
        self.board(position).prompt(draft)
    }

    fn caption(&self, position: &Position, choice: &Choice<Self>) -> String {
        self.board(position).caption(choice)
    }

    fn write(&self, _: &Position, order: &Order) -> String {
        self.print(&order.action)
    }

    fn example(&self, position: &Position) -> Vec<String> {
        self.sample_turn(position)
    }

    fn describe(&self, position: &Position, _: Audience) -> Map<String, Value> {
        self.board(position).describe()
    }

    fn situation(&self, position: &Position, audience: Audience) -> Value {
        self.board(position).situation(audience.seat().map(Side::from))
    }

    fn glossary(&self) -> Value {
        self.names()
    }

    fn chances(&self, event: &Event) -> Vec<Chance> {
        luck::chances(self, event)
    }
}

#[cfg(test)]
mod tests;
