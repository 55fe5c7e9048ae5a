//! What a hex is worth to a piece. All values are in medals.

use crate::hex::pointy::{HEXES, Hex, HexSet};
use crate::rules::tactical::{Kind, Piece, Side, View};

/// What winning the battle is worth.
pub const VICTORY: f32 = 4.0;
/// Less than a medal, since it can be lost again.
pub const OBJECTIVE: f32 = 0.9;
/// A step toward the enemy, when the sides are level and the battle is young.
const STEP: f32 = 0.07;
/// A unit's worth when it gets down from the train, beyond that of its hex.
pub const UNLOADED: f32 = 0.6;

/// The board as one side sees it.
pub struct Survey<'a> {
    pub view: View<'a>,
    pub side: Side,
    /// Nothing moves unless it must.
    pub holds: bool,
    /// Grows as the side falls behind and as the battle drags on, so that somebody always attacks.
    pub urgency: f32,
    to_enemy: [u8; HEXES],
    to_objective: [u8; HEXES],
    /// The track that a loaded train has still to cover, and the hex where it lies now.
    line: HexSet,
}

impl<'a> Survey<'a> {
    pub fn new(view: View<'a>, side: Side, holds: bool) -> Self {
        let View { field, position } = view;
        let [own, theirs] = [side, side.enemy()].map(|side| f32::from(position.medals[side]));
        let lateness = position.turn as f32 / (2 * field.turns).min(40) as f32;
        let loaded = |(piece, _): &(&Piece, Hex)| {
            piece.kind == Kind::Train && position.passengers(piece.id).next().is_some()
        };
        let line = position.army(side).find(loaded).and_then(|(_, at)| {
            let [from, to] = [field.milepost(at)?, field.milepost(field.railway.destination?)?];
            Some((from.min(to)..=from.max(to)).filter_map(|post| field.track_at(post)).collect())
        });
        Self {
            view,
            side,
            holds,
            urgency: 1.0 + 0.25 * (theirs - own).clamp(-1.0, 3.0) + 0.5 * lateness * lateness,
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
                let enemies = self.view.position.units[self.side.enemy()].iter();
                let range = enemies.map(|enemy| enemy.distance(at)).min().unwrap_or_default();
                -STEP * f32::from(range.max(4)) - self.risk(piece, at)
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
        let full = self.view.field.numbers.unit(unit.kind).figures.0;
        let vigour = f32::from(unit.strength) / f32::from(full);
        let pull = 0.6 / (1.0 + 0.35 * way.max(1.0)) - STEP * gap;
        self.urgency * vigour * pull + 0.02 * f32::from(self.view.cover(at, false).0)
    }

    /// The medal for standing on `at`, or the one that it keeps from the enemy.
    fn objective(&self, at: Hex) -> f32 {
        let armies = &self.view.field.armies;
        if armies[self.side].objectives.contains(at) {
            OBJECTIVE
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
        self.view.position.medals[side] + 1 >= self.view.field.armies[side].target
    }

    /// A general belongs with a strong unit near the enemy.
    fn command_post(&self, general: &Piece, at: Hex) -> f32 {
        let position = self.view.position;
        let Some(unit) = position.piece_at(at).filter(|piece| piece.kind.is_unit()) else {
            return -self.loneliness(general, at);
        };
        let lends = self.view.field.numbers.unit(general.kind).lends_dice.0;
        let help = (0.1 + 0.2 * f32::from(lends)) / f32::from(self.to_enemy[at.index()].max(2) - 1);
        help.min(0.1 * f32::from(unit.strength)) - self.downfall(unit, at) * self.exposure(general)
    }

    /// What it costs to have a general alone on `at`.
    pub fn loneliness(&self, general: &Piece, at: Hex) -> f32 {
        let position = self.view.position;
        let friends = (position.units[self.side] - position.generals[self.side]).iter();
        let gap = friends.map(|friend| friend.distance(at)).min().unwrap_or_default();
        let chance = self.downfall(general, at);
        let under_fire = if chance > 0.0 { self.exposure(general) } else { 0.0 };
        0.15 + 0.03 * f32::from(gap) + under_fire + chance * self.worth(general, 1)
    }

    /// What it costs when a general's unit falls around him.
    pub fn exposure(&self, general: &Piece) -> f32 {
        if general.kind == Kind::Garibaldi { 0.8 } else { 0.4 }
    }

    fn journey(&self, train: &Piece, at: Hex) -> f32 {
        let field = self.view.field;
        let left =
            || Some(field.milepost(at)?.abs_diff(field.milepost(field.railway.destination?)?));
        let aboard = self.view.position.passengers(train.id).count();
        -0.1 * (aboard * left().unwrap_or_default()) as f32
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
