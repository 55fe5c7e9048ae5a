//! Whom to fire at, and whether to take the ground.

use super::survey::{Survey, TARGET, VICTORY, best};
use crate::hex::pointy::Hex;
use crate::rules::tactical::{Act, Command, Kind, Named, Piece, may_advance};
use smallvec::smallvec;

impl Survey<'_> {
    fn shot(&self, target: &Piece, at: Hex, dice: u8) -> f32 {
        if target.kind == Kind::Garibaldi {
            return 2.0 * VICTORY / 36.0;
        }
        let blocks = self.board.field.armies[self.side].objectives.contains(at);
        let near = (self.board.position.units[self.side] & at.within(2)).len().min(4) as f32;
        let whim = self.leaning.of_army().whim(TARGET, target.id.index());
        let interest = 1.0 + self.weights.focus * near + 0.25 * whim;
        self.harm(target, at, dice).0 * if blocks { 1.3 } else { 1.0 } * interest
    }

    /// The best that a piece could do by firing from a hex.
    pub fn fire(&self, command: &Command, piece: &Piece, from: Hex) -> f32 {
        let targets = self.board.targets(command, piece, from);
        targets.map(|(target, at, fire)| self.shot(target, at, fire.dice)).fold(0.0, f32::max)
    }

    /// The best shot left. A target counts for more if other pieces could then finish it.
    pub fn next_attack(&self, command: &Command) -> Option<Act> {
        let shots: Vec<_> = (self.board.position.army(self.side))
            .flat_map(|(piece, from)| {
                let targets = self.board.targets(command, piece, from);
                targets.map(move |(target, at, fire)| (piece, from, target, at, fire.dice))
            })
            .collect();
        let valued = shots.iter().map(|&(piece, from, target, at, dice)| {
            let others = shots.iter().filter(|it| it.3 == at && it.0.id != piece.id);
            let both = dice + others.map(|it| it.4).max().unwrap_or_default();
            let share = self.shot(target, at, both) * f32::from(dice) / f32::from(both);
            (
                self.shot(target, at, dice) + self.weights.finishing * share,
                (piece, from, target, at),
            )
        });
        let (_, (piece, from, target, at)) = best(valued)?;
        let advance = !self.holds
            && from.distance(at) == 1
            && may_advance(self.board, command, piece).is_ok()
            && self.station(piece, at) > self.station(piece, from);
        let targets = smallvec![Named::Piece(target.id, at)];
        Some(Act::Attack { piece: Named::Piece(piece.id, from), targets, advance })
    }
}
