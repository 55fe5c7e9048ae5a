//! What the heuristics make of each thing, in points of National Will.

use crate::computer::Leaning;

#[derive(Clone, Copy)]
pub struct Weights {
    /// A CF while five turns or more are left, its staying in good order, and a CF at the very end.
    pub cf: f32,
    pub order: f32,
    pub last_cf: f32,
    /// What a battle must promise, in CFs.
    pub blood: f32,
    /// The enemy cannot strike everywhere, so only this share of his best blow is reckoned on.
    pub caution: f32,
    /// The lead in Will that would double it at the end.
    pub calm: f32,
    /// The share of his troops that he gets to where he wants them, by the March table.
    pub arriving: f32,
    /// The chance that two or more of his forces close every line of retreat.
    pub encircling: f32,
    /// How far friends within two hexes share a danger, and how much more those in the next.
    pub neighbours: f32,
    pub reserves: f32,
    /// Shares of a place's worth: for claiming it, for driving its holder out, and for each CF of its fort.
    pub claim: f32,
    pub clearing: f32,
    pub breach: f32,
    /// The share that is lost by leaving it open to a raider, and the part of that which a screen leaves.
    pub exposure: f32,
    pub screened: f32,
    /// How strongly a place in danger calls for a guard, as a share of its worth.
    pub guard: f32,
    /// How much an enemy's CF near a place, and one of its fort, weaken its call.
    pub defenders: f32,
    pub walls: f32,
    /// How much the friends who are nearer to it do so.
    pub crowding: f32,
    /// How strongly any force feels a call, and the CFs, counted twice if steady, that add 1 to that.
    pub pull: f32,
    pub mass: f32,
    /// The days' march at which a call is halved.
    pub fading: f32,
    /// The share of the calls that it is not answering.
    pub other_goals: f32,
    /// The share of an attack that a march toward it earns, with Staff markers in hand and without.
    pub staffed_arrival: f32,
    pub bare_arrival: f32,
    /// What any march must gain, and a forced one beyond its stragglers.
    pub marching: f32,
    pub forcing: f32,
    /// Multiplies what a hex with no supply line is likely to cost.
    pub hunger: f32,
    /// What two forces must gain apart to be made so, and to stay so.
    pub detaching: f32,
    pub merging: f32,
}

impl Weights {
    pub const GREEDY: Self = Self {
        cf: 1.3,
        order: 0.7,
        last_cf: 0.02,
        blood: 0.2,
        caution: 0.45,
        calm: 15.0,
        arriving: 0.8,
        encircling: 0.7,
        neighbours: 0.8,
        reserves: 0.0,
        claim: 1.0,
        clearing: 0.6,
        breach: 0.6,
        exposure: 0.3,
        screened: 0.4,
        guard: 0.3,
        defenders: 2.0,
        walls: 1.0,
        crowding: 0.0,
        pull: 0.5,
        mass: 50.0,
        fading: 2.0,
        other_goals: 0.2,
        staffed_arrival: 1.0,
        bare_arrival: 0.6,
        marching: 0.1,
        forcing: 0.5,
        hunger: 1.0,
        detaching: 1.5,
        merging: 0.3,
    };

    /// Tuned by games of the heuristics against themselves, but for those on detaching and small battles.
    pub const PLANNER: Self = Self {
        cf: 1.66,
        order: 0.47,
        last_cf: 0.02,
        blood: 0.1,
        caution: 0.12,
        calm: 22.09,
        arriving: 0.77,
        encircling: 0.19,
        neighbours: 1.28,
        reserves: 0.72,
        claim: 0.54,
        clearing: 1.07,
        breach: 0.49,
        exposure: 0.31,
        screened: 0.04,
        guard: 0.43,
        defenders: 1.0,
        walls: 1.77,
        crowding: 0.09,
        pull: 0.48,
        mass: 63.58,
        fading: 3.73,
        other_goals: 0.19,
        staffed_arrival: 1.01,
        bare_arrival: 0.86,
        marching: 0.33,
        forcing: 1.03,
        hunger: 0.36,
        detaching: 1.2,
        merging: 0.3,
    };
}

/// The matters in which a gene has whims.
pub const CAUTION: u8 = 0;
pub const GOAL: u8 = 1;
pub const HEX: u8 = 2;
pub const REST: u8 = 3;
const PRICE: u8 = 4;
const GUARD: u8 = 5;
const DETACHING: u8 = 6;

/// The weights of one candidate for a turn, and the whims of its forces.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub weights: Weights,
    pub leaning: Leaning,
}

impl Outlook {
    pub fn new(mut weights: Weights, leaning: Leaning) -> Self {
        let factor = |matter| leaning.of_army().factor(matter, 0);
        weights.caution *= factor(CAUTION);
        weights.pull *= factor(GOAL);
        weights.cf *= factor(PRICE);
        weights.exposure *= factor(GUARD);
        weights.detaching *= factor(DETACHING);
        Self { weights, leaning }
    }
}
