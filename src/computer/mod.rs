//! The computer opponent. It is given one side's view and an `rng`, and never the dice or the deck.

mod mind;
mod operational;
mod opponent;
mod player;
mod playout;
mod tactical;
#[cfg(test)]
mod tests;

pub use mind::Mind;
pub use opponent::{Opponent, OpponentOf, Style};
pub use player::{Computer, Thought};
pub use playout::{Playout, Signs, Tally, play_out};
