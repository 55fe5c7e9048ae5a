//! Things by their names, and by any of the words that describe them.

use super::terms::{ARTICLES, Term};
use crate::orders::{key, nearest};

const ORDINALS: &[&str] = &[
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
];
const ROMAN: &[&str] = &[
    "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv",
    "xvi",
];
const APOSTROPHES: [char; 2] = ['\'', '’'];
const SHORT_FORMS: &[(&str, &str)] = &[
    ("art", "artillery"),
    ("arty", "artillery"),
    ("bde", "brigade"),
    ("bn", "battalion"),
    ("brigades", "brigade"),
    ("cav", "cavalry"),
    ("corp", "corps"),
    ("corpo", "corps"),
    ("div", "division"),
    ("divisions", "division"),
    ("gen", "general"),
    ("inf", "infantry"),
    ("korps", "corps"),
    ("regt", "regiment"),
    ("res", "reserve"),
];
/// These stand within a name, never at its ends.
const LINKS: &[&str] = &["of", "on", "and", "di", "de", "del", "della", "la", "under"];

/// How well some words name a thing, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Id,
    Name,
    /// Its id or name with the number written another way: "5th Corps".
    Renumbered,
    /// Each of the words belongs to it: "Rodich's corps".
    Described,
}

pub struct Roster<T> {
    entries: Vec<Entry<T>>,
}

pub struct Entry<T> {
    thing: T,
    names: Vec<Spelling>,
    words: Vec<String>,
}

struct Spelling {
    fit: Fit,
    name: String,
    keys: Vec<String>,
    /// The keys with every number in digits.
    numbered: Vec<String>,
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T: Copy> Roster<T> {
    pub fn add(&mut self, thing: T) -> &mut Entry<T> {
        let at = self.entries.len();
        self.entries.push(Entry { thing, names: Vec::new(), words: Vec::new() });
        &mut self.entries[at]
    }

    /// Those of the `wanted` things that these terms name best.
    pub fn find(&self, terms: &[Term], wanted: impl Fn(T) -> bool) -> Option<(Fit, Vec<T>)> {
        let typed: Vec<_> = terms.iter().map(|term| term.key.as_str()).collect();
        let numbered: Vec<_> = typed.iter().map(|key| number(key)).collect();
        let words: Vec<_> = numbered.iter().map(|key| in_full(key)).collect();
        let is_link = |word: Option<&&str>| word.is_some_and(|word| LINKS.contains(word));
        let repeats = (1..words.len()).any(|i| words[..i].contains(&words[i]));
        let is_count = matches!(terms, [only] if only.is_number());
        let describes = !(repeats || is_count || is_link(words.first()) || is_link(words.last()));
        let fit = |entry: &Entry<T>| {
            let named = entry.names.iter().filter_map(|it| match it.keys == typed {
                true => Some(it.fit),
                false => (!is_count && it.numbered == numbered).then_some(Fit::Renumbered),
            });
            let has = |word: &&str| entry.words.iter().any(|it| it == word);
            named.min().or((describes && words.iter().all(has)).then_some(Fit::Described))
        };
        let entries = self.entries.iter().filter(|entry| wanted(entry.thing));
        let fits: Vec<_> = entries.filter_map(|entry| Some((fit(entry)?, entry.thing))).collect();
        let best = fits.iter().map(|(fit, _)| *fit).min()?;
        Some((best, fits.iter().filter(|(fit, _)| *fit == best).map(|(_, it)| *it).collect()))
    }

    /// The name for which `typed` may be a slip.
    pub fn suggest(&self, typed: &str) -> Option<String> {
        let names = self.entries.iter().flat_map(|entry| &entry.names);
        nearest(typed, names.map(|it| it.name.as_str())).map(str::to_owned)
    }
}

impl<T> Entry<T> {
    pub fn named(&mut self, fit: Fit, name: &str) -> &mut Self {
        let owners = words(name).filter(|word| word.contains(APOSTROPHES)).map(key);
        self.words.extend(owners.filter_map(|key| key.strip_suffix('s').map(str::to_owned)));
        let keys: Vec<_> = words(name).map(|word| key(word).replace("centre", "center")).collect();
        let numbered: Vec<_> = keys.iter().map(|key| number(key)).collect();
        self.words.extend(numbered.iter().map(|key| in_full(key).to_owned()));
        self.names.push(Spelling { fit, name: name.to_owned(), keys, numbered });
        self
    }

    /// It may be called this person's.
    pub fn led_by(&mut self, name: &str) -> &mut Self {
        self.words.extend(words(name).last().map(|word| key(word) + "s"));
        self
    }

    /// `words` are keys, with a space between each.
    pub fn described(&mut self, words: &str) -> &mut Self {
        self.words.extend(words.split_whitespace().map(str::to_owned));
        self
    }
}

/// As a line's terms would hold them. A scenario's names need none of a line's care.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let words = name.split(|c: char| !c.is_alphanumeric() && !APOSTROPHES.contains(&c));
    words
        .filter(|word| !word.is_empty() && !ARTICLES.iter().any(|it| it.eq_ignore_ascii_case(word)))
}

/// "5" for "5th", "fifth" and "v", and any other word as it is.
fn number(key: &str) -> String {
    let place = |all: &[&str], word: &str| all.iter().position(|it| *it == word).map(|at| at + 1);
    let stem = ["st", "nd", "rd", "th"].iter().find_map(|end| key.strip_suffix(end)).unwrap_or(key);
    let number = place(ORDINALS, key).or_else(|| place(ROMAN, stem)).or_else(|| stem.parse().ok());
    number.filter(|n| *n < 100).map_or_else(|| key.to_owned(), |n| n.to_string())
}

fn in_full(key: &str) -> &str {
    SHORT_FORMS.iter().find(|(short, _)| *short == key).map_or(key, |(_, full)| full)
}

/// The keys that a place's name could have, if its saint is shortened or left out.
pub fn saints(terms: &[Term]) -> impl Iterator<Item = String> {
    let shortened = terms.len() > 1 && ["s", "st", "sta", "sto"].contains(&terms[0].key.as_str());
    let name: String = terms[usize::from(shortened)..].iter().map(|it| it.key.as_str()).collect();
    ["san", "sant", "santa", "santo"].into_iter().map(move |saint| format!("{saint}{name}"))
}
