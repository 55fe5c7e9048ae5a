//! The standing orders to leave, once the turn's fighting is over.

use super::survey::Survey;
use super::troops::Troops;
use super::weights::Outlook;
use crate::hex::flat::Hex;
use crate::rules::operational::{Action, Board, Defence, reserves};

/// A gain smaller than this is not worth changing an order for.
const TRIFLE: f32 = 0.1;

/// One order, for all the forces that should change to the same.
pub fn next(board: Board<'_>, outlook: Outlook) -> Option<Action> {
    let numbers = &board.game.edition.second()?.battle;
    let survey = Survey::new(board, outlook).with_threats(board);
    let better = |hex: Hex| {
        let here = board.movers().filter(|(_, force)| force.at == hex);
        let troops: Troops = here.map(|(_, force)| Troops::of(board.game, force)).sum();
        let support = reserves(board, numbers, hex).map(|reserve| reserve.cf).sum();
        let blow = |defence| survey.blow(board, hex, troops, support, defence).max(0.0);
        let best = Defence::ALL.into_iter().min_by(|a, b| blow(*a).total_cmp(&blow(*b)))?;
        (blow(best) + TRIFLE < blow(board.defence(hex))).then_some(best)
    };
    let changes: Vec<_> =
        board.movers().filter_map(|(_, force)| Some((better(force.at)?, &force.id))).collect();
    let defence = changes.first()?.0;
    let forces = changes.iter().filter(|it| it.0 == defence).map(|it| it.1.clone()).collect();
    Some(Action::Standing { defence, forces })
}
