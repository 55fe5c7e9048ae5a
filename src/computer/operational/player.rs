//! The next order.

use super::intelligence::Estimate;
use super::marches::Marches;
use super::weights::{Outlook, Weights};
use super::{appraisal, attacks, regroup, reorganize, stack, standing, tally};
use crate::computer::player::Work;
use crate::computer::{Computer, Tally, Thought};
use crate::dice::Seeded;
use crate::rules::Seat;
use crate::rules::errata::Side;
use crate::rules::operational::{
    Action, Board, Event, Force, Operational, Order, Position, Sighting, Step,
};
use std::collections::VecDeque;

/// The whole army in one force.
const STACK: &str = "stack";
/// The smallest forces that can take a place, which run for places and never attack.
const RAID: &str = "raid";
/// The same small forces, led as the computer would.
const SPLIT: &str = "split";

/// What scouts are taken to gain, in points of Will.
const WORTH_OF_NEWS: f32 = 0.3;

#[derive(Clone, Default)]
pub struct Plan {
    regrouping: Option<VecDeque<Action>>,
    marches: Option<Marches>,
    /// In the fog, what was known when the marches were planned.
    sightings: Vec<Sighting>,
}

impl Computer for Operational {
    const SIDES: [&'static str; 2] = ["austrian", "italian"];
    const BASELINES: &'static [&'static str] = &[STACK, RAID, SPLIT];

    type Plan = Plan;

    type Weights = Weights;
    const GREEDY: Weights = Weights::GREEDY;
    const PLANNER: Weights = Weights::PLANNER;
    const WORK: Work = Work { drafts: 10, glances: 2, trials: 12, turns: 2 };

    fn choose(&self, view: &Position, thought: &mut Thought<Self>) -> Order {
        let known = self.board(view);
        let action = match view.is_concealed() {
            true => in_the_fog(known, thought),
            false => next(known, &[], thought),
        };
        Order { side: view.to_move, action }
    }

    fn imagine(&self, view: &Position, rng: &mut Seeded) -> Position {
        if view.is_concealed() { Estimate::sample(self.board(view), rng) } else { view.clone() }
    }

    fn appraise(&self, position: &Position, seat: Seat) -> f32 {
        appraisal::appraise(self.board(position), seat.into())
    }

    fn is_battle(order: &Order) -> bool {
        matches!(order.action, Action::Attack(_))
    }

    fn special_rules(&self) -> &'static [&'static str] {
        tally::special_rules(self)
    }

    fn strength(&self) -> [u32; 2] {
        Side::BOTH.map(|side| {
            let forces = self.musters.iter().map(|it| &it.force).filter(|it| it.side == side);
            let forts = self.forts.iter().filter(|fort| fort.side == side);
            forces.map(|force| force.cf()).chain(forts.map(|fort| fort.cf)).sum()
        })
    }

    fn tally(&self, event: &Event, tally: &mut Tally) {
        tally::count(event, tally);
    }
}

fn next(board: Board<'_>, lurkers: &[Force], thought: &mut Thought<Operational>) -> Action {
    let (step, Thought { plan, rng, baseline, weights, leaning }) = (board.position.step, thought);
    let outlook = Outlook::new(*weights, *leaning);
    let (stacking, raiding) = (*baseline == Some(STACK), *baseline == Some(RAID));
    let action = match *baseline {
        _ if step != Step::Reorganize || plan.marches.is_some() => None,
        Some(STACK) => stack::merge(board),
        Some(_) => board.movers().find_map(|(_, force)| regroup::detachment(board, force)),
        None if board.game.edition.second().is_none() => reorganize::next(board),
        None => {
            let regroup = || regroup::plan(board, outlook, lurkers, rng).into();
            plan.regrouping.get_or_insert_with(regroup).pop_front()
        }
    };
    let march = || {
        let free = |force| !stacking || stack::core(board) == Some(force);
        let marches = plan.marches.get_or_insert_with(|| match raiding {
            true => Marches::raiding(board, outlook, rng),
            false => Marches::new(board, outlook, lurkers, rng, free),
        });
        marches.next(board).or_else(|| stack::gather(board).filter(|_| stacking))
    };
    // No lurker is beside a force, so they count here only as reserves and as threats.
    let feared = board.supposing(lurkers.iter().cloned());
    let feared = board.game.board(&feared);
    action
        .or_else(|| (step <= Step::March).then(march)?.map(Action::March))
        .or_else(|| attacks::next(feared, outlook).filter(|_| !raiding).map(Action::Attack))
        .or_else(|| standing::next(feared, outlook))
        .unwrap_or(Action::Done)
}

/// Plays the open game against its best guess at the enemy, and thinks again at each piece of news.
fn in_the_fog(known: Board<'_>, thought: &mut Thought<Operational>) -> Action {
    let (estimate, sightings) = (Estimate::of(known), known.position.sightings());
    if thought.plan.sightings != sightings {
        (thought.plan.sightings, thought.plan.marches) = (sightings.to_vec(), None);
    }
    let board = known.game.board(&estimate.position);
    let action = next(board, &estimate.lurkers, thought);
    // Scouts go first or not at all, so that the marches can profit by what they find.
    let is_first = board.position.step == Step::Reorganize
        && !matches!(action, Action::Detach { .. } | Action::Merge { .. });
    let marches = thought.plan.marches.as_mut().filter(|_| is_first && thought.baseline.is_none());
    match marches.is_some_and(|it| it.can_spare_staff(board, WORTH_OF_NEWS)) {
        true => estimate.worth_scouting(known).map_or(action, Action::Scout),
        false => action,
    }
}
