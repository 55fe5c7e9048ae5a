//! The computer as an army's commander.

mod tally;

use super::{Computer, Thought};
use crate::game::simulate::Tally;
use crate::rules::errata::Side;
use crate::rules::operational::order::{Action, Order};
use crate::rules::operational::{Event, Operational, Position};

impl Computer for Operational {
    const SIDES: [&'static str; 2] = ["austrian", "italian"];
    const SPECIAL_RULES: &'static [&'static str] = tally::SPECIAL_RULES;

    type Plan = ();

    fn choose(&self, view: &Position, _: &mut Thought<Self>) -> Order {
        let board = self.board(view);
        let action = board.sample_march().or_else(|| board.sample_attack());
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
