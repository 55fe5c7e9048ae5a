//! Whole games in memory, and what many of them add up to.

use crate::dice::Seeded;
use crate::orders::Line;
use crate::rules::{Choice, Outcome, RuleSet, Seat};
use rayon::prelude::*;

/// No scenario needs this many decisions, so a game that reaches it would never end.
const ENDLESS: u64 = 10_000_000;

/// One side's way of playing.
pub trait Strategy<R: RuleSet> {
    /// The next order, and how many decisions it took.
    fn order(
        &mut self,
        rules: &R,
        position: &R::Position,
        luck: &mut Seeded,
    ) -> Result<(R::Order, u64), String>;
}

/// Picks evenly from each list of legal choices. A dead end is a fault in the rules.
pub struct Random<R: RuleSet>(Vec<Choice<R>>);

impl<R: RuleSet> Default for Random<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R: RuleSet> Strategy<R> for Random<R> {
    fn order(
        &mut self,
        rules: &R,
        position: &R::Position,
        luck: &mut Seeded,
    ) -> Result<(R::Order, u64), String> {
        let (choices, mut draft) = (&mut self.0, R::Draft::default());
        for decisions in 1..ENDLESS {
            choices.clear();
            rules.choices(position, &draft, choices);
            if choices.is_empty() && rules.status(position).turns_begun == 1 && decisions == 1 {
                return Err(format!("{} games list no orders, so only people can play", R::NAME));
            } else if choices.is_empty() {
                return Err("there is no legal choice to pick".to_owned());
            }
            match choices.swap_remove(luck.below(choices.len())) {
                Choice::Draft(next) => draft = next,
                Choice::Order(order) => return Ok((order, decisions)),
            }
        }
        Err("the choices never come to an order".to_owned())
    }
}

/// Sends what is sent for a player whose time has run out.
pub struct Idle;

impl<R: RuleSet> Strategy<R> for Idle {
    fn order(
        &mut self,
        rules: &R,
        position: &R::Position,
        _: &mut Seeded,
    ) -> Result<(R::Order, u64), String> {
        let line = Line::new(1, rules.pass(position).first().ok_or("there is no way to pass")?);
        let seat = rules.status(position).to_move;
        let order = R::parse(&mut line.words()).and_then(|it| rules.bind(position, seat, &it));
        Ok((order.map_err(|refusal| refusal.why)?, 1))
    }
}

/// What the events of one game came to.
#[derive(Default)]
pub struct Tally {
    special_rules: &'static [&'static str],
    times: Vec<u64>,
    lost: [u64; 2],
}

impl Tally {
    pub fn of(special_rules: &'static [&'static str]) -> Self {
        Self { special_rules, times: vec![0; special_rules.len()], lost: [0; 2] }
    }

    /// One of the game's special rules has come into play.
    pub fn count(&mut self, rule: &str) {
        let listed = self.special_rules.iter().position(|listed| *listed == rule);
        self.times[listed.expect("a tally lists every rule that it counts")] += 1;
    }

    pub fn lose(&mut self, seat: Seat, strength: u32) {
        self.lost[seat] += u64::from(strength);
    }
}

pub struct Playout {
    pub outcome: Outcome,
    pub decisions: u64,
    pub turns: u32,
    /// Who had the higher score when half the turns were over.
    pub half_time_leader: Option<Seat>,
    pub tally: Tally,
}

/// Plays at random.
pub fn play_out<R: RuleSet>(rules: &R, luck: &mut Seeded) -> Result<Playout, String> {
    let [mut a, mut b] = [Random::default(), Random::default()];
    play(rules, [&mut a, &mut b], luck, Tally::default(), |_, _| {})
}

/// Plays one game, and shows each event to `watch`.
pub fn play<R: RuleSet>(
    rules: &R,
    mut sides: [&mut dyn Strategy<R>; 2],
    luck: &mut Seeded,
    mut tally: Tally,
    watch: impl Fn(&R::Event, &mut Tally),
) -> Result<Playout, String> {
    let (mut events, mut opening_scores, mut decisions) = (Vec::new(), Vec::new(), 0);
    let (mut position, mut turn) = (rules.open(luck, &mut events), 0);
    while decisions < ENDLESS {
        events.drain(..).for_each(|event| watch(&event, &mut tally));
        let status = rules.status(&position);
        // Counted here, since each battle of a campaign numbers its turns anew.
        if std::mem::replace(&mut turn, status.turn) != status.turn {
            opening_scores.push(status.score);
        }
        if let Some(outcome) = status.outcome {
            let score = opening_scores.get(opening_scores.len() / 2).unwrap_or(&[0; 2]);
            let half_time_leader = Seat::BOTH.into_iter().find(|it| score[*it] > score[it.other()]);
            let turns = opening_scores.len() as u32;
            return Ok(Playout { outcome, decisions, turns, half_time_leader, tally });
        }
        let fault = |why: String| format!("on turn {}, {why}", status.turn);
        let (order, taken) = sides[status.to_move].order(rules, &position, luck).map_err(fault)?;
        decisions += taken;
        rules.apply(&mut position, &order, luck, &mut events).map_err(|refusal| {
            let order = rules.write(&position, &order);
            fault(format!("\"{order}\" was chosen, then refused: {refusal}"))
        })?;
    }
    Err(format!("the game has not ended after {ENDLESS} decisions"))
}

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
    pub special_rules: Vec<Occurrences>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Occurrences {
    pub rule: &'static str,
    pub times: u64,
    pub games: u64,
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

    /// Wilson's 95% interval for the share of games that a side wins.
    pub fn interval(&self, seat: Seat) -> [f64; 2] {
        const Z: f64 = 1.96;
        let (wins, games) = (self.wins[seat] as f64, self.games as f64);
        let spread = Z * (wins * (games - wins) / games + Z * Z / 4.0).sqrt();
        [-spread, spread].map(|by| ((wins + Z * Z / 2.0 + by) / (games + Z * Z)).clamp(0.0, 1.0))
    }
}

impl From<Playout> for Totals {
    fn from(Playout { outcome, decisions, turns, half_time_leader, tally }: Playout) -> Self {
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
            special_rules: counts.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_campaigns_length_is_that_of_all_its_battles() {
        use crate::rules::{Source, tactical::Tactical};
        let rules = Tactical::read(&Source::bundled("garibaldi-1860.toml").unwrap()).unwrap();
        let begun = std::cell::Cell::new(0);
        let count = |event: &_, _: &mut Tally| {
            begun.set(
                begun.get()
                    + u32::from(crate::game::record::begins_turn(&serde_json::json!(event))),
            );
        };
        let [mut a, mut b] = [Random::default(), Random::default()];
        let playout =
            play(&rules, [&mut a, &mut b], &mut Seeded::new(1, 0), Tally::default(), count);
        assert_eq!(playout.unwrap().turns, begun.get());
    }

    #[test]
    fn the_interval_is_wilsons() {
        let totals = Totals { games: 100, wins: [10, 0], ..Totals::default() };
        let told = |seat| totals.interval(seat).map(|end| format!("{end:.4}"));
        assert_eq!(told(Seat::A), ["0.0552", "0.1744"]);
        assert_eq!(told(Seat::B), ["0.0000", "0.0370"]);
    }
}
