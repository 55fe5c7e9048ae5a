//! What is done while a game waits for its witness, and when that answers or fails to.

use super::orders::{count_usage, run_orders};
use crate::game::record::{Via, Witnessed};
use crate::game::{RESERVE, Table};
use crate::orders::Line;
use crate::referee::effects::Note;
use crate::referee::setup::joining::start_if_ready;
use crate::referee::state::GameState;
use crate::referee::time::evidence::after;
use crate::referee::time::terms::DAY;
use crate::rules::Seat;
use crate::witness::History;
use anyhow::Result;
use jiff::SignedDuration;

const SHORTEST_REST: SignedDuration = SignedDuration::from_secs(1);
const LONGEST_REST: SignedDuration = SignedDuration::from_secs(30);

/// What has come from the witness.
pub enum Heard {
    Answer(Witnessed),
    /// After a restore.
    History(History),
    /// Why nothing has.
    Nothing(String),
}

/// Says whether the game has moved on.
pub fn hear(state: &mut GameState, heard: Heard) -> Result<bool> {
    let Some(wait) = state.controls.wait.clone() else { return Ok(false) };
    let decision = state.decision();
    let outcome = match heard {
        Heard::Answer(answer) => carry_out(state, answer),
        Heard::History(history) => finish_restoring(state, &history),
        Heard::Nothing(why) => Err(why),
    };
    if let Err(why) = outcome {
        put_off(state, why);
        return Ok(false);
    }
    if let Some(still) = &mut state.controls.wait {
        (still.next_try, still.failure) = (None, None);
        return Ok(true);
    }
    // The last player may have joined while a restore was waiting.
    start_if_ready(state)?;
    state.effects.receipt_for = wait.sender;
    // They were told to wait, and may still be on move.
    if let Some(sender) = wait.sender.filter(|_| wait.failure.is_some()) {
        state.effects.resent[sender] = true;
    }
    if wait.spares_opponent && state.decision() == decision {
        state.effects.spared = wait.sender.map(Seat::other);
    }
    if let Some((seat, via)) = wait.draw_offer.filter(|_| !state.is_over()) {
        offer_draw(state, seat, via)?;
    }
    Ok(true)
}

/// If the rules fail on these dice the line stays sealed, to run on the same dice once they are mended.
fn carry_out(state: &mut GameState, answer: Witnessed) -> Result<(), String> {
    let written = state.effects.written.lines.len();
    state.host(|host| host.answered(answer)).map_err(|why| {
        tracing::error!(game = state.id(), "the rules failed on sealed orders: {why}");
        "has answered, but a fault in this program keeps the orders from being carried out"
    })?;
    count_usage(state, written);
    Ok(())
}

/// Takes back the lost orders that follow on from the record, with the dice that they had.
/// Any others are passed over, in the open.
fn finish_restoring(state: &mut GameState, history: &History) -> Result<(), String> {
    while !state.is_over() {
        let progress = &state.game.progress;
        let (ask, pending) = (progress.asks as usize, progress.pending.clone());
        let next = history.answered.get(ask - usize::from(pending.is_some()));
        match (next, pending) {
            (Some((line, answer)), Some(it)) if it.line == line.text => carry_out(state, *answer)?,
            (_, Some(_)) => return Ok(()),
            (Some((line, _)), None) if state.host(|host| host.take_back_sealed(&line.text)) => {}
            _ => break,
        }
    }
    let Some(links) = state.controls.wait.as_mut().and_then(|wait| wait.restoring.take()) else {
        return Ok(());
    };
    let last_ask = history.answered.len() as u32;
    // A witness that had seen the next links could choose its values to suit.
    let links = if last_ask > state.game.progress.asks { links.max(RESERVE) } else { links };
    state.host(|host| host.restored(links, last_ask));
    state.controls.clock.reset();
    Ok(())
}

/// The first failure is told to whoever waits, and after a day everyone is told.
fn put_off(state: &mut GameState, why: String) {
    let (now, game) = (state.now, state.id().to_owned());
    let Some(wait) = &mut state.controls.wait else { return };
    let waited = now.duration_since(wait.since);
    wait.next_try = Some(after(now, (waited / 4).clamp(SHORTEST_REST, LONGEST_REST)));
    if wait.failure.as_ref() != Some(&why) {
        tracing::warn!(game, "the witness {why}");
    }
    let is_first = wait.failure.replace(why).is_none();
    if waited >= DAY && !std::mem::replace(&mut wait.overdue, true) {
        state.effects.tell_everyone(Note::Witness);
    } else if is_first {
        state.effects.spared = wait.sender.map(Seat::other);
        state.effects.notes.push(Note::Witness);
    }
}

/// A resignation or a draw, while the witness is awaited. An offer that ends nothing waits too.
pub fn interrupt(state: &mut GameState, seat: Seat, orders: &[Line], via: Via) -> Result<()> {
    let Some(wait) = state.controls.wait.as_mut().filter(|_| !orders.is_empty()) else {
        return Ok(());
    };
    let stands = state.game.table.as_ref().and_then(Table::draw_offer) == Some(seat.other());
    if !stands && orders.iter().all(|line| line.verb() == "draw") {
        let Some((other, via)) = wait.draw_offer.filter(|(by, _)| *by != seat) else {
            wait.draw_offer = Some((seat, via));
            state.effects.notes.push(Note::Witness);
            return Ok(());
        };
        offer_draw(state, other, via)?;
    }
    run_orders(state, seat, orders, via)
}

fn offer_draw(state: &mut GameState, seat: Seat, via: Via) -> Result<()> {
    if state.game.table.as_ref().and_then(Table::draw_offer) == Some(seat) {
        return Ok(());
    }
    run_orders(state, seat, &[Line::new(1, "draw")], via)
}
