//! A game's clock. It stores no deadline: each is worked out afresh from when the decision began,
//! what has stopped the clock since, and the evidence that its player could have played.

use super::bank::{Bank, Turn};
use super::evidence::{Evidence, Stretch, after};
use super::holidays::Holidays;
use super::terms::{DAY, Terms};
use crate::rules::Seat;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// How long after a bounce the report is first sent again. Each further bounce doubles it, up to a day.
const FIRST_RETRY: SignedDuration = SignedDuration::from_hours(1);
/// A report that has not come back in this time has arrived.
const BOUNCE_TIME: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alarm {
    Reminder,
    Late,
    Expired,
}

/// Who must decide, and how many turns have begun.
pub type Decision = (Seat, u32);

/// The time of one decision.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timer {
    pub decision: Decision,
    pub began: Timestamp,
    /// It waits for a report of this step or a later one. With 0 it waits for none.
    pub step: u32,
    /// The time until it is late.
    pub allowed: SignedDuration,
    /// The part of that which is not drawn from the bank.
    #[serde(default)]
    pub usual: SignedDuration,
    pub next: Option<Alarm>,
    /// The moderators know that its letters are not leaving.
    pub reported: bool,
}

/// A seat's letters are coming back, so its clock stands where it is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bounce {
    since: Timestamp,
    retries: u32,
    pub retry: Retry,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retry {
    /// The report is to be sent again then.
    Due(Timestamp),
    /// It has been, and will count as arrived then.
    Arrives(Timestamp),
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SeatClock {
    /// Its absences, the pauses and the bounces that are over.
    pub stops: Vec<Stretch>,
    pub away_until: Timestamp,
    pub away_used: SignedDuration,
    /// An absence that was asked for ahead of its first day. It is counted in `away_used`.
    pub booked: Option<Stretch>,
    pub bounce: Option<Bounce>,
    /// A restore may have lost an absence, so there is no penalty before this unless the player writes.
    pub spared_until: Timestamp,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GameClock {
    pub terms: Terms,
    pub timer: Option<Timer>,
    /// The timer of the decision before, which a free take-back returns to.
    pub last_timer: Option<Timer>,
    pub seats: [SeatClock; 2],
    #[serde(default)]
    pub bank: Bank,
    /// As it was before `last_timer` closed.
    #[serde(default)]
    pub last_bank: Bank,
    #[serde(default)]
    pub holidays: Holidays,
}

/// A timer as it stands at one moment.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub reminder: Timestamp,
    pub due: Timestamp,
    pub expires: Timestamp,
    /// The time that has counted so far.
    pub used: SignedDuration,
}

impl Deadline {
    pub fn of(self, alarm: Alarm) -> Timestamp {
        [self.reminder, self.due, self.expires][alarm as usize]
    }
}

impl GameClock {
    pub fn new(terms: Terms) -> Self {
        Self { terms, ..Self::default() }
    }

    /// Whatever still stops the clock is taken to end `now`. Stops that overlap count once.
    pub fn deadline(
        &self,
        timer: &Timer,
        evidence: &Evidence,
        paused_since: Option<Timestamp>,
        now: Timestamp,
    ) -> Deadline {
        let seat = &self.seats[timer.decision.0];
        let still_open = paused_since.into_iter().chain(seat.bounce.map(|bounce| bounce.since));
        let mut stops: Vec<Stretch> = still_open.map(|since| (since, now)).collect();
        stops.extend(seat.stops.iter().copied().chain(seat.booked).chain(evidence.stops(
            timer.began,
            timer.step,
            now,
        )));
        stops.extend(self.holidays.all());
        stops.sort();
        // The stretches in which the clock runs. The last has no end.
        let (mut runs, mut from) = (Vec::new(), timer.began);
        for (began, ended) in stops.into_iter().chain([(Timestamp::MAX, Timestamp::MAX)]) {
            runs.extend((from < began).then_some((from, began)));
            from = from.max(ended);
        }
        let when = |mut left: SignedDuration| {
            for &(from, to) in &runs {
                if left <= to.duration_since(from) {
                    return after(from, left);
                }
                left -= to.duration_since(from);
            }
            Timestamp::MAX
        };
        let past = runs.iter().filter(|(from, _)| *from < now);
        Deadline {
            reminder: when(timer.allowed - self.reminder_lead()),
            due: when(timer.allowed),
            expires: when(timer.allowed + self.terms.grace).max(seat.spared_until),
            used: past.map(|&(from, to)| to.min(now).duration_since(from)).sum(),
        }
    }

    /// How long before a deadline the reminder goes.
    pub fn reminder_lead(&self) -> SignedDuration {
        DAY.min(self.terms.per_turn.unwrap_or_default() / 3)
    }

    /// Closes the timer, which has `used` this much, and settles with the bank. `turn` is the game's now.
    pub fn close(&mut self, used: SignedDuration, turn: Option<Turn>) {
        (self.last_timer, self.last_bank) = (self.timer.take(), self.bank);
        if let Some(timer) = &self.last_timer {
            self.bank.charge(timer.decision, used, timer.usual);
        }
        if let Some(turn) = turn {
            self.bank.reach(turn, self.terms.per_turn.unwrap_or_default(), self.terms.bank);
        }
    }

    /// Undoes `close`.
    pub fn reopen(&mut self) {
        (self.timer, self.bank) = (self.last_timer.take(), self.last_bank);
    }

    /// Starts a timer, if the game has deadlines.
    pub fn start(&mut self, decision: Decision, step: u32, now: Timestamp) {
        let Some(usual) = self.terms.per_turn else { return };
        let (allowed, next) = (usual + self.bank.saved(decision.0), Some(Alarm::Reminder));
        self.timer =
            Some(Timer { decision, began: now, step, allowed, usual, next, reported: false });
        self.report_sent_again(decision.0, now);
        let oldest = self.oldest().unwrap_or(now);
        self.seats.iter_mut().for_each(|seat| seat.stops.retain(|(_, ended)| *ended > oldest));
    }

    /// Nothing before this matters to the clock.
    pub fn oldest(&self) -> Option<Timestamp> {
        self.timer.iter().chain(&self.last_timer).map(|timer| timer.began).min()
    }

    /// The next timer has a whole turn's time.
    pub fn reset(&mut self) {
        (self.timer, self.last_timer) = (None, None);
    }

    pub fn add_pause(&mut self, pause: Stretch) {
        self.seats.iter_mut().for_each(|seat| seat.stops.push(pause));
    }

    pub fn away_until(&self, seat: Seat, now: Timestamp) -> Option<Timestamp> {
        let SeatClock { away_until, booked, .. } = self.seats[seat];
        let begun = booked.filter(|(from, _)| *from <= now).map(|(_, until)| until);
        begun.max(Some(away_until)).filter(|until| *until > now)
    }

    /// An absence that has yet to begin.
    pub fn booked_absence(&self, seat: Seat, now: Timestamp) -> Option<Stretch> {
        self.seats[seat].booked.filter(|(from, _)| *from > now)
    }

    /// Makes way for a new absence that ends at `until`. A booked one that has begun becomes like any
    /// other; one that has not is given back if the new one is booked too, or reaches it.
    pub fn settle_booking(&mut self, seat: Seat, (from, until): Stretch, now: Timestamp) {
        let seat = &mut self.seats[seat];
        if let Some(begun) = seat.booked.take_if(|booked| booked.0 <= now) {
            seat.stops.push(begun);
            seat.away_until = seat.away_until.max(begun.1);
        }
        let is_later = from > now.max(seat.away_until);
        if let Some((first, last)) = seat.booked.take_if(|booked| is_later || booked.0 < until) {
            seat.away_used -= last.duration_since(first);
        }
    }

    pub fn away_left(&self, seat: Seat) -> SignedDuration {
        // A moderator may have lowered the allowance.
        (self.terms.away - self.seats[seat].away_used).max(SignedDuration::ZERO)
    }

    /// The latest that the seat's allowance lets it be away until.
    pub fn longest_absence(&self, seat: Seat, now: Timestamp) -> Timestamp {
        after(now.max(self.seats[seat].away_until), self.away_left(seat))
    }

    /// Says whether it is booked for later.
    pub fn go_away(&mut self, seat: Seat, (from, until): Stretch, now: Timestamp) -> bool {
        let seat = &mut self.seats[seat];
        let soonest = now.max(seat.away_until);
        seat.away_used += until.duration_since(from.max(soonest));
        if from > soonest {
            seat.booked = Some((from, until));
        } else {
            seat.stops.push((soonest, until));
            seat.away_until = until;
        }
        from > soonest
    }

    /// Says whether it is news.
    pub fn bounced(&mut self, seat: Seat, now: Timestamp) -> bool {
        let earlier = self.seats[seat].bounce;
        let (since, retries) = earlier.map_or((now, 0), |bounce| (bounce.since, bounce.retries));
        let retry = match earlier {
            Some(Bounce { retry: due @ Retry::Due(_), .. }) => due,
            _ => Retry::Due(after(now, DAY.min(FIRST_RETRY * (1 << retries.min(5))))),
        };
        self.seats[seat].bounce = Some(Bounce { since, retries, retry });
        earlier.is_none()
    }

    pub fn report_sent_again(&mut self, seat: Seat, now: Timestamp) {
        if let Some(bounce) = &mut self.seats[seat].bounce {
            (bounce.retries, bounce.retry) =
                (bounce.retries + 1, Retry::Arrives(after(now, BOUNCE_TIME)));
        }
    }

    /// Lets the seat's clock go on from where a bounce stopped it.
    pub fn reached(&mut self, seat: Seat, now: Timestamp) {
        let seat = &mut self.seats[seat];
        seat.stops.extend(seat.bounce.take().map(|bounce| (bounce.since, now)));
    }

    /// Brings back to `now` whatever was noted while the system clock was ahead.
    pub fn forget_after(&mut self, now: Timestamp) {
        for timer in self.timer.iter_mut().chain(&mut self.last_timer) {
            timer.began = timer.began.min(now);
        }
        for seat in &mut self.seats {
            // An absence may end in the future, but by no more than has been taken in all.
            seat.away_until = seat.away_until.min(after(now, seat.away_used));
            seat.spared_until = seat.spared_until.min(after(now, self.terms.away));
            let latest = seat.away_until.max(now);
            seat.stops
                .iter_mut()
                .for_each(|(from, to)| (*from, *to) = (now.min(*from), latest.min(*to)));
            if let Some(bounce) = &mut seat.bounce {
                (bounce.since, bounce.retry) = (bounce.since.min(now), Retry::Due(now));
            }
        }
    }
}
