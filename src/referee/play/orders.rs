//! Running the game's own orders.

use crate::game::OrdersError;
use crate::game::record::{Act, Via};
use crate::orders::{self, Line};
use crate::referee::effects::{Note, Topic};
use crate::referee::state::GameState;
use crate::rules::Seat;

/// Who the record says has acted, when nobody asked for it.
pub const THE_REFEREE: &str = "the referee";

/// Runs rehearsed orders. If the rules fail on the real dice, holds them and pauses the game:
/// asking for other orders would be a second try at those dice.
pub fn run_orders(
    state: &mut GameState,
    seat: Seat,
    orders: &[Line],
    via: Via,
) -> anyhow::Result<()> {
    if orders.is_empty() {
        return Ok(());
    }
    let written = state.effects.written.lines.len();
    let why = match state.host(|host| host.orders(seat, orders, via)) {
        Ok(()) => {
            count_usage(state, written);
            state.controls.usage[seat.other()].opponent_has_moved();
            // Orders pass over the opponent's requests, and make any take-back mean something else.
            state
                .controls
                .proposals
                .retain(|(by, asked)| *by == seat && asked.topic() != Topic::Undo);
            return Ok(());
        }
        Err(OrdersError::Broken(why)) => why,
        Err(OrdersError::Refused(lines)) => lines.iter().map(|line| &*line.refusal.why).collect(),
    };
    log_failure(state, "the rules failed on accepted orders", &why);
    let text = orders.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
    state.controls.stuck = Some((seat, text, via));
    state.effects.alerts.push(Note::Stuck { side: state.side(seat) });
    halt(state, "The rules failed on accepted orders, which are held unchanged.")
}

/// Charges the new lines from this index on to the sides whose orders they hold.
pub fn count_usage(state: &mut GameState, from: usize) {
    for (line, text) in &state.effects.written.lines[from..] {
        if let Some(seat) = line.entry.side().and_then(|side| state.game.scenario.seat(side).ok()) {
            let usage = &mut state.controls.usage[seat];
            (usage.throws, usage.bytes) =
                (usage.throws + line.throws.len() as u32, usage.bytes + text.len());
        }
    }
}

/// The reason could say where a force is, so in the fog it is left out.
pub fn log_failure(state: &GameState, what: &str, why: &str) {
    let why = if state.game.scenario.is_foggy() {
        "the game is double-blind, so no more is told"
    } else {
        why
    };
    tracing::error!(game = state.id(), "{what}: {why}");
}

/// Pauses the game until a moderator resumes it.
pub fn halt(state: &mut GameState, why: &str) -> anyhow::Result<()> {
    state.pause(false);
    state.record_act(Act::Pause, THE_REFEREE, why, None)
}

/// The least that the side on move could send to let the game go on.
pub fn pass(state: &GameState) -> Vec<Line> {
    let pass = state.game.table.as_ref().map(|table| table.board.pass()).unwrap_or_default();
    orders::lines(&pass.join("\n")).unwrap_or_default()
}
