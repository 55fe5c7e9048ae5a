//! The words that orders keep for themselves, and what is left for names.

use crate::hex::flat::Hex;
use crate::orders::COMMON_VERBS;
pub use crate::orders::keys as words;

pub const VERBS: &[&str] =
    &["march", "move", "attack", "detach", "merge", "standing", "done", SCOUT];
/// It is a word of double-blind games alone, so other games may have a force of this name.
pub const SCOUT: &str = "scout";

pub const KEYWORDS: &[&str] = &[
    "advance", "as", "at", "by", "drop", "forced", "from", "into", "normal", "rail", "railroad",
    "staff", "to", "via", "with",
];

pub const LONGEST_ID: usize = 20;
pub const MOST_WORDS: usize = 10;

pub fn is_id(text: &str) -> bool {
    (1..=LONGEST_ID).contains(&text.chars().count())
        && text.chars().all(|c| c.is_alphanumeric() || "-_'".contains(c))
}

/// Why these words cannot name anything. With a verb in a name, the tail of a wrapped line could be
/// an order.
pub fn unfit(words: &[String]) -> Option<String> {
    let kept = |word: &&String| {
        *word != SCOUT
            && [VERBS, COMMON_VERBS, KEYWORDS].iter().any(|list| list.contains(&word.as_str()))
    };
    let loose_and = [words.first(), words.last()].into_iter().flatten().find(|word| *word == "and");
    if let Some(word) = words.iter().find(kept).or(loose_and) {
        Some(format!("\"{word}\" is a word of the order language"))
    } else if !(1..=MOST_WORDS).contains(&words.len()) || words.iter().any(|word| word == ";") {
        Some(format!("it needs from 1 to {MOST_WORDS} words, and no semicolon"))
    } else if words.concat().parse::<Hex>().is_ok() {
        Some("it would be read as a hex".to_owned())
    } else {
        None
    }
}

/// "I, II and V".
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => "none".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}
