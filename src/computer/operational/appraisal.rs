//! Who is winning, at a glance.

use super::survey::goes_on;
use super::troops::Troops;
use crate::computer::player::squash;
use crate::rules::Outcome;
use crate::rules::errata::Side;
use crate::rules::operational::{Board, Force};
use smallvec::SmallVec;

pub fn appraise(board: Board<'_>, side: Side) -> f32 {
    let sign = |is_ours: bool| if is_ours { 1.0 } else { -1.0 };
    match board.position.outcome {
        Some(Outcome::Won(winner)) => sign(winner == side.seat()),
        Some(Outcome::Draw) => 0.0,
        None => sign(board.position.to_move == side) * squash(movers_lead(board)),
    }
}

/// The factors are fitted to the results of games of the heuristics against themselves.
fn movers_lead(board: Board<'_>) -> f32 {
    let Board { game, position } = board;
    let (mover, waiting) = (position.to_move, position.to_move.enemy());
    let extra = 1.4 * goes_on(game, position.turn.max(game.turns));
    let rounds = game.turns.saturating_sub(position.turn) as f32 + extra;
    let turns = 2.0 * rounds + if mover == game.first { 2.0 } else { 1.0 };
    let future = turns.min(12.0) / 12.0;

    let will = position.will[mover] as f32 - position.will[waiting] as f32;
    let shaken = gap(mover, position.forces.iter(), |it| (it.cf() - it.steady_cf()) as f32);
    let troops = 2.11 * future * attrition(board) + future.sqrt() * (12.3 - 0.35 * shaken);
    let doubt = 10.0 * (turns.min(16.0) + 0.5).sqrt();
    (1.65 * will + troops + places(board, rounds)) / doubt
}

/// What `side` has of something, less what its enemy has.
fn gap<'a>(side: Side, forces: impl Iterator<Item = &'a Force>, of: impl Fn(&Force) -> f32) -> f32 {
    forces.map(|force| if force.side == side { of(force) } else { -of(force) }).sum()
}

/// The enemy's losses less the mover's. The armies' first strengths are left out, since a scenario
/// makes up for them in Will.
fn attrition(Board { game, position }: Board<'_>) -> f32 {
    let might = |force: &Force| {
        let troops = Troops::of(game, force);
        troops.cf as f32 + 0.2 * (troops.elite as f32 - troops.raw as f32)
    };
    let arrived = game.musters.iter().enumerate().filter(|it| !position.awaited.contains(&it.0));
    let at_first = gap(position.to_move, arrived.map(|it| &it.1.force), might);
    gap(position.to_move, position.forces.iter(), might) - at_first
}

/// What the mover can expect of the places that are claimed, or that may yet change hands.
fn places(board: Board<'_>, rounds: f32) -> f32 {
    let Board { game, position } = board;
    let (mover, waiting) = (position.to_move, position.to_move.enemy());
    let weight = |it: &Force| (it.side, it.at, (it.cf() + it.steady_cf()) as f32 / 2.0);
    let forces: SmallVec<[_; 32]> = position.forces.iter().map(weight).collect();
    let lines = (!position.claims.is_empty()).then(|| board.supply_lines(waiting));
    let mut lead = 0.0;
    for (place, holder) in game.objectives.iter().zip(&position.holders) {
        let mut sway = [0.0_f32; 2];
        for &(side, at, cf) in &forces {
            sway[side] += cf / (1.0 + at.distance(place.at).pow(2) as f32 / 16.0);
        }
        position.fort_at(place.at).inspect(|fort| sway[fort.side] += 12.0 * fort.cf as f32);
        let is_supplied = lines.as_ref().is_some_and(|it| it.reach(place.at));
        let is_claimed = is_supplied && position.claims.contains(&place.at);
        let hope = |side: Side, threshold: f32| {
            let share = sway[side] / (sway[0] + sway[1] + 4.0);
            // The turns in which it can still make a claim that will fall due.
            let chances = rounds + f32::from(side == game.first && side == mover);
            let is_held = if is_claimed { side == waiting } else { *holder == Some(side) };
            if is_held { 0.0 } else { 3.8 * share * (share - threshold) * chances.min(3.0) / 3.0 }
        };
        let prospect = hope(mover, 0.38) - hope(waiting, 0.3) - if is_claimed { 1.43 } else { 0.0 };
        lead += 2.0 * place.value as f32 * prospect;
    }
    lead
}
