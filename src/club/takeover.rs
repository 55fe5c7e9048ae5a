//! Seats that their players have abandoned, and that another member may take over.

use super::seating::{player_for, visible_scopes};
use super::visit::{Reply, Visit};
use crate::referee::{
    GameState, Moderator, ModeratorAction, OpenGame, Ruling, THE_REFEREE, denied,
};
use crate::report::one_line;
use crate::rules::Seat;
use crate::store::games::GameRow;
use crate::store::{Tx, invitations};
use anyhow::{Result, ensure};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde_json::json;

/// After a player's time and grace have run out. The moderators have so long to act first.
const PATIENCE: SignedDuration = SignedDuration::from_hours(7 * 24);
const REASON: &str = "They had been out of time for a week, and another member took over.";
const MOST_LISTED: i64 = 20;

#[derive(Serialize)]
pub struct Abandoned {
    pub game: String,
    title: String,
    side: String,
    against: Option<String>,
    turn: i64,
    fog: bool,
}

/// A player who has given part of their turn is late, but has not gone.
fn abandoned_seat(row: &GameRow, state: &GameState) -> Option<Seat> {
    let deadline = state.deadline().filter(|_| !state.clock_stands())?;
    let idle_since = Timestamp::from_millisecond(row.updated_at).ok()?.max(deadline.expires);
    let is_idle = state.now.duration_since(idle_since) >= PATIENCE;
    state.to_move().filter(|_| is_idle && state.is_between_people())
}

fn describe(state: &GameState, seat: Seat) -> Abandoned {
    let (game, heading) = (&state.game, state.game.scenario.heading());
    Abandoned {
        game: state.id().to_owned(),
        title: one_line(&heading.title),
        side: one_line(&heading.sides[seat].name),
        against: state.seats[seat.other()].member.as_ref().map(|member| member.shown_name()),
        turn: game.table.as_ref().map_or(0, |table| table.board.status().turn.into()),
        fog: game.scenario.is_foggy(),
    }
}

/// Those of other members' games.
pub async fn abandoned(visit: &Visit<'_>, tx: &mut Tx) -> Result<Vec<Abandoned>> {
    let mut found = Vec::new();
    for scope in visible_scopes(visit) {
        for game in invitations::run_down(tx, scope, MOST_LISTED).await? {
            // One damaged game must not hide the others.
            let Ok(OpenGame { row, state, .. }) = OpenGame::read(visit.referee, &game).await else {
                continue;
            };
            let is_own = visit.asker.account.as_ref().is_some_and(|it| state.seat_of(it).is_ok());
            found.extend(
                abandoned_seat(&row, &state).filter(|_| !is_own).map(|it| describe(&state, it)),
            );
        }
    }
    Ok(found)
}

pub async fn take(visit: &Visit<'_>, mut tx: Tx, game: &str) -> Result<(Tx, Reply)> {
    let account = visit.account()?;
    visit.admit(&mut tx).await?;
    let member = visit.member(&mut tx).await?;
    let OpenGame { mut tx, row, state, .. } = OpenGame::lock(visit.referee, tx, game).await?;
    let is_visible = visible_scopes(visit).any(|scope| scope == row.scope)
        && (account.gets_letters() || state.venue(account.channel).is_some());
    ensure!(is_visible, denied(format!("there is no game \"{}\"", one_line(game))));
    ensure!(state.seat_of(account).is_err(), denied("you play in that game already"));
    let why = "a seat in a tournament cannot be taken over";
    ensure!(!invitations::is_in_a_tournament(&mut tx, &row.id).await?, denied(why));
    let seat = abandoned_seat(&row, &state).ok_or_else(|| {
        denied(
            "no seat of that game is abandoned: its player may be back, or another have taken it",
        )
    })?;
    let player = player_for(&mut tx, &member, account.channel).await?;
    let action = ModeratorAction::Replace { side: state.side(seat).to_owned(), player };
    let by = Moderator { name: THE_REFEREE.to_owned(), accounts: Vec::new() };
    let ruling = Ruling { game: row.id, action, reason: REASON.to_owned() };
    let (tx, _) = visit.referee.moderate_uncommitted(tx, &by, &ruling).await?;
    Ok((tx, visit.reply("taken_over", json!(describe(&state, seat)))?))
}
