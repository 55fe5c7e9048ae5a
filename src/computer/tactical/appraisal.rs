//! Who is winning, at a glance.

use super::volley::{Shot, Volley};
use crate::computer::player::squash;
use crate::hex::pointy::Hex;
use crate::rules::tactical::{Board, Side};
use smallvec::SmallVec;

/// The battles won, less those lost, and the prospects of the one in hand.
pub fn appraise(board: Board<'_>, side: Side) -> f32 {
    let mover = board.position.mover;
    standing(board, side, || prospects(board, mover) - prospects(board, mover.enemy()))
}

/// The same by medals and figures alone.
pub fn stakes(board: Board<'_>, side: Side) -> f32 {
    let weigh = |side| 0.8 * figures(board, side).sqrt() - 1.4 * needed(board, side).sqrt();
    standing(board, side, || weigh(board.position.mover) - weigh(board.position.mover.enemy()))
}

fn standing(board: Board<'_>, side: Side, movers_lead: impl Fn() -> f32) -> f32 {
    let (position, sign) = (board.position, |it: Side| if it == side { 1.0 } else { -1.0 });
    let decided: f32 = position.results.iter().filter_map(|result| result.winner).map(sign).sum();
    decided
        + if position.outcome.is_some() {
            0.0
        } else {
            sign(position.mover) * squash(movers_lead())
        }
}

/// The medals that a side lacks.
fn needed(board: Board<'_>, side: Side) -> f32 {
    board.field.armies[side].target.saturating_sub(board.position.medals[side]).max(1).into()
}

fn figures(board: Board<'_>, side: Side) -> f32 {
    let troops = board.position.pieces.iter().filter(|it| it.side == side && it.kind.is_unit());
    troops.map(|it| f32::from(it.strength)).sum()
}

/// The factors are fitted to the results of games of the heuristics against themselves.
fn prospects(board: Board<'_>, side: Side) -> f32 {
    let Board { field, position } = board;
    let army = &field.armies[side];
    let (needed, figures) = (needed(board, side), figures(board, side));
    let enemies: SmallVec<[_; 24]> =
        position.army(side.enemy()).filter(|it| it.0.kind.is_unit()).collect();
    let remnants = enemies.iter().filter(|it| it.0.strength == 1).count() as f32;

    let units = position.army(side).filter(|it| it.0.kind.is_unit());
    let mut shots: SmallVec<[_; 24]> =
        units.map(|(unit, at)| Shot::best(board, unit, at, &enemies)).collect();
    shots.sort_unstable_by(|a, b| b.promise.total_cmp(&a.promise).then(a.from.cmp(&b.from)));
    let cards = position.hands[side].iter().flatten().map(|card| field.numbers.card(*card));
    let (mut best, mut all) = (Volley::default(), Volley::default());
    for volley in cards.map(|rule| Volley::of(rule, army.hand, &shots, &enemies)) {
        (all.figures, all.orders) = (all.figures + volley.figures, all.orders + volley.orders);
        if volley.medals + 0.2 * volley.figures > best.medals + 0.2 * best.figures {
            best = volley;
        }
    }
    let nearness = |goal: Hex| {
        let gap = position.units[side].iter().map(|at| at.distance(goal)).min().unwrap_or(u8::MAX);
        let free = !position.units[side.enemy()].contains(goal);
        (if free { 1.0 } else { 0.4 }) / f32::from(gap.max(1))
    };
    let goals: f32 = (army.objectives - position.held[side]).iter().map(nearness).sum();
    let exposed = enemies.iter().filter(|it| field.armies[side.enemy()].objectives.contains(it.1));
    let exposed: f32 = exposed.map(|it| 1.0 / f32::from(it.0.strength)).sum();
    let lone = (position.generals[side.enemy()] - position.units[side.enemy()]).len() as f32;
    let reach: f32 = shots.iter().map(|it| it.promise).sum();
    let winning = (best.medals - needed + 1.0).clamp(0.0, 1.0);
    // Each sign, with its factor for the side on move and for the other.
    let signs = [
        (1.0, -0.26, 0.0),
        (needed.sqrt(), -0.69, -0.95),
        (1.0 / needed, 0.63, 0.27),
        (figures.sqrt(), 0.68, 0.75),
        (remnants / needed, 0.23, 0.19),
        (best.figures, 0.04, 0.04),
        (best.medals, -0.02, 0.13),
        (best.medals / needed, 1.14, 0.33),
        (winning, 0.16, 0.03),
        (all.figures / 5.0, 0.1, 0.06),
        (all.orders / 10.0, 0.18, 0.23),
        (goals / needed.sqrt(), 0.26, 0.17),
        (exposed, 0.36, 0.24),
        (lone, 0.07, 0.04),
        (reach.sqrt(), 0.17, 0.09),
    ];
    let is_mover = side == position.mover;
    signs.map(|(sign, moving, waiting)| sign * if is_mover { moving } else { waiting }).iter().sum()
}
