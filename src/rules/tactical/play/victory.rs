//! Chapter 9: medals, and who has won a battle.

use crate::hex::pointy::Hex;
use crate::rules::tactical::{Ending, Event, Kind, PieceId, Play, Side, Whereabouts};

impl Play<'_> {
    pub fn eliminate(&mut self, id: PieceId, at: Hex) {
        let piece = self.position[id];
        let victor = piece.side.enemy();
        self.position
            .alter(id, |piece| (piece.whereabouts, piece.strength) = (Whereabouts::Fell(at), 0));
        self.position.markers.retain(|marker| marker.ship != id && marker.target != id);
        self.position.medals[victor] += 1;
        if piece.kind == Kind::Garibaldi {
            self.position.medals[victor] = self.field.armies[victor].target;
            self.decided = Some((Some(victor), Ending::GaribaldiFell));
        }
        self.events.push(Event::Eliminated {
            piece: self.who(id),
            at,
            medals: self.position.medals[victor],
        });
        self.count_medals();
        if piece.kind.is_unit() {
            self.check_survival(piece.side);
        }
    }

    /// Follows the loss of a land unit. One that is aboard a train still counts.
    pub fn check_survival(&mut self, side: Side) {
        let mut army = self.position.pieces.iter().filter(|piece| piece.side == side);
        if !army.any(|piece| piece.kind.is_unit() && !piece.has_fallen()) {
            self.decided.get_or_insert((Some(side.enemy()), Ending::NoUnitsLeft));
        }
    }

    /// Settles the objectives after pieces have moved or fallen, and sees whether a side has won.
    pub fn count_medals(&mut self) {
        for side in Side::BOTH {
            let (army, before) = (&self.field.armies[side], self.position.held[side]);
            let now = self.position.units[side] & army.objectives;
            self.position.held[side] = now;
            for at in (before - now).iter().chain((now - before).iter()) {
                let (held, medals) = (now.contains(at), &mut self.position.medals[side]);
                *medals = if held { *medals + 1 } else { *medals - 1 };
                let place = self.field.place(at).cloned();
                self.events.push(Event::Objective { side, at, place, held, medals: *medals });
            }
            if self.position.medals[side] >= army.target {
                self.decided.get_or_insert((Some(side), Ending::Medals));
            }
        }
    }
}
