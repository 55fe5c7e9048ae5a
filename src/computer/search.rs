//! The search over whole turns, for any game.
//!
//! A candidate is the turn that the heuristics play with some `Leaning`. The first are drafted at
//! random, and the rest are crosses of those that look best at a glance. The finalists then have trials:
//! each is played on sampled dice against a sampled enemy, who replies, and what is left is appraised.
//! After each round of trials the worse half is dropped.

use super::player::Work;
use super::sample::{LuckProbe, Sample};
use super::{Computer, Effort, Leaning, Thought};
use crate::dice::Seeded;
use crate::rules::Status;

/// A glance sees no reply, so it counts for this share of a trial.
const GLANCE: f32 = 0.5;
/// The heuristics' own turn wins a near tie.
const HEAD_START: f32 = 0.02;

/// The leaning with which `thought` does best, as far as this effort can tell.
pub fn search<R: Computer>(
    rules: &R,
    view: &R::Position,
    thought: &Thought<R>,
    effort: Effort,
) -> Leaning {
    let Work { drafts, trials, turns, .. } = R::WORK;
    let (drafts, trials) = (effort.of(drafts * drafts).isqrt(), effort.of(trials));
    let seed = thought.rng.clone().below(1 << 30) as u64;
    let search = Search { rules, view, thought, began: rules.status(view), seed };
    let mut field = search.breed(drafts);
    field.truncate(drafts.div_ceil(3));
    let (rounds, mut samples) = (field.len().next_power_of_two().ilog2() as usize, 0..0);
    for _ in 0..rounds {
        samples = samples.end..samples.end + (trials / rounds / field.len()).max(1);
        for candidate in &mut field {
            let worths = samples.clone().map(|sample| search.trial(candidate, sample, turns));
            candidate.total += worths.sum::<f32>();
        }
        field.sort_by(|a, b| b.total.total_cmp(&a.total));
        field.truncate(field.len().div_ceil(2));
    }
    field.first().map_or_else(Leaning::default, |best| best.leaning)
}

struct Search<'a, R: Computer> {
    rules: &'a R,
    view: &'a R::Position,
    thought: &'a Thought<R>,
    began: Status,
    seed: u64,
}

struct Candidate<R: Computer> {
    leaning: Leaning,
    /// The whole turn if no die upsets it, by which two that are alike are known.
    orders: Vec<R::Order>,
    /// Every trial is the same as far as the first die, so each starts there.
    position: R::Position,
    thought: Thought<R>,
    next: R::Order,
    total: f32,
}

impl<R: Computer> Search<'_, R> {
    /// Candidates that differ, the best at a glance first.
    fn breed(&self, drafts: usize) -> Vec<Candidate<R>> {
        let (mut rng, mut field) = (Seeded::new(!self.seed, 0), Vec::<Candidate<R>>::new());
        for draft in 0..drafts {
            let mut leaning =
                if draft == 0 { Leaning::default() } else { Leaning::random(&mut rng) };
            if draft > drafts / 3 && !field.is_empty() {
                let [first, second] =
                    [2, 6].map(|best| field[rng.below(field.len().min(best))].leaning);
                leaning = first.crossed(second.crossed(leaning, &mut rng), &mut rng);
            }
            let is_new = |new: &Candidate<R>| field.iter().all(|it| it.orders != new.orders);
            let Some(mut new) = self.draft(leaning).filter(is_new) else { continue };
            let glances = (0..R::WORK.glances).map(|sample| self.trial(&new, sample, 1));
            new.total = GLANCE * glances.sum::<f32>() + if draft == 0 { HEAD_START } else { 0.0 };
            field.insert(field.partition_point(|it| it.total >= new.total), new);
        }
        field
    }

    fn draft(&self, leaning: Leaning) -> Option<Candidate<R>> {
        let (mut position, mut orders, mut start) = (self.view.clone(), Vec::new(), None);
        let mut thought = Thought { leaning, ..self.thought.clone() };
        loop {
            let (order, before) = (self.rules.choose(&position, &mut thought), position.clone());
            let mut luck = LuckProbe::default();
            self.rules.apply(&mut position, &order, &mut luck, &mut Vec::new()).ok()?;
            let now = self.rules.status(&position);
            let is_over = now.outcome.is_some() || now.turns_begun != self.began.turns_begun;
            if start.is_none() && (luck.wanted || is_over) {
                start = Some((before, thought.clone(), order.clone()));
            }
            orders.push(order);
            if is_over || now.answering {
                let (position, thought, next) = start?;
                return Some(Candidate { leaning, orders, position, thought, next, total: 0.0 });
            }
        }
    }

    /// What the candidate is worth in one sample, after so many turns of either side.
    fn trial(&self, candidate: &Candidate<R>, sample: usize, turns: u32) -> f32 {
        let (rules, seat) = (self.rules, self.began.to_move);
        let (mut dice, mut events, mut windfall) =
            (Sample::new(self.seed, sample), Vec::new(), 0.0);
        let mut position = rules.imagine(&candidate.position, &mut dice.rng);
        let (mut thought, mut order) = (candidate.thought.clone(), candidate.next.clone());
        let mut turns_begun = self.began.turns_begun;
        loop {
            let before = R::is_battle(&order).then(|| position.clone());
            events.clear();
            // An imagined enemy may stand where the plan did not allow for him.
            if rules.apply(&mut position, &order, &mut dice, &mut events).is_err() {
                break;
            }
            if let Some(before) = before {
                windfall += rules.stakes(&position, seat) - self.expected(&before, &order, sample);
            }
            let now = rules.status(&position);
            if now.outcome.is_some() || now.turns_begun >= self.began.turns_begun + turns {
                break;
            }
            if std::mem::replace(&mut turns_begun, now.turns_begun) != now.turns_begun {
                thought = self.thought.clone();
            }
            order = rules.choose(&position, &mut thought);
        }
        rules.appraise(&position, seat) - windfall
    }

    /// What a battle leaves on average. Taking its luck out of a trial keeps the mean as it was, and
    /// saves many trials.
    fn expected(&self, before: &R::Position, battle: &R::Order, sample: usize) -> f32 {
        let mut events = Vec::new();
        let fought = (6 * sample..6 * sample + 6).map(|number| {
            let (mut position, mut dice) = (before.clone(), Sample::new(!self.seed, number));
            // It has just been allowed, and no die makes an order illegal.
            let _ = self.rules.apply(&mut position, battle, &mut dice, &mut events);
            self.rules.stakes(&position, self.began.to_move)
        });
        fought.sum::<f32>() / 6.0
    }
}
