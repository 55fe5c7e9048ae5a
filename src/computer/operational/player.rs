//! The next order.

use super::marches::Marches;
use super::{attacks, regroup, reorganize, stack, standing, tally};
use crate::computer::{Computer, Tally, Thought};
use crate::rules::errata::Side;
use crate::rules::operational::{Action, Event, Operational, Order, Position, Step};
use std::collections::VecDeque;

/// The whole army in one force.
const STACK: &str = "stack";
/// The smallest forces that can take a place, which run for places and never attack.
const RAID: &str = "raid";
/// The same small forces, led as the computer would.
const SPLIT: &str = "split";

#[derive(Default)]
pub struct Plan {
    regrouping: Option<VecDeque<Action>>,
    marches: Option<Marches>,
}

impl Computer for Operational {
    const SIDES: [&'static str; 2] = ["austrian", "italian"];
    const BASELINES: &'static [&'static str] = &[STACK, RAID, SPLIT];

    type Plan = Plan;

    fn choose(&self, view: &Position, thought: &mut Thought<Self>) -> Order {
        let (board, Thought { plan, rng, baseline }) = (self.board(view), thought);
        let (stacking, raiding) = (*baseline == Some(STACK), *baseline == Some(RAID));
        let action = match *baseline {
            _ if view.step != Step::Reorganize || plan.marches.is_some() => None,
            Some(STACK) => stack::merge(board),
            Some(_) => board.movers().find_map(|(_, force)| regroup::detachment(board, force)),
            None if self.edition.second().is_none() => reorganize::next(board),
            None => {
                plan.regrouping.get_or_insert_with(|| regroup::plan(board, rng).into()).pop_front()
            }
        };
        let march = || {
            let free = |force| !stacking || stack::core(board) == Some(force);
            let marches = plan.marches.get_or_insert_with(|| {
                if raiding { Marches::raiding(board, rng) } else { Marches::new(board, rng, free) }
            });
            marches.next(board).or_else(|| stack::gather(board).filter(|_| stacking))
        };
        let action = action
            .or_else(|| (view.step <= Step::March).then(march)?.map(Action::March))
            .or_else(|| attacks::next(board).filter(|_| !raiding).map(Action::Attack))
            .or_else(|| standing::next(board));
        Order { side: view.to_move, action: action.unwrap_or(Action::Done) }
    }

    fn special_rules(&self) -> &'static [&'static str] {
        tally::special_rules(&self.edition)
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
