//! Committed dice: the hash chain, the stream of values, the deck, and the
//! `Luck` through which the rules ask for them.

mod chain;
mod committed;
mod deck;
mod luck;
mod stream;

pub use chain::{Chain, Hash, LENGTH};
pub use committed::{Committed, Dice, Links, Secrets, Thrown};
pub use deck::{Card, Drawn};
pub use luck::{Luck, MOST_DICE, Neutral, Scripted, Seeded, Throw};
pub use stream::{salt, values};

#[cfg(test)]
mod tests;
