//! What the computer needs of a game.

use super::{Leaning, Tally};
use crate::dice::Seeded;
use crate::rules::{Rules, Seat};

/// A game that the computer can play.
pub trait Computer: Rules<Order: PartialEq> {
    /// The ids of the sides, each of which is an option of `simulate`.
    const SIDES: [&'static str; 2];
    /// Poorer ways to play, by name, which `simulate` can set against the computer's own.
    const BASELINES: &'static [&'static str] = &[];

    /// What the computer keeps in mind from one order to the next. It starts afresh with each turn,
    /// and may at any order, since the referee does not store it.
    type Plan: Clone + Default + Send;

    /// What its heuristics make of caution, ground and the like.
    type Weights: Copy + Send;
    /// Those of the first release, which looked one move ahead.
    const GREEDY: Self::Weights;
    /// Those from which the search starts.
    const PLANNER: Self::Weights;
    const WORK: Work;

    /// A legal order for the side on move, from a position concealed for that side. Effort is
    /// counted in work and never in time, so that the same `rng` gives the same order.
    fn choose(&self, view: &Self::Position, thought: &mut Thought<Self>) -> Self::Order;

    /// A whole position that the side on move could take this view for. `rng` is left with the deck.
    fn imagine(&self, view: &Self::Position, rng: &mut Seeded) -> Self::Position;

    /// How a whole position stands for `seat`. A battle won counts 1, and one lost -1.
    fn appraise(&self, position: &Self::Position, seat: Seat) -> f32;

    /// As much of that as a battle can change, where it can be had more cheaply.
    fn stakes(&self, position: &Self::Position, seat: Seat) -> f32 {
        self.appraise(position, seat)
    }

    fn is_battle(order: &Self::Order) -> bool;

    /// All that each side has or will get, in the measure in which `tally` counts losses.
    fn strength(&self) -> [u32; 2];
    /// All that `tally` counts, in the order in which `simulate` reports it.
    fn special_rules(&self) -> &'static [&'static str];
    fn tally(&self, event: &Self::Event, tally: &mut Tally);
}

/// What a normal effort spends on a turn.
pub struct Work {
    pub drafts: usize,
    /// For each draft.
    pub glances: usize,
    /// In all, and the turns of either side that each looks ahead.
    pub trials: usize,
    pub turns: u32,
}

pub struct Thought<R: Computer> {
    pub plan: R::Plan,
    pub rng: Seeded,
    /// One of `BASELINES`, or none for the computer's own play.
    pub baseline: Option<&'static str>,
    pub weights: R::Weights,
    pub leaning: Leaning,
}

impl<R: Computer> Thought<R> {
    pub fn new(weights: R::Weights, rng: Seeded) -> Self {
        Self { plan: R::Plan::default(), rng, baseline: None, weights, leaning: Leaning::default() }
    }
}

impl<R: Computer> Clone for Thought<R> {
    fn clone(&self) -> Self {
        Self { plan: self.plan.clone(), rng: self.rng.clone(), ..*self }
    }
}

/// From a lead, in units of its uncertainty, to between -1 and 1. It uses no function that may round
/// differently from one machine to the next.
pub fn squash(lead: f32) -> f32 {
    lead / (1.0 + lead * lead).sqrt()
}
