//! Seeded changes to a text, for the fuzz tests.

use crate::dice::Seeded;

const AWKWARD: &[&str] = &[
    "0",
    "1",
    "-1",
    "99",
    "255",
    "256",
    "65535",
    "4294967295",
    "9223372036854775807",
    "1e999",
    "\"\"",
    "[]",
    "{}",
    "null",
    "true",
    "é",
    "İ",
    "ß",
    "\u{202e}",
    "\u{336}",
    "🎲",
    "\0",
    "\r",
    "\n",
    ";",
    " ",
    "> ",
    "\"",
    "<",
    "&",
    "=",
    "END",
    "ORDERS",
    "try",
    "and",
    "a0",
    "z99",
    "0000",
    "9999",
];

pub fn cases(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("FUZZ").map_or(1, |times| times.parse().unwrap())
}

/// Drops, doubles, swaps or replaces a few words and signs.
pub fn mutate(text: &str, luck: &mut Seeded) -> String {
    let mut pieces = Vec::new();
    for piece in text.split_inclusive(|sign: char| !sign.is_alphanumeric()) {
        let word = piece.trim_end_matches(|sign: char| !sign.is_alphanumeric());
        pieces.extend([word, &piece[word.len()..]].into_iter().filter(|piece| !piece.is_empty()));
    }
    let numbers: Vec<_> =
        (0..pieces.len()).filter(|at| pieces[*at].parse::<u32>().is_ok()).collect();
    for _ in 0..=luck.below(2) {
        let [here, there] = [(); 2].map(|()| luck.below(pieces.len()));
        match luck.below(7) {
            0 => pieces[here] = "",
            1 => pieces.insert(here, pieces[there]),
            2 => pieces.swap(here, there),
            3 => pieces[here] = AWKWARD[luck.below(AWKWARD.len())],
            4 => pieces.insert(here, AWKWARD[luck.below(AWKWARD.len())]),
            // A changed number leaves the syntax whole, and so reaches the rules.
            _ if !numbers.is_empty() => {
                pieces[numbers[luck.below(numbers.len())]] = AWKWARD[luck.below(9)]
            }
            _ => pieces[here] = pieces[there],
        }
    }
    pieces.concat()
}
