//! Keeping a game moving: reminders, expiry, absences, and players who cannot be reached.

use super::clock::Alarm;
use super::dates::absence;
use super::terms::{Expiry, spoken};
use crate::channel::{Account, Player};
use crate::game::record::{Act, Via};
use crate::orders::Refusal;
use crate::referee::effects::Note;
use crate::referee::play::orders::{THE_REFEREE, pass, run_orders};
use crate::referee::state::GameState;
use crate::report::one_line;
use crate::rules::Seat;
use jiff::tz::TimeZone;

/// Where a seat's reports go: to its player, or to the game's venue, which it may not have yet.
pub fn reader(state: &GameState, seat: Seat) -> Option<&Account> {
    let account = state.seats[seat].player.account()?;
    if account.gets_letters() { Some(account) } else { state.venue() }
}

/// Acts on the clock. `letters_stuck` says that the mover's reader has a letter that has failed.
pub fn check_clock(state: &mut GameState, letters_stuck: bool) -> anyhow::Result<()> {
    let (Some(seat), None) = (state.to_move(), state.controls.pause) else { return Ok(()) };
    let (side, mover) = (state.side(seat), &state.seats[seat]);
    let unread = mover.player != Player::Local && reader(state, seat).is_none();
    if letters_stuck || unread || mover.details.bouncing {
        state.controls.clock.reset();
    }
    let note = match state.controls.clock.ring(state.now) {
        None => return Ok(()),
        Some(Alarm::Reminder) => Note::Reminder { side },
        Some(Alarm::Late) => Note::Late { side },
        Some(Alarm::Expired) => return expire(state, seat),
    };
    state.effects.notes.push(note);
    state.effects.reminded = Some(seat);
    Ok(())
}

fn expire(state: &mut GameState, seat: Seat) -> anyhow::Result<()> {
    let note = Note::Expired { side: state.side(seat) };
    state.effects.notes.push(note.clone());
    match state.controls.clock.terms.on_expiry {
        Expiry::Tell => {
            let anyone_elsewhere = state.seats.iter().any(|seat| seat.player.channel().is_some());
            state.effects.alerts.extend(anyone_elsewhere.then_some(note));
            Ok(())
        }
        Expiry::Pass => run_orders(state, seat, &pass(state), Via::Deadline),
        Expiry::Forfeit => {
            let why = "Their time and their grace ran out.";
            state.record_act(Act::Forfeit, THE_REFEREE, why, Some(seat))
        }
    }
}

pub fn heard_from(state: &mut GameState, seat: Seat, offset: Option<i32>) {
    let details = &mut state.seats[seat].details;
    details.offset = offset.or(details.offset);
    if std::mem::take(&mut details.bouncing) && state.to_move() == Some(seat) {
        state.controls.clock.reset();
    }
}

/// Tells the opponent and the moderators that letters to `to` fail, once until it is heard from again.
pub fn mark_unreachable(state: &mut GameState, to: &Account, why: &str) {
    tracing::warn!(game = state.id(), "a letter cannot be delivered: {why}");
    let mut news = None;
    for seat in Seat::BOTH {
        let theirs = reader(state, seat) == Some(to);
        if theirs && !std::mem::replace(&mut state.seats[seat].details.bouncing, true) {
            news = Some(state.side(seat));
        }
    }
    match news {
        Some(side) if to.gets_letters() => state.effects.tell_everyone(Note::Bouncing { side }),
        Some(_) => tell_venue_lost(state, why),
        None => {}
    }
    state.effects.unreachable = Some(to.clone());
}

pub fn tell_venue_lost(state: &mut GameState, why: &str) {
    state.effects.tell_everyone(Note::VenueLost { why: one_line(why) });
    state.effects.unreachable = state.venue().cloned();
}

/// The absence runs to the end of its last day in the player's zone.
pub fn go_away(
    state: &mut GameState,
    seat: Seat,
    when: &str,
    zone: TimeZone,
) -> Result<(), Refusal> {
    let (refusal, now) = (|why: &str| Refusal::new("Deadlines", why), state.now);
    let until = absence(when, now, &zone)?.until;
    let (stands_at, clock) = (state.clock_time(), &mut state.controls.clock);
    if clock.away_until(seat, now).is_some_and(|already| already >= until) {
        return Err(refusal("You are already away until then.")
            .hint("You may still send orders while away."));
    }
    if !clock.go_away(seat, until, now, stands_at) {
        let why =
            format!("You have {} of absence left in this game.", spoken(clock.away_left(seat)));
        return Err(refusal(&why).hint("For longer, ask your opponent with \"pause\"."));
    }
    state.effects.notes.push(Note::Away { side: state.side(seat) });
    Ok(())
}
