//! A message put together from menus. It is only rehearsed until its player confirms it.

use super::sitting::Sitting;
use super::{Answer, Denied, Player, Referee, Request, Sender};
use crate::game::record::begins_turn;
use crate::game::{Menu, Preview, Table};
use crate::orders;
use crate::report::{Block, Letter};
use crate::rules::Seat;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Draft {
    /// The record's length, and the turn, for which it was made.
    step: u32,
    turns_begun: u32,
    /// Raised by every change, so that a control made for another state of the draft does nothing.
    revision: u32,
    lines: Vec<String>,
    /// The choices made towards the next line.
    path: Vec<usize>,
    /// A typed message that was refused, kept for mending.
    refused: Option<String>,
}

/// What a control was made for.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub step: Option<u32>,
    pub revision: Option<u32>,
}

pub enum Edit {
    Look,
    Pick(usize),
    Back,
    Replace(Vec<String>),
}

/// A draft as its player may see it. It names their cards.
pub struct Desk {
    pub step: u32,
    pub revision: u32,
    pub lines: Vec<String>,
    /// What may be chosen next, unless the lines leave nothing to choose.
    pub menu: Option<Menu>,
    /// The next order is half chosen.
    pub midway: bool,
    /// What the lines would do with neutral dice.
    pub log: Vec<Block>,
    pub hand: Vec<Block>,
    /// It has the picture.
    pub preview: Letter,
    pub lines_changed: bool,
    /// The edit was meant for an earlier state of the draft, and was not made.
    pub stale: bool,
}

fn rehearse(table: &Table, seat: Seat, lines: &[String]) -> Result<Preview, Denied> {
    let read = orders::lines(&lines.join("\n")).map_err(|fault| vec![fault]);
    read.and_then(|lines| table.rehearse(seat, &lines)).map_err(|faults| {
        Denied(faults.iter().map(|fault| format!("{} ", fault.refusal)).collect())
    })
}

/// Once the lines have ended the turn, the board's menu is the opponent's.
fn menu(table: &Table, seat: Seat, preview: &Preview, path: &[usize]) -> Option<Menu> {
    let (before, after) = (table.board.status(), preview.board.status());
    let goes_on =
        after.to_move == seat && after.outcome.is_none() && after.turns_begun == before.turns_begun;
    goes_on.then(|| preview.board.menu(path)).flatten().filter(|menu| !menu.items.is_empty())
}

impl Draft {
    /// An opponent's offer or standing order moves the record on, and should not cost the player their work.
    fn carry_to(&mut self, step: u32, table: &Table, seat: Seat) {
        let turns_begun = table.board.status().turns_begun;
        // A restored backup can bring another position to the same step.
        let fits = self.turns_begun == turns_begun && rehearse(table, seat, &self.lines).is_ok();
        if !fits {
            self.lines.clear();
        }
        if self.step != step || !fits {
            (self.step, self.turns_begun) = (step, turns_begun);
            self.path.clear();
            self.refused = None;
        }
    }

    fn edit(&mut self, edit: Edit, table: &Table, seat: Seat) -> Result<(), Denied> {
        match edit {
            Edit::Look => return Ok(()),
            Edit::Pick(index) => {
                let offered = menu(table, seat, &rehearse(table, seat, &self.lines)?, &self.path);
                let item = offered.and_then(|menu| menu.items.into_iter().nth(index));
                match item.ok_or_else(|| Denied("that choice is not on the menu".to_owned()))?.order
                {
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

impl Referee {
    /// Fails with `Denied`, and changes nothing, unless the player is on move at the step that they saw.
    pub async fn edit_draft(
        &self,
        game: &str,
        player: &Player,
        seen: Seen,
        edit: Edit,
    ) -> anyhow::Result<Desk> {
        let mut sitting = self.sit(self.store.begin().await?, game).await?;
        let seat = sitting.seat_at(player, seen.step)?;
        let mut draft = sitting.draft(seat).await?;
        let table = sitting.table_for(seat)?;
        let stale = seen.revision.is_some_and(|revision| revision != draft.revision);
        let before = draft.lines.clone();
        if !stale {
            draft.edit(edit, table, seat)?;
        }
        let preview = rehearse(table, seat, &draft.lines)?;
        // What follows `done` depends on dice that a rehearsal does not throw.
        let events = preview.events.iter().take_while(|event| !begins_turn(event));
        let desk = Desk {
            step: draft.step,
            revision: draft.revision,
            lines: draft.lines.clone(),
            menu: menu(table, seat, &preview, &draft.path),
            midway: !draft.path.is_empty(),
            log: Block::read(&self.templates.log(&*table.scenario, events)),
            hand: if draft.lines.is_empty() { sitting.hand(seat) } else { Vec::new() },
            preview: sitting.preview(seat, Some(preview), &[])?,
            lines_changed: draft.lines != before,
            stale,
        };
        sitting.keep_draft(seat, &draft).await?;
        Ok(desk)
    }

    /// Gives the orders that the player was shown, and no others.
    pub async fn confirm_draft(
        &self,
        id: &str,
        game: &str,
        player: &Player,
        seen: Seen,
    ) -> anyhow::Result<Answer> {
        let mut sitting = self.glance(game).await?;
        let seat = sitting.seat_at(player, seen.step)?;
        let draft = sitting.draft(seat).await?;
        drop(sitting);
        if seen.revision != Some(draft.revision) {
            let why = "your draft has changed since this was shown, so nothing was sent";
            return Err(Denied(why.to_owned()).into());
        }
        let sender =
            Sender::Account { game: game.to_owned(), player: player.clone(), step: seen.step };
        let answer = self.submit(&Request::new(id, sender, draft.lines.join("\n"))).await?;
        if answer.verdict == super::Verdict::Accepted {
            self.amend_draft(game, player, |draft| draft.lines.clear()).await?;
        }
        Ok(answer)
    }

    pub async fn keep_refused(
        &self,
        game: &str,
        player: &Player,
        text: &str,
    ) -> anyhow::Result<()> {
        self.amend_draft(game, player, |draft| draft.refused = Some(text.to_owned())).await
    }

    /// The player's unsent orders, for a form in which to go on with them.
    pub async fn draft_text(
        &self,
        game: &str,
        player: &Player,
        step: Option<u32>,
    ) -> anyhow::Result<String> {
        let mut sitting = self.glance(game).await?;
        let draft = sitting.draft(sitting.seat_at(player, step)?).await?;
        Ok(draft.refused.unwrap_or_else(|| draft.lines.join("\n")))
    }

    async fn amend_draft(
        &self,
        game: &str,
        player: &Player,
        amend: impl FnOnce(&mut Draft),
    ) -> anyhow::Result<()> {
        let mut sitting = self.sit(self.store.begin().await?, game).await?;
        // The player may have been replaced since their message.
        let Ok(seat) = sitting.seat_of(player) else { return Ok(()) };
        let mut draft = sitting.draft(seat).await?;
        amend(&mut draft);
        sitting.keep_draft(seat, &draft).await
    }
}

impl Sitting<'_> {
    fn seat_at(&self, player: &Player, step: Option<u32>) -> Result<Seat, Denied> {
        let seat = self.seat_of(player)?;
        if step.is_some_and(|step| step != self.game.progress.lines) {
            let why = "the game has moved on since this was shown, so it did nothing";
            return Err(Denied(why.to_owned()));
        }
        Ok(seat)
    }

    fn table_for(&self, seat: Seat) -> Result<&Table, Denied> {
        Err(Denied(match &self.game.table {
            _ if self.is_over() => "the game is over".to_owned(),
            None => "the game starts when both sides have joined".to_owned(),
            Some(_) if self.conduct.pause.is_some() => "the game is paused".to_owned(),
            Some(table) if self.awaits(seat) => return Ok(table),
            Some(_) => {
                format!("it is not your move: the game waits for {}", self.the(seat.other()))
            }
        }))
    }

    async fn draft(&mut self, seat: Seat) -> anyhow::Result<Draft> {
        let side = self.side(seat);
        let stored = self.tx.draft(&self.row.id, &side).await?;
        let mut draft: Draft = serde_json::from_str(stored.as_deref().unwrap_or("{}"))?;
        if let Some(table) = &self.game.table {
            draft.carry_to(self.game.progress.lines, table, seat);
        }
        Ok(draft)
    }

    /// Commits the draft alone, since the game has not changed.
    async fn keep_draft(mut self, seat: Seat, draft: &Draft) -> anyhow::Result<()> {
        let side = self.side(seat);
        self.tx.save_draft(&self.row.id, &side, &serde_json::to_string(draft)?).await?;
        Ok(self.tx.commit().await?)
    }
}
