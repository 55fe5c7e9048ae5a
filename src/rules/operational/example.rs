//! A plain turn to show a new player: march on the nearest prize, and attack in the open at good odds.

use super::board::{Board, Play};
use super::order::{Action, AttackOrder, MarchOrder, Order};
use super::position::Force;
use super::routes::Way;
use super::{Operational, Position};
use crate::dice::Neutral;
use crate::hex::flat::Hex;
use crate::rules::errata::Mode;
use std::cmp::Reverse;

const MOST_MARCHES: usize = 3;

impl Operational {
    /// Each order is tried on a copy of the position, just as the referee will rehearse it.
    pub(super) fn sample_turn(&self, position: &Position) -> Vec<String> {
        if position.outcome.is_some() {
            return Vec::new();
        }
        let side = position.to_move;
        let (mut position, mut events, mut lines) = (position.clone(), Vec::new(), Vec::new());
        let mut play =
            Play { game: self, position: &mut position, luck: &mut Neutral, events: &mut events };
        let mut give = |play: &mut Play<'_>, action: Option<Action>| {
            let order = action.map(|action| Order { side, action });
            let accepted = order.filter(|order| play.carry_out(order).is_ok());
            lines.extend(accepted.map(|order| self.print(&order.action)));
        };
        for _ in 0..MOST_MARCHES {
            let march = play.board().sample_march();
            give(&mut play, march);
        }
        let attack = play.board().sample_attack();
        give(&mut play, attack);
        lines.push(self.print(&Action::Done));
        lines
    }
}

impl Board<'_> {
    fn sample_march(self) -> Option<Action> {
        let able = self.movers().map(|it| it.1).filter(|it| self.can_march(it) && it.is_steady());
        let mut forces: Vec<_> = able.collect();
        forces.sort_by_key(|force| Reverse(force.cf()));
        let (force, to) = forces.into_iter().find_map(|it| Some((it, self.next_halt(it)?)))?;
        let staff = self.position.staff > 0;
        Some(Action::March(MarchOrder::plain(force.id.clone(), to, Mode::Normal, staff)))
    }

    /// Where a march toward the nearest prize ends: at a named place, if one is nearly as far.
    fn next_halt(self, force: &Force) -> Option<Hex> {
        let field = self.field(force.side);
        if field.is_beside_enemy(force.at) {
            return None;
        }
        let places = self.game.objectives.iter().zip(&self.position.holders);
        let prizes = places.filter(|(_, holder)| **holder != Some(force.side)).map(|it| it.0.at);
        let prizes = prizes.filter(|&hex| self.fort_cf(hex) == 0);
        let enemies = self.position.forces_of(force.side.enemy()).map(|enemy| enemy.at);
        let route =
            field.route(force.at, field.nearest(force.at, prizes.chain(enemies))?, Way::Road)?;
        let (entered, _) = field.follow(self.journey(force, Mode::Normal), &route);
        let mut last_two = route[..entered].iter().rev().take(2).copied();
        let end = last_two.clone().next()?;
        let in_contact = field.is_beside_enemy(end);
        Some(last_two.find(|&hex| !in_contact && self.game.map.name(hex).is_some()).unwrap_or(end))
    }

    fn sample_attack(self) -> Option<Action> {
        let forces = || self.movers().map(|(_, force)| force);
        let attack = |target: Hex| {
            let beside = || forces().filter(move |it| self.targets(it).any(|hex| hex == target));
            let good_odds = beside().map(Force::cf).sum::<u32>() * 2 >= self.strength(target) * 3;
            let forces = beside().map(|force| force.id.clone()).collect();
            let staff = self.position.staff > 0;
            good_odds.then_some(Action::Attack(AttackOrder {
                target,
                forces,
                staff,
                advance: true,
            }))
        };
        let targets = forces().flat_map(|force| self.targets(force));
        targets.filter(|&hex| self.fort_cf(hex) == 0).find_map(attack)
    }
}
