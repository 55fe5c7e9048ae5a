//! One order as a run of words, however a phone has dressed them.

use super::Refusal;
use regex::Regex;
use std::sync::LazyLock;

/// A word, or any one character that is neither a word nor mere punctuation. The second kind
/// is kept so that it gets a refusal: dropping a `#` or a `?` could turn a remark into an order, and
/// dropping an arrow that points left would turn a move round.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}'’‘`´]*";
    let punctuation = r#"\s\p{Cf}\p{M}\p{Pd}\p{Pi}\p{Pf},.…:!*•·◦▪‣●_"'`´„()=>−←-⇿➔-➿⟵-⟿"#;
    Regex::new(&format!("{word}|[←↔⇐⇦⟵⟸]|[^{punctuation}]")).expect("a fixed pattern")
});

/// A name with its case, accents, spacing and punctuation taken out: `Rocca d'Anfo` is `roccadanfo`.
pub fn key(name: &str) -> String {
    let letters: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    let mut key = deunicode::deunicode(&letters);
    key.retain(|c| c.is_ascii_alphanumeric());
    key.make_ascii_lowercase();
    key
}

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = key(typed);
    let distance = |candidate: &str| {
        let candidate = key(candidate);
        let part = typed.len() >= 4 && candidate.contains(&typed);
        let slips = if part { 1 } else { strsim::osa_distance(&typed, &candidate) };
        (slips * 3 <= typed.len().max(candidate.len())).then_some(slips)
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, candidate)| candidate)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub typed: String,
    /// Its `key`; `centre` is `center`, `&` and `+` are `and`, and any other sign is itself.
    pub key: String,
    /// A comma follows it.
    pub comma: bool,
    /// Where it ends in its line.
    pub(super) end: usize,
}

pub(super) fn split(text: &str) -> Vec<Word> {
    let word = |found: regex::Match<'_>| {
        let typed = found.as_str();
        let key = match (typed, key(typed)) {
            ("&" | "+", _) => "and".to_owned(),
            (_, key) if key == "centre" => "center".to_owned(),
            (_, key) if key.is_empty() => typed.to_owned(),
            (_, key) => key,
        };
        let comma = text[found.end()..].trim_start().starts_with(',');
        Word { typed: typed.to_owned(), key, comma, end: found.end() }
    };
    WORD.find_iter(text).map(word).collect()
}

/// The keys of a name's words, as an order would hold them.
pub fn keys(name: &str) -> Vec<String> {
    split(&name.replace(char::is_control, " ")).into_iter().map(|word| word.key).collect()
}

/// A name of one word or several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub typed: String,
    pub key: String,
}

impl Name {
    pub fn of(words: &[Word]) -> Self {
        let typed: Vec<&str> = words.iter().map(|word| word.typed.as_str()).collect();
        Self { typed: typed.join(" "), key: words.iter().map(|word| word.key.as_str()).collect() }
    }
}

/// A cursor over the words of one order.
#[derive(Clone)]
pub struct Words<'a> {
    text: &'a str,
    left: &'a [Word],
    read_to: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str, words: &'a [Word]) -> Self {
        Self { text, left: words, read_to: 0 }
    }

    /// The key of the next word.
    pub fn peek(&self) -> Option<&'a str> {
        self.left.first().map(|word| word.key.as_str())
    }

    /// Takes the next word if it is this one.
    pub fn eat(&mut self, key: &str) -> bool {
        self.peek() == Some(key) && self.next().is_some()
    }

    /// Takes the words before the first of `stops`; with none in sight, all that are left.
    pub fn until(&mut self, stops: &[&str]) -> &'a [Word] {
        let stop = self.left.iter().position(|word| stops.contains(&word.key.as_str()));
        self.advance(stop.unwrap_or(self.left.len()))
    }

    /// Takes all that is left as it was typed, signs and punctuation included.
    pub fn free_text(&mut self) -> &'a str {
        let text = self.text.get(self.read_to..).unwrap_or_default();
        self.until(&[]);
        self.read_to = self.text.len();
        text.trim()
    }

    /// Refuses words that are left over, rather than pass over what a player meant.
    pub fn finish(&self) -> Result<(), Refusal> {
        if self.left.is_empty() {
            return Ok(());
        }
        let extra = Name::of(self.left).typed;
        Err(Refusal::unreadable(format!("\"{extra}\" is not part of this order."))
            .hint("Write one order a line, with no remarks."))
    }

    fn advance(&mut self, count: usize) -> &'a [Word] {
        let (taken, left) = self.left.split_at(count.min(self.left.len()));
        self.left = left;
        self.read_to = taken.last().map_or(self.read_to, |word| word.end);
        taken
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a Word;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance(1).first()
    }
}
