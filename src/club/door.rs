//! The one way in. A command is one transaction, and one whose message has been seen does nothing.

use super::asker::Asker;
use super::command::Command;
use super::docket::Docket;
use super::holiday::{self, HolidayRequest};
use super::visit::{Reply, Visit};
use super::{accounts, offers, rematch, takeover};
use super::{members, messages, standings, tournament};
use crate::referee::{Denied, Referee};
use crate::store::{self, Tx};
use anyhow::Result;
use futures_util::future::BoxFuture;
use serde_json::json;

/// A command that is ready to run, for a channel that has more to do in the same transaction.
pub struct Door<'a> {
    visit: Visit<'a>,
    command: &'a Command,
    /// For the one command that shows it.
    docket: Option<Docket>,
}

/// Fails with `Denied` if it is not the asker's to ask. Gives nothing if message `id` was handled before.
pub async fn run(
    referee: &Referee,
    id: &str,
    asker: &Asker,
    command: &Command,
) -> Result<Option<Reply>> {
    let door = Door::open(referee, asker, command).await?;
    let Some(tx) = referee.begin_message(id).await? else { return Ok(None) };
    let (tx, reply) = door.enter(tx).await?;
    tx.commit().await?;
    if let Command::Holiday(HolidayRequest::Call(_) | HolidayRequest::CallOff) = command {
        referee.tell_of_holidays().await?;
    }
    Ok(Some(reply))
}

impl<'a> Door<'a> {
    /// No transaction may be open, since a witness may have to be waited for.
    pub async fn open(
        referee: &'a Referee,
        asker: &'a Asker,
        command: &'a Command,
    ) -> Result<Self> {
        if matches!(command, Command::Standings(_) | Command::Tournament(_)) {
            tournament::keep_up(referee).await?;
        }
        let witness = match referee.club.witness.as_ref().filter(|_| command.starts_games()) {
            None => Ok(None),
            Some(address) => match referee.meet_witness(address).await {
                Ok(witness) => Ok(Some(witness)),
                Err(error) => Err(error.downcast::<Denied>()?.0),
            },
        };
        let docket = match command {
            Command::Docket => Some(Docket::read(referee, asker).await?),
            _ => None,
        };
        Ok(Self { visit: Visit { referee, asker, witness }, command, docket })
    }

    /// After an error the transaction is undone.
    pub fn enter(&self, mut tx: Tx) -> BoxFuture<'_, Result<(Tx, Reply)>> {
        Box::pin(async move {
            let visit = &self.visit;
            self.turn_away_strangers(&mut tx).await?;
            // A command that opens a game takes the transaction, and returns it with its reply.
            let reply = match self.command {
                Command::Help => visit.reply("help", json!({}))?,
                Command::Profile => members::show_profile(visit, &mut tx).await?,
                Command::Members => members::list(visit, &mut tx).await?,
                Command::Name(name) => members::rename(visit, &mut tx, name).await?,
                Command::Holiday(request) => holiday::answer(visit, &mut tx, request).await?,
                Command::Docket => visit.reply("docket", json!(self.docket))?,
                Command::Tell(to, text) => return messages::tell(visit, tx, to, text).await,
                Command::Standings(request) => standings::answer(visit, &mut tx, request).await?,
                Command::Tournament(request) => tournament::answer(visit, &mut tx, request).await?,
                Command::Change(change) => accounts::ask(visit, &mut tx, change).await?,
                Command::Confirm(token) => return accounts::confirm(visit, tx, token).await,
                Command::Forget { sure } => accounts::forget(visit, &mut tx, *sure).await?,
                Command::Offers => offers::list(visit, &mut tx).await?,
                Command::Offer(wish) => offers::make(visit, &mut tx, wish).await?,
                Command::Withdraw(offer) => offers::withdraw(visit, &mut tx, *offer).await?,
                Command::Take(offer) => return offers::take(visit, tx, *offer).await,
                Command::TakeSeat(game) => return takeover::take(visit, tx, game).await,
                Command::Rematch(game) => return rematch::ask(visit, tx, game.as_deref()).await,
            };
            Ok((tx, reply))
        })
    }

    /// Whoever is no member, and may not become one, is shown nothing of the club.
    async fn turn_away_strangers(&self, tx: &mut Tx) -> Result<()> {
        let Some(account) = &self.visit.asker.account else { return Ok(()) };
        match self.command {
            Command::Help | Command::Confirm(_) => Ok(()),
            Command::Profile | Command::Name(_) | Command::Change(_) | Command::Forget { .. }
                if store::members::find(tx, account).await?.is_some() =>
            {
                Ok(())
            }
            // A moderator may have entered someone who has never played.
            Command::Tournament(_)
                if !store::tournaments::entered_by(tx, account).await?.is_empty() =>
            {
                Ok(())
            }
            _ if store::members::has_played(tx, account).await? => Ok(()),
            _ => self.visit.admit(tx).await,
        }
    }
}
