//! What the heuristics make of each thing, in medals.

#[derive(Clone, Copy)]
pub struct Weights {
    /// Multiplies what each figure is worth.
    pub figures: f32,
    /// What it costs when a general's unit falls around him.
    pub general: f32,
    /// Less than a medal, since it can be lost again.
    pub objective: f32,
    /// How the pull of a free objective fades with each hex.
    pub goal_fading: f32,
    /// A step toward the enemy, when the sides are level and the battle is young.
    pub step: f32,
    /// How urgency grows with each medal that the side lags.
    pub behind: f32,
    /// Multiplies what the enemy's fire is likely to cost.
    pub caution: f32,
    /// The chances that his cards and other cares let him bring a first, second and third piece to bear.
    pub brought_to_bear: [f32; 3],
    /// For each die that the ground takes from his fire, and from ours.
    pub cover: f32,
    pub hindrance: f32,
    /// For each hex between the enemy and a unit that has one figure left.
    pub remnant: f32,
    /// The share of a shot that a piece earns by standing where it could make it next turn.
    pub prospect: f32,
    /// What each order on a card would be worth if the card were kept for a better moment.
    pub kept_order: f32,
    /// Multiplies the worth of the cards that have an order of their own.
    pub tasks: f32,
    /// The share that each of our units near a target adds to a shot at it.
    pub focus: f32,
    /// The share of a second shot at the same target that is credited to the first.
    pub finishing: f32,
}

impl Weights {
    pub const GREEDY: Self = Self {
        figures: 1.0,
        general: 0.4,
        objective: 0.9,
        goal_fading: 0.35,
        step: 0.07,
        behind: 0.25,
        caution: 1.0,
        brought_to_bear: [0.5, 0.4, 0.2],
        cover: 0.02,
        hindrance: 0.0,
        remnant: 0.0,
        prospect: 0.15,
        kept_order: 0.05,
        tasks: 1.0,
        focus: 0.0,
        finishing: 0.5,
    };

    /// Part of the way to what games of the heuristics against themselves favour. The search does the rest.
    pub const PLANNER: Self = Self {
        figures: 1.2,
        general: 0.35,
        objective: 0.95,
        goal_fading: 0.4,
        step: 0.075,
        behind: 0.2,
        caution: 0.9,
        brought_to_bear: [0.5, 0.35, 0.2],
        cover: 0.04,
        hindrance: 0.08,
        remnant: 0.03,
        prospect: 0.13,
        kept_order: 0.03,
        tasks: 1.2,
        focus: 0.1,
        finishing: 0.55,
    };
}
