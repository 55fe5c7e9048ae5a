//! Detaching and merging in the second edition. The marches are planned as if every large force
//! were in two, and the forces are then made to fit where their parts would go.

use super::marches::Marches;
use super::weights::Outlook;
use crate::dice::{Neutral, Seeded};
use crate::rules::Rules;
use crate::rules::errata;
use crate::rules::operational::{Action, Board, Force, Order, Units};

pub fn plan(
    board: Board<'_>,
    outlook: Outlook,
    lurkers: &[Force],
    rng: &mut Seeded,
) -> Vec<Action> {
    let Board { game, position } = board;
    let (mut divided, mut detachments) = (position.clone(), Vec::new());
    for (parent, force) in board.movers() {
        let Some(action) = detachment(game.board(&divided), force) else { continue };
        let order = Order { side: force.side, action };
        if game.apply(&mut divided, &order, &mut Neutral, &mut Vec::new()).is_ok() {
            detachments.push((parent, divided.forces.len() - 1, order.action));
        }
    }
    let trial = game.board(&divided);
    let marches = Marches::new(trial, outlook, lurkers, rng, |_| true).arranged(trial);
    let gain = |parent, part| marches.gain_apart(trial, parent, part);
    detachments.retain(|&(parent, part, _)| gain(parent, part) > outlook.weights.detaching);
    detachments.sort_by(|a, b| gain(b.0, b.1).total_cmp(&gain(a.0, a.1)));

    let mut busy: Vec<_> = detachments.iter().map(|it| it.0).collect();
    let mut actions = Vec::new();
    for (i, host) in board.movers() {
        for (j, guest) in board.movers().filter(|&(j, it)| (it.cf(), i) < (host.cf(), j)) {
            let free = !busy.contains(&i) && !busy.contains(&j);
            if free && fit(board, host, guest) && gain(i, j) < outlook.weights.merging {
                busy.extend([i, j]);
                actions.push(Action::Merge { force: guest.id.clone(), into: host.id.clone() });
            }
        }
    }
    actions.extend(detachments.into_iter().map(|it| it.2));
    actions
}

/// The least part of a force that could claim a place, if as much would be left.
pub fn detachment(board: Board<'_>, force: &Force) -> Option<Action> {
    let least = board.game.edition.second().map_or(1, |it| it.places.claim_cf.into());
    let mut steady: Vec<_> = force.units.iter().filter(|unit| !unit.demoralized).collect();
    steady.sort_by_key(|unit| (unit.cf < least, unit.cf));
    let (mut units, mut cf) = (Units::new(), 0);
    for unit in steady {
        if cf < least {
            units.push(unit.id);
            cf += unit.cf;
        }
    }
    let name = board.name_after(&board.game.card(*units.first()?).id);
    (cf >= least && force.steady_cf() - cf >= least).then(|| Action::Detach {
        from: force.id.clone(),
        units,
        name,
    })
}

/// Whether two forces could be one, with nothing lost for their size.
pub fn fit(board: Board<'_>, host: &Force, guest: &Force) -> bool {
    host.at == guest.at
        && host.cf() + guest.cf() <= board.game.most_from_hex()
        && errata::size_modifier((host.units.len() + guest.units.len()) as u32) == 0
}
