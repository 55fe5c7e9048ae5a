//! Chapters 5, 6 and 8: what hits cost a piece, and the advance into its hex.

use crate::hex::pointy::Hex;
use crate::rules::tactical::{Event, Kind, Piece, PieceId, Play, Whereabouts};

impl Play<'_> {
    pub fn wound(&mut self, id: PieceId, hits: u8) {
        let piece = self.position[id];
        let Some(at) = piece.at().filter(|_| hits > 0) else { return };
        let left = piece.strength.saturating_sub(hits);
        self.position.pieces[id.index()].strength = left;
        if !piece.kind.is_general() {
            self.events.push(Event::Lost {
                piece: self.who(id),
                at,
                lost: piece.strength - left,
                left,
            });
        }
        if piece.kind == Kind::Train {
            self.wreck(id, at);
        }
        if left == 0 {
            self.eliminate(id, at);
        }
    }

    /// Takes the target's hex, if it has been left empty.
    pub fn advance(&mut self, advance: Option<(PieceId, Hex)>) {
        let Some((id, to)) = advance.filter(|_| self.decided.is_none()) else { return };
        let unit = &self.position[id];
        let Some(from) = unit.at().filter(|_| self.board().open_to(unit).contains(to)) else {
            return;
        };
        let leader = self.position.leader(unit).map(|general| general.id);
        let general = leader.map(|general| self.who(general));
        self.events.push(Event::Advanced { piece: self.who(id), general, from, to });
        self.relocate(id, leader, to);
        self.count_medals();
    }

    /// Removes the wagon when one hit is left, and the locomotive's passenger when none is.
    pub fn wreck(&mut self, train: PieceId, at: Hex) {
        let Piece { strength, wagon, .. } = self.position[train];
        if let Some(hex) = wagon.filter(|_| strength <= 1) {
            self.events.push(Event::WagonLost { piece: self.who(train), at: hex });
            self.position.alter(train, |train| train.wagon = None);
        }
        let goes_with_it = |unit: &&Piece| match unit.whereabouts {
            Whereabouts::Aboard { in_wagon, .. } => strength <= u8::from(in_wagon),
            _ => false,
        };
        let lost: Vec<Piece> =
            self.position.passengers(train).filter(goes_with_it).copied().collect();
        for unit in lost.iter().rev() {
            self.events.push(Event::PassengerLost { piece: self.who(unit.id) });
            self.position.alter(unit.id, |unit| unit.whereabouts = Whereabouts::Fell(at));
            self.check_survival(unit.side);
        }
    }
}
