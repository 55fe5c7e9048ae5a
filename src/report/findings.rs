//! All that is found in one record, and its wording for the verdict and for the replay page.

use super::blocks::clipped;
use super::luck::luckier;
use super::origin::Origin;
use super::{Templates, one_line};
use crate::game::record::{Entry, RecordLine, Undoing};
use crate::game::{Record, RecordError, Verified, luck_of_sides, verify};
use crate::registry;
use crate::rules::Seat;
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

/// So many of a rollback's messages are told, in so many characters each.
const MOST_UNDONE: usize = 10;
const LONGEST_TEXT: usize = 300;

pub struct Examination<'a> {
    pub record: &'a Record<'a>,
    pub verdict: Result<Verified<'a>, RecordError>,
    pub(super) origin: Origin,
}

/// A record that verifies, in words.
#[derive(Serialize)]
pub struct Findings {
    pub scenario: String,
    /// What the host should explain.
    pub questions: Vec<String>,
    pub undoings: Vec<ToldUndoing>,
}

#[derive(Serialize)]
pub struct ToldUndoing {
    pub line: u32,
    pub is_free: bool,
    /// What it undid, and whom that favoured.
    pub sentences: Vec<String>,
}

impl<'a> Examination<'a> {
    pub fn of(record: &'a Record<'a>) -> Self {
        std::thread::scope(|threads| {
            let origin = threads.spawn(|| record.created().map_or(Origin::Own, Origin::of));
            let verdict = verify(record, registry::recorded, None);
            let origin = origin.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Self { record, verdict, origin }
        })
    }

    /// The questions, as a script and `verdict/question.txt` are given them.
    pub(super) fn questions(&self, verified: &Verified<'_>) -> Vec<Value> {
        let changed = matches!(self.origin, Origin::Changed { .. });
        let changed = changed
            .then(|| json!({ "kind": "changed_scenario", "line": 1, "scenario": self.origin }));
        let more = verified.scrutiny.more_questions;
        let more = (more > 0).then(|| json!({ "kind": "more", "count": more }));
        let asked = verified.scrutiny.questions.iter().map(|question| json!(question));
        changed.into_iter().chain(asked).chain(more).collect()
    }

    pub(super) fn findings(
        &self,
        templates: &Templates,
        verified: &Verified<'_>,
    ) -> Result<Findings> {
        let scenario = &*verified.game.scenario;
        let question =
            |it| one_line(&templates.told("verdict/question.txt", scenario, "question", it));
        let undoing = |it| self.undoing(templates, verified, it);
        Ok(Findings {
            scenario: one_line(
                &templates.render("verdict/scenario.txt", json!({ "origin": self.origin }))?,
            ),
            questions: self.questions(verified).iter().map(question).collect(),
            undoings: verified.scrutiny.undoings.iter().map(undoing).collect(),
        })
    }

    fn undoing(
        &self,
        templates: &Templates,
        verified: &Verified<'_>,
        undoing: &Undoing,
    ) -> ToldUndoing {
        let scenario = &*verified.game.scenario;
        let line = |number: &u32| verified.opened.line(self.record, *number);
        let undone = || undoing.undone.iter().map(line);
        let [before, after] = undoing.scores;
        let lead = |score: [i32; 2]| i64::from(score[0]) - i64::from(score[1]);
        let gainer = match lead(after) - lead(before) {
            0 => None,
            gain => Some(if gain > 0 { Seat::A } else { Seat::B }),
        };
        let told =
            undoing.undone.iter().take(MOST_UNDONE).map(|number| in_brief(*number, line(number)));
        let facts = json!({
            "free_for": undoing.free_for.map(|seat| scenario.side(seat)),
            "messages": told.collect::<Value>(),
            "more": undoing.undone.len().saturating_sub(MOST_UNDONE),
            "has_dice": undone().any(|line| !line.throws.is_empty()),
            "score": scenario.heading().score,
            "before": scenario.by_side(|seat| before[seat]),
            "after": scenario.by_side(|seat| after[seat]),
            "gainer": gainer.map(|seat| scenario.side(seat)),
            // Whoever had the better of the undone dice has lost by it.
            "unluckier": luckier(&luck_of_sides(scenario, undone().filter(|_| !verified.rules_wait)))
                .filter(|(_, gap)| *gap >= 0.25)
                .map(|(seat, _)| scenario.side(seat.other())),
            "rules": scenario.rules(),
        });
        let text = templates.told("verdict/undoing.txt", scenario, "undoing", facts);
        let sentences = text.lines().map(one_line).filter(|line| !line.is_empty()).collect();
        ToldUndoing { line: undoing.line, is_free: undoing.free_for.is_some(), sentences }
    }
}

/// What `verdict/line.txt` needs to tell a line of any kind, which need not have verified.
pub(super) fn in_brief(number: u32, line: &RecordLine) -> Value {
    let brief = |text: &str| one_line(&clipped(text, LONGEST_TEXT).replace('\n', "; "));
    let dice = line.throws.iter().take(LONGEST_TEXT).map(|throw| {
        let values: Vec<_> = throw.values.iter().take(LONGEST_TEXT).map(u32::to_string).collect();
        let link = if throw.purpose.is_empty() { "" } else { " for " };
        format!("{}{link}{}", values.join(" "), clipped(&throw.purpose, 80))
    });
    let dice = brief(&dice.collect::<Vec<_>>().join("\n"));
    let (kind, side, text) = match &line.entry {
        Entry::Created(_) => ("created", "", ""),
        Entry::Started { .. } => ("started", "", ""),
        Entry::Sealed(_) => ("sealed", "", ""),
        Entry::Orders(orders) => ("orders", &*orders.side, orders.shown_text()),
        Entry::Moderation(act) => ("moderation", "", &*act.why),
        Entry::Rollback(rollback) => ("rollback", "", &*rollback.why),
        Entry::Restored { .. } => ("restored", "", ""),
        Entry::Ended { .. } => ("ended", "", ""),
    };
    json!({ "number": number, "kind": kind, "side": brief(side), "text": brief(text), "dice": dice })
}
