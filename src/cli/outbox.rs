//! `mail list`, `drop` and `resend`: the letters that wait, on every channel.

use super::output::Output;
use crate::app::App;
use crate::referee::{OpenGame, send_report_again};
use crate::rules::Seat;
use crate::store::outbox::Queued;
use crate::store::{evidence, outbox};
use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::json;

pub async fn list(app: &App) -> Result<Output> {
    let (mut text, mut listed) = (String::new(), Vec::new());
    for Queued { id, to, game, queued_at, attempts, error, .. } in app.outbox.waiting().await? {
        let (since, game) =
            (Timestamp::from_millisecond(queued_at)?, Some(game).filter(|it| !it.is_empty()));
        let about = game.as_ref().map(|game| format!(", game {game}")).unwrap_or_default();
        text += &format!("{id}  to {to}{about}, since {since:.0}\n");
        if !error.is_empty() {
            text += &format!("  Attempt {attempts} failed: {error}\n");
        }
        let error = Some(error).filter(|error| !error.is_empty());
        listed.push(json!({ "id": id, "to": to.to_string(), "game": game, "queued_at": since, "attempts": attempts, "error": error }));
    }
    Ok(Output::new(
        if listed.is_empty() { "No letter is waiting.".to_owned() } else { text },
        listed.into(),
    ))
}

pub async fn drop(app: &App, ids: &[String]) -> Result<Output> {
    let (mut tx, mut text) = (app.referee.store.begin().await?, String::new());
    let waiting = outbox::waiting(&mut tx).await?;
    for id in ids {
        let letter = waiting.iter().find(|letter| letter.id.eq_ignore_ascii_case(id.trim()));
        let letter = letter.with_context(|| {
            format!("no letter \"{id}\" is waiting, so none was dropped; see `mail list`")
        })?;
        outbox::remove(&mut tx, &letter.id).await?;
        text += &format!("Dropped the letter to {}.", letter.to);
        if !letter.game.is_empty() {
            // Its reader is still owed the time for which it waited.
            evidence::add_delivery(&mut tx, letter, 0, app.referee.now().as_millisecond()).await?;
            text += &format!(
                " If it told them of their move, their clock stands until `mail resend {}`.",
                letter.game
            );
        }
        text.push('\n');
    }
    tx.commit().await?;
    Ok(Output::new(text, json!({ "dropped": ids })))
}

pub async fn resend(app: &App, game: &str, side: Option<&str>) -> Result<Output> {
    let mut open = OpenGame::begin(&app.referee, game).await?;
    let named = side.map(|side| open.state.seat_named(side)).transpose()?;
    let mut readers = Vec::new();
    for seat in Seat::BOTH.into_iter().filter(|seat| named.is_none_or(|named| named == *seat)) {
        if let Some(reader) = open.state.reader(seat).map(ToString::to_string) {
            send_report_again(&mut open.state, seat);
            readers.push(reader);
        }
    }
    readers.dedup();
    ensure!(!readers.is_empty(), "nobody there is sent reports; see `risorgimento show {game}`");
    open.commit().await?;
    Ok(Output::new(
        format!("The report goes again to {}.", readers.join(" and ")),
        json!({ "to": readers }),
    ))
}
