//! A message put together from menus. It is only rehearsed until its player confirms it.

use crate::game::{Menu, Preview, Table};
use crate::orders;
use crate::referee::denied::denied;
use crate::referee::state::GameState;
use crate::rules::Seat;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// The record's length, and the turn, for which it was made.
    pub step: u32,
    turns_begun: u32,
    /// Raised by every change, so that a control made for another state of the draft does nothing.
    pub revision: u32,
    pub lines: Vec<String>,
    /// The choices made towards the next line.
    pub path: Vec<usize>,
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
    /// What the lines would do, and what may be chosen next.
    pub fn rehearse(&self, table: &Table, seat: Seat) -> anyhow::Result<(Preview, Option<Menu>)> {
        let lines = orders::lines(&self.lines.join("\n")).map_err(|line| vec![line]);
        let preview = lines.and_then(|lines| table.preview(seat, &lines)).map_err(|refused| {
            denied(refused.iter().map(|line| format!("{} ", line.refusal)).collect::<String>())
        })?;
        // Once the lines have ended the turn, the board's menu is the opponent's.
        let (before, after) = (table.board.status(), preview.board.status());
        let goes_on = after.to_move == seat
            && after.outcome.is_none()
            && after.turns_begun == before.turns_begun;
        let menu = goes_on.then(|| preview.board.menu(&self.path)).flatten();
        Ok((preview, menu.filter(|menu| !menu.items.is_empty())))
    }

    /// An opponent's offer or standing order moves the record on, and should not cost the player their work.
    pub fn carry_to(&mut self, state: &GameState, seat: Seat) {
        let Some(table) = &state.game.table else { return };
        let turns_begun = table.board.status().turns_begun;
        // A restored backup can bring another position to the same step.
        let fits = self.turns_begun == turns_begun && self.rehearse(table, seat).is_ok();
        if !fits {
            self.lines.clear();
        }
        if state.has_moved_since(self.step) || !fits {
            self.path.clear();
            self.refused = None;
        }
        (self.step, self.turns_begun) = (state.game.progress.lines, turns_begun);
    }

    pub fn edit(&mut self, edit: Edit, table: &Table, seat: Seat) -> anyhow::Result<()> {
        match edit {
            Edit::Look => return Ok(()),
            Edit::Pick(index) => {
                let offered = self.rehearse(table, seat)?.1;
                let item = offered.and_then(|menu| menu.items.into_iter().nth(index));
                match item.ok_or_else(|| denied("that choice is not on the menu"))?.order {
                    Some(order) => {
                        self.lines.push(order);
                        self.path.clear();
                    }
                    None => self.path.push(index),
                }
            }
            Edit::Back => {
                if self.path.pop().is_none() {
                    self.lines.pop();
                }
            }
            Edit::Replace(lines) => (self.lines, self.path) = (lines, Vec::new()),
        }
        self.revision += 1;
        self.refused = None;
        Ok(())
    }
}

/// The table, if this seat may now put orders together.
pub fn table_for(state: &GameState, seat: Seat) -> anyhow::Result<&Table> {
    Err(match &state.game.table {
        _ if state.is_over() => denied("the game is over"),
        None => denied("the game starts when both sides have joined"),
        Some(_) if state.controls.pause.is_some() => denied("the game is paused"),
        Some(table) if state.awaits(seat) => return Ok(table),
        Some(_) => denied(format!(
            "it is not your move: the game waits for {}",
            state.side_name(seat.other())
        )),
    })
}
