//! What comes of the results: ratings, and members' records.

mod answers;
mod ratings;

pub use answers::{Request, answer};
pub use ratings::{Step, career, head_to_head, standings, workings};

#[cfg(test)]
mod tests;
