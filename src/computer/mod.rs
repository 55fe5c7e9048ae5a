//! The computer opponent. It is given one side's view and an `rng`, and never the dice or the deck.

mod effort;
mod leaning;
mod mind;
mod operational;
mod opponent;
mod player;
mod playout;
mod sample;
mod search;
mod tactical;
#[cfg(test)]
mod tests;

pub use effort::Effort;
use leaning::{Gene, Leaning};
pub use mind::Mind;
pub use opponent::{Opponent, OpponentOf, Style};
pub use player::{Computer, Thought};
pub use playout::{Playout, Signs, Tally, play_out};
