//! How two copies of one game's record stand to each other.

use super::{Entry, Record, RecordError, RecordLine};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "relation", rename_all = "snake_case")]
pub enum Relation {
    Same,
    /// The other copy is this one's first lines.
    Earlier,
    /// They say different things at this line.
    Parts {
        line: u32,
        cause: Cause,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The other copy fails its own check there, or before.
    Faulty,
    /// One key has signed both histories.
    SignedTwice,
    /// One of them declares a restore there, which passes over every link that the other shows.
    Restored,
    /// Likewise, but it could use again a link that the other shows.
    RestoredShort,
    /// They have different keys, or one has none.
    OtherKey,
    Unsigned,
}

impl Relation {
    pub fn is_breach(self) -> bool {
        matches!(self, Self::Parts { cause, .. } if cause != Cause::Restored)
    }
}

impl Record<'_> {
    fn lines_shared_with(&self, other: &Self) -> usize {
        self.lines.iter().zip(&other.lines).take_while(|(own, other)| own.1 == other.1).count()
    }

    /// If this one verifies, the other then does too.
    pub fn begins_with(&self, other: &Self) -> bool {
        other.unreadable.is_none() && self.lines_shared_with(other) == other.lines.len()
    }

    /// This record must verify, and have at least as many lines as `other` if that does too and has
    /// the same key. `fault` is what is wrong with `other`.
    pub fn relation_to(&self, other: &Self, fault: Option<&RecordError>) -> Relation {
        let shared = self.lines_shared_with(other);
        if self.begins_with(other) {
            return if shared == self.lines.len() { Relation::Same } else { Relation::Earlier };
        }
        let line = shared as u32 + 1;
        let [own_key, other_key] = [self, other].map(|it| it.created().ok()?.host_key);
        let restores = |record: &Self, over: &Self| match record.lines.get(shared)?.0.entry {
            Entry::Restored { n, .. } => Some(n >= over.last_link()),
            _ => None,
        };
        let cause = match restores(self, other).max(restores(other, self)) {
            _ if fault.is_some_and(|fault| fault.line <= line) => Cause::Faulty,
            _ if own_key != other_key => {
                let line = self.first_difference_in_play(other).unwrap_or(line);
                return Relation::Parts { line, cause: Cause::OtherKey };
            }
            Some(true) => Cause::Restored,
            Some(false) => Cause::RestoredShort,
            None if own_key.is_some() => Cause::SignedTwice,
            None => Cause::Unsigned,
        };
        Relation::Parts { line, cause }
    }

    fn last_link(&self) -> u32 {
        let last = |(line, _): &(RecordLine, &str)| match line.entry {
            Entry::Restored { n, .. } => Some(n),
            _ => line.throws.last().map(|throw| throw.n),
        };
        self.lines.iter().filter_map(last).max().unwrap_or(0)
    }

    /// To sign a record anew changes every line, and this finds the change that it was done for.
    fn first_difference_in_play(&self, other: &Self) -> Option<u32> {
        let play = |line: &RecordLine| match &line.entry {
            Entry::Created(_) | Entry::Sealed(_) => None,
            entry => serde_json::to_string(&(entry, &line.throws)).ok(),
        };
        let mut pairs = (1..).zip(self.lines.iter().zip(&other.lines));
        pairs.find(|(_, (own, other))| play(&own.0) != play(&other.0)).map(|(line, _)| line)
    }
}
