//! A position of any rule set.

use super::interpreter::interpret;
use super::script::{self, Detail, Rehearsal, Run};
use crate::dice::Luck;
use crate::orders::phrasing::Clause;
use crate::orders::{Line, Refusal, RefusedLine};
use crate::rules::{Audience, Choice, Meaning, Menu, RuleSet, Seat, Status, View};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::sync::Arc;

/// Whatever takes an `audience` shows only what it may see.
pub trait Board: Send + Sync {
    fn fork(&self) -> Box<dyn Board>;
    fn save(&self) -> Value;
    fn status(&self) -> Status;
    /// The rule set's own position, for drawing.
    fn position(&self, audience: Audience) -> Value;
    /// The same as the side on move sees it, which is all that the computer is given.
    fn view(&self) -> Value;
    fn describe(&self, audience: Audience) -> Map<String, Value>;
    fn situation(&self, audience: Audience) -> Value;
    /// Facts with which `situation.txt` tells only this side's private part.
    fn hand(&self, seat: Seat) -> Option<Value>;
    /// What `view.txt` needs.
    fn view_facts(&self, view: &View, audience: Audience) -> Result<Value, Refusal>;
    /// Whether the rules conceal any of this position from the public.
    fn has_secrets(&self) -> bool;
    /// Orders that the side on move could send. They may name its cards.
    fn example(&self) -> Vec<String>;
    /// The names of the forces that the side on move can still order.
    fn can_act(&self) -> Vec<String>;
    /// What is sent for the side on move when its time runs out.
    fn pass(&self) -> Vec<String>;
    /// What the side on move is asked next, at first or from where an earlier menu led. It may name its cards.
    fn menu(&self, choosing: Option<&Value>) -> Option<Menu<Value>>;
    /// The legal steps after those in `path`, for random play. One that finishes an order has its text.
    #[cfg(any(test, feature = "internals"))]
    fn steps(&self, path: &[usize]) -> Vec<Option<String>>;
    /// A person's lines as strict orders, which pass `rehearse`.
    fn interpret(&self, seat: Seat, lines: &[Line]) -> Result<Vec<Line>, Vec<RefusedLine>>;
    /// Whether a line reads as a move or an attack in a person's own words, legal or not.
    fn sounds_like_an_order(&self, seat: Seat, line: &Line) -> bool;
    /// The board and the events if every die were neutral.
    fn rehearse(
        &self,
        turn: Turn,
        lines: &[Line],
        detail: Detail,
    ) -> Result<Rehearsed, Vec<RefusedLine>>;
    /// Carries out lines that have passed `rehearse`.
    fn resolve(&mut self, turn: Turn, lines: &[Line], luck: &mut dyn Luck) -> Run;
    /// Ends the turn of the side on move if nothing else is legal.
    fn close_spent_turn(&mut self, luck: &mut dyn Luck) -> Option<Vec<Value>>;
}

pub type Rehearsed = (Box<dyn Board>, Vec<Value>);

/// Whose lines these are.
#[derive(Clone, Copy)]
pub enum Turn {
    Fresh(Seat),
    /// The rest of the message that was stopped by a question to the other side.
    Resumed(Seat),
}

pub(super) struct BoardOf<R: RuleSet> {
    rules: Arc<R>,
    position: R::Position,
    /// Where the rehearsal of a stopped message had got to, since its later lines name pieces by that board.
    stopped: Option<Rehearsal<R::Position>>,
}

impl<R: RuleSet> BoardOf<R> {
    pub fn boxed(rules: &Arc<R>, position: R::Position) -> Box<dyn Board> {
        Box::new(Self { rules: Arc::clone(rules), position, stopped: None })
    }

    pub fn load(rules: &Arc<R>, saved: Value) -> serde_json::Result<Box<dyn Board>> {
        let (position, stopped) = serde_json::from_value(saved)?;
        Ok(Box::new(Self { rules: Arc::clone(rules), position, stopped }))
    }

    fn seen_by(&self, audience: Audience) -> R::Position {
        let mut position = self.position.clone();
        if audience != Audience::Umpire {
            self.rules.conceal(&mut position, audience);
        }
        position
    }

    fn rehearsal(&self, turn: Turn) -> Rehearsal<R::Position> {
        match (turn, &self.stopped) {
            (Turn::Resumed(_), Some(stopped)) => stopped.clone(),
            (Turn::Fresh(seat) | Turn::Resumed(seat), _) => {
                Rehearsal::new(&*self.rules, seat, self.seen_by(seat.into()))
            }
        }
    }

    fn choices(&self, position: &R::Position, draft: &R::Draft) -> Vec<Choice<R>> {
        let mut choices = Vec::new();
        self.rules.choices(position, draft, &mut choices);
        choices
    }
}

impl<R: RuleSet> Board for BoardOf<R> {
    fn fork(&self) -> Box<dyn Board> {
        let (position, stopped) = (self.position.clone(), self.stopped.clone());
        Box::new(Self { rules: Arc::clone(&self.rules), position, stopped })
    }

    fn save(&self) -> Value {
        json!((&self.position, &self.stopped))
    }

    fn status(&self) -> Status {
        self.rules.status(&self.position)
    }

    fn position(&self, audience: Audience) -> Value {
        json!(self.seen_by(audience))
    }

    fn has_secrets(&self) -> bool {
        self.position(Audience::Public) != json!(self.position)
    }

    fn hand(&self, seat: Seat) -> Option<Value> {
        self.rules.hand(&self.seen_by(seat.into()), seat)
    }

    fn view(&self) -> Value {
        json!(self.seen_by(self.status().to_move.into()))
    }

    fn describe(&self, audience: Audience) -> Map<String, Value> {
        self.rules.describe(&self.seen_by(audience), audience)
    }

    fn situation(&self, audience: Audience) -> Value {
        self.rules.situation(&self.seen_by(audience), audience)
    }

    fn view_facts(&self, view: &View, audience: Audience) -> Result<Value, Refusal> {
        self.rules.view_facts(&self.seen_by(audience), view)
    }

    fn example(&self) -> Vec<String> {
        self.rules.example(&self.seen_by(self.status().to_move.into()))
    }

    fn can_act(&self) -> Vec<String> {
        self.rules.can_act(&self.seen_by(self.status().to_move.into()))
    }

    fn pass(&self) -> Vec<String> {
        self.rules.pass(&self.seen_by(self.status().to_move.into()))
    }

    fn menu(&self, choosing: Option<&Value>) -> Option<Menu<Value>> {
        let choosing = choosing.map(R::Choosing::deserialize).transpose().ok()?;
        let position = self.seen_by(self.status().to_move.into());
        Some(self.rules.menu(&position, &choosing.unwrap_or_default())?.map(|next| json!(next)))
    }

    #[cfg(any(test, feature = "internals"))]
    fn steps(&self, path: &[usize]) -> Vec<Option<String>> {
        let position = self.seen_by(self.status().to_move.into());
        let mut draft = R::Draft::default();
        for &picked in path {
            match self.choices(&position, &draft).into_iter().nth(picked) {
                Some(Choice::Draft(next)) => draft = next,
                _ => return Vec::new(),
            }
        }
        let text = |choice: &Choice<R>| match choice {
            Choice::Order(order) => Some(self.rules.write(&position, order)),
            Choice::Draft(_) => None,
        };
        self.choices(&position, &draft).iter().map(text).collect()
    }

    fn interpret(&self, seat: Seat, lines: &[Line]) -> Result<Vec<Line>, Vec<RefusedLine>> {
        interpret(&*self.rules, seat, self.seen_by(seat.into()), lines)
    }

    fn sounds_like_an_order(&self, seat: Seat, line: &Line) -> bool {
        let position = self.seen_by(seat.into());
        let clauses = self.rules.clauses(&position, seat, &line.with_telling_bullet());
        let acts = |clause| match clause {
            Clause::Sentence(sentence) => (self.rules.meanings(&position, seat, sentence, &[]))
                .is_ok_and(|all| all.iter().any(|it| matches!(it, Meaning::OneOf(_)))),
            Clause::OneOf(_) | Clause::Done => false,
        };
        clauses.is_ok_and(|clauses| clauses.into_iter().any(acts))
    }

    fn rehearse(
        &self,
        turn: Turn,
        lines: &[Line],
        detail: Detail,
    ) -> Result<Rehearsed, Vec<RefusedLine>> {
        let mut rehearsal = self.rehearsal(turn);
        let events = script::rehearse(&*self.rules, &mut rehearsal, lines, detail)?;
        Ok((Self::boxed(&self.rules, rehearsal.position), events))
    }

    fn resolve(&mut self, turn: Turn, lines: &[Line], luck: &mut dyn Luck) -> Run {
        let mut rehearsal = self.rehearsal(turn);
        let run = script::resolve(&*self.rules, &mut self.position, &mut rehearsal, lines, luck);
        if run.stopped_after.is_some() {
            self.stopped = Some(rehearsal);
        } else if matches!(turn, Turn::Resumed(_)) {
            self.stopped = None;
        }
        run
    }

    fn close_spent_turn(&mut self, luck: &mut dyn Luck) -> Option<Vec<Value>> {
        let known = self.seen_by(self.status().to_move.into());
        let choices = self.choices(&known, &R::Draft::default());
        let [Choice::Order(only)] = choices.as_slice() else { return None };
        if self.rules.write(&known, only) != "done" {
            return None;
        }
        let mut events = Vec::new();
        self.rules.apply(&mut self.position, only, luck, &mut events).ok()?;
        Some(events.iter().map(|event| json!(event)).collect())
    }
}
