//! What letters say of the bank, of holidays, and of terms that have changed.

use super::letters::Reporter;
use super::time::terms::{DAY, roughly, spoken};
use crate::game::record::Entry;
use crate::report::{Kind, Letter, one_line};
use crate::rules::{Audience, Seat};
use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

/// A report tells of a holiday from this many days before it, or as soon as it moves the deadline.
const DAYS_AHEAD: i32 = 14;

impl Reporter<'_> {
    /// Apart from the letter's own template, so that a club's older wording shows it too.
    pub(super) fn with_clock(self, mut letter: Letter, audience: Audience) -> Result<Letter> {
        let (state, reader) = (self.state, audience.seat());
        let (clock, terms) = (&state.controls.clock, state.controls.clock.terms);
        let amended = self.new_lines().any(|line| {
            matches!(&line.entry, Entry::Moderation(moderation) if moderation.terms.is_some())
        });
        let (has_bank, has_clock) = (terms.has_bank(), terms.per_turn.is_some());
        let is_near = |from: Timestamp| {
            from.duration_since(state.now) <= DAY * DAYS_AHEAD || Some(from) <= letter.due
        };
        let holidays = self.holidays(reader, |from| has_clock && is_near(from));
        if state.is_over() || !(amended || has_bank || !holidays.is_empty()) {
            return Ok(letter);
        }
        let mut timed = Seat::BOTH.to_vec();
        timed.retain(|seat| !state.seats[*seat].player.is_computer());
        timed.sort_by_key(|seat| reader != Some(*seat));
        let bank = |seat: Seat| {
            let saved = Some(state.in_bank(seat)).filter(|saved| saved.as_mins() > 0);
            let side = one_line(&state.game.scenario.heading().sides[seat].name);
            json!({ "side": side, "yours": reader == Some(seat), "saved": saved.map(roughly) })
        };
        let length = |it: SignedDuration| it.is_positive().then(|| spoken(it));
        let mover = clock.timer.as_ref().filter(|_| letter.due.is_some()).map(|it| it.decision.0);
        let facts = json!({
            "amended": amended,
            "started": state.has_started(),
            "terms": {
                "per_turn": terms.per_turn.map(spoken),
                "grace": length(terms.grace),
                "bank": length(terms.bank).filter(|_| has_bank),
                "on_expiry": terms.on_expiry,
            },
            "banks": timed.into_iter().map(bank).collect::<Vec<_>>(),
            "is_counted": mover.is_some_and(|seat| state.in_bank(seat).as_mins() > 0),
            "holidays": holidays,
        });
        letter.body.add_news(self.templates.blocks("clock.txt", facts)?);
        Ok(letter)
    }

    /// The holidays as they now stand, and the deadline that they leave.
    pub(super) fn holiday_notice(self, audience: Audience, cut_short: bool) -> Result<Letter> {
        let (now, deadline) = (self.state.now, self.state.deadline());
        let facts = json!({
            "holidays": self.holidays(audience.seat(), |_| true),
            "cut_short": cut_short,
            "late": deadline.is_some_and(|it| it.due <= now),
            "out_of_time": deadline.is_some_and(|it| it.expires <= now),
        });
        self.letter(Kind::Notice, "holiday", audience, facts)
    }

    fn holidays(self, reader: Option<Seat>, begins: impl Fn(Timestamp) -> bool) -> Vec<Value> {
        let (now, told) = (self.state.now, |time| self.time_for(reader, time));
        let coming = self.state.controls.clock.holidays.coming(now).filter(|it| begins(it.0));
        coming
            .map(|(from, until)| json!({ "from": (from > now).then(|| told(from)), "until": told(until) }))
            .collect()
    }
}
