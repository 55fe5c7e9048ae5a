//! A game's clock: when the side on move is reminded, is late, and has run out of time.

use crate::rules::Seat;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize};

const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expiry {
    /// Tell the moderators.
    #[default]
    Tell,
    Pass,
    Forfeit,
}

impl std::str::FromStr for Expiry {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        serde_json::from_value(crate::orders::key(typed).into())
            .map_err(|_| format!("\"{typed}\" is not one of tell, pass and forfeit"))
    }
}

/// A game's terms of time, fixed when it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub per_turn: Option<SignedDuration>,
    pub grace: SignedDuration,
    /// How long each player may be away in all.
    pub away: SignedDuration,
    pub on_expiry: Expiry,
}

impl Default for Terms {
    fn default() -> Self {
        Self { per_turn: Some(DAY * 3), grace: DAY / 2, away: DAY * 28, on_expiry: Expiry::Tell }
    }
}

/// A length of time such as `3 days`, `36h` or `1 week`; `none` is none.
pub fn span(typed: &str) -> Result<Option<SignedDuration>, String> {
    let typed = typed.trim().trim_end_matches('.').to_lowercase();
    if typed == "none" {
        return Ok(None);
    }
    let read = typed
        .parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    match read {
        Ok(span) if span >= SignedDuration::from_mins(1) && span <= DAY * 366 => Ok(Some(span)),
        Ok(_) => Err(format!("\"{typed}\" is not between a minute and a year")),
        Err(_) => {
            Err(format!("\"{typed}\" is not a length of time such as \"3 days\" or \"36 hours\""))
        }
    }
}

/// A length of time in words.
pub(super) fn spoken(span: SignedDuration) -> String {
    let (count, unit) = match span.as_mins() {
        minutes if minutes % 1440 == 0 || minutes > 1440 * 4 => (minutes / 1440, "day"),
        minutes if minutes % 60 == 0 || minutes > 180 => (minutes / 60, "hour"),
        minutes => (minutes, "minute"),
    };
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// What falls due next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Alarm {
    Reminder,
    Late,
    Expired,
}

/// Whose decision is being timed, and in which turn.
pub(super) type Timed = (Seat, u32);

#[derive(Clone, Serialize, Deserialize)]
struct Running {
    timed: Timed,
    due: Timestamp,
    next: Option<Alarm>,
    /// Time lost before this has been given back.
    settled: Timestamp,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct GameClock {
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
    pub fn follow(&mut self, timed: Option<Timed>, now: Timestamp) {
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
    pub fn take_back(&mut self, timed: Option<Timed>) {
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
