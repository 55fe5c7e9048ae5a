//! The next order.

use super::marches::Marches;
use super::{attacks, reorganize, stack, tally};
use crate::computer::{Computer, Tally, Thought};
use crate::rules::errata::Side;
use crate::rules::operational::{Action, Event, Operational, Order, Position, Step};

impl Computer for Operational {
    const SIDES: [&'static str; 2] = ["austrian", "italian"];
    const BASELINES: &'static [&'static str] = &["stack"];
    const SPECIAL_RULES: &'static [&'static str] = tally::SPECIAL_RULES;

    type Plan = Option<Marches>;

    fn choose(&self, view: &Position, thought: &mut Thought<Self>) -> Order {
        let (board, Thought { plan, rng, baseline }) = (self.board(view), thought);
        let stacking = baseline.is_some();
        let reorganizing = view.step == Step::Reorganize && plan.is_none();
        let action = match (reorganizing, stacking) {
            (false, _) => None,
            (true, true) => stack::merge(board),
            (true, false) => reorganize::next(board),
        };
        let march = || {
            let free = |force| !stacking || stack::core(board) == Some(force);
            let planned = plan.get_or_insert_with(|| Marches::new(board, rng, free)).next(board);
            planned.or_else(|| stack::gather(board).filter(|_| stacking))
        };
        let action = action
            .or_else(|| (view.step <= Step::March).then(march)?.map(Action::March))
            .or_else(|| attacks::next(board).map(Action::Attack));
        Order { side: view.to_move, action: action.unwrap_or(Action::Done) }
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
