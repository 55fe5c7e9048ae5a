//! A plain turn to show a new player: march on the nearest prize, and attack in the open at good odds.

use super::notation;
use crate::dice::Neutral;
use crate::hex::flat::Hex;
use crate::rules::errata::Mode;
use crate::rules::operational::play::{march, turn};
use crate::rules::operational::{
    Action, AttackOrder, Board, Force, MarchOrder, Operational, Order, Play, Position, Way,
    reserves,
};
use std::cmp::Reverse;

const MOST_MARCHES: usize = 3;

/// Each order is tried on a copy of the position, just as the referee will rehearse it.
pub fn sample_turn(game: &Operational, position: &Position) -> Vec<String> {
    if position.outcome.is_some() {
        return Vec::new();
    }
    let side = position.to_move;
    let (mut position, mut events, mut lines) = (position.clone(), Vec::new(), Vec::new());
    let mut play = Play { game, position: &mut position, luck: &mut Neutral, events: &mut events };
    let mut give = |play: &mut Play<'_>, action: Option<Action>| {
        let order = action.map(|action| Order { side, action });
        let accepted = order.filter(|order| turn::carry_out(play, order).is_ok());
        lines.extend(accepted.map(|order| notation::print(game, &order.action)));
    };
    for _ in 0..MOST_MARCHES {
        let march = sample_march(play.board());
        give(&mut play, march);
    }
    let attack = sample_attack(game.board(&play.board().supposing_the_worst()));
    give(&mut play, attack);
    lines.push(notation::print(game, &Action::Done));
    lines
}

fn sample_march(board: Board<'_>) -> Option<Action> {
    let able = board.movers().map(|it| it.1).filter(|it| board.can_march(it) && it.is_steady());
    let mut forces: Vec<_> = able.collect();
    forces.sort_by_key(|force| Reverse(force.cf()));
    let (force, to) = forces.into_iter().find_map(|it| Some((it, next_halt(board, it)?)))?;
    let staff = board.position.staff > 0;
    Some(Action::March(MarchOrder::plain(force.id.clone(), to, Mode::Normal, staff)))
}

/// Where a march toward the nearest prize ends: at a named place, if one is nearly as far.
fn next_halt(board: Board<'_>, force: &Force) -> Option<Hex> {
    let field = board.field(force.side);
    if field.is_beside_enemy(force.at) {
        return None;
    }
    let places = board.game.objectives.iter().zip(&board.position.holders);
    let prizes = places.filter(|(_, holder)| **holder != Some(force.side)).map(|it| it.0.at);
    let prizes = prizes.filter(|&hex| board.fort_cf(hex) == 0);
    let enemies = board.position.forces_of(force.side.enemy()).map(|enemy| enemy.at);
    let enemies = enemies.chain(board.position.sightings().iter().map(|it| it.at));
    let route =
        field.route(force.at, field.nearest(force.at, prizes.chain(enemies))?, Way::Road)?;
    let (entered, _) = field.follow(march::journey(board, force, Mode::Normal), &route);
    let mut last_two = route[..entered].iter().rev().take(2).copied();
    let end = last_two.clone().next()?;
    let in_contact = field.is_beside_enemy(end);
    Some(last_two.find(|&hex| !in_contact && board.game.map.name(hex).is_some()).unwrap_or(end))
}

fn sample_attack(board: Board<'_>) -> Option<Action> {
    let forces = || board.movers().map(|(_, force)| force);
    let attack = |target: Hex| {
        let beside = || forces().filter(move |it| board.targets(it).any(|hex| hex == target));
        let numbers = board.game.edition.second().map(|it| &it.battle);
        let support = numbers.into_iter().flat_map(|numbers| reserves(board, numbers, target));
        let defence = board.strength(target) + support.map(|reserve| reserve.cf).sum::<u32>();
        let good_odds = beside().map(Force::cf).sum::<u32>() * 2 >= defence * 3;
        let forces = beside().map(|force| force.id.clone()).collect();
        let staff = board.position.staff > 0;
        good_odds.then_some(Action::Attack(AttackOrder { target, forces, staff, advance: true }))
    };
    let targets = forces().flat_map(|force| board.targets(force));
    targets.filter(|&hex| board.fort_cf(hex) == 0).find_map(attack)
}
