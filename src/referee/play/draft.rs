//! A message put together from menus. It is only rehearsed until its player confirms it.

use crate::game::{Preview, Table};
use crate::orders::{self, Line, RefusedLine};
use crate::referee::denied::denied;
use crate::referee::state::GameState;
use crate::referee::witness_wait::WAITING;
use crate::rules::{Menu, Seat, Then};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// The record's length, and the turn, for which it was made.
    pub step: u32,
    turns_begun: u32,
    /// Raised by every change, so that a control made for another state of the draft does nothing.
    pub revision: u32,
    pub lines: Vec<String>,
    /// The menus passed on the way to the next line, each as its rule set knows it.
    trail: Vec<Value>,
    /// A typed message that was refused, kept for mending.
    pub refused: Option<String>,
}

/// What a control was made for.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    pub step: Option<u32>,
    pub revision: Option<u32>,
}

pub enum Edit {
    Look,
    Pick(usize),
    Back,
    Replace(Vec<String>),
}

impl Draft {
    pub fn of(lines: &[String]) -> Self {
        Self { lines: lines.to_vec(), ..Self::default() }
    }

    /// Whether an order is half chosen.
    pub fn is_midway(&self) -> bool {
        !self.trail.is_empty()
    }

    /// What may be chosen next. Lines that leave nothing but to end the turn need no `done`: the
    /// referee adds it, unless the dice open something new.
    pub fn menu(&self, table: &Table, seat: Seat) -> anyhow::Result<Option<Menu<Value>>> {
        let board = tried(&self.lines, |lines| table.rehearse(seat, lines))?.board;
        // Once the lines have ended the turn, the board's menu is the opponent's.
        let (before, after) = (table.board.status(), board.status());
        let goes_on = after.to_move == seat
            && after.outcome.is_none()
            && after.turns_begun == before.turns_begun;
        let is_spent = |menu: &Menu<_>| {
            !self.lines.is_empty() && matches!(menu.only(), Some(Then::Order(it)) if it == "done")
        };
        Ok(goes_on.then(|| board.menu(self.trail.last())).flatten().filter(|it| !is_spent(it)))
    }

    /// An opponent's offer or standing order moves the record on, and should not cost the player their work.
    pub fn carry_to(&mut self, state: &GameState, seat: Seat) {
        let Some(table) = &state.game.table else { return };
        let turns_begun = table.board.status().turns_begun;
        // A restored backup can bring another position to the same step.
        let fits = self.turns_begun == turns_begun
            && tried(&self.lines, |lines| table.rehearse(seat, lines)).is_ok();
        if !fits {
            self.lines.clear();
        }
        if state.has_moved_since(self.step) || !fits {
            self.trail.clear();
            self.refused = None;
        }
        (self.step, self.turns_begun) = (state.game.progress.lines, turns_begun);
    }

    pub fn edit(&mut self, edit: Edit, table: &Table, seat: Seat) -> anyhow::Result<()> {
        match edit {
            Edit::Look => return Ok(()),
            Edit::Pick(index) => {
                let item = self.menu(table, seat)?.and_then(|menu| menu.into_items().nth(index));
                self.take(item.ok_or_else(|| denied("that choice is not on the menu"))?.then);
                // A choice of one is not put to the player.
                if self.is_midway()
                    && let Some(menu) = self.menu(table, seat)?
                    && let Some(Then::Order(order)) = menu.only()
                {
                    self.take(Then::Order(order.clone()));
                }
            }
            Edit::Back => {
                if self.trail.pop().is_none() {
                    self.lines.pop();
                }
            }
            Edit::Replace(lines) => (self.lines, self.trail) = (lines, Vec::new()),
        }
        self.revision += 1;
        self.refused = None;
        Ok(())
    }

    fn take(&mut self, then: Then<Value>) {
        match then {
            Then::Order(order) => {
                self.lines.push(order);
                self.trail.clear();
            }
            Then::Ask(next) => self.trail.push(next),
            Then::Switch { to, .. } => {
                self.trail.pop();
                self.trail.push(to);
            }
        }
    }
}

/// What these lines would do, with the chances of each.
pub fn preview(table: &Table, seat: Seat, lines: &[String]) -> anyhow::Result<Preview> {
    tried(lines, |lines| table.preview(seat, lines))
}

/// Likewise, without the chances.
pub fn rehearsed(table: &Table, seat: Seat, lines: &[String]) -> anyhow::Result<Preview> {
    tried(lines, |lines| table.rehearse(seat, lines))
}

/// A player's own words as strict orders that pass their rehearsal.
pub fn strict(table: &Table, seat: Seat, text: &str) -> anyhow::Result<Vec<String>> {
    tried(&[text.to_owned()], |lines| {
        let lines = table.interpret(seat, lines)?;
        table.rehearse(seat, &lines)?;
        Ok(lines.into_iter().map(|line| line.text).collect())
    })
}

fn tried<T>(
    lines: &[String],
    rehearse: impl FnOnce(&[Line]) -> Result<T, Vec<RefusedLine>>,
) -> anyhow::Result<T> {
    let lines = orders::lines(&lines.join("\n")).map_err(|line| vec![line]);
    lines.and_then(|lines| rehearse(&lines)).map_err(|refused| {
        denied(refused.iter().map(|line| format!("{} ", line.refusal)).collect::<String>())
    })
}

/// The table, if this seat may now put orders together.
pub fn table_for(state: &GameState, seat: Seat) -> anyhow::Result<&Table> {
    Err(match &state.game.table {
        _ if state.is_over() => denied("the game is over"),
        None => denied("the game starts when both sides have joined"),
        Some(_) if state.controls.pause.is_some() => denied("the game is paused"),
        Some(_) if state.controls.wait.is_some() => denied(WAITING),
        Some(table) if state.awaits(seat) => return Ok(table),
        Some(_) => denied(format!(
            "it is not your move: the game waits for {}",
            state.side_name(seat.other())
        )),
    })
}
