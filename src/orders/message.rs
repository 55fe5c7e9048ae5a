//! A message as a list of orders.

use super::words::{self, Word, Words};
use super::{Refusal, RefusedLine};
use regex::Regex;
use std::sync::LazyLock;

pub const MOST_LINES: usize = 200;
pub const MOST_CHARACTERS: usize = 1_000;

/// The verbs that mean the same in every game. Nothing may be named after one, since the tail
/// of a wrapped line would then be an order.
pub const COMMON_VERBS: &[&str] = &[
    "approve", "away", "check", "decline", "done", "draw", "end", "help", "join", "log", "map",
    "new", "newcode", "orders", "pause", "record", "resign", "resume", "rules", "say", "standing",
    "status", "stop", "try", "undo", "zone", "agree", "watch",
];

/// A list's bullet or number. A letter must follow: a number alone may be the tail of a wrapped order.
static BULLET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^[\s\p{Cf}\p{Pd}*+•·◦▪‣●]*(?:\(?(?:[0-9]{1,3}\b|[a-zA-Z][.)])[\s.):\p{Pd}]*)?(\p{L})",
    )
    .expect("a fixed pattern")
});

/// One order, not yet understood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The line of the message on which it stands, from 1, blank lines aside.
    pub number: usize,
    /// As typed, less any bullet.
    pub text: String,
    /// A `;` follows it, so the next line is not its tail.
    pub is_closed: bool,
    bullet: String,
    words: Vec<Word>,
}

impl Line {
    pub fn new(number: usize, text: &str) -> Self {
        let order = BULLET.captures(text).and_then(|found| found.get(1));
        let (bullet, text) = text.split_at(order.map_or(0, |letter| letter.start()));
        let bullet = bullet.trim_start().to_owned();
        let gaps = |c: char| c.is_whitespace() || c.is_control();
        let text = text.split(gaps).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
        Self { number, words: words::split(&text), text, bullet, is_closed: false }
    }

    pub fn with_bullet(&self) -> String {
        format!("{}{}", self.bullet, self.text)
    }

    /// Its text, with what only looks like a bullet: that of "5 Corps", "V. Corps" or "-3 will".
    pub fn with_telling_bullet(&self) -> String {
        let is_count = self.bullet.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let is_ordinal = self.bullet.trim_end().ends_with('.')
            && ["corps", "korps", "division", "div"].contains(&self.verb());
        let is_saint = self.bullet.trim_end() == "S.";
        if !(is_count || is_ordinal || is_saint) {
            return self.text.clone();
        }
        let bullet = self.bullet.trim_start_matches(['*', '•']).trim_start_matches("- ");
        format!("{} {}", bullet.trim().trim_end_matches('.'), self.text)
    }

    pub fn words(&self) -> Words<'_> {
        Words::new(&self.text, &self.words)
    }

    pub fn verb(&self) -> &str {
        self.words().peek().unwrap_or_default()
    }

    pub fn refused(&self, refusal: Refusal) -> RefusedLine {
        RefusedLine { line: self.number, text: self.text.clone(), refusal }
    }
}

/// Parts a message at line ends and `;`. `say` takes all the rest, and `join` the rest of its line.
pub fn lines(message: &str) -> Result<Vec<Line>, RefusedLine> {
    let mut orders: Vec<Line> = Vec::new();
    for (row, number) in rows(message).zip(1..) {
        if row.chars().nth(MOST_CHARACTERS).is_some() {
            return Err(past_limit(number, row, "A line may hold 1,000 characters at most."));
        }
        let mut rest = Some(row);
        if let Some(speech) = orders.last_mut().filter(|line| line.verb() == "say") {
            speech.text = format!("{}\n{}", speech.text, row.trim());
            rest = None;
        }
        while let Some(text) = rest {
            let (part, tail) = text.split_once(';').map_or((text, None), |(a, b)| (a, Some(b)));
            let mut line = Line::new(number, part);
            (rest, line.is_closed) = (tail, tail.is_some());
            if matches!(line.verb(), "say" | "join") {
                (line, rest) = (Line::new(number, text), None);
            }
            orders.extend(Some(line).filter(|line| !line.words.is_empty()));
        }
        if number.max(orders.len()) > MOST_LINES {
            return Err(past_limit(number, row, "A message may hold 200 order lines at most."));
        }
    }
    Ok(orders)
}

/// The lines of a message as they were typed, blank ones aside.
pub(super) fn rows(message: &str) -> impl Iterator<Item = &str> {
    message.split(['\n', '\r', '\u{2028}', '\u{2029}']).filter(|row| !row.trim().is_empty())
}

fn past_limit(line: usize, row: &str, why: &str) -> RefusedLine {
    Line::new(line, &row.chars().take(60).collect::<String>()).refused(Refusal::new("Limits", why))
}
