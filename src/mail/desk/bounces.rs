//! Mail that has gone wrong: letters that bounce, and messages that cannot be handled.

use super::envelope::games_of;
use super::limits::{Limit, send_within};
use crate::channel::Account;
use crate::mail::postmark::Postmark;
use crate::referee::{OpenGame, Referee, mark_unreachable};
use crate::report::Kind;
use crate::store::{games, seats};
use anyhow::Result;
use serde_json::json;

/// Reports a seat whose letter has bounced, and drops such a spectator.
pub async fn bounced(referee: &Referee, id: &str, returned: &Postmark, why: &str) -> Result<()> {
    let Some(mut tx) = referee.begin_message(&format!("{id} {}", returned.seal)).await? else {
        return Ok(());
    };
    let Some(game) = games::find(&mut tx, &returned.game).await? else { return Ok(()) };
    let was_to = |account: &&Account| returned.is_for(&game, &account.address);
    let mut open = OpenGame::lock(referee, tx, &game.id).await?;
    let mut players = open.state.seats.iter().filter_map(|seat| seat.player.account());
    if let Some(player) = players.find(was_to).cloned() {
        mark_unreachable(&mut open.state, &player, why);
    } else if let Some(spectator) = open.state.watchers.iter().find(was_to) {
        seats::drop_watcher(&mut open.tx, spectator).await?;
    }
    open.commit().await
}

/// Tells the host, once, where a message lies that could not be handled; and its sender, if a player.
pub async fn report_set_aside(
    referee: &Referee,
    place: &str,
    sender: Option<&Account>,
    why: &str,
) -> Result<()> {
    tracing::error!("a message could not be handled, and is left in {place}: {why}");
    let Some(mut tx) = referee.begin_message(&format!("set aside {place}")).await? else {
        return Ok(());
    };
    if let Some(host) = &referee.club.host {
        let facts = json!({ "place": place, "why": why, "sender": sender.map(|it| &it.address) });
        let letter = referee.templates.letter(Kind::Notice, "mail/set-aside", facts)?;
        send_within(referee, &mut tx, host, Limit::SetAside, letter).await?;
    }
    if let Some(sender) = sender
        && !games_of(&mut tx, sender).await?.is_empty()
    {
        let letter = referee.templates.letter(Kind::Refusal, "mail/unhandled", json!({}))?;
        send_within(referee, &mut tx, sender, Limit::Codeless, letter).await?;
    }
    tx.commit().await
}
