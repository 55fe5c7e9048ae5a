//! What many simulated games add up to.

use crate::computer::{Playout, Signs};
use crate::rules::{Outcome, Seat};
use rayon::prelude::*;
use serde::Serialize;

/// Sums of whole numbers, which come out the same in whatever order the games finish.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub games: u64,
    pub decisions: u64,
    pub wins: [u64; 2],
    pub draws: u64,
    pub turns: u64,
    pub lost: [u64; 2],
    /// The games that had a leader at half time, and those that it won.
    pub led: u64,
    pub leader_won: u64,
    /// The games whose winner was not ahead before the last side's turn.
    pub won_at_the_last: u64,
    pub signs: Signs,
    pub special_rules: Vec<Occurrences>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Occurrences {
    pub rule: &'static str,
    pub times: u64,
    pub games: u64,
}

/// The signs of a good game. One is missing if the games gave nothing to count.
#[derive(Debug, Serialize)]
pub struct Quality {
    pub bloodless_battles: Option<f64>,
    pub battles_a_turn: Option<f64>,
    pub staffed_marches: Option<f64>,
    pub last_move_decides: Option<f64>,
    pub half_time_leader_wins: Option<f64>,
}

impl Totals {
    /// Plays the games numbered from 0 on the current pool of threads.
    pub fn over(
        games: u64,
        play: impl Fn(u64) -> Result<Playout, String> + Sync,
    ) -> Result<Self, String> {
        let one = |game| play(game).map_err(|why| format!("game {}: {why}", game + 1));
        let played = (0..games).into_par_iter().map(|game| one(game).map(Self::from));
        played.try_reduce(Self::default, |some, more| Ok(some.plus(more)))
    }

    fn plus(mut self, more: Self) -> Self {
        if self.games == 0 {
            return more;
        }
        self.games += more.games;
        self.decisions += more.decisions;
        self.draws += more.draws;
        self.turns += more.turns;
        self.led += more.led;
        self.leader_won += more.leader_won;
        self.won_at_the_last += more.won_at_the_last;
        self.signs += more.signs;
        for seat in Seat::BOTH {
            self.wins[seat] += more.wins[seat];
            self.lost[seat] += more.lost[seat];
        }
        for (sum, more) in self.special_rules.iter_mut().zip(more.special_rules) {
            sum.times += more.times;
            sum.games += more.games;
        }
        self
    }

    pub fn quality(&self) -> Quality {
        let Signs { battles, bloodless, marches, staffed } = self.signs;
        let ratio = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        Quality {
            bloodless_battles: ratio(bloodless, battles),
            battles_a_turn: ratio(battles, self.turns).filter(|_| battles + marches > 0),
            staffed_marches: ratio(staffed, marches),
            last_move_decides: ratio(self.won_at_the_last, self.games),
            half_time_leader_wins: ratio(self.leader_won, self.led),
        }
    }

    /// Wilson's 95% interval for the share of games that a side wins.
    pub fn interval(&self, seat: Seat) -> [f64; 2] {
        const Z: f64 = 1.96;
        let (wins, games) = (self.wins[seat] as f64, self.games as f64);
        let spread = Z * (wins * (games - wins) / games + Z * Z / 4.0).sqrt();
        [-spread, spread].map(|by| ((wins + Z * Z / 2.0 + by) / (games + Z * Z)).clamp(0.0, 1.0))
    }
}

impl From<Playout> for Totals {
    fn from(playout: Playout) -> Self {
        let Playout { outcome, decisions, turns, half_time_leader, last_leader, tally } = playout;
        let counts = tally.special_rules.iter().zip(tally.times);
        let counts = counts.map(|(&rule, times)| Occurrences { rule, times, games: times.min(1) });
        Self {
            games: 1,
            decisions,
            wins: Seat::BOTH.map(|seat| (outcome == Outcome::Won(seat)).into()),
            draws: (outcome == Outcome::Draw).into(),
            turns: turns.into(),
            lost: tally.lost,
            led: half_time_leader.is_some().into(),
            leader_won: (half_time_leader.map(Outcome::Won) == Some(outcome)).into(),
            won_at_the_last: matches!(outcome, Outcome::Won(it) if last_leader != Some(it)).into(),
            signs: tally.signs,
            special_rules: counts.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let totals = Totals { games: 100, wins: [10, 0], ..Totals::default() };
        let told = |seat| totals.interval(seat).map(|end| format!("{end:.4}"));
        assert_eq!(told(Seat::A), ["0.0552", "0.1744"]);
        assert_eq!(told(Seat::B), ["0.0000", "0.0370"]);
    }
}
