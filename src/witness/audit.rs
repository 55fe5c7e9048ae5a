//! Comparing a record with its witness's list.

use super::History;
use super::protocol::SealedLine;
use crate::dice::Hash;
use crate::game::record::{Entry, Sealed};
use crate::game::{Record, Verified};
use serde::Serialize;
use std::collections::BTreeSet;

/// Something about one ask that the record and the list do not simply agree on.
#[derive(Serialize)]
pub struct Finding {
    pub kind: Kind,
    /// The witness's line, or the record's if the witness has none.
    #[serde(flatten)]
    pub sealed: Sealed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The witness answered another line than the record has.
    OtherLine,
    /// The witness has signed two values for one line.
    OtherValue,
    /// The record has an answer that the witness does not list.
    Unlisted,
    /// The host asked again with another line.
    Refused,
    /// It was answered, and the record goes on from before it as if it had not been.
    Hidden,
    /// A `restored` line owns to it.
    PassedOver,
    /// It was answered, but the game ended before it was carried out.
    Abandoned,
    /// It comes after the record's last line, so the copy may only be old.
    Later,
}

impl Finding {
    /// Whether no mishap or old copy could account for it.
    pub fn is_breach(&self) -> bool {
        !matches!(self.kind, Kind::PassedOver | Kind::Abandoned | Kind::Later)
    }
}

/// The breaches come first.
pub fn audit(record: &Record<'_>, verified: &Verified<'_>, history: &History) -> Vec<Finding> {
    let (progress, mut findings, mut shown) =
        (&verified.game.progress, Vec::new(), BTreeSet::new());
    let mut find = |kind, sealed: &Sealed| findings.push(Finding { kind, sealed: sealed.clone() });
    for (index, (line, text)) in record.lines.iter().enumerate() {
        let Entry::Sealed(sealed) = &line.entry else { continue };
        shown.insert(sealed.ask);
        let value = record.lines.get(index + 1).and_then(|(next, _)| next.witnessed_value());
        match (history.answered.get(sealed.ask as usize - 1), value) {
            (Some((listed, _)), _) if listed.text != *text => find(Kind::OtherLine, &listed.sealed),
            (Some((_, answer)), Some(value)) if answer.value != value => {
                find(Kind::OtherValue, sealed)
            }
            (Some(_), None) if progress.ending.is_some() => find(Kind::Abandoned, sealed),
            (None, Some(_)) => find(Kind::Unlisted, sealed),
            _ => {}
        }
    }
    let has_next = |seal: Hash| record.lines.iter().any(|(line, _)| line.prev == Some(seal));
    let first_later = history.answered.get(progress.asks as usize);
    let went_back = progress.ending.is_some()
        || first_later.is_some_and(|(listed, _)| listed.prev.is_some_and(has_next));
    for (SealedLine { sealed, .. }, _) in &history.answered {
        match sealed.ask {
            ask if shown.contains(&ask) => {}
            ask if ask <= progress.asks => find(Kind::PassedOver, sealed),
            _ => find(if went_back { Kind::Hidden } else { Kind::Later }, sealed),
        }
    }
    history.refused.iter().for_each(|refused| find(Kind::Refused, &refused.sealed));
    findings.sort_by_key(|finding| (!finding.is_breach(), finding.sealed.ask));
    findings
}
