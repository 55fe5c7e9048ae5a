//! Bringing a game from a backup up to date, and starting it again.

use super::joining::seat_player;
use crate::channel::Player;
use crate::game::Record;
use crate::game::record::{Act, Entry};
use crate::referee::denied::denied;
use crate::referee::play::rollback::game_after;
use crate::referee::state::GameState;
use crate::rules::Seat;
use anyhow::ensure;

/// Takes the lines that the backup lacks. A record older than the backup shows nothing, and does not serve.
pub fn catch_up(state: &mut GameState, text: &str) -> anyhow::Result<bool> {
    let record = Record::read(text);
    if !record.agrees_with(&Record::read(&state.record()?)) {
        return Err(denied("its history is not the one in the backup"));
    }
    let Some(new) = record.lines.get(state.game.progress.lines as usize..) else {
        return Ok(false);
    };
    state.game = game_after(state, &record, u32::MAX)?;
    ensure!(state.game.is_at_rest(), "it breaks off in the middle of a message");
    state
        .effects
        .written
        .lines
        .extend(new.iter().map(|(line, text)| (line.clone(), (*text).to_owned())));
    state.controls.stuck.take_if(|_| !new.is_empty());
    Ok(true)
}

/// Carries out the moderators' acts among the lines caught up, and passes over `links` links. Returns
/// the seats left without a player: those replaced in the record, and those in `changed_hands`.
pub fn restart(
    state: &mut GameState,
    mut changed_hands: [bool; 2],
    links: u32,
) -> anyhow::Result<Vec<Seat>> {
    for (line, _) in state.effects.written.lines.clone() {
        let Entry::Moderation(moderation) = line.entry else { continue };
        match (moderation.act, moderation.side) {
            (Act::Pause, _) => state.pause(false),
            (Act::Resume, _) => state.controls.pause = None,
            (Act::Replace, Some(side)) => changed_hands[state.seat_named(&side)?] = true,
            _ => {}
        }
    }
    // Whoever has lost a seat must not be sent its hand again.
    let unseated: Vec<_> = Seat::BOTH.into_iter().filter(|seat| changed_hands[*seat]).collect();
    for seat in &unseated {
        seat_player(state, *seat, Player::Local, None)?;
    }
    if !state.is_over() {
        state.host(|host| host.restored(links));
    }
    state.controls.proposals.clear();
    state.controls.clock.reset();
    state.effects.new_codes = [true; 2];
    Ok(unseated)
}
