//! Making the most of the Staff markers by merging, and of the cavalry by setting it loose, in the
//! first edition.

use super::regroup::fit;
use crate::rules::errata::Mode;
use crate::rules::operational::{Action, Arm, Board, Force, Units, journey};

pub fn next(board: Board<'_>) -> Option<Action> {
    merge(board).or_else(|| board.movers().find_map(|(_, force)| raid(board, force)))
}

fn is_mounted(board: Board<'_>, force: &Force) -> bool {
    force.units.iter().all(|unit| board.game.card(unit.id).arm == Arm::Cavalry)
}

/// Two forces of foot in one hex march on one marker, if that is short and their size costs nothing.
fn merge(board: Board<'_>) -> Option<Action> {
    let foot = || board.movers().filter(move |(_, force)| !is_mounted(board, force));
    let short = board.movers().count() > board.position.staff as usize + 1;
    foot().filter(|_| short).find_map(|(i, host)| {
        let (_, guest) = foot()
            .find(|&(j, guest)| (guest.cf(), i) < (host.cf(), j) && fit(board, host, guest))?;
        Some(Action::Merge { force: guest.id.clone(), into: host.id.clone() })
    })
}

/// Detaches a force's cavalry if it could ride into a place that the force itself cannot reach.
fn raid(board: Board<'_>, force: &Force) -> Option<Action> {
    let Board { game, position } = board;
    let mut horse = force.clone();
    horse.units.retain(|unit| game.card(unit.id).arm == Arm::Cavalry);
    if horse.units.is_empty() || is_mounted(board, force) || position.staff == 0 {
        return None;
    }
    let field = board.field(force.side);
    let [ridden, walked] = [&horse, force].map(|it| field.reach(journey(board, it, Mode::Forced)));
    let places = game.objectives.iter().zip(&position.holders);
    let mut prizes = places.filter(|(_, holder)| **holder != Some(force.side)).map(|it| it.0.at);
    prizes.find(|at| ridden.contains(at) && !walked.contains(at))?;
    let units: Units = horse.units.iter().map(|unit| unit.id).collect();
    let name = board.name_after(&game.card(*units.first()?).id);
    Some(Action::Detach { from: force.id.clone(), units, name })
}
