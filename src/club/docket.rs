//! The moderators' list: who is late and by how much, what players have written, and the holidays.

use super::asker::Asker;
use super::holiday::{self, Holiday};
use crate::referee::{Late, Referee, denied, roughly};
use crate::store::appeals::{self, Appeal};
use crate::store::seats;
use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

const MOST_LATE: usize = 100;
const MOST_APPEALS: usize = 20;

#[derive(Serialize)]
pub struct Docket {
    /// The latest first.
    late: Vec<LatePlayer>,
    /// With those that are not listed.
    count: usize,
    /// The newest first.
    messages: Vec<Message>,
    holidays: Vec<Holiday>,
}

#[derive(Serialize)]
struct LatePlayer {
    game: String,
    title: String,
    side: &'static str,
    /// Their name, and for the host their address.
    player: String,
    due: Timestamp,
    late_seconds: i64,
    late_by: String,
    /// The grace has run out too.
    expired: bool,
}

#[derive(Serialize)]
struct Message {
    player: String,
    game: Option<String>,
    text: String,
    at: Timestamp,
    ago: String,
}

impl Docket {
    /// It opens each late game, so no transaction may be open.
    pub async fn read(referee: &Referee, asker: &Asker) -> Result<Self> {
        let moderator =
            asker.moderator.as_ref().ok_or_else(|| denied("only a moderator may do that"))?;
        let (late, now) = (referee.late(&asker.scope).await?, referee.now());
        let listed = |Late { game, title, side, player, member, due, by, expired }| {
            let name = member.filter(|_| asker.account.is_some()).map(|it| it.shown_name());
            let player = name.unwrap_or_else(|| player.to_string());
            let (late_seconds, late_by) = (by.as_secs(), roughly(by));
            LatePlayer { game, title, side, player, due, late_seconds, late_by, expired }
        };
        let (count, mut messages) = (late.len(), Vec::new());
        let most = if asker.account.is_some() { MOST_LATE } else { count };
        let late = late.into_iter().take(most).map(listed).collect();

        let tx = &mut referee.store.read().await?;
        let appeals = appeals::recent(tx, &asker.scope, now.as_millisecond()).await?;
        for (player, Appeal { game, text, at, .. }) in appeals.into_iter().take(MOST_APPEALS) {
            // What a player says of a game is not for their opponent to read.
            let seats = seats::of(tx, &game).await?;
            if seats.iter().any(|seat| moderator.accounts.iter().any(|it| seat.player.is(it))) {
                continue;
            }
            let (game, at) =
                (Some(game).filter(|it| !it.is_empty()), Timestamp::from_millisecond(at)?);
            messages.push(Message { player, game, text, at, ago: roughly(now.duration_since(at)) });
        }
        let zone = asker.zone(referee, tx).await?;
        let holidays = holiday::coming(referee, tx, &asker.scope, &zone).await?;
        Ok(Self { late, count, messages, holidays })
    }
}
