//! Which attack to make next, once the marching is over.

use super::survey::Survey;
use super::troops::Troops;
use super::weights::Outlook;
use crate::hex::flat::Hex;
use crate::rules::operational::{AttackOrder, Board, Force};

/// The attack that is worth most, if any is worth making.
pub fn next(board: Board<'_>, outlook: Outlook) -> Option<AttackOrder> {
    let mut targets: Vec<_> = board.movers().flat_map(|(_, force)| board.targets(force)).collect();
    targets.sort_unstable();
    targets.dedup();
    targets.first()?;
    let (survey, staff) = (Survey::new(board, outlook), board.position.staff > 0);
    let attacks = targets.into_iter().map(|target| (target, muster(board, &survey, target, staff)));
    let (target, (worth, mut forces)) = attacks.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;

    // The leader advances, so it should be a strong force that leaves no place bare.
    let bares =
        |force: &Force| survey.place_at(force.at) != 0 && board.strength(force.at) == force.cf();
    forces.sort_by_key(|force| (bares(force), std::cmp::Reverse(force.cf())));
    let advance = survey.place_at(target) != 0
        && forces.first().is_some_and(|leader| {
            !bares(leader) || !gives_up_more(board, &survey, leader.at, target)
        });
    let forces = forces.iter().map(|force| force.id.clone()).collect();
    (worth > 0.0).then_some(AttackOrder { target, forces, staff, advance })
}

/// All who face the target, less any who would hinder or who add little and could fight elsewhere.
fn muster<'a>(
    board: Board<'a>,
    survey: &Survey,
    target: Hex,
    staff: bool,
) -> (f32, Vec<&'a Force>) {
    let worth = |forces: &[&Force]| {
        let troops = forces.iter().map(|force| (force.at, Troops::of(board.game, force)));
        survey.attack(board, target, troops, staff)
    };
    let facing = board.movers().filter(|(_, force)| board.targets(force).any(|hex| hex == target));
    let mut forces: Vec<_> = facing.map(|(_, force)| force).collect();
    let mut best = worth(&forces);
    for i in (0..forces.len()).rev() {
        let mut fewer = forces.clone();
        let spared = fewer.remove(i);
        let elsewhere = board.targets(spared).filter(|&other| other != target).map(|other| {
            survey.attack(
                board,
                other,
                [(spared.at, Troops::of(board.game, spared))].into_iter(),
                false,
            )
        });
        let without = worth(&fewer);
        if !fewer.is_empty() && without + elsewhere.fold(0.0, f32::max) > best {
            (best, forces) = (without, fewer);
        }
    }
    (best, forces)
}

/// Whether leaving `from` would drop a claim that is worth more than one to `target`.
fn gives_up_more(board: Board<'_>, survey: &Survey, from: Hex, target: Hex) -> bool {
    let gain =
        if board.holder(target) == Some(survey.side) { 0.0 } else { survey.swing(board, target) };
    board.claim(from).is_some_and(|claim| claim.bar.is_none()) && survey.swing(board, from) >= gain
}
