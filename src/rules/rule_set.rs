//! What a game gives the referee: its rules, notation, menus and description.

use super::{Audience, Chance, FileError, KeyError, Menu, Outcome, Seat, Source, View};
use crate::dice::Luck;
use crate::orders::phrasing::{Clause, Sentence, Unclear};
use crate::orders::{Refusal, Words};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// A scenario of one game, with its map and numbers. It never changes; a `Position` does. This is
/// all that a search needs.
pub trait Rules: Sized + Send + Sync + 'static {
    /// What a scenario's `rules` key says, and the name of the game's folder of templates.
    const NAME: &'static str;
    type Position: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// An order tied to pieces and hexes, and to the side that gives it.
    type Order: Clone;
    /// An order half made by `choices`. The default is nothing chosen yet.
    type Draft: Clone + Default;
    /// A fact with its reasons, tagged `event` in snake case. `turn_began` opens each side's
    /// turn. Whatever an order says must show in its events, so that changed orders fail to verify.
    type Event: Serialize + DeserializeOwned;

    /// Sets up the game and runs the automatic start of its first turn.
    fn open(&self, luck: &mut dyn Luck, events: &mut Vec<Self::Event>) -> Self::Position;

    fn status(&self, position: &Self::Position) -> Status;

    /// The score with whatever only waits to be counted, which says better who is ahead.
    fn score_in_prospect(&self, position: &Self::Position) -> [i32; 2] {
        self.status(position).score
    }

    /// Carries out an order. A refusal leaves the position, the luck and the events untouched.
    fn apply(
        &self,
        position: &mut Self::Position,
        order: &Self::Order,
        luck: &mut dyn Luck,
        events: &mut Vec<Self::Event>,
    ) -> Result<(), Refusal>;

    /// Adds the legal next steps from `draft` for the side on move. Each leads to some legal order.
    /// A game whose orders are free-form lists none.
    fn choices(
        &self,
        _position: &Self::Position,
        _draft: &Self::Draft,
        _choices: &mut Vec<Choice<Self>>,
    ) {
    }

    /// Blanks whatever `audience` may not see. Rehearsals, menus, reports and
    /// pictures get only concealed positions.
    fn conceal(&self, _position: &mut Self::Position, _audience: Audience) {}

    /// How much of an event `audience` may know.
    fn disclose(&self, _event: &Self::Event, _audience: Audience) -> Disclosure<Self::Event> {
        Disclosure::Whole
    }

    /// Whether the game is double-blind.
    fn is_foggy(&self) -> bool {
        false
    }

    /// Whether this event may have shown the side on move something that the fog hid.
    fn is_reconnaissance(&self, _event: &Self::Event) -> bool {
        false
    }
}

/// Orders in words.
pub trait Notation: Rules {
    /// The verbs that `parse` knows.
    const VERBS: &'static [&'static str];
    /// An order as written.
    type Written;

    /// Reads one order, whose first word is one of `VERBS`. The caller refuses words left over.
    fn parse(words: &mut Words<'_>) -> Result<Self::Written, Refusal>;

    /// Those of `VERBS` that this game has a use for.
    fn offered_verbs(&self) -> &'static [&'static str] {
        Self::VERBS
    }

    fn timing(notation: &Self::Written) -> Timing;

    /// Why `seat`, which is not on move, must wait.
    fn out_of_turn(&self, position: &Self::Position, seat: Seat) -> Refusal;

    /// Turns names into pieces and hexes. What it returns must mean the same on the real board, where
    /// pieces may have moved or died and others may not exist.
    fn bind(
        &self,
        position: &Self::Position,
        seat: Seat,
        notation: &Self::Written,
    ) -> Result<Self::Order, Refusal>;

    /// An order as a player would write it; it parses and binds back to itself.
    fn write(&self, position: &Self::Position, order: &Self::Order) -> String;

    /// A few sensible orders that the side on move could send now, as one message.
    fn example(&self, position: &Self::Position) -> Vec<String>;

    /// The forces of the side on move that can still act, by names that an order may use.
    fn can_act(&self, _position: &Self::Position) -> Vec<String> {
        Vec::new()
    }

    /// The least that the side on move could send to let the game go on, for when its time runs out.
    fn pass(&self, _position: &Self::Position) -> Vec<String> {
        vec!["done".to_owned()]
    }
}

/// Orders in a person's own words. The record never holds these, so they may change between releases.
pub trait Phrasing: Notation {
    /// A piece, as it is known from one order to the next.
    type Actor: Clone + PartialEq;

    /// Parts a line that the strict grammar cannot read.
    fn clauses(
        &self,
        position: &Self::Position,
        seat: Seat,
        text: &str,
    ) -> Result<Vec<Clause>, Unclear>;

    /// What one of its sentences means now. `carried` is whom the sentence before was about.
    fn meanings(
        &self,
        _position: &Self::Position,
        _seat: Seat,
        _sentence: Sentence,
        _carried: &[Self::Actor],
    ) -> Result<Vec<Meaning<Self::Actor>>, Unclear> {
        Err(Unclear::shapeless("This is not an order in this game."))
    }

    fn deed(_order: &Self::Order) -> Deed<Self::Actor> {
        Deed::Other
    }

    /// Whether the turn's steps put `order` ahead of one written `earlier`, with which it has nothing to do.
    fn goes_before(_order: &Self::Order, _earlier: &Self::Order) -> bool {
        false
    }
}

pub enum Meaning<A> {
    /// Strict orders of which one is meant, if it alone is legal.
    OneOf(Vec<String>),
    /// No order. With `is_placed` the line says where they are, so they may have just moved there.
    Stay { actors: Vec<A>, is_placed: bool },
}

/// What an order has its pieces do.
pub enum Deed<A> {
    Moves(A),
    Attacks(Vec<A>),
    Forms(A),
    Other,
}

/// How a player gives orders without typing. They may change freely, as `Rules::choices` may not.
pub trait Menus: Rules {
    /// An order half chosen, which is stored between one tap and the next. The default is nothing yet.
    type Choosing: Default + Serialize + DeserializeOwned;

    /// What the side on move is asked next. Nothing, if `choosing` does not fit this position, or the
    /// game's orders are free-form.
    fn menu(
        &self,
        _position: &Self::Position,
        _choosing: &Self::Choosing,
    ) -> Option<Menu<Self::Choosing>> {
        None
    }
}

/// The facts from which reports are written.
pub trait Description: Rules {
    /// The rules page of the manual. `rules TOPIC` answers with one of its `##` sections.
    const MANUAL: &'static str;

    /// That page as it holds for this scenario.
    fn manual(&self) -> String {
        Self::MANUAL.to_owned()
    }

    fn heading(&self) -> Heading;

    /// What is allowed in this scenario, but probably not meant.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the game's `forecast.txt` template needs to tell the chances of a legal order.
    fn forecast(&self, _position: &Self::Position, _order: &Self::Order) -> Option<Value> {
        None
    }

    /// The game's own keys in a position's public JSON: `pieces`, and `hand` for its holder.
    fn describe(&self, position: &Self::Position, audience: Audience) -> Map<String, Value>;

    /// What the game's `situation.txt` template needs to tell `audience` the forces and what may be ordered.
    fn situation(&self, position: &Self::Position, audience: Audience) -> Value;

    /// Facts with which `situation.txt` tells only what is private to `seat`, if the game has any such.
    fn hand(&self, _position: &Self::Position, _seat: Seat) -> Option<Value> {
        None
    }

    /// What the game's `view.txt` template needs to tell a view in words, or why there is no such view.
    fn view_facts(&self, _position: &Self::Position, _view: &View) -> Result<Value, Refusal> {
        let why = format!("The referee keeps no map of a {} game.", Self::NAME);
        Err(Refusal::new(View::RULE, why).hint("\"map\" alone brings the report and its picture."))
    }

    /// The names that the game's `log.txt` template needs beside an event.
    fn glossary(&self) -> Value;

    /// Whose each throw in this event was, and what each face would have scored.
    fn chances(&self, _event: &Self::Event) -> Vec<Chance> {
        Vec::new()
    }
}

/// A whole game that the referee can host, read from a file or from a record.
pub trait RuleSet: Phrasing + Menus + Description {
    /// The revision that new games play. It rises with any change that would replay a record
    /// differently, and every revision from 1 up stays playable.
    const REVISION: u32;
    /// What the events of a record of an earlier revision may lack.
    const ADDED_FIELDS: &'static [AddedField] = &[];

    fn read(source: &Source) -> Result<Self, FileError>;

    /// The same scenario double-blind, or why it cannot be.
    fn in_fog(&self) -> Result<Self, String> {
        let name = Self::NAME;
        Err(format!("only an operational scenario can be double-blind, and this one is {name}"))
    }

    /// The whole scenario, with its map and numbers, as the record holds it.
    fn to_record(&self) -> Value;

    /// The scenario under the rules of `revision`, from 1 to `REVISION`. A record may be forged, so
    /// this checks all that `read` does.
    fn from_record(scenario: Value, revision: u32) -> Result<Self, KeyError>;

    /// Sets up a case, with the automatic start of the turn already over.
    fn open_case(&self, opening: &CaseOpening) -> Result<Self::Position, KeyError>;
}

/// A field that an event has had only since some revision. It needs `#[serde(default)]`.
pub struct AddedField {
    pub revision: u32,
    pub event: &'static str,
    /// The keys that lead to it, through every item of any list on the way.
    pub path: &'static [&'static str],
}

pub enum Choice<R: Rules> {
    /// More is to be chosen.
    Draft(R::Draft),
    Order(R::Order),
}

/// What an audience is told of an event.
pub enum Disclosure<E> {
    Whole,
    /// This event in its place.
    Part(E),
    Nothing,
}

/// When an order may be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    OnMove,
    /// On move, and never under `try`.
    Firm,
    /// `done`.
    EndsTurn,
    /// By either side at any time, as a standing order is.
    Anytime,
}

#[derive(Clone, Debug, Serialize)]
pub struct Heading {
    pub title: String,
    pub briefing: String,
    /// In alphabetical order of id.
    pub sides: [SideHeading; 2],
    /// What the score counts: "National Will".
    pub score: &'static str,
    pub turns: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SideHeading {
    pub id: &'static str,
    /// As it stands after "the": "Austrians".
    pub name: String,
    pub briefing: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// Who must decide next.
    pub to_move: Seat,
    /// The side on move is only answering a question, in the other side's turn.
    pub answering: bool,
    pub turn: u32,
    /// How many turns either side has begun. A message's orders lapse when it changes.
    pub turns_begun: u32,
    pub score: [i32; 2],
    pub outcome: Option<Outcome>,
}

/// How a case wants the game opened.
#[derive(Clone, Debug, Default)]
pub struct CaseOpening {
    pub to_move: Option<Seat>,
    /// The turn to open on, where it is not the first.
    pub turn: Option<u32>,
    /// Card names, by side id.
    pub hands: BTreeMap<String, Vec<String>>,
}
