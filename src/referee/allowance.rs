//! The daily caps on answers to mail that changes nothing, by which a loop with a machine dies out.

use super::sitting::Sitting;
use super::{Player, Referee};
use crate::report::Letter;
use crate::rules::Seat;
use crate::store::Tx;
use serde_json::json;

/// Each is counted apart, so that someone who lacks a code cannot use up what its holder needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Allowance {
    /// Refusals of mail that showed the live code.
    Refusals,
    SpentCodes,
    /// Answers to a player's faulty mail with no code, which anyone could have forged.
    Codeless,
    /// `help` and `status` with no code.
    Errands,
    Approvals,
    /// Answers to an address that plays no game.
    Stranger,
    /// Likewise, to all such addresses together: forged senders must not use up the provider's quota.
    AllStrangers,
    NewGames,
    Invitations,
    SetAside,
}

impl Allowance {
    fn a_day(self) -> i64 {
        match self {
            Self::AllStrangers => 100,
            Self::Refusals => 20,
            Self::Errands | Self::NewGames | Self::SetAside => 10,
            Self::SpentCodes | Self::Codeless => 5,
            Self::Approvals | Self::Stranger | Self::Invitations => 3,
        }
    }
}

impl Referee {
    /// Draws on an allowance, and returns how much of it is left, unless there was none.
    pub(super) async fn draw(
        &self,
        tx: &mut Tx,
        address: &str,
        allowance: Allowance,
    ) -> anyhow::Result<Option<i64>> {
        let day = self.now().as_second() / 86_400;
        let left = allowance.a_day() - tx.tally(day, address, &format!("{allowance:?}")).await?;
        Ok((left >= 0).then_some(left))
    }

    /// Whether a letter may go. The day's last says that it is.
    async fn allows(
        &self,
        tx: &mut Tx,
        to: &Player,
        allowance: Allowance,
        letter: &mut Letter,
    ) -> anyhow::Result<bool> {
        let left = self.draw(tx, &to.address, allowance).await?;
        if left == Some(0) {
            letter.body.splice(0..0, self.templates.blocks("mail/capped.txt", json!({}))?);
        }
        Ok(left.is_some())
    }

    pub(super) async fn enqueue_within(
        &self,
        tx: &mut Tx,
        to: &Player,
        allowance: Allowance,
        mut letter: Letter,
    ) -> anyhow::Result<()> {
        let stranger = allowance == Allowance::Stranger;
        if (stranger && Self::has_stopped(tx, to).await?)
            || !self.allows(tx, to, allowance, &mut letter).await?
            || (stranger && self.draw(tx, "", Allowance::AllStrangers).await?.is_none())
        {
            return Ok(());
        }
        self.enqueue(tx, to, &letter).await
    }
}

impl Sitting<'_> {
    /// Whether this refusal may be mailed.
    pub(super) async fn may_refuse(
        &mut self,
        seat: Seat,
        letter: &mut Letter,
    ) -> anyhow::Result<bool> {
        self.referee
            .allows(&mut self.tx, &self.seats[seat].player, Allowance::Refusals, letter)
            .await
    }

    pub(super) async fn post_within(
        &mut self,
        seat: Seat,
        allowance: Allowance,
        mut letter: Letter,
    ) -> anyhow::Result<()> {
        if self
            .referee
            .allows(&mut self.tx, &self.seats[seat].player, allowance, &mut letter)
            .await?
        {
            self.post(seat, letter).await?;
        }
        Ok(())
    }
}
