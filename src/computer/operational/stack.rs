//! A baseline for balancing: the whole army gathers into one force, which the computer then leads.

use crate::rules::errata::Mode;
use crate::rules::operational::{Action, Board, MarchOrder, Way};

/// The force on which the others gather.
pub fn core(board: Board<'_>) -> Option<usize> {
    board.movers().max_by_key(|(_, force)| force.cf()).map(|(index, _)| index)
}

pub fn merge(board: Board<'_>) -> Option<Action> {
    board.movers().find_map(|(i, host)| {
        let (_, guest) = board.movers().find(|&(j, guest)| j > i && guest.at == host.at)?;
        Some(Action::Merge { force: guest.id.clone(), into: host.id.clone() })
    })
}

pub fn gather(board: Board<'_>) -> Option<MarchOrder> {
    let (to, field) = (board.position.forces[core(board)?].at, board.field(board.position.to_move));
    let apart = board.movers().map(|it| it.1).filter(|it| it.at != to && board.can_march(it));
    let able = apart.filter(|force| field.route(force.at, to, Way::Road).is_some());
    let force = able.max_by_key(|force| force.cf())?;
    Some(MarchOrder::plain(force.id.clone(), to, Mode::Normal, board.position.staff > 0))
}
