//! How the dice have treated each side, over every throw of a record, undone or not.

use super::{Odds, RecordLine, WorkBudget};
use crate::game::Scenario;
use crate::rules::{Measure, Seat, Stake};
use serde::Serialize;
use std::collections::BTreeMap;

/// One side's luck.
#[derive(Default, Serialize)]
pub struct SideLuck {
    /// How many of its six-sided dice showed each face.
    pub faces: [u64; 6],
    /// Dice with any other number of sides, which no figure counts.
    pub other_dice: usize,
    pub scores: Vec<Score>,
}

#[derive(Serialize)]
pub struct Score {
    pub measure: Measure,
    pub dice: usize,
    pub scored: u64,
    pub expected: f64,
    /// Of what fair dice would score.
    #[serde(skip)]
    pub variance: f64,
    /// The chance that fair dice, in the same throws, score no more than this; likewise no less.
    pub at_most: Option<f64>,
    pub at_least: Option<f64>,
    /// Nothing if it was too much work.
    #[serde(skip)]
    pub odds: Option<Odds>,
}

impl SideLuck {
    /// How far above par its figures are together, in standard deviations. More dice weigh more.
    pub fn above_par(&self) -> f64 {
        let uncertain = || self.scores.iter().filter(|score| score.variance > 1e-9);
        let weighed =
            |it: &Score| (it.scored as f64 - it.expected) * (it.dice as f64 / it.variance).sqrt();
        let dice: usize = uncertain().map(|score| score.dice).sum();
        uncertain().map(weighed).sum::<f64>() / (dice.max(1) as f64).sqrt()
    }
}

/// The throws that count toward one measure.
#[derive(Default)]
struct Throws {
    dice: usize,
    scored: u64,
    /// How many handfuls there were of each stake and size. Dice that score singly are handfuls of one.
    handfuls: BTreeMap<(Stake, usize), usize>,
}

impl Throws {
    fn add(&mut self, stake: Stake, values: &[u32]) {
        let worth =
            (1..).zip(stake.faces).map(|(face, worth)| shown(values, face) * u64::from(worth));
        self.scored += worth.sum::<u64>() / u64::from(stake.divisor);
        self.dice += values.len();
        let (size, count) = if stake.divisor == 1 { (1, values.len()) } else { (values.len(), 1) };
        *self.handfuls.entry((stake, size)).or_default() += count;
    }

    fn score(self, measure: Measure) -> Score {
        let Self { dice, scored, handfuls } = self;
        let (mut expected, mut odds, budget) =
            (0.0, Some(Odds::nothing()), &mut WorkBudget::default());
        let mut variance = 0.0;
        for ((stake, size), count) in handfuls {
            let handful = Odds::of_die(stake.faces).times(size, &mut WorkBudget::default());
            let handful = handful.map(|handful| handful.divided(stake.divisor));
            expected += handful.as_ref().map_or(0.0, Odds::mean) * count as f64;
            variance += handful.as_ref().map_or(0.0, Odds::variance) * count as f64;
            odds = odds.and_then(|odds| odds.plus(&handful?.times(count, budget)?, budget));
        }
        let at_most = odds.as_ref().map(|odds| odds.chance_of(|total| total <= scored));
        let at_least = odds.as_ref().map(|odds| odds.chance_of(|total| total >= scored));
        let expected = (expected * 1e6).round() / 1e6;
        Score { measure, dice, scored, expected, variance, at_most, at_least, odds }
    }
}

fn shown(values: &[u32], face: u32) -> u64 {
    values.iter().filter(|value| **value == face).count() as u64
}

/// The lines must have been replayed, since their events are taken as true.
pub fn luck_of_sides<'a>(
    scenario: &dyn Scenario,
    lines: impl IntoIterator<Item = &'a RecordLine>,
) -> [SideLuck; 2] {
    let mut sides = [SideLuck::default(), SideLuck::default()];
    let mut tallies: BTreeMap<(Seat, Measure), Throws> = BTreeMap::new();
    for line in lines.into_iter().filter(|line| !line.throws.is_empty()) {
        for chance in line.entry.events().iter().flat_map(|event| scenario.chances(event)) {
            let Some(throw) = line.throws.iter().find(|it| it.n == chance.throw) else { continue };
            let luck = &mut sides[chance.seat];
            if throw.sides != 6 {
                luck.other_dice += throw.values.len();
                continue;
            }
            for (face, count) in (1..).zip(&mut luck.faces) {
                *count += shown(&throw.values, face);
            }
            for stake in chance.stakes {
                tallies.entry((chance.seat, stake.measure)).or_default().add(stake, &throw.values);
            }
        }
    }
    for ((seat, measure), tally) in tallies {
        sides[seat].scores.push(tally.score(measure));
    }
    sides
}
