//! Committed dice: the hash chain, the stream of values, the deck, and the
//! `Luck` through which the rules ask for them.

mod chain;
mod committed;
mod deck;
mod every_throw;
mod luck;
mod stream;

pub use chain::{Chain, Hash, LENGTH};
pub use committed::{Committed, Dice, Links, Secrets, Thrown};
pub use deck::{Card, Drawn};
pub use every_throw::every_throw;
pub use luck::{Luck, MOST_DICE, Neutral, Scripted, Seeded, Throw};
pub use stream::{mask, salt, values};

#[cfg(test)]
mod tests;
