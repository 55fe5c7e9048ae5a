//! The tabletop game as the referee sees it.

use super::{Action, Event, Order, Position, Tabletop, luck, notation, rule};
use crate::dice::Luck;
use crate::orders::{Refusal, Words};
use crate::rules::errata::Side;
use crate::rules::{
    Audience, CaseOpening, Chance, Description, FileError, Heading, KeyError, Menus, Notation,
    RuleSet, Rules, Seat, SideHeading, Source, Status, Timing,
};
use serde_json::{Map, Value, json};

const LAST_OPENING_TURN: u32 = 10_000;

impl Rules for Tabletop {
    const NAME: &'static str = "tabletop";
    type Position = Position;
    type Order = Order;
    type Draft = ();
    type Event = Event;

    fn open(&self, _: &mut dyn Luck, events: &mut Vec<Event>) -> Position {
        events.push(Event::TurnBegan { side: self.first, turn: 1 });
        self.set_up(1, self.first)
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
}

impl Notation for Tabletop {
    const VERBS: &'static [&'static str] =
        &["march", "supply", "rally", "front", "loss", "will", "roll", "note", "done"];
    type Written = Order;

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

    fn write(&self, _: &Position, order: &Order) -> String {
        order.to_string()
    }

    fn example(&self, _: &Position) -> Vec<String> {
        ["march units 4 for I Corps", "roll 2d6 for combat", "done"].map(str::to_owned).into()
    }
}

impl Menus for Tabletop {
    type Choosing = ();
}

impl Description for Tabletop {
    const MANUAL: &'static str = include_str!("../../../docs/reference/rules-tabletop.md");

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

impl RuleSet for Tabletop {
    const REVISION: u32 = 1;

    fn read(source: &Source) -> Result<Self, FileError> {
        Self::new(source.scenario()?).map_err(|error| source.locate(error))
    }

    fn to_record(&self) -> Value {
        json!(self.file)
    }

    fn from_record(scenario: Value, _: u32) -> Result<Self, KeyError> {
        let file = serde_json::from_value(scenario);
        Self::new(file.map_err(|error| KeyError::new("scenario", error.to_string()))?)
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
}
