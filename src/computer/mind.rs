//! The computer at one seat of one game.

use super::playout::Strategy;
use super::sample::LuckProbe;
use super::search::search;
use super::{Computer, Effort, Leaning, Thought};
use crate::dice::Seeded;
use crate::orders::MOST_LINES;
use crate::rules::{Notation, Status};
use serde_json::Value;
use std::sync::Arc;

pub trait Mind: Send {
    /// The next message, from `Board::view`. It ends with the first order whose result the computer
    /// must see before it goes on.
    fn message(&mut self, view: Value) -> Result<String, String>;
}

pub(super) struct Thinker<R: Computer> {
    rules: Arc<R>,
    thought: Thought<R>,
    effort: Effort,
    /// The turn to which the plan belongs.
    turns_begun: u32,
}

impl<R: Computer> Thinker<R> {
    pub fn new(rules: &Arc<R>, thought: Thought<R>, effort: Effort) -> Self {
        Self { rules: Arc::clone(rules), thought, effort, turns_begun: 0 }
    }

    fn choose(&mut self, view: &R::Position) -> R::Order {
        let Status { turns_begun, answering, .. } = self.rules.status(view);
        if std::mem::replace(&mut self.turns_begun, turns_begun) != turns_begun {
            (self.thought.plan, self.thought.leaning) = (R::Plan::default(), Leaning::default());
            if self.effort != Effort::EASY && !answering {
                self.thought.leaning = search(&*self.rules, view, &self.thought, self.effort);
            }
        }
        self.rules.choose(view, &mut self.thought)
    }
}

impl<R: Computer + Notation> Mind for Thinker<R> {
    fn message(&mut self, view: Value) -> Result<String, String> {
        let mut view: R::Position = serde_json::from_value(view).map_err(|why| why.to_string())?;
        let (before, mut lines) = (self.rules.status(&view), Vec::new());
        loop {
            let order = self.choose(&view);
            let line = self.rules.write(&view, &order);
            let (mut luck, mut events) = (LuckProbe::default(), Vec::new());
            let applied = self.rules.apply(&mut view, &order, &mut luck, &mut events);
            applied.map_err(|refusal| format!("its order is refused under {}", refusal.rule))?;
            lines.push(line);
            let learns = luck.wanted || events.iter().any(|it| self.rules.is_reconnaissance(it));
            if learns || self.rules.status(&view) != before || lines.len() == MOST_LINES {
                return Ok(lines.join("\n"));
            }
        }
    }
}

impl<R: Computer> Strategy<R> for Thinker<R> {
    fn order(
        &mut self,
        rules: &R,
        position: &R::Position,
        _: &mut Seeded,
    ) -> Result<(R::Order, u64), String> {
        let mut view = position.clone();
        rules.conceal(&mut view, rules.status(position).to_move.into());
        Ok((self.choose(&view), 1))
    }
}
