//! A game's clock: when the side on move is reminded, is late, and has run out of time.

use super::terms::{DAY, Terms};
use crate::rules::Seat;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// What falls due next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alarm {
    Reminder,
    Late,
    Expired,
}

/// Whose decision is being timed, and in which turn.
pub type Decision = (Seat, u32);

#[derive(Clone, Serialize, Deserialize)]
struct Running {
    timed: Decision,
    due: Timestamp,
    next: Option<Alarm>,
    /// Time lost before this has been given back.
    settled: Timestamp,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GameClock {
    pub terms: Terms,
    running: Option<Running>,
    /// The clock of the decision before, which a free take-back returns to.
    before: Option<Running>,
    away_until: [Timestamp; 2],
    away_used: [SignedDuration; 2],
}

fn after(time: Timestamp, span: SignedDuration) -> Timestamp {
    time.checked_add(span).unwrap_or(Timestamp::MAX)
}

impl GameClock {
    pub fn new(terms: Terms) -> Self {
        Self { terms, ..Self::default() }
    }

    pub fn due(&self) -> Option<Timestamp> {
        self.running.as_ref().map(|running| running.due)
    }

    pub fn expires(&self) -> Option<Timestamp> {
        self.due().map(|due| after(due, self.terms.grace))
    }

    pub fn settled(&self) -> Option<Timestamp> {
        self.running.as_ref().map(|running| running.settled)
    }

    /// Starts the clock afresh if another decision is now awaited.
    pub fn follow(&mut self, timed: Option<Decision>, now: Timestamp) {
        if self.running.as_ref().map(|running| running.timed) != timed {
            self.before = self.running.take();
            self.running = timed.zip(self.terms.per_turn).map(|(timed, per_turn)| Running {
                timed,
                due: after(now.max(self.away_until[timed.0]), per_turn),
                next: Some(Alarm::Reminder),
                settled: now,
            });
        }
    }

    /// Otherwise ending a turn and taking it back would buy a whole turn's time.
    pub fn take_back(&mut self, timed: Option<Decision>) {
        if let Some(before) = self.before.take_if(|before| Some(before.timed) == timed) {
            self.running = Some(before);
        }
    }

    /// The next `follow` gives a whole turn's time again.
    pub fn reset(&mut self) {
        self.running = None;
    }

    /// Gives back the part of a pause or an outage that fell in this turn.
    pub fn give_back(&mut self, began: Timestamp, ended: Timestamp) {
        let Some(running) = self.running.as_mut().filter(|running| ended > running.settled) else {
            return;
        };
        running.due = after(running.due, ended.duration_since(began.max(running.settled)));
        running.settled = ended;
    }

    /// More time, counted from now if the deadline has passed. Says whether a clock was running.
    pub fn extend(&mut self, span: SignedDuration, now: Timestamp) -> bool {
        let Some(running) = &mut self.running else { return false };
        running.due = after(running.due.max(now), span);
        running.next = Some(Alarm::Reminder);
        true
    }

    pub fn away_until(&self, seat: Seat, now: Timestamp) -> Option<Timestamp> {
        Some(self.away_until[seat]).filter(|until| *until > now)
    }

    pub fn away_left(&self, seat: Seat) -> SignedDuration {
        self.terms.away - self.away_used[seat]
    }

    /// Stops this seat's clock until then, if its allowance covers that.
    pub fn go_away(
        &mut self,
        seat: Seat,
        until: Timestamp,
        now: Timestamp,
        stands_at: Timestamp,
    ) -> bool {
        let more = until.duration_since(now.max(self.away_until[seat]));
        if more > self.away_left(seat) {
            return false;
        }
        self.away_until[seat] = until;
        self.away_used[seat] += more;
        if self.running.as_ref().is_some_and(|running| running.timed.0 == seat) {
            self.extend(more, stands_at);
        }
        true
    }

    pub fn next_alarm(&self) -> Option<(Alarm, Timestamp)> {
        let running = self.running.as_ref()?;
        let offset = match running.next? {
            Alarm::Reminder => -DAY.min(self.terms.per_turn? / 3),
            Alarm::Late => SignedDuration::ZERO,
            Alarm::Expired => self.terms.grace,
        };
        Some((running.next?, after(running.due, offset)))
    }

    /// The last of the alarms that have fallen due.
    pub fn ring(&mut self, now: Timestamp) -> Option<Alarm> {
        let mut rung = None;
        while let Some((alarm, _)) = self.next_alarm().filter(|(_, at)| *at <= now) {
            self.running.as_mut()?.next = match alarm {
                Alarm::Reminder => Some(Alarm::Late),
                Alarm::Late => Some(Alarm::Expired),
                Alarm::Expired => None,
            };
            rung = Some(alarm);
        }
        rung
    }
}
