//! Chapters 3 and 5: range, sight, and how many dice an attack has.

use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::{
    Board, Command, Effect, Few, Fire, Kind, Marker, Modifier, Piece, Reason, Terrain,
};
use smallvec::SmallVec;

/// Why a piece that may battle cannot attack this target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    NotAnEnemy,
    WithHisUnit,
    Engaged,
    OutOfRange,
    OutOfSight,
    NoDice(Fire),
}

impl<'a> Board<'a> {
    /// A piece's dice by range, and the ground that sets them if they are not its usual ones.
    pub fn printed(
        self,
        command: &Command,
        piece: &Piece,
        from: Hex,
    ) -> (&'a [Few], Option<Terrain>) {
        let terrain = self.field.terrain(from);
        let rule = self.field.numbers.terrain(terrain);
        let from_here = piece.kind.arm().and_then(|arm| {
            let entered = command.moved.contains(piece.id);
            rule.fire_on_entry.get(&arm).filter(|_| entered).or(rule.fire.get(&arm))
        });
        match from_here {
            Some(dice) => (dice, Some(terrain)),
            None => (&self.field.numbers.unit(piece.kind).dice, None),
        }
    }

    /// The ground and the pieces that could block a shot.
    pub fn obstacles(self, piece: &Piece, from: Hex, at: Hex) -> (HexSet, HexSet) {
        let hills = self.field.hills;
        let (mut ground, mut pieces) = (self.field.screens, HexSet::ALL - self.position.empty());
        if hills.contains(from) && hills.contains(at) {
            ground = ground - hills;
        }
        if hills.contains(from) && piece.kind == Kind::Artillery {
            pieces = pieces - ((self.position.occupied[piece.side] & from.neighbours()) - hills);
        }
        (ground, pieces)
    }

    /// The enemy land units that keep a land unit from firing at range.
    pub fn engaged_by(self, piece: &Piece, from: Hex) -> HexSet {
        match piece.kind.is_unit() {
            true => from.neighbours() & self.position.units[piece.side.enemy()],
            false => HexSet::EMPTY,
        }
    }

    /// The strongest reduction that a hex gives.
    pub fn cover(self, at: Hex, from_hill: bool) -> (u8, Reason) {
        let (terrain, numbers) = (self.field.terrain(at), &self.field.numbers);
        let level = from_hill && terrain == Terrain::Hill;
        let ground = if level { 0 } else { numbers.terrain(terrain).cover.0 };
        match numbers.fieldworks.cover.0 {
            works if works > ground && self.position.fieldworks.contains(at) => {
                (works, Reason::Fieldworks)
            }
            _ => (ground, Reason::Cover(terrain)),
        }
    }

    /// The dice of `piece`, which stands on `from`, against the part of `target` on `at`.
    pub fn aim(
        self,
        command: &Command,
        (piece, from): (&Piece, Hex),
        (target, at): (&Piece, Hex),
    ) -> Result<Fire, Miss> {
        let range = from.distance(at);
        if target.side == piece.side {
            return Err(Miss::NotAnEnemy);
        } else if target.kind.is_general() && self.position.units[target.side].contains(at) {
            return Err(Miss::WithHisUnit);
        }
        let (by_range, fired_from) = self.printed(command, piece, from);
        let Few(printed) = *by_range.get(usize::from(range) - 1).ok_or(Miss::OutOfRange)?;
        if range > 1 && piece.kind != Kind::Warship {
            let (ground, pieces) = self.obstacles(piece, from, at);
            if !self.engaged_by(piece, from).is_empty() {
                return Err(Miss::Engaged);
            } else if !from.sight(at).iter().any(|line| line.is_clear(ground | pieces)) {
                return Err(Miss::OutOfSight);
            }
        }
        let modifiers = self.modifiers(command, (piece, from), (target, at));
        let dice = modifiers.iter().fold(printed as i8, |dice, each| dice + each.dice).max(0) as u8;
        let fire = Fire { range, printed, fired_from, modifiers, casualty_check: false, dice };
        match target.kind {
            _ if dice == 0 => Err(Miss::NoDice(fire)),
            Kind::Garibaldi => Ok(Fire { casualty_check: true, dice: 2, ..fire }),
            _ => Ok(fire),
        }
    }

    fn modifiers(
        self,
        command: &Command,
        (piece, from): (&Piece, Hex),
        (target, at): (&Piece, Hex),
    ) -> SmallVec<[Modifier; 6]> {
        let (numbers, footing) = (&self.field.numbers, self.field.terrain(from));
        let mut modifiers = SmallVec::new();
        let mut add = |reason, dice: i8| {
            if dice != 0 {
                modifiers.push(Modifier { reason, dice });
            }
        };
        if piece.kind != Kind::Warship && target.kind != Kind::Train {
            let (cover, reason) = self.cover(at, footing == Terrain::Hill);
            add(reason, -(cover as i8));
        }
        add(Reason::Hindrance(footing), -(numbers.terrain(footing).hindrance.0 as i8));
        if command.rule.effect != Effect::Leadership || piece.kind != Kind::Artillery {
            add(Reason::Card(command.rule.effect), command.rule.bonus.0 as i8);
        }
        if let Some(general) = self.position.leader(piece) {
            add(Reason::General(general.kind), numbers.unit(general.kind).lends_dice.0 as i8);
        }
        let marked = self.position.markers.contains(&Marker { ship: piece.id, target: target.id });
        add(Reason::Marker, marked.into());
        modifiers
    }

    /// All that a piece may attack now.
    pub fn targets(
        self,
        command: &'a Command,
        piece: &'a Piece,
        from: Hex,
    ) -> impl Iterator<Item = (&'a Piece, Hex, Fire)> {
        let range = self.printed(command, piece, from).0.len().min(u8::MAX.into()) as u8;
        let near = self.position.occupied[piece.side.enemy()] & from.within(range);
        let ready = !near.is_empty() && self.may_battle(command, piece).is_ok();
        (if ready { near } else { HexSet::EMPTY }).iter().filter_map(move |at| {
            let target = self.position.piece_at(at)?;
            Some((target, at, self.aim(command, (piece, from), (target, at)).ok()?))
        })
    }
}
