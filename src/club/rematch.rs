//! The same game again, with the sides swapped.

use super::seating::{check_room, player_for};
use super::visit::{Reply, Visit};
use crate::channel::{Account, Channel, Player};
use crate::dice::Secrets;
use crate::referee::{NewGame, Note, OpenGame, denied};
use crate::report::one_line;
use crate::rules::Seat;
use crate::store::games::{self, Filter, Stage};
use crate::store::{Tx, invitations, venues};
use anyhow::{Result, ensure};
use serde_json::json;
use std::sync::Arc;

/// A Discord server is shown no other server's games. Mail is its reader's own.
fn may_see(visit: &Visit<'_>, scope: &str) -> bool {
    !visit.asker.is_at_venue() || scope.is_empty() || scope == visit.asker.scope
}

async fn last_finished(visit: &Visit<'_>, tx: &mut Tx) -> Result<String> {
    let mut games = games::list(tx, Filter::PlayedBy(visit.account()?)).await?.into_iter();
    let last =
        games.find(|it| it.stage == Stage::Ended && it.turn > 0 && may_see(visit, &it.scope));
    last.map(|it| it.game).ok_or_else(|| denied("you have finished no game here"))
}

/// Of the game that is named, or else the one at hand, or else the asker's last.
pub async fn ask(visit: &Visit<'_>, mut tx: Tx, named: Option<&str>) -> Result<(Tx, Reply)> {
    let account = visit.account()?;
    let game = match named.or(visit.asker.game.as_deref()) {
        Some(game) => game.to_owned(),
        None => last_finished(visit, &mut tx).await?,
    };
    // The lock also keeps two players who ask at once from making two games.
    let OpenGame { mut tx, row, state, .. } = OpenGame::lock(visit.referee, tx, &game).await?;
    ensure!(
        may_see(visit, &row.scope),
        denied(format!("there is no game \"{}\"", one_line(&game)))
    );
    let seat = state.seat_of(account)?;
    ensure!(state.is_over(), denied("a rematch must wait until this game is over"));
    ensure!(state.has_started(), denied("that game never began, so it has no rematch"));
    let scenario = Arc::clone(&state.game.scenario);
    let (title, side) = (one_line(&row.title), &scenario.heading().sides[seat.other()].name);
    let mut facts = json!({ "title": title, "side": one_line(side), "new": false });
    if let Some(rematch) = invitations::rematch_of(&mut tx, &row.id).await? {
        let stage = games::find(&mut tx, &rematch).await?.map(|row| row.stage);
        (facts["game"], facts["state"]) = (rematch.into(), json!(stage));
        return Ok((tx, visit.reply("rematch", facts)?));
    }
    check_room(&mut tx, account).await?;
    let mut players = [Player::Local, Player::Local];
    for seat in Seat::BOTH {
        let occupant = &state.seats[seat];
        players[seat.other()] = match (&occupant.player, &occupant.member) {
            (Player::Open(_), _) => return Err(denied("your opponent has left the club")),
            (Player::Person(it), Some(member)) => player_for(&mut tx, member, it.channel).await?,
            (player, _) => player.clone(),
        };
    }
    // The game may have moved to another channel since it was made.
    let venue = venues::find(&mut tx, &row.id).await?.map(|it| Account::discord(it.channel));
    let new = NewGame {
        scope: row.scope,
        venue: state.venue(Channel::Discord).map(|first| venue.unwrap_or_else(|| first.clone())),
        witness: visit.witness_for(&*scenario)?,
        ..NewGame::new(scenario, players, state.controls.clock.terms)
    };
    let mut open = OpenGame::create(visit.referee, tx, new, Secrets::random()?).await?;
    let side = open.state.side(seat.other());
    open.state.effects.notes.push(Note::Rematch { side });
    invitations::add_rematch(&mut open.tx, &row.id, &open.row.id).await?;
    (facts["game"], facts["new"]) = (open.row.id.clone().into(), true.into());
    Ok((open.save().await?, visit.reply("rematch", facts)?))
}
