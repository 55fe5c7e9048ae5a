//! The words of the order language, with no game in sight.

mod message;
mod refusal;
mod words;

pub use message::{Line, MOST_CHARACTERS, MOST_LINES, lines};
pub use refusal::{Refusal, RefusedLine, nearest};
pub use words::{Name, Word, Words, key};

/// The verbs that mean the same in every game. Nothing may be named after one, since the tail
/// of a wrapped line would then be an order.
pub const COMMON_VERBS: &[&str] = &[
    "approve", "away", "check", "decline", "done", "draw", "end", "help", "join", "log", "map",
    "new", "newcode", "orders", "pause", "record", "resign", "resume", "rules", "say", "standing",
    "status", "stop", "try", "undo", "zone", "agree", "watch",
];

#[cfg(test)]
mod tests;
