//! How the dice have treated each side, over every throw of a record, undone or not.

use super::Scenario;
use super::odds::{Odds, Patience};
use super::record::RecordLine;
use crate::rules::{Measure, Seat, Stake};
use serde::Serialize;
use std::collections::BTreeMap;

/// One side's luck.
#[derive(Default, Serialize)]
pub struct Fortune {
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
    /// The chance that fair dice, in the same throws, score no more than this; likewise no less.
    pub at_most: Option<f64>,
    pub at_least: Option<f64>,
    /// Nothing if it was too much work.
    #[serde(skip)]
    pub odds: Option<Odds>,
}

/// The throws that count toward one measure.
#[derive(Default)]
struct Tally {
    dice: usize,
    scored: u64,
    /// How many handfuls there were of each stake and size. Dice that score singly are handfuls of one.
    handfuls: BTreeMap<(Stake, usize), usize>,
}

impl Tally {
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
        let (mut expected, mut odds, patience) =
            (0.0, Some(Odds::nothing()), &mut Patience::default());
        for ((stake, size), count) in handfuls {
            let handful = Odds::of_die(stake.faces).times(size, &mut Patience::default());
            let handful = handful.map(|handful| handful.divided(stake.divisor));
            expected += handful.as_ref().map_or(0.0, Odds::mean) * count as f64;
            odds = odds.and_then(|odds| odds.plus(&handful?.times(count, patience)?, patience));
        }
        let at_most = odds.as_ref().map(|odds| odds.chance_of(|total| total <= scored));
        let at_least = odds.as_ref().map(|odds| odds.chance_of(|total| total >= scored));
        let expected = (expected * 1e6).round() / 1e6;
        Score { measure, dice, scored, expected, at_most, at_least, odds }
    }
}

fn shown(values: &[u32], face: u32) -> u64 {
    values.iter().filter(|value| **value == face).count() as u64
}

/// The lines must have been replayed, since their events are taken as true.
pub fn fortunes<'a>(
    scenario: &dyn Scenario,
    lines: impl IntoIterator<Item = &'a RecordLine>,
) -> [Fortune; 2] {
    let mut fortunes = [Fortune::default(), Fortune::default()];
    let mut tallies: BTreeMap<(Seat, Measure), Tally> = BTreeMap::new();
    for line in lines.into_iter().filter(|line| !line.throws.is_empty()) {
        for chance in line.entry.events().iter().flat_map(|event| scenario.chances(event)) {
            let Some(throw) = line.throws.iter().find(|it| it.n == chance.throw) else { continue };
            let fortune = &mut fortunes[chance.seat];
            if throw.sides != 6 {
                fortune.other_dice += throw.values.len();
                continue;
            }
            for (face, count) in (1..).zip(&mut fortune.faces) {
                *count += shown(&throw.values, face);
            }
            for stake in chance.stakes {
                tallies.entry((chance.seat, stake.measure)).or_default().add(stake, &throw.values);
            }
        }
    }
    for ((seat, measure), tally) in tallies {
        fortunes[seat].scores.push(tally.score(measure));
    }
    fortunes
}
