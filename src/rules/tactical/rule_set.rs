//! The tactical game as the referee sees it.

use super::orders::spelling::VERBS;
use super::orders::{binding, choices, example, notation};
use super::play::turn;
use super::rule::VICTORY;
use super::view::charts::Chart;
use super::view::{luck, menus, situation};
use super::{Draft, Event, Hand, Order, Play, Position, ScenarioFile, Side, Tactical, Written};
use crate::dice::Luck;
use crate::orders::{Line, Name, Refusal, Words};
use crate::rules::{
    Audience, CaseOpening, Chance, Choice, Description, FileError, Heading, KeyError, Menu, Menus,
    Notation, RuleSet, Rules, Seat, SideHeading, Source, Status, Timing, View,
};
use serde_json::{Map, Value, json};

impl Rules for Tactical {
    const NAME: &'static str = "tactical";
    type Position = Position;
    type Order = Order;
    type Draft = Draft;
    type Event = Event;

    fn open(&self, luck: &mut dyn Luck, events: &mut Vec<Event>) -> Position {
        let mut position = Position::new(&self.battles[0]);
        turn::begin_battle(self, &mut position, luck, events);
        position
    }

    fn status(&self, position: &Position) -> Status {
        Status {
            to_move: position.to_move().seat(),
            answering: position.asked.is_some(),
            turn: position.turn,
            turns_begun: position.turns_begun,
            score: position.totals().map(|medals| medals as i32),
            outcome: position.outcome,
        }
    }

    fn apply(
        &self,
        position: &mut Position,
        order: &Order,
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        if position.outcome.is_some() {
            return Err(Refusal::new(VICTORY, "The game is over."));
        }
        let mut play = Play { field: self.field(position), position, luck, events, decided: None };
        turn::obey(&mut play, order)?;
        if let Some(decided) = play.decided {
            turn::end_battle(self, position, decided, luck, events);
        }
        Ok(())
    }

    fn choices(&self, position: &Position, draft: &Draft, choices: &mut Vec<Choice<Self>>) {
        choices::choices(self.board(position), *draft, choices);
    }

    fn conceal(&self, position: &mut Position, audience: Audience) {
        for side in Side::BOTH.into_iter().filter(|side| Audience::Side(side.seat()) != audience) {
            position.hands[side].fill(None);
        }
    }
}

impl Notation for Tactical {
    const VERBS: &'static [&'static str] = VERBS;
    type Written = Written;

    fn parse(words: &mut Words<'_>) -> Result<Written, Refusal> {
        Written::parse(words)
    }

    fn timing(notation: &Written) -> Timing {
        notation.timing()
    }

    fn out_of_turn(&self, position: &Position, _: Seat) -> Refusal {
        self.board(position).out_of_turn()
    }

    fn bind(&self, position: &Position, seat: Seat, notation: &Written) -> Result<Order, Refusal> {
        binding::bind(self.board(position), Side::of(seat), notation)
    }

    fn write(&self, position: &Position, order: &Order) -> String {
        notation::write(self.board(position), order)
    }

    fn example(&self, position: &Position) -> Vec<String> {
        example::example(self, position)
    }

    fn pass(&self, position: &Position) -> Vec<String> {
        example::pass(self, position)
    }
}

impl Menus for Tactical {
    type Choosing = Draft;

    fn menu(&self, position: &Position, choosing: &Draft) -> Option<Menu<Draft>> {
        menus::menu(self.board(position), *choosing)
    }
}

impl Description for Tactical {
    const MANUAL: &'static str = include_str!("../../../docs/reference/rules-tactical.md");

    fn warnings(&self) -> Vec<String> {
        let armies = self.battles.iter().flat_map(|field| Side::BOTH.map(|side| (field, side)));
        let absent = armies.filter(|(field, side)| {
            !field.pieces.iter().any(|it| it.side == *side && it.kind.is_unit())
        });
        absent
            .map(|(field, side)| {
                format!("the {} have no land unit in {}.", side.name(), field.title)
            })
            .collect()
    }

    fn heading(&self) -> Heading {
        let only = self.battles.first().filter(|_| self.battles.len() == 1);
        let side = |side: Side| SideHeading {
            id: side.id(),
            name: side.name().to_owned(),
            briefing: only.map(|field| field.armies[side].briefing.clone()).unwrap_or_default(),
        };
        Heading {
            title: self.title().to_owned(),
            briefing: self.scenario.briefing.clone(),
            sides: Side::BOTH.map(side),
            score: "Medals",
            turns: only.map(|field| 2 * field.turns),
        }
    }

    fn describe(&self, position: &Position, audience: Audience) -> Map<String, Value> {
        situation::public_keys(self, position, audience.seat().map(Side::of))
    }

    fn situation(&self, position: &Position, audience: Audience) -> Value {
        situation::briefing(self, position, audience.seat().map(Side::of))
    }

    fn hand(&self, position: &Position, seat: Seat) -> Option<Value> {
        Some(situation::private_part(self, position, Side::of(seat)))
    }

    fn view_facts(&self, position: &Position, view: &View) -> Result<Value, Refusal> {
        Chart::of(self.board(position), view).map(|chart| json!(chart))
    }

    fn glossary(&self) -> Value {
        situation::names(self)
    }

    fn chances(&self, event: &Event) -> Vec<Chance> {
        luck::chances(event)
    }
}

impl RuleSet for Tactical {
    const REVISION: u32 = 1;

    fn read(source: &Source) -> Result<Self, FileError> {
        Self::load(source)
    }

    fn to_record(&self) -> Value {
        json!(self.scenario)
    }

    fn from_record(scenario: Value, _: u32) -> Result<Self, KeyError> {
        let read = serde_path_to_error::deserialize::<_, ScenarioFile>(scenario);
        read.map_err(|error| KeyError::new(error.path().to_string(), error.inner().to_string()))?
            .check()
    }

    /// A side whose hand the case leaves out may play any card.
    fn open_case(&self, opening: &CaseOpening) -> Result<Position, KeyError> {
        let field = &self.battles[0];
        let mut position = Position::new(field);
        position.mover = opening.to_move.map_or(field.first, Side::of);
        position.turn = opening.turn.unwrap_or(1);
        if !(1..=2 * field.turns).contains(&position.turn) {
            return Err(KeyError::new(
                "case.turn",
                format!("the turns run from 1 to {}", 2 * field.turns),
            ));
        }
        position.hands =
            Side::BOTH.map(|side| Hand::from_elem(None, field.armies[side].hand.into()));
        for (id, names) in &opening.hands {
            let side = Side::BOTH.into_iter().find(|side| side.id() == id).ok_or_else(|| {
                KeyError::new(format!("case.hands.{id}"), "the sides are bourbon and garibaldini")
            })?;
            let card = |(n, name): (usize, &String)| {
                let key = Name::of(Line::new(1, name).words().until(&[])).key;
                let unknown = || {
                    KeyError::new(
                        format!("case.hands.{id}.{n}"),
                        format!("there is no card \"{name}\""),
                    )
                };
                field.numbers.card_named(&key).map(Some).ok_or_else(unknown)
            };
            position.hands[side] = names.iter().enumerate().map(card).collect::<Result<_, _>>()?;
        }
        Ok(position)
    }
}
