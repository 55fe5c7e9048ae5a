//! What a side could do with each of its cards next turn, roughly and quickly.

use super::survey::all_of;
use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::{Board, CardRule, Effect, Kind, Piece, Section};
use smallvec::SmallVec;

/// Roughly the best that a unit could do, after a move if it may make one.
pub struct Shot {
    pub from: Hex,
    kind: Kind,
    is_led: bool,
    /// Its place among the enemies.
    target: usize,
    dice: u8,
    /// It would step onto a free objective.
    takes_objective: bool,
    pub promise: f32,
}

impl Shot {
    pub fn best(board: Board<'_>, unit: &Piece, from: Hex, enemies: &[(&Piece, Hex)]) -> Self {
        let Board { field, position } = board;
        let (rule, leader) = (field.numbers.unit(unit.kind), position.leader(unit));
        let lent = leader.map_or(0, |it| field.numbers.unit(it.kind).lends_dice.0);
        let open = from.within(rule.allowance.0) & board.open_to(unit);
        let objectives = field.armies[unit.side].objectives;
        let takes_objective = !objectives.contains(from) && !(open & objectives).is_empty();
        let steps = if rule.move_or_battle { HexSet::EMPTY } else { open - field.stops };
        let (is_led, hindrance) =
            (leader.is_some(), field.numbers.terrain(field.terrain(from)).hindrance.0);
        let mut best = Self {
            from,
            kind: unit.kind,
            is_led,
            target: 0,
            dice: 0,
            takes_objective,
            promise: 0.0,
        };
        let (stands, zones) = (steps | from.into(), position.units[unit.side.enemy()].neighbours());
        let in_range = from.within(rule.allowance.0 + rule.dice.len().min(12) as u8);
        for (target, &(enemy, at)) in
            enemies.iter().enumerate().filter(|it| in_range.contains(it.1.1))
        {
            // Beside an enemy, a unit may fire at no other who is farther off.
            let usable = stands & (at.neighbours() | (HexSet::ALL - zones));
            let Some(stand) = usable.iter().min_by_key(|it| it.distance(at)) else { continue };
            let range = stand.distance(at);
            let Some(printed) = rule.dice.get(usize::from(range) - 1) else { continue };
            let (ground, pieces) = board.obstacles(unit, stand, at);
            if range > 1
                && !stand.sight(at).iter().any(|it| it.is_clear(ground | (pieces - from.into())))
            {
                continue;
            }
            let lost = board.cover(at, field.hills.contains(stand)).0
                + if stand == from { hindrance } else { 0 };
            let dice = (printed.0 + lent).saturating_sub(lost);
            let promise = f32::from(dice) * hit(enemy) * (0.15 + 0.5 / f32::from(enemy.strength));
            if promise > best.promise {
                best = Self { target, dice, promise, ..best };
            }
        }
        Self { promise: best.promise + f32::from(takes_objective), ..best }
    }
}

fn hit(target: &Piece) -> f32 {
    if matches!(target.kind, Kind::Infantry | Kind::Picciotti) { 0.5 } else { 1.0 / 3.0 }
}

/// What one card is likely to do.
#[derive(Clone, Copy, Default)]
pub struct Volley {
    pub orders: f32,
    pub figures: f32,
    pub medals: f32,
}

impl Volley {
    /// `shots` come best first.
    pub fn of(rule: &CardRule, hand: u8, shots: &[Shot], enemies: &[(&Piece, Hex)]) -> Self {
        let times = if rule.effect == Effect::Assault { hand } else { 1 };
        let mut quota = [rule.left.0, rule.center.0, rule.right.0].map(|it| it * times);
        let mut anywhere: u8 = match rule.effect {
            Effect::Sections
            | Effect::Assault
            | Effect::Fieldworks
            | Effect::ShortSupply
            | Effect::Sharpshooter => 0,
            Effect::Rally | Effect::AnyPiece => 1,
            Effect::Counterattack | Effect::BattleCry => 2,
            _ => 3,
        };
        let suits = |shot: &&Shot| match rule.effect {
            Effect::Bombard => shot.kind == Kind::Artillery,
            Effect::HitAndRun => shot.kind == Kind::Cavalry,
            Effect::Leadership => shot.is_led,
            _ => true,
        };
        let (mut volley, mut dice) =
            (Self::default(), SmallVec::<[u8; 24]>::from_elem(0, enemies.len()));
        let mut takes_objective = false;
        for shot in shots.iter().filter(suits) {
            let has_room = |it: &Section| quota[*it as usize] > 0 && it.holds(shot.from);
            let section = Section::ALL.into_iter().find(has_room);
            let left = section.map_or(&mut anywhere, |it| &mut quota[it as usize]);
            if *left == 0 {
                continue;
            }
            (*left, volley.orders) = (*left - 1, volley.orders + 1.0);
            takes_objective |= shot.takes_objective && rule.effect.allows_moves();
            if shot.dice > 0 {
                let shots = 1 + u8::from(rule.effect == Effect::Bombard);
                dice[shot.target] =
                    dice[shot.target].saturating_add(shots * shot.dice + rule.bonus.0);
            }
        }
        for (&(enemy, _), dice) in enemies.iter().zip(dice).filter(|it| it.1 > 0) {
            let (hit, mut falls, mut left) = (hit(enemy), 1.0, 0.0);
            let mut exactly = all_of(1.0 - hit, dice);
            for hits in 0..enemy.strength.min(dice.saturating_add(1)) {
                (falls, left) =
                    (falls - exactly, left + exactly * f32::from(enemy.strength - hits));
                exactly *= f32::from(dice - hits) / f32::from(hits + 1) * hit / (1.0 - hit);
            }
            volley.medals += falls;
            volley.figures += f32::from(enemy.strength) - left;
        }
        Self { medals: volley.medals + f32::from(takes_objective), ..volley }
    }
}
