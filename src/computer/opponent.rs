//! The computer for a scenario of any rule set.

use super::mind::Thinker;
use super::playout::{Idle, Random, Strategy, play};
use super::{Computer, Effort, Mind, Playout, Tally, Thought};
use crate::dice::Seeded;
use crate::orders::key;
use crate::rules::Notation;
use std::fmt;
use std::sync::Arc;

/// How one side of a simulated game plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Random,
    Computer(Effort),
    /// The computer's heuristics as they first were, with no search.
    Greedy,
    Idle,
    Baseline(&'static str),
}

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Computer(_) => "computer",
            Self::Greedy => "greedy",
            Self::Idle => "idle",
            Self::Baseline(name) => name,
        }
    }

    pub fn effort(self) -> Option<Effort> {
        if let Self::Computer(effort) = self { Some(effort) } else { None }
    }

    pub fn all(baselines: &'static [&'static str]) -> impl Iterator<Item = Self> {
        let usual = [Self::Random, Self::Computer(Effort::NORMAL), Self::Greedy, Self::Idle];
        usual.into_iter().chain(baselines.iter().copied().map(Self::Baseline))
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.effort().filter(|it| *it != Effort::NORMAL).map_or(Ok(()), |it| write!(f, ":{it}"))
    }
}

pub trait Opponent: Send + Sync {
    fn mind(&self, effort: Effort, rng: Seeded) -> Box<dyn Mind>;
    /// A style by its name as a person would type it. The computer has `effort` unless it names its own, as in `computer:hard`.
    fn style(&self, typed: &str, effort: Effort) -> Result<Style, String>;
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

    fn planner(&self, effort: Effort, rng: Seeded) -> Thinker<R> {
        Thinker::new(&self.0, Thought::new(R::PLANNER, rng), effort)
    }

    fn greedy(&self, baseline: Option<&'static str>, rng: Seeded) -> Thinker<R> {
        Thinker::new(&self.0, Thought { baseline, ..Thought::new(R::GREEDY, rng) }, Effort::EASY)
    }
}

impl<R: Computer + Notation> Opponent for OpponentOf<R> {
    fn mind(&self, effort: Effort, rng: Seeded) -> Box<dyn Mind> {
        Box::new(self.planner(effort, rng))
    }

    fn style(&self, typed: &str, effort: Effort) -> Result<Style, String> {
        let (name, own) =
            typed.split_once(':').map_or((typed, None), |(name, own)| (name, Some(own)));
        if key(name) == "computer" {
            return own.map_or(Ok(effort), str::parse).map(Style::Computer);
        }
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
                Style::Computer(effort) => Box::new(self.planner(effort, rng())),
                Style::Greedy => Box::new(self.greedy(None, rng())),
                Style::Baseline(baseline) => Box::new(self.greedy(Some(baseline), rng())),
            }
        };
        let (rules, luck) = (&*self.0, &mut Seeded::new(seed, game));
        let ([mut a, mut b], tally) = ([0, 1].map(strategy), Tally::of(rules.special_rules()));
        play(rules, [&mut *a, &mut *b], luck, tally, |event, tally| rules.tally(event, tally))
    }
}
