//! For owners of the printed game: the turn order, National Will and the errata's tables, with no
//! map and no house rule.

mod events;
mod luck;
mod notation;
mod order;
mod play;
#[cfg(test)]
mod tests;

pub use events::{Event, Roll};
pub use order::Adjustment;

use super::errata::{self, Side};
use super::{
    CaseOpening, Chance, FileError, Heading, KeyError, RuleSet, Seat, SideHeading, Source, Status,
    Timing,
};
use crate::dice::Luck;
use crate::orders::{Refusal, Words};
use crate::rules::Audience;
use order::{Action, Order};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// The headings of the manual that refusals cite.
mod rule {
    pub const TURN_ORDER: &str = "1. Turn order";
    pub const PURPOSE: &str = "2. Saying what a throw is for";
    pub const MARCH: &str = "3. March";
    pub const SUPPLY: &str = "4. Supply";
    pub const RALLY: &str = "5. Rally";
    pub const WILL: &str = "6. National Will and the front";
    pub const LOSS: &str = "7. Percentage loss";
    pub const ROLL: &str = "8. Roll any dice";
}

const LAST_OPENING_TURN: u32 = 10_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: String,
    rules: String,
    year: u32,
    #[serde(default)]
    briefing: String,
    /// It can only repeat what the errata say.
    #[serde(default, skip_serializing)]
    first: Option<Side>,
    #[serde(default)]
    will: StartingWill,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StartingWill {
    austrian: i32,
    italian: i32,
}

pub struct Tabletop {
    file: File,
    first: Side,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Position {
    turn: u32,
    to_move: Side,
    will: [i32; 2],
}

impl Tabletop {
    fn new(file: File) -> Result<Self, KeyError> {
        let File { title, year, .. } = &file;
        if !(1..=100).contains(&title.trim().chars().count()) || title.contains(char::is_control) {
            return Err(KeyError::new("title", "`title` must be one line of 1 to 100 characters"));
        }
        if file.briefing.chars().count() > 10_000 {
            return Err(KeyError::new("briefing", "a briefing may have 10,000 characters at most"));
        }
        let first = errata::first_to_move(*year).ok_or_else(|| {
            KeyError::new("year", format!("the errata know 1848, 1859 and 1866, not {year}"))
        })?;
        if file.first.is_some_and(|side| side != first) {
            let why = format!("by the errata the {} move first in {year}", first.name(*year));
            return Err(KeyError::new("first", why));
        }
        Ok(Self { file, first })
    }

    fn name(&self, side: Side) -> &'static str {
        side.name(self.file.year)
    }

    fn set_up(&self, turn: u32, to_move: Side) -> Position {
        Position { turn, to_move, will: [self.file.will.austrian, self.file.will.italian] }
    }
}

impl RuleSet for Tabletop {
    const NAME: &'static str = "tabletop";
    const REVISION: u32 = 1;
    const VERBS: &'static [&'static str] =
        &["march", "supply", "rally", "front", "loss", "will", "roll", "done"];
    const MANUAL: &'static str = include_str!("../../../docs/rules-tabletop.md");

    type Position = Position;
    type Notation = Order;
    type Order = Order;
    type Draft = ();
    type Event = Event;

    fn read(source: &Source) -> Result<Self, FileError> {
        Self::new(source.scenario()?).map_err(|error| source.locate(error))
    }

    fn to_record(&self) -> Value {
        json!(self.file)
    }

    fn from_record(scenario: Value) -> Result<Self, KeyError> {
        let file = serde_json::from_value(scenario);
        Self::new(file.map_err(|error| KeyError::new("scenario", error.to_string()))?)
    }

    fn heading(&self) -> Heading {
        let side = |side: Side| SideHeading {
            id: side.id(),
            name: self.name(side).to_owned(),
            briefing: String::new(),
        };
        Heading {
            title: self.file.title.clone(),
            briefing: self.file.briefing.clone(),
            sides: Side::BOTH.map(side),
            score: "National Will",
            turns: None,
        }
    }

    fn open(&self, _: &mut dyn Luck, events: &mut Vec<Event>) -> Position {
        events.push(Event::TurnBegan { side: self.first, turn: 1 });
        self.set_up(1, self.first)
    }

    fn open_case(&self, opening: &CaseOpening) -> Result<Position, KeyError> {
        if !opening.hands.is_empty() {
            return Err(KeyError::new("case.hands", "a tabletop game has no cards"));
        }
        let turn = opening.turn.unwrap_or(1);
        if !(1..=LAST_OPENING_TURN).contains(&turn) {
            let why = format!("`turn` must be from 1 to {LAST_OPENING_TURN}");
            return Err(KeyError::new("case.turn", why));
        }
        Ok(self.set_up(turn, opening.to_move.map_or(self.first, Side::from)))
    }

    fn status(&self, position: &Position) -> Status {
        Status {
            to_move: position.to_move.seat(),
            answering: false,
            turn: position.turn,
            turns_begun: position.turn * 2 - u32::from(position.to_move == self.first),
            score: position.will,
            outcome: None,
        }
    }

    fn parse(words: &mut Words<'_>) -> Result<Order, Refusal> {
        notation::parse(words)
    }

    fn timing(order: &Order) -> Timing {
        if order.action == Action::Done { Timing::EndsTurn } else { Timing::OnMove }
    }

    fn out_of_turn(&self, position: &Position, _: Seat) -> Refusal {
        let [first, mover] = [self.first, position.to_move].map(|side| self.name(side));
        let (turn, year) = (position.turn, self.file.year);
        let why = format!(
            "It is turn {turn} of the {mover}. By the errata's turn order, the {first} move first \
             in {year}."
        );
        Refusal::new(rule::TURN_ORDER, why)
            .hint(format!("The {mover} throw any die that is needed until they send done."))
    }

    fn bind(&self, _: &Position, _: Seat, order: &Order) -> Result<Order, Refusal> {
        Ok(order.clone())
    }

    fn apply(
        &self,
        position: &mut Position,
        order: &Order,
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        self.carry_out(position, order, luck, events);
        Ok(())
    }

    fn write(&self, _: &Position, order: &Order) -> String {
        order.to_string()
    }

    fn example(&self, _: &Position) -> Vec<String> {
        ["march units 4 for I Corps", "roll 2d6 for combat", "done"].map(str::to_owned).into()
    }

    fn describe(&self, _: &Position, _: Audience) -> Map<String, Value> {
        Map::from_iter([("pieces".to_owned(), json!([]))])
    }

    fn situation(&self, position: &Position, _: Audience) -> Value {
        json!({
            "turn": position.turn,
            "first": self.first,
            "year": self.file.year,
            "will": { "austrian": position.will[0], "italian": position.will[1] },
        })
    }

    fn glossary(&self) -> Value {
        json!({})
    }

    fn chances(&self, event: &Event) -> Vec<Chance> {
        luck::chances(event)
    }
}
