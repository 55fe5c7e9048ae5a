//! One whole game in memory, between two ways of playing.

use crate::dice::Seeded;
use crate::orders::Line;
use crate::rules::{Choice, Notation, Outcome, Rules, Seat};
use std::ops::AddAssign;

/// No scenario needs this many decisions, so a game that reaches it would never end.
const ENDLESS: u64 = 10_000_000;

/// One side's way of playing.
pub trait Strategy<R: Rules> {
    /// The next order, and how many decisions it took.
    fn order(
        &mut self,
        rules: &R,
        position: &R::Position,
        luck: &mut Seeded,
    ) -> Result<(R::Order, u64), String>;
}

/// Picks evenly from each list of legal choices. A dead end is a fault in the rules.
pub struct Random<R: Rules>(Vec<Choice<R>>);

impl<R: Rules> Default for Random<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R: Rules> Strategy<R> for Random<R> {
    fn order(
        &mut self,
        rules: &R,
        position: &R::Position,
        luck: &mut Seeded,
    ) -> Result<(R::Order, u64), String> {
        let (choices, mut draft) = (&mut self.0, R::Draft::default());
        let known = rules.is_foggy().then(|| {
            let mut known = position.clone();
            rules.conceal(&mut known, rules.status(position).to_move.into());
            known
        });
        let position = known.as_ref().unwrap_or(position);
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

impl<R: Notation> Strategy<R> for Idle {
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
    pub special_rules: &'static [&'static str],
    pub times: Vec<u64>,
    pub lost: [u64; 2],
    pub signs: Signs,
}

/// The counts from which the signs of a good game are worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    pub battles: u64,
    /// Battles in which nobody lost a CF or a hex.
    pub bloodless: u64,
    pub marches: u64,
    pub staffed: u64,
}

impl AddAssign for Signs {
    fn add_assign(&mut self, more: Self) {
        self.battles += more.battles;
        self.bloodless += more.bloodless;
        self.marches += more.marches;
        self.staffed += more.staffed;
    }
}

impl Tally {
    pub fn of(special_rules: &'static [&'static str]) -> Self {
        Self { special_rules, times: vec![0; special_rules.len()], ..Self::default() }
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
    /// Who had it before the last side's turn of all.
    pub last_leader: Option<Seat>,
    pub tally: Tally,
}

/// Plays at random.
pub fn play_out<R: Notation>(rules: &R, luck: &mut Seeded) -> Result<Playout, String> {
    let [mut a, mut b] = [Random::default(), Random::default()];
    play(rules, [&mut a, &mut b], luck, Tally::default(), |_, _| {})
}

/// Plays one game, and shows each event to `watch`.
pub fn play<R: Notation>(
    rules: &R,
    mut sides: [&mut dyn Strategy<R>; 2],
    luck: &mut Seeded,
    mut tally: Tally,
    watch: impl Fn(&R::Event, &mut Tally),
) -> Result<Playout, String> {
    let (mut events, mut opening_scores, mut decisions) = (Vec::new(), Vec::new(), 0);
    let (mut position, mut turn) = (rules.open(luck, &mut events), 0);
    let (mut turns_begun, mut last_score) = (0, [0; 2]);
    while decisions < ENDLESS {
        events.drain(..).for_each(|event| watch(&event, &mut tally));
        let status = rules.status(&position);
        // Counted here, since each battle of a campaign numbers its turns anew.
        if std::mem::replace(&mut turn, status.turn) != status.turn {
            opening_scores.push(rules.score_in_prospect(&position));
        }
        if let Some(outcome) = status.outcome {
            let score = opening_scores.get(opening_scores.len() / 2).unwrap_or(&[0; 2]);
            let [half_time_leader, last_leader] = [*score, last_score]
                .map(|score| Seat::BOTH.into_iter().find(|it| score[*it] > score[it.other()]));
            let turns = opening_scores.len() as u32;
            return Ok(Playout { outcome, decisions, turns, half_time_leader, last_leader, tally });
        }
        if std::mem::replace(&mut turns_begun, status.turns_begun) != status.turns_begun {
            last_score = rules.score_in_prospect(&position);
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
