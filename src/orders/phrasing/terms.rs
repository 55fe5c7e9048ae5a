//! A line's words, with the punctuation between them that the strict grammar ignores.

use super::Unclear;
use crate::orders::{Refusal, words};
use regex::Regex;
use std::sync::LazyLock;

pub const ARTICLES: &[&str] = &["the", "a", "an", "my", "our"];
const ARROWS: [char; 11] = ['>', '=', '→', '⇒', '➔', '➜', '➝', '➞', '➡', '⟶', '⟹'];

/// Signs that stand for words, and the number of a list's item that no letter follows.
static SHORTHAND: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    [
        (r"^\(?[0-9]{1,3}[.)]\s", ""),
        (r"(?i)\bw/o\b", "without"),
        (r"(?i)\bw/", "with "),
        (r"\s[/|]\s", ". "),
        (r"(?i)\b([a-m][1-9])[x×]([a-m][1-9])\b", "$1 vs $2"),
        (r"\[([^\[\]]*)\]", "($1)"),
    ]
    .map(|(pattern, word)| (Regex::new(pattern).expect("a fixed pattern"), word))
});

/// The number of an item in a list that runs along one line.
static NEXT_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\s(?:[2-9][.)]|[b-h]\))\s+(\p{L})").expect("a fixed pattern"));

/// What stands before a word, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Space,
    /// With no space around it.
    Hyphen,
    Dash,
    Colon,
    Arrow,
    Stop,
    Comma,
}

impl Gap {
    fn of(signs: &str) -> Self {
        match signs {
            _ if signs.contains(',') => Self::Comma,
            _ if signs.contains(['.', '!', '…']) => Self::Stop,
            _ if signs.contains(ARROWS) => Self::Arrow,
            _ if signs.contains(':') => Self::Colon,
            "-" | "‐" | "‑" => Self::Hyphen,
            _ if signs.contains(['-', '‐', '‑', '–', '—', '−']) => Self::Dash,
            _ => Self::Space,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Term {
    pub key: String,
    pub typed: String,
    pub gap: Gap,
    pub in_brackets: bool,
    /// Where it begins in the text of its `Terms`.
    pub start: usize,
}

impl Term {
    pub fn end(&self) -> usize {
        self.start + self.typed.len()
    }

    pub fn is_number(&self) -> bool {
        self.typed.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// The terms of a line, less its articles.
pub struct Terms {
    pub text: String,
    pub all: Vec<Term>,
}

impl Terms {
    pub fn new(text: &str) -> Self {
        let spelt_out = |text: String, (sign, word): &(Regex, &str)| {
            sign.replace_all(&text, *word).into_owned()
        };
        let text = SHORTHAND.iter().fold(text.to_owned(), spelt_out);
        let (mut all, mut read_to, mut in_brackets, mut gap) = (Vec::new(), 0, false, Gap::Space);
        for word in words::split(&text) {
            let start = word.end - word.typed.len();
            let signs = &text[read_to..start];
            in_brackets = signs.rfind(['(', ')']).map_or(in_brackets, |at| &signs[at..=at] == "(");
            (read_to, gap) = (word.end, gap.max(Gap::of(signs)));
            if !ARTICLES.contains(&word.key.as_str()) {
                all.push(Term { key: word.key, typed: word.typed, gap, in_brackets, start });
                gap = Gap::Space;
            }
        }
        Self { text, all }
    }

    /// Refuses a line that is set off as a quote or an aside.
    pub fn of_order(text: &str) -> Result<Self, Unclear> {
        let terms = Self::new(&NEXT_ITEM.replace_all(text, ". $1"));
        let lead = terms.text.split(char::is_alphanumeric).next().unwrap_or_default();
        if lead.contains(['(', '>', '"', '“', '„', '«']) {
            let why = "This line is in brackets or quoted, so it may be only a remark.";
            let hint = "If it is an order, write it with nothing around it.";
            return Err(Unclear::Refused(Refusal::unreadable(why).hint(hint)));
        }
        Ok(terms)
    }

    pub fn ends_with_colon(&self) -> bool {
        self.text.trim_end_matches([' ', '*', '_', '-', '–', '—']).ends_with(':')
    }
}

/// The keys of a run of terms, with a space between each.
pub fn spelt(terms: &[Term]) -> String {
    terms.iter().map(|term| term.key.as_str()).collect::<Vec<_>>().join(" ")
}
