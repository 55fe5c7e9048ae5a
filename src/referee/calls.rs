//! What a game's venue is told of a change, and who is called to read it.

use super::effects::{Note, Topic};
use super::state::GameState;
use crate::channel::Account;
use crate::game::record::{Entry, Remark};
use crate::rules::Seat;
use serde::Deserialize;

/// The lines that are now reported. A sealed one says nothing that its orders do not.
fn entries(state: &GameState) -> impl Iterator<Item = &Entry> {
    let (effects, reported) = (&state.effects, state.reports_move());
    let lines = effects.untold.iter().chain(effects.written.lines.iter().map(|(line, _)| line));
    lines.map(|line| &line.entry).filter(move |it| reported && !matches!(it, Entry::Sealed(_)))
}

/// Whether a turn or the game has ended, or a question has been asked or answered.
pub fn move_passed(state: &GameState) -> bool {
    state.controls.wait.is_none() && state.decision() != state.controls.last_decision
}

pub fn draw_offered(state: &GameState) -> bool {
    let offers = |event| matches!(Remark::deserialize(event), Ok(Remark::DrawOffered { .. }));
    entries(state).flat_map(Entry::events).any(offers)
}

/// Part of a turn, or a standing order, waits for the report that ends the turn, which tells all of it.
pub fn can_wait(state: &GameState) -> bool {
    state.effects.notes.is_empty()
        && entries(state).all(|entry| matches!(entry, Entry::Orders(_)))
        && !move_passed(state)
        && !draw_offered(state)
}

/// What a player wants to take back may not have been posted yet, and must be seen before it is judged.
pub fn undo_asked(state: &GameState) -> bool {
    state.effects.notes.iter().any(|it| matches!(it, Note::Proposed { topic: Topic::Undo, .. }))
}

/// The addresses of those at a venue who need to know.
pub fn calls(state: &GameState) -> Vec<String> {
    let seats = Seat::BOTH.into_iter().filter(|seat| concerns(state, *seat));
    let called = seats.filter_map(|seat| state.seats[seat].player.account());
    let called = called.chain(&state.effects.replaced).filter(|it| !it.gets_letters());
    called.map(|Account { address, .. }| address.clone()).collect()
}

fn concerns(state: &GameState, seat: Seat) -> bool {
    let (effects, awaited, own) = (&state.effects, state.awaits(seat), state.side(seat));
    // The sender has had an answer, but a turn of their own is a new thing to do.
    if effects.answered.or(effects.receipt_for) == Some(seat) && !effects.resent[seat] {
        let turns = [state.decision(), state.controls.last_decision].map(|it| it.map(|it| it.1));
        return awaited && turns[0] > turns[1];
    }
    let by_entry = |entry: &Entry| match entry {
        Entry::Created(_) | Entry::Started { .. } => awaited,
        Entry::Orders(_) => awaited && move_passed(state),
        // A take-back that needed no consent matters only if it has taken the move away.
        Entry::Rollback(it) if it.is_free_undo_by(&*state.game.scenario, seat.other()) => {
            effects.new_codes[seat]
        }
        _ => true,
    };
    let by_note = |note: &Note| match note {
        Note::Reminder { side } | Note::Late { side } | Note::Expired { side } => *side == own,
        Note::Joined { .. } => awaited,
        // The report in the new place calls whoever must move.
        Note::VenueReplaced => false,
        // A first failure is the referee's to mend, unlike a long one or an offer made meanwhile.
        Note::Witness => !effects.alerts.is_empty() || effects.answered.is_some(),
        _ => true,
    };
    let posted_again = !effects.moved() && effects.notes.is_empty();
    (posted_again && awaited)
        || effects.resent[seat]
        || draw_offered(state)
        || entries(state).any(by_entry)
        || effects.notes.iter().any(by_note)
}
