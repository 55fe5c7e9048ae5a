//! The rules for where a sealed line, its answer and a restore may stand in a witnessed record.

use super::sealed::may_interrupt;
use super::{Act, Entry, RecordLine, Sealed, SealedStep};
use crate::game::Game;
use crate::orders;

/// Each ask is for at least one link, and no chain is longer.
const MOST_ASKS: u32 = 1_000_000;

impl Game {
    /// Holds a line to the sealed line before it, and gives the sealed orders if it carries any out.
    pub(super) fn take_sealed(&mut self, line: &RecordLine) -> Result<Option<String>, String> {
        let progress = &mut self.progress;
        let pending = match (&progress.pending, &line.witnessed) {
            (_, None) if progress.witness.is_some() && !line.throws.is_empty() => {
                return Err("it throws dice without an answer from the witness".into());
            }
            (Some(pending), None) if !may_come_between(&line.entry) => {
                let ask = pending.sealed.ask;
                return Err(format!(
                    "what was sealed in ask {ask} should be carried out here: only a resignation, \
                     an agreed draw or an adjournment may come in between"
                ));
            }
            (_, None) => return Ok(None),
            _ => progress.pending.take().filter(|pending| line.prev == Some(pending.seal())),
        };
        let pending =
            pending.ok_or("it has a witness's answer, but the line before it is not sealed")?;
        match (pending.sealed.step, &line.entry) {
            (SealedStep::Start { phrases: sealed }, Entry::Started { phrases, .. })
                if sealed == *phrases =>
            {
                Ok(None)
            }
            (SealedStep::Orders { side, via, text }, Entry::Orders(orders))
                if side == orders.side && via == orders.via =>
            {
                Ok(Some(text))
            }
            _ => Err(NOT_AS_SEALED.into()),
        }
    }

    /// Whether this could be the game's next sealed line.
    pub(super) fn check_sealed(&self, sealed: &Sealed) -> Result<(), String> {
        let (progress, due) = (&self.progress, self.progress.asks + 1);
        if progress.witness.is_none() {
            return Err("it is sealed for a witness, and this game has none".into());
        }
        if (sealed.commitment, Some(sealed.host_key)) != (progress.commitment, progress.host_key) {
            return Err("it asks the witness in the name of another game or another host".into());
        }
        if sealed.ask != due {
            return Err(format!(
                "ask {} stands where ask {due} should: the witness was asked for dice that this \
                 record does not show",
                sealed.ask
            ));
        }
        match (&sealed.step, &self.table) {
            (SealedStep::Start { .. }, None) => Ok(()),
            (SealedStep::Start { .. }, Some(_)) => Err("a game is started only once".into()),
            (SealedStep::Orders { side, .. }, Some(_)) => self.scenario.seat(side).map(drop),
            (_, None) => Err("orders come before the game has started".into()),
        }
    }

    /// A restore has found that the witness was asked this often.
    pub(super) fn pass_over_asks(&mut self, last: u32) -> Result<(), String> {
        let progress = &mut self.progress;
        if progress.witness.is_none() || last < progress.asks || last > MOST_ASKS {
            return Err(format!("it cannot go on from ask {last}"));
        }
        progress.asks = last;
        Ok(())
    }
}

pub(super) const NOT_AS_SEALED: &str =
    "it does not carry out what was sealed on the line before it";

fn may_come_between(entry: &Entry) -> bool {
    match entry {
        Entry::Orders(orders) => orders::lines(&orders.text)
            .is_ok_and(|lines| !lines.is_empty() && lines.iter().all(may_interrupt)),
        Entry::Moderation(moderation) => moderation.act == Act::Adjourn,
        entry => matches!(entry, Entry::Ended { .. }),
    }
}
