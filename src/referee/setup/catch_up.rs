//! Bringing a game from a backup up to date, and starting it again.

use super::joining::seat_player;
use crate::channel::Player;
use crate::game::Record;
use crate::game::record::{Act, Entry};
use crate::referee::play::consent::is_agreed_pause;
use crate::referee::play::rollback::game_after;
use crate::referee::state::GameState;
use crate::referee::time::amendment::Amendment;
use crate::referee::time::deadlines::change_terms;
use crate::referee::witness_wait::Wait;
use crate::rules::Seat;

/// Takes the lines of a sound record that continues the game's own, as far as `through` and the last
/// whole message. Returns the seats that those lines give to another player.
pub fn catch_up(state: &mut GameState, text: &str, through: u32) -> anyhow::Result<[bool; 2]> {
    let (record, own, mut replaced) = (Record::read(text), state.game.progress.lines, [false; 2]);
    for last in (own + 1..=through).rev() {
        let game = game_after(state, &record, last)?;
        if !game.is_at_rest() {
            continue;
        }
        state.game = game;
        (state.controls.stuck, state.controls.proposals) = (None, Vec::new());
        for (line, text) in &record.lines[own as usize..last as usize] {
            state.effects.written.lines.push((line.clone(), (*text).to_owned()));
            let Entry::Moderation(act) = &line.entry else { continue };
            if let Some(amendment) = act.terms.as_deref().and_then(|it| Amendment::read(it).ok()) {
                change_terms(state, amendment.applied_to(state.controls.clock.terms));
            }
            match (act.act, &act.side) {
                (Act::Pause, _) => state.pause(is_agreed_pause(act)),
                (Act::Resume, _) => state.controls.pause = None,
                (Act::Replace, Some(side)) => replaced[state.seat_named(side)?] = true,
                _ => {}
            }
        }
        break;
    }
    Ok(replaced)
}

/// Passes over `links` links, and gives new codes and a whole turn's time. Seats that have
/// `changed_hands` are emptied. `absences_lost` says that a player may have gone away since the backup.
pub fn restart(
    state: &mut GameState,
    changed_hands: [bool; 2],
    links: u32,
    absences_lost: bool,
) -> anyhow::Result<()> {
    for seat in Seat::BOTH {
        let clock = &mut state.controls.clock;
        if absences_lost {
            clock.seats[seat].spared_until = clock.longest_absence(seat, state.now);
        }
        // Whoever has lost a seat must not be sent its hand again.
        if changed_hands[seat] {
            seat_player(state, seat, Player::Local, None)?;
        }
    }
    if state.game.progress.witness.is_some() {
        // Only the witness knows which asks have been used, and a sealed line must be carried out first.
        let owed = state.controls.wait.take().and_then(|wait| wait.restoring);
        let restoring = Some(links.max(owed.unwrap_or(0)));
        state.controls.wait = Some(Wait { since: state.now, restoring, ..Wait::default() });
        state.follow_sealing();
    } else if !state.is_over() {
        state.host(|host| host.restored(links, 0));
    }
    state.controls.clock.reset();
    state.effects.new_codes = [true; 2];
    Ok(())
}
