//! The computer opponent. It is given one side's view and a whim, and never the dice or the deck.

mod mind;
mod operational;
mod opponent;
mod tactical;

pub use mind::Mind;
pub use opponent::{Opponent, Seated, Style};

use crate::dice::Seeded;
use crate::game::simulate::Tally;
use crate::rules::RuleSet;

/// A game that the computer can play.
pub trait Computer: RuleSet {
    /// The ids of the sides, each of which is an option of `simulate`.
    const SIDES: [&'static str; 2];
    /// Poorer ways to play, by name, which `simulate` can set against the computer's own.
    const FOILS: &'static [&'static str] = &[];
    /// All that `tally` counts, in the order in which `simulate` reports it.
    const SPECIAL_RULES: &'static [&'static str];

    /// What the computer keeps in mind from one order to the next. It starts afresh with each turn,
    /// and may at any order, since the referee does not store it.
    type Plan: Default + Send;

    /// A legal order for the side on move, from a position concealed for that side. Effort is
    /// counted in work and never in time, so that the same whim gives the same order.
    fn choose(&self, view: &Self::Position, thought: &mut Thought<Self>) -> Self::Order;

    /// All that each side has or will get, in the measure in which `tally` counts losses.
    fn strength(&self) -> [u32; 2];
    fn tally(&self, event: &Self::Event, tally: &mut Tally);
}

pub struct Thought<R: Computer> {
    pub plan: R::Plan,
    pub whim: Seeded,
    /// One of `FOILS`, or none for the computer's own play.
    pub foil: Option<&'static str>,
}

#[cfg(test)]
mod tests;
