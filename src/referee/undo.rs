//! Taking orders back, with no second look at any die or card.

use super::consent::{Errand, Proposal, not_alone};
use super::sitting::Sitting;
use super::submit::FollowUp;
use crate::game::record::{Entry, Orders, Rollback};
use crate::game::{Game, Record, Replay};
use crate::orders::Refusal;
use crate::registry;
use crate::rules::Seat;

/// The messages that still stand, newest first, each with its line.
pub(super) fn standing<'a>(record: &'a Record<'_>) -> impl Iterator<Item = (u32, &'a Orders)> {
    let mut undone_after = u32::MAX;
    let numbered =
        record.lines.iter().enumerate().map(|(index, (line, _))| (index as u32 + 1, line));
    numbered.rev().filter_map(move |(number, line)| match &line.entry {
        _ if number > undone_after => None,
        Entry::Rollback(rollback) => {
            undone_after = rollback.to;
            None
        }
        Entry::Orders(orders) if orders.key.is_none() && !orders.text.is_empty() => {
            Some((number, orders))
        }
        _ => None,
    })
}

pub(super) fn held() -> Refusal {
    Refusal::new("Undo", "A moderator has paused the game.")
}

impl Sitting<'_> {
    pub async fn undo(&mut self, seat: Seat, alone: bool) -> Errand {
        if !alone {
            return Ok(Err(not_alone("\"undo\"")));
        }
        if self.is_held() {
            return Ok(Err(held()));
        }
        let (text, side) = (self.record().await?, self.side(seat));
        let record = Record::read(&text);
        let Some((number, _)) = standing(&record).find(|(_, orders)| orders.side == side) else {
            return Ok(Err(Refusal::new("Undo", "You have no orders to take back.")));
        };
        let to = number - 1;
        let only_theirs =
            record.lines.iter().skip(to as usize).all(|(line, _)| match &line.entry {
                Entry::Orders(orders) => orders.side == side && line.throws.is_empty(),
                Entry::Rollback(rollback) => rollback.is_free_undo_by(&*self.game.scenario, seat),
                _ => false,
            });
        if only_theirs
            && self.as_it_stood(&record, to)?.progress.dice.drawn == self.game.progress.dice.drawn
        {
            let codes = self.take_back(seat, to, false).await?;
            self.conduct.clock.take_back(self.timed());
            return Ok(Ok(Some(codes)));
        }
        self.propose(seat, Proposal::Undo(to), alone).await
    }

    pub async fn take_back(
        &mut self,
        seat: Seat,
        to: u32,
        agreed: bool,
    ) -> anyhow::Result<FollowUp> {
        let (why, agreed) = match agreed {
            true => ("They asked to take back their last message.", vec![self.side(seat.other())]),
            false => (
                "They took back their last message, which threw no die and drew no card.",
                Vec::new(),
            ),
        };
        self.roll_back(Rollback { by: self.the(seat), why: why.to_owned(), to, agreed, side: None })
            .await
    }

    /// Orders written for the undone position must not run on the new one, so both codes are retired.
    pub async fn roll_back(&mut self, rollback: Rollback) -> anyhow::Result<FollowUp> {
        let text = self.record().await?;
        let earlier = self.as_it_stood(&Record::read(&text), rollback.to)?;
        self.host(|host| host.roll_back(rollback, earlier));
        self.conduct.proposals.retain(|(_, proposal)| !matches!(proposal, Proposal::Undo(_)));
        self.conduct.stuck = None;
        Ok(FollowUp::NewCodes)
    }

    pub fn as_it_stood(&self, record: &Record<'_>, line: u32) -> anyhow::Result<Game> {
        Ok(Replay::new(record, registry::recorded, Some(self.secrets.deck))?.through(line)?)
    }
}
