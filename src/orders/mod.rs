//! The words of the order language, with no game in sight.

mod doubts;
mod message;
pub mod phrasing;
mod refusal;
mod words;

pub use doubts::{closed, doubts, ends_in_free_text, is_in_quotes, looks_wrapped};
pub use message::{COMMON_VERBS, Line, MOST_CHARACTERS, MOST_LINES, lines};
pub use refusal::{Refusal, RefusedLine};
pub use words::{Name, Word, Words, key, keys, nearest};

#[cfg(test)]
mod tests;
