//! A scenario of any rule set.

use super::Board;
use super::board::BoardOf;
use super::record::Remark;
use crate::computer::{Opponent, Playout, play_out};
use crate::dice::{Luck, Seeded};
use crate::orders::{Words, key, nearest};
use crate::render::{Cue, Ground, Spread};
use crate::render::{Draw, Picture, Scene};
use crate::rules::{
    AddedField, Audience, CaseOpening, Chance, Disclosure, Heading, KeyError, Outcome, RuleSet,
    Seat, View,
};
use minijinja::value::Serde;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

pub trait Scenario: Send + Sync + 'static {
    fn rules(&self) -> &'static str;
    /// The revision of the rules that this game plays, which may not be the latest.
    fn revision(&self) -> u32;
    fn added_fields(&self) -> &'static [AddedField];
    /// The same scenario double-blind, or why it cannot be.
    fn in_fog(&self) -> Result<Arc<dyn Scenario>, String>;
    fn is_foggy(&self) -> bool;
    /// Whether these events hold a march, an attack or a scout in the fog.
    fn needs_consent_to_undo(&self, events: &[Value]) -> bool;
    fn verbs(&self) -> &'static [&'static str];
    /// Whether these words have the form of one of its orders, whatever they name.
    fn is_order(&self, words: Words<'_>) -> bool;
    fn manual(&self) -> String;
    fn warnings(&self) -> Vec<String>;
    fn heading(&self) -> &Heading;
    /// In the templates' own form: it is large, and every event that is told is given all of it.
    fn glossary(&self) -> &minijinja::Value;
    fn to_record(&self) -> Value;
    fn chances(&self, event: &Value) -> Vec<Chance>;
    /// As much of these events as `audience` may know.
    fn events_for(&self, events: &[Value], audience: Audience) -> Vec<Value>;
    fn open(&self, luck: &mut dyn Luck) -> (Box<dyn Board>, Vec<Value>);
    fn open_case(&self, opening: &CaseOpening) -> Result<Box<dyn Board>, KeyError>;
    /// The board that `Board::save` wrote.
    fn load(&self, saved: Value) -> serde_json::Result<Box<dyn Board>>;
    fn play_out(&self, luck: &mut Seeded) -> Result<Playout, String>;
    fn computer(&self) -> Option<Box<dyn Opponent>>;
    /// A `Board::position`, with the events of the last turn and of this.
    fn draw(
        &self,
        position: &Value,
        turns: [&[Value]; 2],
        banner: Option<&str>,
        view: &View,
    ) -> anyhow::Result<Picture>;

    /// The same for the board in a browser, if the game has a map.
    fn spread(
        &self,
        position: &Value,
        turns: [&[Value]; 2],
        view: &View,
    ) -> anyhow::Result<Option<Spread>>;

    fn ground(&self, position: &Value) -> anyhow::Result<Option<Ground>>;

    /// How each of these events, which led to that position, is played out.
    fn cues(&self, position: &Value, events: &[Value]) -> anyhow::Result<Vec<Cue>>;
}

impl dyn Scenario {
    pub fn side(&self, seat: Seat) -> &'static str {
        self.heading().sides[seat].id
    }

    /// The seat of a side, by its id or its name as a person would type either.
    pub fn seat(&self, side: &str) -> Result<Seat, String> {
        let sides = &self.heading().sides;
        let named =
            |seat: &Seat| [sides[*seat].id, &sides[*seat].name].map(key).contains(&key(side));
        Seat::BOTH.into_iter().find(named).ok_or_else(|| {
            let [a, b] = [sides[0].id, sides[1].id];
            match nearest(side, [a, b]) {
                Some(meant) => format!("there is no side \"{side}\"; did you mean {meant}?"),
                None => format!("there is no side \"{side}\"; the sides are {a} and {b}"),
            }
        })
    }

    /// A side's id, or "draw".
    pub fn winner(&self, outcome: Outcome) -> &'static str {
        match outcome {
            Outcome::Won(seat) => self.side(seat),
            Outcome::Draw => "draw",
        }
    }

    /// A JSON object with a value for each side's id.
    pub fn by_side<T: serde::Serialize>(&self, value: impl Fn(Seat) -> T) -> Value {
        Seat::BOTH.into_iter().map(|seat| (self.side(seat), json!(value(seat)))).collect()
    }
}

pub type MakeOpponent<R> = fn(&Arc<R>) -> Option<Box<dyn Opponent>>;

/// A rule set, as a `Scenario`.
pub struct ScenarioOf<R> {
    rules: Arc<R>,
    revision: u32,
    computer: MakeOpponent<R>,
    heading: Heading,
    glossary: minijinja::Value,
}

impl<R: RuleSet + Draw> ScenarioOf<R> {
    pub fn shared(rules: R, revision: u32, computer: MakeOpponent<R>) -> Arc<dyn Scenario> {
        let (heading, glossary) = (rules.heading(), Serde(rules.glossary()).into());
        Arc::new(Self { rules: Arc::new(rules), revision, computer, heading, glossary })
    }
}

impl<R: RuleSet + Draw> Scenario for ScenarioOf<R> {
    fn rules(&self) -> &'static str {
        R::NAME
    }

    fn revision(&self) -> u32 {
        self.revision
    }

    fn added_fields(&self) -> &'static [AddedField] {
        R::ADDED_FIELDS
    }

    fn in_fog(&self) -> Result<Arc<dyn Scenario>, String> {
        Ok(Self::shared(self.rules.in_fog()?, self.revision, self.computer))
    }

    fn is_foggy(&self) -> bool {
        self.rules.is_foggy()
    }

    fn needs_consent_to_undo(&self, events: &[Value]) -> bool {
        let mut events = events.iter().filter_map(|event| R::Event::deserialize(event).ok());
        events.any(|event| self.rules.is_reconnaissance(&event))
    }

    fn verbs(&self) -> &'static [&'static str] {
        R::VERBS
    }

    fn is_order(&self, mut words: Words<'_>) -> bool {
        words.peek().is_some_and(|verb| R::VERBS.contains(&verb))
            && R::parse(&mut words).is_ok()
            && words.finish().is_ok()
    }

    fn manual(&self) -> String {
        self.rules.manual()
    }

    fn warnings(&self) -> Vec<String> {
        self.rules.warnings()
    }

    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn glossary(&self) -> &minijinja::Value {
        &self.glossary
    }

    fn to_record(&self) -> Value {
        self.rules.to_record()
    }

    fn chances(&self, event: &Value) -> Vec<Chance> {
        R::Event::deserialize(event).map(|event| self.rules.chances(&event)).unwrap_or_default()
    }

    fn events_for(&self, events: &[Value], audience: Audience) -> Vec<Value> {
        let reader = audience.seat().map(|seat| self.heading.sides[seat].id);
        let sees_all = !self.is_foggy() || audience == Audience::Umpire;
        let may_hear = |remark: Remark| sees_all || remark.is_for(reader);
        let told = |event: &Value| match R::Event::deserialize(event) {
            Ok(own) => match self.rules.disclose(&own, audience) {
                Disclosure::Whole => Some(event.clone()),
                Disclosure::Part(part) => Some(json!(part)),
                Disclosure::Nothing => None,
            },
            // What the rules cannot read they cannot clear, so only the referee's remarks pass.
            Err(_) => Remark::deserialize(event).is_ok_and(may_hear).then(|| event.clone()),
        };
        events.iter().filter_map(told).collect()
    }

    fn open(&self, luck: &mut dyn Luck) -> (Box<dyn Board>, Vec<Value>) {
        let mut events = Vec::new();
        let position = self.rules.open(luck, &mut events);
        (BoardOf::boxed(&self.rules, position), events.iter().map(|event| json!(event)).collect())
    }

    fn open_case(&self, opening: &CaseOpening) -> Result<Box<dyn Board>, KeyError> {
        Ok(BoardOf::boxed(&self.rules, self.rules.open_case(opening)?))
    }

    fn load(&self, saved: Value) -> serde_json::Result<Box<dyn Board>> {
        BoardOf::load(&self.rules, saved)
    }

    fn play_out(&self, luck: &mut Seeded) -> Result<Playout, String> {
        play_out(&*self.rules, luck)
    }

    fn computer(&self) -> Option<Box<dyn Opponent>> {
        (self.computer)(&self.rules)
    }

    fn draw(
        &self,
        position: &Value,
        turns: [&[Value]; 2],
        banner: Option<&str>,
        view: &View,
    ) -> anyhow::Result<Picture> {
        let [last_turn, this_turn] = &turns.map(own_events::<R>);
        let position = &R::Position::deserialize(position)?;
        Ok(self.rules.draw(&Scene { position, last_turn, this_turn, banner, view }))
    }

    fn spread(
        &self,
        position: &Value,
        turns: [&[Value]; 2],
        view: &View,
    ) -> anyhow::Result<Option<Spread>> {
        let [last_turn, this_turn] = &turns.map(own_events::<R>);
        let position = &R::Position::deserialize(position)?;
        Ok(self.rules.spread(&Scene { position, last_turn, this_turn, banner: None, view }))
    }

    fn ground(&self, position: &Value) -> anyhow::Result<Option<Ground>> {
        Ok(self.rules.ground(&R::Position::deserialize(position)?))
    }

    fn cues(&self, position: &Value, events: &[Value]) -> anyhow::Result<Vec<Cue>> {
        let position = R::Position::deserialize(position)?;
        let cue = |event| R::Event::deserialize(event).map(|it| self.rules.cue(&position, &it));
        Ok(events.iter().map(|event| cue(event).unwrap_or_default()).collect())
    }
}

/// The referee's own remarks are among the events, and are not drawn.
fn own_events<R: RuleSet>(events: &[Value]) -> Vec<R::Event> {
    events.iter().filter_map(|event| R::Event::deserialize(event).ok()).collect()
}
