//! What dice are likely to do to a piece, and how many the enemy could throw at a hex.

use super::survey::{OBJECTIVE, Survey, VICTORY};
use crate::hex::pointy::Hex;
use crate::rules::tactical::{Face, Kind, Piece};

/// The chances that the enemy's cards and other cares let him bring a first, second and third piece to bear.
const BROUGHT_TO_BEAR: [f32; 3] = [0.5, 0.4, 0.2];

impl Survey<'_> {
    /// What its owner loses if a piece of this strength falls. Most of it goes with the last figure,
    /// which is what draws fire onto the weak.
    pub fn worth(&self, piece: &Piece, strength: u8) -> f32 {
        let position = self.view.position;
        let each = match piece.kind {
            _ if strength == 0 => return 0.0,
            Kind::Garibaldi => return 2.0 * VICTORY,
            Kind::Infantry | Kind::Picciotti => 0.22,
            Kind::Cavalry => 0.28,
            Kind::Artillery | Kind::Warship | Kind::General => 0.4,
            Kind::Train => 0.2 + 0.2 * position.passengers(piece.id).count() as f32,
        };
        let medal = if self.needs_one(piece.side.enemy()) { VICTORY / 2.0 } else { 0.6 };
        medal + each * f32::from(strength)
    }

    /// What a throw at a piece on `at` is likely to cost its owner, and the chance that it falls.
    pub fn harm(&self, piece: &Piece, at: Hex, dice: u8) -> (f32, f32) {
        let (field, position) = (self.view.field, self.view.position);
        let army = &field.armies[piece.side];
        // With its back to the edge, a unit pays for each flag with a figure.
        let cornered = piece.kind.is_unit() && at.row() == army.edge.row();
        let faces = (1..=6).filter(|value| Face::of(*value).hits(piece.kind)).count();
        let hit = (faces + usize::from(cornered)) as f32 / 6.0;
        let whole = self.worth(piece, piece.strength);
        let (mut exactly, mut falls, mut harm) = (all_of(1.0 - hit, dice), 1.0, 0.0);
        for hits in 0..piece.strength.min(dice + 1) {
            harm += exactly * (whole - self.worth(piece, piece.strength - hits));
            falls -= exactly;
            exactly *= f32::from(dice - hits) / f32::from(hits + 1) * hit / (1.0 - hit);
        }
        harm += falls * whole;
        if piece.kind.is_unit() {
            let leader = position.leader(piece);
            harm += leader.map_or(0.0, |general| falls * self.exposure(general));
            if army.objectives.contains(at) {
                let steady = leader.is_some() || position.fieldworks.contains(at);
                let flagged = (1.0 - all_of(5.0 / 6.0, dice)) * if steady { 0.25 } else { 1.0 };
                harm += 0.5 * OBJECTIVE * (falls + (1.0 - falls) * flagged);
            }
        }
        (harm, falls)
    }

    /// What the enemy's next turn is likely to cost one of this side's pieces on `at`.
    pub fn risk(&self, piece: &Piece, at: Hex) -> f32 {
        expect(self.threats(piece, at), |dice| self.harm(piece, at, dice).0) / self.urgency
    }

    /// The chance that it falls there in the enemy's next turn.
    pub fn downfall(&self, piece: &Piece, at: Hex) -> f32 {
        let threats = self.threats(piece, at);
        if piece.kind == Kind::Garibaldi {
            let checks = threats.into_iter().zip(BROUGHT_TO_BEAR).filter(|(dice, _)| *dice > 0);
            return checks.map(|(_, chance)| chance / 36.0).sum();
        }
        expect(threats, |dice| self.harm(piece, at, dice).1)
    }

    /// The three largest throws that the enemy could make at a hex, roughly, after moving.
    fn threats(&self, piece: &Piece, at: Hex) -> [u8; 3] {
        let (view, mut largest) = (self.view, [0; 3]);
        for (enemy, from) in view.position.army(self.side.enemy()) {
            let (rule, distance) = (view.field.numbers.unit(enemy.kind), from.distance(at));
            let closes = if rule.move_or_battle { 0 } else { rule.allowance.0 };
            let range = distance.saturating_sub(closes).max(1);
            let Some(printed) = rule.dice.get(usize::from(range) - 1) else { continue };
            let mut dice = printed.0;
            if enemy.kind != Kind::Warship {
                let (screens, _) = view.obstacles(enemy, from, at);
                let others = view.engaged_by(enemy, from) - piece.hexes();
                if range > 1 && !from.sight(at).iter().any(|line| line.is_clear(screens)) {
                    continue;
                }
                let leader = view.position.leader(enemy);
                dice += leader.map_or(0, |it| view.field.numbers.unit(it.kind).lends_dice.0);
                dice = dice.saturating_sub(view.cover(at, false).0);
                if distance > 1 && !others.is_empty() {
                    dice /= 2;
                }
            }
            for slot in &mut largest {
                (*slot, dice) = (dice.max(*slot), dice.min(*slot));
            }
        }
        largest
    }
}

/// The mean of what these threats do, given what so many dice in all would do.
fn expect(threats: [u8; 3], outcome: impl Fn(u8) -> f32) -> f32 {
    let (mut dice, mut before, mut mean) = (0, 0.0, 0.0);
    for (more, chance) in threats.into_iter().zip(BROUGHT_TO_BEAR).filter(|(more, _)| *more > 0) {
        dice += more;
        let after = outcome(dice);
        mean += chance * (after - before);
        before = after;
    }
    mean
}

/// Multiplied out, since `powi` may round differently from one machine to the next.
fn all_of(chance: f32, dice: u8) -> f32 {
    (0..dice).fold(1.0, |all, _| all * chance)
}
