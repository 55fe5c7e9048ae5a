//! The operational game as the referee sees it.

use super::fog::{dispatches, umpire};
use super::orders::{example, notation, spelling};
use super::play::{places, turn};
use super::scenario::checks;
use super::view::charts::Chart;
use super::view::{forecast, luck, manual, menus, situation};
use super::{Binder, Chooser, Draft, Event, Operational, Order, Play, Position, Written};
use crate::dice::{Luck, Neutral};
use crate::orders::{Refusal, Words};
use crate::rules::errata::Side;
use crate::rules::{
    Audience, CaseOpening, Chance, Choice, Description, Disclosure, FileError, Heading, KeyError,
    Menu, Menus, Notation, RuleSet, Rules, Seat, SideHeading, Source, Status, Timing, View,
};
use serde_json::{Map, Value, json};

impl Rules for Operational {
    const NAME: &'static str = "operational";
    type Position = Position;
    type Order = Order;
    type Draft = Draft;
    type Event = Event;

    fn open(&self, luck: &mut dyn Luck, events: &mut Vec<Event>) -> Position {
        let mut position = turn::set_up(self, 1, self.first);
        turn::begin_turn(&mut Play { game: self, position: &mut position, luck, events }, &[]);
        position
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

    fn score_in_prospect(&self, position: &Position) -> [i32; 2] {
        self.board(position).will_with_claims()
    }

    fn apply(
        &self,
        position: &mut Position,
        order: &Order,
        luck: &mut dyn Luck,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        let play = &mut Play { game: self, position, luck, events };
        match play.position.is_umpired() {
            true => umpire::carry_out(play, order),
            false => turn::carry_out(play, order),
        }
    }

    fn is_foggy(&self) -> bool {
        self.is_foggy
    }

    fn conceal(&self, position: &mut Position, audience: Audience) {
        if self.is_foggy && audience != Audience::Umpire {
            *position = self.board(position).known_to(audience.seat().map(Side::from));
        }
    }

    fn disclose(&self, event: &Event, audience: Audience) -> Disclosure<Event> {
        if self.is_foggy { dispatches::disclose(event, audience) } else { Disclosure::Whole }
    }

    fn is_reconnaissance(&self, event: &Event) -> bool {
        self.is_foggy && dispatches::is_reconnaissance(event)
    }

    fn choices(&self, position: &Position, draft: &Draft, choices: &mut Vec<Choice<Self>>) {
        Chooser { board: self.board(position), choices }.list(draft);
    }
}

impl Notation for Operational {
    const VERBS: &'static [&'static str] = spelling::VERBS;
    type Written = Written;

    fn parse(words: &mut Words<'_>) -> Result<Written, Refusal> {
        notation::parse(words)
    }

    fn offered_verbs(&self) -> &'static [&'static str] {
        let in_plain_sight = Self::VERBS.strip_suffix(&[spelling::SCOUT]);
        in_plain_sight.filter(|_| !self.is_foggy).unwrap_or(Self::VERBS)
    }

    fn timing(notation: &Written) -> Timing {
        match notation {
            Written::Done => Timing::EndsTurn,
            _ => Timing::OnMove,
        }
    }

    fn out_of_turn(&self, position: &Position, _: Seat) -> Refusal {
        turn::must_wait(self, position)
    }

    fn bind(&self, position: &Position, seat: Seat, notation: &Written) -> Result<Order, Refusal> {
        let side = seat.into();
        Ok(Order { side, action: Binder::new(self.board(position), side).bind(notation)? })
    }

    fn write(&self, _: &Position, order: &Order) -> String {
        notation::print(self, &order.action)
    }

    fn example(&self, position: &Position) -> Vec<String> {
        example::sample_turn(self, position)
    }

    fn can_act(&self, position: &Position) -> Vec<String> {
        situation::can_act(self.board(position))
    }
}

impl Menus for Operational {
    type Choosing = menus::Choosing;

    fn menu(&self, position: &Position, choosing: &Self::Choosing) -> Option<Menu<Self::Choosing>> {
        menus::menu(self.board(position), choosing)
    }
}

impl Description for Operational {
    const MANUAL: &'static str = include_str!("../../../docs/reference/rules-operational.md");

    fn manual(&self) -> String {
        manual::for_game(self, Self::MANUAL)
    }

    fn warnings(&self) -> Vec<String> {
        places::beyond_supply(self)
    }

    fn forecast(&self, position: &Position, order: &Order) -> Option<Value> {
        forecast::forecast(self.board(position), order).map(|forecast| json!(forecast))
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

    fn describe(&self, position: &Position, _: Audience) -> Map<String, Value> {
        situation::describe(self.board(position))
    }

    fn situation(&self, position: &Position, audience: Audience) -> Value {
        situation::situation(self.board(position), audience.seat().map(Side::from))
    }

    fn view_facts(&self, position: &Position, view: &View) -> Result<Value, Refusal> {
        Chart::of(self.board(position), view).map(|chart| json!(chart))
    }

    fn glossary(&self) -> Value {
        situation::names(self)
    }

    fn chances(&self, event: &Event) -> Vec<Chance> {
        luck::chances(self, event)
    }
}

impl RuleSet for Operational {
    const REVISION: u32 = 1;

    fn read(source: &Source) -> Result<Self, FileError> {
        Self::from_source(source)
    }

    fn in_fog(&self) -> Result<Self, String> {
        self.double_blind()
    }

    fn to_record(&self) -> Value {
        self.to_json()
    }

    fn from_record(scenario: Value, _: u32) -> Result<Self, KeyError> {
        Self::from_json(scenario)
    }

    fn open_case(&self, opening: &CaseOpening) -> Result<Position, KeyError> {
        if !opening.hands.is_empty() {
            return Err(KeyError::new("case.hands", "the operational game has no cards"));
        }
        let turn = checks::within("case.turn", opening.turn.unwrap_or(1), 1..=self.last_turn())?;
        let side = opening.to_move.map_or(self.first, Side::from);
        let mut position = turn::set_up(self, turn, side);
        let events = &mut Vec::new();
        let mut play = Play { game: self, position: &mut position, luck: &mut Neutral, events };
        turn::reinforce(&mut play, self.first, turn);
        turn::reinforce(&mut play, self.first.enemy(), turn - u32::from(side == self.first));
        play.look_about();
        let claims = places::garrisoned(self.board(&position), side.enemy());
        places::announce(&mut position, claims);
        Ok(position)
    }
}
