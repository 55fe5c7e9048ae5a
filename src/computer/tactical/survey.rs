//! What a hex is worth to a piece, and what dice are likely to do to it there, in medals.

use super::weights::Weights;
use crate::computer::Leaning;
use crate::hex::pointy::{HEXES, Hex, HexSet};
use crate::rules::tactical::{Board, Face, Kind, Piece, Side};
use std::cell::Cell;

/// What winning the battle is worth.
pub const VICTORY: f32 = 4.0;
/// A unit's worth when it gets down from the train, beyond that of its hex.
pub const UNLOADED: f32 = 0.6;

/// The matters in which a gene has whims.
pub const URGENCY: u8 = 0;
pub const CAUTION: u8 = 1;
pub const CARD: u8 = 2;
pub const TARGET: u8 = 3;
pub const HEX: u8 = 4;
pub const ZEAL: u8 = 5;

/// The board as one side sees it.
pub struct Survey<'a> {
    pub board: Board<'a>,
    pub side: Side,
    /// Nothing moves unless it must.
    pub holds: bool,
    /// Grows as the side falls behind and as the battle drags on, so that somebody always attacks.
    pub urgency: f32,
    pub weights: Weights,
    pub leaning: Leaning,
    /// What `post` has come to, by piece and hex, since every card in the hand asks again.
    pub posts: Vec<Cell<f32>>,
    to_enemy: [u8; HEXES],
    to_objective: [u8; HEXES],
    /// The track that a loaded train has still to cover, and the hex where it lies now.
    line: HexSet,
}

impl<'a> Survey<'a> {
    pub fn new(
        board: Board<'a>,
        side: Side,
        holds: bool,
        weights: Weights,
        leaning: Leaning,
    ) -> Self {
        let Board { field, position } = board;
        let [own, theirs] = [side, side.enemy()].map(|side| f32::from(position.medals[side]));
        let lateness = position.turn as f32 / (2 * field.turns).min(40) as f32;
        let loaded = |(piece, _): &(&Piece, Hex)| {
            piece.kind == Kind::Train && position.passengers(piece.id).next().is_some()
        };
        let line = position.army(side).find(loaded).and_then(|(_, at)| {
            let [from, to] = [field.milepost(at)?, field.milepost(field.railway.destination?)?];
            Some((from.min(to)..=from.max(to)).filter_map(|post| field.track_at(post)).collect())
        });
        let urgency =
            1.0 + weights.behind * (theirs - own).clamp(-1.0, 3.0) + 0.5 * lateness * lateness;
        Self {
            weights,
            leaning,
            posts: vec![
                Cell::new(f32::NAN);
                if position.command.is_none() { position.pieces.len() * HEXES } else { 0 }
            ],
            board,
            side,
            holds,
            urgency: urgency * leaning.of_army().factor(URGENCY, 0),
            to_enemy: walk(position.units[side.enemy()], field.passable),
            to_objective: walk(field.armies[side].objectives - position.held[side], field.passable),
            line: line.unwrap_or_default(),
        }
    }

    /// What it is worth to have one of this side's pieces on `at` when the turn ends.
    pub fn station(&self, piece: &Piece, at: Hex) -> f32 {
        let in_the_way = if self.line.contains(at) { 0.3 } else { 0.0 };
        match piece.kind {
            Kind::General | Kind::Garibaldi => self.command_post(piece, at),
            Kind::Warship => {
                let enemies = self.board.position.units[self.side.enemy()].iter();
                let range = enemies.map(|enemy| enemy.distance(at)).min().unwrap_or_default();
                -self.weights.step * f32::from(range.max(4)) - self.risk(piece, at)
            }
            Kind::Train => self.journey(piece, at) - self.risk(piece, at),
            _ => self.ground(piece, at) + self.objective(at) - self.risk(piece, at) - in_the_way,
        }
    }

    /// Cover, and nearness to the enemy and the objectives. A battered unit feels little of their pull.
    fn ground(&self, unit: &Piece, at: Hex) -> f32 {
        let wanted = if unit.kind == Kind::Artillery { 3 } else { 1 };
        let gap = f32::from(self.to_enemy[at.index()].max(wanted));
        let way = f32::from(self.to_objective[at.index()]);
        let full = self.board.field.numbers.unit(unit.kind).figures.0;
        let vigour = f32::from(unit.strength) / f32::from(full);
        let weights = &self.weights;
        let pull = 0.6 / (1.0 + weights.goal_fading * way.max(1.0)) - weights.step * gap;
        let field = self.board.field;
        let hindrance = field.numbers.terrain(field.terrain(at)).hindrance.0;
        let spared = if unit.strength == 1 { weights.remnant * gap.min(5.0) } else { 0.0 };
        self.urgency * vigour * pull + weights.cover * f32::from(self.board.cover(at, false).0)
            - weights.hindrance * f32::from(hindrance)
            + spared
    }

    /// The medal for standing on `at`, or the one that it keeps from the enemy.
    fn objective(&self, at: Hex) -> f32 {
        let armies = &self.board.field.armies;
        if armies[self.side].objectives.contains(at) {
            self.weights.objective
        } else if armies[self.side.enemy()].objectives.contains(at) {
            let worth = if self.needs_one(self.side.enemy()) { 2.0 } else { 0.6 };
            let gap = f32::from(self.to_enemy[at.index()].max(1));
            worth / (gap * gap)
        } else {
            0.0
        }
    }

    /// Whether one more medal would win the battle for a side.
    pub fn needs_one(&self, side: Side) -> bool {
        self.board.position.medals[side] + 1 >= self.board.field.armies[side].target
    }

    /// A general belongs with a strong unit near the enemy.
    fn command_post(&self, general: &Piece, at: Hex) -> f32 {
        let position = self.board.position;
        let Some(unit) = position.piece_at(at).filter(|piece| piece.kind.is_unit()) else {
            return -self.loneliness(general, at);
        };
        let lends = self.board.field.numbers.unit(general.kind).lends_dice.0;
        let help = (0.1 + 0.2 * f32::from(lends)) / f32::from(self.to_enemy[at.index()].max(2) - 1);
        help.min(0.1 * f32::from(unit.strength)) - self.downfall(unit, at) * self.exposure(general)
    }

    /// What it costs to have a general alone on `at`.
    pub fn loneliness(&self, general: &Piece, at: Hex) -> f32 {
        let position = self.board.position;
        let friends = (position.units[self.side] - position.generals[self.side]).iter();
        let gap = friends.map(|friend| friend.distance(at)).min().unwrap_or_default();
        let chance = self.downfall(general, at);
        let under_fire = if chance > 0.0 { self.exposure(general) } else { 0.0 };
        0.15 + 0.03 * f32::from(gap) + under_fire + chance * self.worth(general, 1)
    }

    /// What it costs when a general's unit falls around him.
    pub fn exposure(&self, general: &Piece) -> f32 {
        self.weights.general * if general.kind == Kind::Garibaldi { 2.0 } else { 1.0 }
    }

    fn journey(&self, train: &Piece, at: Hex) -> f32 {
        let field = self.board.field;
        let left =
            || Some(field.milepost(at)?.abs_diff(field.milepost(field.railway.destination?)?));
        let aboard = self.board.position.passengers(train.id).count();
        -0.1 * (aboard * left().unwrap_or_default()) as f32
    }

    /// What its owner loses if a piece of this strength falls. Most of it goes with the last figure,
    /// which is what draws fire onto the weak.
    pub fn worth(&self, piece: &Piece, strength: u8) -> f32 {
        let position = self.board.position;
        let each = match piece.kind {
            _ if strength == 0 => return 0.0,
            Kind::Garibaldi => return 2.0 * VICTORY,
            Kind::Infantry | Kind::Picciotti => 0.22,
            Kind::Cavalry => 0.28,
            Kind::Artillery | Kind::Warship | Kind::General => 0.4,
            Kind::Train => 0.2 + 0.2 * position.passengers(piece.id).count() as f32,
        };
        let medal = if self.needs_one(piece.side.enemy()) { VICTORY / 2.0 } else { 0.6 };
        medal + each * self.weights.figures * f32::from(strength)
    }

    /// What a throw at a piece on `at` is likely to cost its owner, and the chance that it falls.
    pub fn harm(&self, piece: &Piece, at: Hex, dice: u8) -> (f32, f32) {
        let (field, position) = (self.board.field, self.board.position);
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
                harm += 0.5 * self.weights.objective * (falls + (1.0 - falls) * flagged);
            }
        }
        (harm, falls)
    }

    /// What the enemy's next turn is likely to cost one of this side's pieces on `at`.
    pub fn risk(&self, piece: &Piece, at: Hex) -> f32 {
        let caution =
            self.weights.caution * self.leaning.of_piece(piece.id.index()).factor(CAUTION, 0);
        self.expect(self.threats(piece, at), |dice| self.harm(piece, at, dice).0) / self.urgency
            * caution
    }

    /// The chance that it falls there in the enemy's next turn.
    pub fn downfall(&self, piece: &Piece, at: Hex) -> f32 {
        let threats = self.threats(piece, at);
        if piece.kind == Kind::Garibaldi {
            let checks =
                threats.into_iter().zip(self.weights.brought_to_bear).filter(|(dice, _)| *dice > 0);
            return checks.map(|(_, chance)| chance / 36.0).sum();
        }
        self.expect(threats, |dice| self.harm(piece, at, dice).1)
    }

    /// The mean of what these threats do, given what so many dice in all would do.
    fn expect(&self, threats: [u8; 3], outcome: impl Fn(u8) -> f32) -> f32 {
        let (mut dice, mut before, mut mean) = (0, 0.0, 0.0);
        for (more, chance) in
            threats.into_iter().zip(self.weights.brought_to_bear).filter(|(more, _)| *more > 0)
        {
            dice += more;
            let after = outcome(dice);
            mean += chance * (after - before);
            before = after;
        }
        mean
    }

    /// The three largest throws that the enemy could make at a hex, roughly, after moving.
    fn threats(&self, piece: &Piece, at: Hex) -> [u8; 3] {
        let (board, mut largest) = (self.board, [0; 3]);
        for (enemy, from) in board.position.army(self.side.enemy()) {
            let (rule, distance) = (board.field.numbers.unit(enemy.kind), from.distance(at));
            let closes = if rule.move_or_battle { 0 } else { rule.allowance.0 };
            let range = distance.saturating_sub(closes).max(1);
            let Some(printed) = rule.dice.get(usize::from(range) - 1) else { continue };
            let mut dice = printed.0;
            if enemy.kind != Kind::Warship {
                let (screens, _) = board.obstacles(enemy, from, at);
                let others = board.engaged_by(enemy, from) - piece.hexes();
                if range > 1 && !from.sight(at).iter().any(|line| line.is_clear(screens)) {
                    continue;
                }
                let leader = board.position.leader(enemy);
                dice += leader.map_or(0, |it| board.field.numbers.unit(it.kind).lends_dice.0);
                dice = dice.saturating_sub(board.cover(at, false).0);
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

/// How many steps each hex lies from the nearest goal, or `u8::MAX` where there is no way.
fn walk(goals: HexSet, passable: HexSet) -> [u8; HEXES] {
    let (mut steps, mut front, mut left) = ([u8::MAX; HEXES], goals, passable - goals);
    for step in 0.. {
        if front.is_empty() {
            break;
        }
        front.iter().for_each(|hex| steps[hex.index()] = step);
        front = front.neighbours() & left;
        left = left - front;
    }
    steps
}

/// Multiplied out, since `powi` may round differently from one machine to the next.
pub fn all_of(chance: f32, dice: u8) -> f32 {
    (0..dice).fold(1.0, |all, _| all * chance)
}

/// The option that is worth most; the first of equals.
pub fn best<T>(options: impl IntoIterator<Item = (f32, T)>) -> Option<(f32, T)> {
    options.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
}
