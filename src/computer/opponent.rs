//! The computer for a scenario of any rule set.

use super::mind::Thinker;
use super::playout::{Idle, Random, Strategy, play};
use super::{Computer, Mind, Playout, Tally};
use crate::dice::Seeded;
use crate::orders::key;
use crate::rules::Notation;
use std::sync::Arc;

/// How one side of a simulated game plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Random,
    Computer,
    Idle,
    Baseline(&'static str),
}

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Computer => "computer",
            Self::Idle => "idle",
            Self::Baseline(name) => name,
        }
    }

    pub fn all(baselines: &'static [&'static str]) -> impl Iterator<Item = Self> {
        let usual = [Self::Random, Self::Computer, Self::Idle];
        usual.into_iter().chain(baselines.iter().copied().map(Self::Baseline))
    }
}

pub trait Opponent: Send + Sync {
    fn mind(&self, rng: Seeded) -> Box<dyn Mind>;
    /// A style by its name as a person would type it.
    fn style(&self, typed: &str) -> Result<Style, String>;
    fn strength(&self) -> [u32; 2];
    /// The game of this number in the series of this seed.
    fn play_out(&self, styles: [Style; 2], seed: u64, game: u64) -> Result<Playout, String>;
}

/// A rule set, as an `Opponent`.
pub struct OpponentOf<R>(pub(super) Arc<R>);

impl<R: Computer + Notation> OpponentOf<R> {
    pub fn boxed(rules: &Arc<R>) -> Option<Box<dyn Opponent>> {
        Some(Box::new(Self(Arc::clone(rules))))
    }
}

impl<R: Computer + Notation> Opponent for OpponentOf<R> {
    fn mind(&self, rng: Seeded) -> Box<dyn Mind> {
        Box::new(Thinker::new(&self.0, rng, None))
    }

    fn style(&self, typed: &str) -> Result<Style, String> {
        Style::all(R::BASELINES).find(|style| style.name() == key(typed)).ok_or_else(|| {
            let known: Vec<_> = Style::all(R::BASELINES).map(Style::name).collect();
            format!("\"{typed}\" is not one of {}", known.join(", "))
        })
    }

    fn strength(&self) -> [u32; 2] {
        self.0.strength()
    }

    fn play_out(&self, styles: [Style; 2], seed: u64, game: u64) -> Result<Playout, String> {
        let strategy = |side: usize| -> Box<dyn Strategy<R>> {
            let rng = || Seeded::new(!seed, game.wrapping_mul(2) + side as u64);
            match styles[side] {
                Style::Random => Box::new(Random::default()),
                Style::Idle => Box::new(Idle),
                Style::Computer => Box::new(Thinker::new(&self.0, rng(), None)),
                Style::Baseline(baseline) => Box::new(Thinker::new(&self.0, rng(), Some(baseline))),
            }
        };
        let (rules, luck) = (&*self.0, &mut Seeded::new(seed, game));
        let ([mut a, mut b], tally) = ([0, 1].map(strategy), Tally::of(rules.special_rules()));
        play(rules, [&mut *a, &mut *b], luck, tally, |event, tally| rules.tally(event, tally))
    }
}
