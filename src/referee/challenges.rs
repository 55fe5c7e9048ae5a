//! A game that a member of a server offers, and its acceptance.

use super::postbag::games_of;
use super::sitting::Sitting;
use super::{Denied, NewGame, Player, Referee};
use crate::dice::Secrets;
use crate::report::Letter;
use crate::rules::Seat;

/// Each challenge opens a thread and pings someone, so one member must not fill a channel with them.
const MOST_OPEN: usize = 10;

impl Referee {
    /// As `new_game`, but does nothing if the message `id` was handled before.
    pub async fn offer_game(
        &self,
        id: &str,
        by: &Player,
        new: NewGame,
    ) -> anyhow::Result<Option<String>> {
        let secrets = Secrets::random()?;
        let Some(mut tx) = self.receive(id).await? else { return Ok(None) };
        // A manager who seats others is not limited.
        if new.seats.iter().any(|seat| seat.player == *by) {
            let games = games_of(&mut tx, by).await?;
            let open = games.iter().filter(|it| it.state == "inviting" && it.scope == new.scope);
            if open.count() >= MOST_OPEN {
                return Err(Denied(format!(
                    "you are in {MOST_OPEN} challenges here that have not begun, which is the most. \
                     /games lists them; accept or decline one first"
                ))
                .into());
            }
        }
        let sitting = self.found(tx, new, secrets).await?;
        let game = sitting.row.id.clone();
        sitting.commit().await?;
        Ok(Some(game))
    }

    /// Fails with `Denied` unless `accept` would seat this player.
    pub async fn may_accept(&self, game: &str, player: &Player) -> anyhow::Result<()> {
        self.glance(game).await?.seat_on_offer(player)?;
        Ok(())
    }

    /// Joins in the player's own seat, or else takes the open one. Of two who race for it, one is denied.
    pub async fn accept(
        &self,
        id: &str,
        game: &str,
        player: &Player,
        phrase: &str,
    ) -> anyhow::Result<Option<Letter>> {
        let Some(tx) = self.receive(id).await? else { return Ok(None) };
        let mut sitting = self.sit(tx, game).await?;
        let seat = sitting.seat_on_offer(player)?;
        sitting.seats[seat].player = player.clone();
        sitting.join(seat, phrase, id).map_err(|refusal| Denied(refusal.to_string()))?;
        sitting.start_if_ready()?;
        sitting.announce(Some(seat)).await?;
        let letter = match sitting.game.table {
            Some(_) => sitting.report(Some(seat), true)?,
            None => sitting.notice(Some(seat), true)?,
        };
        sitting.commit().await?;
        Ok(Some(letter))
    }
}

impl Sitting<'_> {
    fn seat_on_offer(&self, player: &Player) -> Result<Seat, Denied> {
        let open = Seat::BOTH.into_iter().find(|seat| self.seats[*seat].player.is_open());
        let why = match self.seat_of(player).ok().or(open) {
            _ if self.is_over() => "this challenge is closed",
            None => "both sides of this game belong to others; offer your own with /challenge",
            Some(seat)
                if self.game.table.is_some() || self.seats[seat].details.phrase.is_some() =>
            {
                "you have already joined this game"
            }
            Some(seat) => return Ok(seat),
        };
        Err(Denied(why.to_owned()))
    }
}

impl Player {
    /// The seat goes to the first member who accepts.
    pub fn is_open(&self) -> bool {
        *self == Self::discord("")
    }
}
