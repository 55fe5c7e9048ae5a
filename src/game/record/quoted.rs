//! Seals as people paste them, and what each turns out to be. The replay page's `seals.js` does the same.

use super::Record;
use crate::dice::Hash;
use regex::Regex;
use serde::Serialize;
use std::ops::Range;
use std::sync::LazyLock;

const WHOLE: usize = 64;
/// Nobody can forge a line whose seal begins with so many given digits.
const SHORTEST: usize = 16;
/// So many digits may be wrong, missing or added in what is still taken for a slip.
const MOST_SLIPS: usize = 3;
const MOST_QUOTED: usize = 500;

/// A seal or its first digits, or something that looks like one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quoted {
    pub digits: String,
    /// The game and the line, if it came with its label.
    pub label: Option<(String, u32)>,
}

/// What a quoted number is to one record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Found {
    Seal {
        line: u32,
    },
    Link {
        line: u32,
        throw: u32,
    },
    Commitment,
    DeckCommitment,
    HostKey,
    WitnessKey,
    /// It is all but the seal of this line.
    Mistyped {
        line: u32,
        seal: Hash,
    },
    /// The next three go by its label.
    OtherGame {
        game: String,
    },
    Later {
        line: u32,
    },
    Conflicting {
        line: u32,
    },
    Unknown,
}

impl Found {
    /// Whether the record holds it, as a seal or as anything else.
    pub fn is_in_record(&self) -> bool {
        use Found::{Commitment, DeckCommitment, HostKey, Link, Seal, WitnessKey};
        matches!(
            self,
            Seal { .. } | Link { .. } | Commitment | DeckCommitment | HostKey | WitnessKey
        )
    }

    pub fn sealed_line(&self) -> Option<u32> {
        if let Self::Seal { line } = self { Some(*line) } else { None }
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// A long word may have a letter O for a nought, and still be meant as digits.
fn is_digits(word: &str) -> bool {
    let strays = word.bytes().filter(|sign| !sign.is_ascii_hexdigit()).count();
    strays == 0 || (word.len() >= SHORTEST && strays <= MOST_SLIPS)
}

impl Quoted {
    /// Every one in a text, however it is labelled, wrapped, quoted or spaced.
    pub fn all_in(text: &str) -> Vec<Self> {
        static UNSEEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Cf}"));
        static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9a-z]+"));
        static LABEL: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"game[ \r\n>]+([0-9a-z]+),[ \r\n>]+line[ \r\n>]+([0-9]{1,9})[^0-9a-z]*$")
        });
        let text = UNSEEN.replace_all(text, "").to_lowercase();
        let words: Vec<_> = WORD.find_iter(&text).map(|word| word.range()).collect();
        let digits = |word: &Range<usize>| is_digits(&text[word.clone()]);
        let runs_on = |a: &Range<usize>, b: &Range<usize>| {
            let is_gap = |sign: char| sign.is_whitespace() || ">-=".contains(sign);
            [a, b].into_iter().all(|word| digits(word) && word.len() < WHOLE)
                && text[a.end..b.start].chars().all(is_gap)
        };
        let numbers = words.chunk_by(runs_on).filter(|run| digits(&run[0])).flat_map(numbers_in);
        let mut from = 0;
        let quoted = numbers.take(MOST_QUOTED).map(|pieces| {
            let before = &text[from..pieces[0].start];
            from = pieces[pieces.len() - 1].end;
            let label =
                LABEL.captures(before).and_then(|it| Some((it[1].to_owned(), it[2].parse().ok()?)));
            Self { digits: pieces.iter().map(|piece| &text[piece.clone()]).collect(), label }
        });
        quoted.collect()
    }

    /// Likewise, in what was given as a seal.
    pub fn typed(text: &str) -> Result<Vec<Self>, &'static str> {
        let bare = crate::orders::key(text);
        let found = match Self::all_in(text) {
            found if found.is_empty() && bare.len() == WHOLE => Self::all_in(&bare),
            found => found,
        };
        let why = "a seal is the 64 hex digits that end a report; its first 16 will do";
        if found.is_empty() { Err(why) } else { Ok(found) }
    }

    fn is_nearly(&self, seal: &str) -> bool {
        let (typed, last) = (self.digits.as_str(), WHOLE - 4);
        // Few seals pass this, and it is cheap.
        let is_near = typed[..4] == seal[..4]
            || typed[12..16] == seal[12..16]
            || typed.ends_with(&seal[last..]);
        let meant = if typed.len() + MOST_SLIPS >= WHOLE { seal } else { &seal[..typed.len()] };
        is_near
            && typed.len() <= WHOLE + MOST_SLIPS
            && strsim::levenshtein(typed, meant) <= MOST_SLIPS
    }
}

/// The numbers in a run of words of digits. Words such as "a" and "face" may stand at either end.
fn numbers_in(mut run: &[Range<usize>]) -> Vec<&[Range<usize>]> {
    let length = |words: &[Range<usize>]| words.iter().map(Range::len).sum::<usize>();
    let mut numbers = Vec::new();
    let whole = |run: &[Range<usize>], start: usize| {
        let ends = start + 1..=run.len().min(start + WHOLE);
        ends.map(|end| start..end).find(|words| length(&run[words.clone()]) == WHOLE)
    };
    while let Some(words) = (0..run.len().min(2)).find_map(|start| whole(run, start)) {
        numbers.push(&run[words.clone()]);
        run = &run[words.end..];
    }
    let is_long = |word: &Range<usize>| word.len() >= SHORTEST;
    if length(run).abs_diff(WHOLE) <= MOST_SLIPS || !run.iter().any(is_long) {
        numbers.extend((length(run) >= SHORTEST).then_some(run));
    } else {
        numbers.extend(run.chunks(1).filter(|word| is_long(&word[0])));
    }
    numbers
}

impl Record<'_> {
    /// What each of these is, in one pass over the record.
    pub fn look_up(&self, quoted: &[Quoted]) -> Vec<Found> {
        let mut found: Vec<_> = quoted.iter().map(|it| self.by_label(it)).collect();
        let Some(created) = self.created().ok().filter(|_| !quoted.is_empty()) else {
            return found;
        };
        let offer = |found: &mut [Found], digits: &str, is: Found| {
            let pairs = quoted.iter().zip(found);
            pairs
                .filter(|(it, _)| digits.starts_with(&it.digits))
                .for_each(|(_, found)| *found = is.clone());
        };
        for (line, (read, text)) in (1..).zip(&self.lines) {
            let seal = Hash::of(text);
            let digits = seal.to_string();
            for (it, found) in quoted.iter().zip(&mut found) {
                if !found.is_in_record() && it.is_nearly(&digits) {
                    *found = Found::Mistyped { line, seal };
                }
            }
            offer(&mut found, &digits, Found::Seal { line });
            for throw in &read.throws {
                offer(&mut found, &throw.link.to_string(), Found::Link { line, throw: throw.n });
            }
        }
        offer(&mut found, &created.commitment.to_string(), Found::Commitment);
        offer(&mut found, &created.deck_commitment.to_string(), Found::DeckCommitment);
        let witness_key = created.witness.as_ref().map(|witness| witness.key);
        for (key, is) in [(created.host_key, Found::HostKey), (witness_key, Found::WitnessKey)] {
            key.into_iter().for_each(|key| offer(&mut found, &key.to_string(), is.clone()));
        }
        found
    }

    fn by_label(&self, quoted: &Quoted) -> Found {
        match (&quoted.label, self.created()) {
            (Some((game, _)), Ok(created)) if *game != created.game => {
                Found::OtherGame { game: game.clone() }
            }
            (&Some((_, line)), _) if line as usize > self.lines.len() => Found::Later { line },
            (&Some((_, line)), _) => Found::Conflicting { line },
            (None, _) => Found::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The replay page is held to the same cases.
    const CASES: &str = include_str!("../../../tests/fixtures/pasted-seals.json");

    #[test]
    fn a_seal_is_found_however_it_is_pasted() {
        for (pasted, numbers) in serde_json::from_str::<Vec<(String, Vec<String>)>>(CASES).unwrap()
        {
            let found: Vec<_> = Quoted::all_in(&pasted).into_iter().map(|it| it.digits).collect();
            assert_eq!(found, numbers, "{pasted}");
        }
    }
}
