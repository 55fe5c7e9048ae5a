//! The daily limits on answers to mail that changes nothing, by which a loop with a machine dies out.

use crate::channel::Account;
use crate::referee::{OpenGame, Referee};
use crate::report::{Letter, Part};
use crate::rules::Seat;
use crate::store::{Tx, inbox, members};
use anyhow::Result;

/// Each is counted apart, so that someone who lacks a code cannot use up what its holder needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// Refusals of mail that showed the live code.
    Refusals,
    SpentCodes,
    /// Answers to a player's faulty mail with no code, which anyone could have forged.
    Codeless,
    /// A player's `help`, `status`, `new` and `stop`, which need no code.
    Requests,
    Approvals,
    /// The club's answers to mail that showed a live code.
    Club,
    /// Answers to an address that plays no game.
    Stranger,
    /// Likewise, to all such addresses together: forged senders must not use up the provider's quota.
    AllStrangers,
    /// Codes with which such an address may confirm a sound `new`, whatever it has fumbled before.
    Newcomer,
    AllNewcomers,
    NewGames,
    Invitations,
    SetAside,
}

impl Limit {
    pub fn for_requests(from_a_player: bool) -> Self {
        if from_a_player { Self::Requests } else { Self::Stranger }
    }

    /// The limit on all addresses together, for answers that anyone can have sent to anyone.
    fn shared(self) -> Option<Self> {
        match self {
            Self::Stranger => Some(Self::AllStrangers),
            Self::Newcomer => Some(Self::AllNewcomers),
            _ => None,
        }
    }

    fn a_day(self) -> i64 {
        match self {
            Self::AllStrangers | Self::AllNewcomers | Self::Club => 100,
            Self::Refusals => 20,
            Self::Requests | Self::NewGames | Self::SetAside => 10,
            Self::SpentCodes | Self::Codeless => 5,
            Self::Approvals | Self::Stranger | Self::Newcomer | Self::Invitations => 3,
        }
    }
}

/// Counts one more against a limit, and returns how many are left, unless it is past.
pub async fn count(
    referee: &Referee,
    tx: &mut Tx,
    address: &str,
    limit: Limit,
) -> Result<Option<i64>> {
    let day = referee.now().as_second() / 86_400;
    let left = limit.a_day() - inbox::tally(tx, day, address, &format!("{limit:?}")).await?;
    Ok((left >= 0).then_some(left))
}

/// The letter, if it may go. The day's last says that it is.
async fn within(
    referee: &Referee,
    tx: &mut Tx,
    address: &str,
    limit: Limit,
    mut letter: Letter,
) -> Result<Option<Letter>> {
    let left = count(referee, tx, address, limit).await?;
    if left == Some(0) {
        letter.body.prepend(Part::News, referee.templates.blocks("mail/capped.txt", ())?);
    }
    Ok(left.map(|_| letter))
}

pub async fn send_within(
    referee: &Referee,
    tx: &mut Tx,
    to: &Account,
    limit: Limit,
    letter: Letter,
) -> Result<()> {
    if limit.shared().is_some() && members::has_opted_out(tx, to).await? {
        return Ok(());
    }
    let Some(letter) = within(referee, tx, &to.address, limit, letter).await? else {
        return Ok(());
    };
    match limit.shared() {
        Some(shared) if count(referee, tx, "", shared).await?.is_none() => Ok(()),
        _ => referee.send(tx, to, &letter).await,
    }
}

/// Commits the game, with the letter if it may go.
pub async fn send_to_seat_within(
    referee: &Referee,
    mut open: OpenGame<'_>,
    seat: Seat,
    limit: Limit,
    letter: Letter,
) -> Result<()> {
    let address = open.state.seats[seat].player.address();
    if let Some(letter) = within(referee, &mut open.tx, address, limit, letter).await? {
        open.send(seat, letter);
    }
    open.commit().await
}
