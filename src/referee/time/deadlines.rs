//! Keeping a game moving: reminders, expiry, absences, and players who cannot be reached.
//!
//! Two rules hold. A penalty needs evidence that the player was told and could be heard. And nothing
//! that a player sends buys time beyond their own allowance, or costs the other player any.

use super::clock::{Alarm, Decision, Retry};
use super::dates::absence;
use super::terms::{DAY, Expiry, Terms, spoken};
use crate::channel::{Account, Channel};
use crate::game::record::{Act, Via};
use crate::orders::Refusal;
use crate::referee::effects::Note;
use crate::referee::play::orders::{THE_REFEREE, pass, run_orders};
use crate::referee::state::GameState;
use crate::report::one_line;
use crate::rules::Seat;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// Letters that have not left after this long are a matter for the moderators.
const LONG_WAIT: SignedDuration = SignedDuration::from_hours(1);

/// No moderator's act brings a deadline nearer than this.
pub const NOTICE: SignedDuration = DAY;

/// When the clock next needs looking at.
pub fn next_check(state: &GameState) -> Option<Timestamp> {
    let holidays = &state.controls.clock.holidays;
    let news = if holidays.are_news(state.now) { Some(state.now) } else { holidays.next_end() };
    news.filter(|_| !state.is_over()).into_iter().chain(next_alarm(state)).min()
}

fn next_alarm(state: &GameState) -> Option<Timestamp> {
    let timer = state.controls.clock.timer.as_ref().filter(|_| !state.clock_stands())?;
    Some(match state.controls.clock.seats[timer.decision.0].bounce.map(|bounce| bounce.retry) {
        Some(Retry::Due(at) | Retry::Arrives(at)) => at,
        None => state.deadline()?.of(timer.next?),
    })
}

/// Acts on the clock. Every message that reached the mover's channel before `read_through` has been
/// handled. Returns true if a penalty now waits only for a later reading.
pub fn check_clock(state: &mut GameState, read_through: Option<Timestamp>) -> anyhow::Result<bool> {
    if tell_of_holidays(state) {
        return Ok(false);
    }
    let wants_evidence = ring_alarm(state, read_through)?;
    remind_after_holiday(state);
    Ok(wants_evidence)
}

/// Says whether a holiday has been called or called off since the game was last looked at.
pub fn tell_of_holidays(state: &mut GameState) -> bool {
    let (now, under_way) = (state.now, state.has_started() && !state.is_over());
    let clock = &mut state.controls.clock;
    if !clock.holidays.are_news(now) {
        return false;
    }
    let note = Note::Holiday { cut_short: clock.holidays.are_cut_short(now) };
    state.effects.notes.extend((under_way && clock.terms.per_turn.is_some()).then_some(note));
    clock.holidays.mark_told(now);
    true
}

/// A warning from before a holiday has been forgotten by its end, so it is given again.
fn remind_after_holiday(state: &mut GameState) {
    let (now, clock) = (state.now, &mut state.controls.clock);
    if clock.holidays.next_end().is_none_or(|end| end > now) {
        return;
    }
    clock.holidays.mark_told(now);
    let Some((seat, next)) = clock.timer.as_ref().map(|it| (it.decision.0, it.next)) else {
        return;
    };
    let note = match next {
        _ if state.clock_stands() || !state.effects.notes.is_empty() => return,
        Some(Alarm::Late) => Note::Reminder { side: state.side(seat) },
        Some(Alarm::Expired) => Note::Late { side: state.side(seat) },
        _ => return,
    };
    state.effects.notes.push(note);
    state.effects.reminded = Some(seat);
}

fn ring_alarm(state: &mut GameState, read_through: Option<Timestamp>) -> anyhow::Result<bool> {
    let (Some(deadline), false) = (state.deadline(), state.clock_stands()) else {
        return Ok(false);
    };
    let (now, clock) = (state.now, &mut state.controls.clock);
    let Some(timer) = &mut clock.timer else { return Ok(false) };
    let (seat, on_expiry) = (timer.decision.0, clock.terms.on_expiry);
    let (side, evidence) = (state.game.scenario.side(seat), &state.evidence[seat]);
    let (waiting, told) =
        (evidence.waiting_since(timer.began, timer.step), evidence.told_at(timer.step).is_some());
    if let Some(bounce) = clock.seats[seat].bounce {
        match bounce.retry {
            Retry::Due(at) if at <= now => send_report_again(state, seat),
            Retry::Arrives(at) if at <= now => clock.reached(seat, now),
            _ => {}
        }
        return Ok(false);
    }
    if waiting.is_some_and(|since| now.duration_since(since) > LONG_WAIT) && !timer.reported {
        timer.reported = true;
        state.effects.alerts.push(Note::Undelivered { side });
    }
    let alarms = [Alarm::Reminder, Alarm::Late, Alarm::Expired];
    let unrung = &alarms[timer.next.map_or(alarms.len(), |next| next as usize)..];
    let heard_out = match state.seats[seat].player.account() {
        Some(_) if on_expiry != Expiry::Tell => {
            told && read_through.is_some_and(|it| it >= deadline.expires)
        }
        _ => true,
    };
    let mut fallen_due = unrung.iter().copied().filter(|alarm| deadline.of(*alarm) <= now);
    if let Some(alarm) = fallen_due.rfind(|alarm| *alarm != Alarm::Expired || heard_out) {
        timer.next = alarms.get(alarm as usize + 1).copied();
        match alarm {
            Alarm::Expired => expire(state, seat)?,
            Alarm::Late => state.effects.notes.push(Note::Late { side }),
            Alarm::Reminder => state.effects.notes.push(Note::Reminder { side }),
        }
        state.effects.reminded = (alarm != Alarm::Expired).then_some(seat);
    }
    Ok(told && !heard_out && deadline.expires <= now)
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

pub fn send_report_again(state: &mut GameState, seat: Seat) {
    state.effects.resent[seat] = true;
    state.controls.clock.report_sent_again(seat, state.now);
}

/// Puts the clock back on an earlier decision, which is charged for the time since. Gives false, and
/// changes nothing, if that decision has no time left: to go back to it would then buy time.
pub fn return_to(state: &mut GameState, decision: Option<Decision>) -> bool {
    let clock = &state.controls.clock;
    if clock.terms.per_turn.is_none() || decision == state.decision() {
        return true;
    }
    // The clocks have not run past the bot's last heartbeat.
    let ran_until = state.heartbeat.unwrap_or(Timestamp::MIN).min(state.now);
    let earlier = clock.last_timer.as_ref().filter(|timer| Some(timer.decision) == decision);
    let in_time = earlier
        .is_some_and(|timer| timer.next.is_some() && state.deadline_of(timer).expires > ran_until);
    if in_time {
        state.controls.clock.reopen();
    }
    in_time
}

/// More time, counted from now if the deadline has passed. Says whether a clock was running.
pub fn extend(state: &mut GameState, span: SignedDuration) -> bool {
    let (Some(deadline), Some(timer)) = (state.deadline(), &mut state.controls.clock.timer) else {
        return false;
    };
    (timer.allowed, timer.next) = (timer.allowed.max(deadline.used) + span, Some(Alarm::Reminder));
    true
}

/// The decision in hand gains by easier terms, and keeps its deadline under harder ones. If what
/// follows that deadline changes, its player has a day at least, or a turn if that is shorter.
pub fn change_terms(state: &mut GameState, terms: Terms) {
    let used = state.deadline().map(|it| it.used).unwrap_or_default();
    let clock = &mut state.controls.clock;
    let old = std::mem::replace(&mut clock.terms, terms);
    clock.bank.limit_to(terms.bank);
    clock.last_timer = None;
    let lead = clock.reminder_lead();
    let (Some(per_turn), Some(timer)) = (terms.per_turn, &mut clock.timer) else {
        return clock.reset();
    };
    let mut allowed = timer.allowed.max(per_turn + clock.bank.saved(timer.decision.0));
    if (old.grace, old.on_expiry) != (terms.grace, terms.on_expiry) {
        allowed = allowed.max(used + NOTICE.min(per_turn));
    }
    if allowed > timer.allowed.max(used) {
        timer.next = Some(if used < allowed - lead { Alarm::Reminder } else { Alarm::Late });
    }
    (timer.allowed, timer.usual) = (allowed, timer.usual.max(per_turn));
}

pub fn heard_from(state: &mut GameState, seat: Seat, offset: Option<i32>) {
    let details = &mut state.seats[seat].details;
    details.offset = offset.or(details.offset);
    state.controls.clock.reached(seat, state.now);
    state.controls.clock.seats[seat].spared_until = Timestamp::UNIX_EPOCH;
}

/// Holds the clock of whoever reads at `to`, and tells the opponent and the moderators once.
pub fn mark_unreachable(state: &mut GameState, to: &Account, why: &str) {
    let mut news = None;
    for seat in Seat::BOTH {
        if state.reader(seat) == Some(to) && state.controls.clock.bounced(seat, state.now) {
            news = Some(state.side(seat));
        }
    }
    match news {
        Some(side) if to.gets_letters() => {
            state.effects.tell_everyone(Note::Bouncing { side, why: one_line(why) })
        }
        Some(_) => tell_venue_lost(state, to.channel, why),
        None => {}
    }
    state.effects.unreachable = Some(to.clone());
}

pub fn tell_venue_lost(state: &mut GameState, channel: Channel, why: &str) {
    state.effects.tell_everyone(Note::VenueLost { why: one_line(why) });
    state.effects.unreachable = state.venue(channel).cloned();
}

pub fn go_away(
    state: &mut GameState,
    seat: Seat,
    when: &str,
    zone: TimeZone,
) -> Result<(), Refusal> {
    let (refusal, now) = (|why: &str| Refusal::new("Deadlines", why), state.now);
    let (asked, mut clock) = (absence(when, now, &zone)?, state.controls.clock.clone());
    clock.settle_booking(seat, (asked.from, asked.until), now);
    let until = asked.until.min(clock.longest_absence(seat, asked.from));
    if until < asked.at_least {
        let left = clock.away_left(seat);
        let days = left.as_hours() / 24;
        let left = if days < 4 { left } else { SignedDuration::from_hours(days * 24) };
        let why = format!("You have {} of absence left in this game.", spoken(left));
        return Err(refusal(&why).hint("For longer, ask your opponent with \"pause\"."));
    }
    if clock.away_until(seat, now).is_some_and(|already| already >= until) {
        return Err(refusal("You are already away until then.")
            .hint("You may still send orders while away."));
    }
    let booked = clock.go_away(seat, (asked.from, until), now);
    state.controls.clock = clock;
    state.effects.notes.push(Note::Away { side: state.side(seat), booked });
    Ok(())
}
