//! What the computer needs of a game.

use super::Tally;
use crate::dice::Seeded;
use crate::rules::Rules;

/// A game that the computer can play.
pub trait Computer: Rules {
    /// The ids of the sides, each of which is an option of `simulate`.
    const SIDES: [&'static str; 2];
    /// Poorer ways to play, by name, which `simulate` can set against the computer's own.
    const BASELINES: &'static [&'static str] = &[];

    /// What the computer keeps in mind from one order to the next. It starts afresh with each turn,
    /// and may at any order, since the referee does not store it.
    type Plan: Default + Send;

    /// A legal order for the side on move, from a position concealed for that side. Effort is
    /// counted in work and never in time, so that the same `rng` gives the same order.
    fn choose(&self, view: &Self::Position, thought: &mut Thought<Self>) -> Self::Order;

    /// All that each side has or will get, in the measure in which `tally` counts losses.
    fn strength(&self) -> [u32; 2];
    /// All that `tally` counts, in the order in which `simulate` reports it.
    fn special_rules(&self) -> &'static [&'static str];
    fn tally(&self, event: &Self::Event, tally: &mut Tally);
}

pub struct Thought<R: Computer> {
    pub plan: R::Plan,
    pub rng: Seeded,
    /// One of `BASELINES`, or none for the computer's own play.
    pub baseline: Option<&'static str>,
}
