//! A battle as the rules look at it (`View`) and as they change it (`Fight`).

use super::position::Command;
use super::refusals::{A_TURN, ORDERS};
use super::{
    Act, Battlefield, Ending, Event, Face, Named, Order, Piece, PieceId, Position, Roll, Side,
    Whereabouts, Who,
};
use crate::dice::Luck;
use crate::hex::pointy::Hex;
use crate::orders::Refusal;
use std::fmt::Arguments;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub field: &'a Battlefield,
    pub position: &'a Position,
}

impl<'a> View<'a> {
    pub fn who(self, piece: &Piece) -> Who {
        let name = self.field.name(piece.id).cloned();
        Who { id: piece.id, side: piece.side, kind: piece.kind, name }
    }

    /// The piece that an order means, wherever it now is.
    pub fn find(self, named: Named) -> Result<&'a Piece, Refusal> {
        let absent = |what, hex| Refusal::new(ORDERS, format!("There is no {what} at {hex}."));
        match named {
            Named::Piece(piece, _) => Ok(&self.position[piece]),
            Named::Whoever(hex) => self.position.piece_at(hex).ok_or_else(|| absent("piece", hex)),
            Named::General(hex) => {
                self.position.general_at(hex).ok_or_else(|| absent("general", hex))
            }
        }
    }

    /// As `find`, for a piece that must still be on the board.
    pub fn present(self, named: Named) -> Result<(&'a Piece, Hex), Refusal> {
        let piece = self.find(named)?;
        let gone = || self.refuse(ORDERS, piece, "has been eliminated.");
        Ok((piece, piece.at().ok_or_else(gone)?))
    }

    /// As `present`, for a piece that must be `side`'s.
    pub fn own(self, side: Side, named: Named) -> Result<(&'a Piece, Hex), Refusal> {
        let found = self.present(named).and_then(|(piece, at)| match piece.side == side {
            true => Ok((piece, at)),
            false => Err(self.refuse(ORDERS, piece, "is the enemy's.")),
        });
        found.map_err(|refusal| {
            self.offer(refusal, "Your pieces are at", self.position.occupied[side])
        })
    }

    pub fn command(self) -> Result<&'a Command, Refusal> {
        self.position.command.as_ref().ok_or_else(|| {
            Refusal::new(A_TURN, "No card has been played this turn.")
                .hint("Begin with \"play\" and a card from your hand, even if it orders nothing.")
        })
    }
}

pub struct Fight<'a> {
    pub field: &'a Battlefield,
    pub position: &'a mut Position,
    pub luck: &'a mut dyn Luck,
    pub events: &'a mut Vec<Event>,
    /// Who has won the battle, and how. Nothing more happens in it once this is set.
    pub decided: Option<(Option<Side>, Ending)>,
}

impl Fight<'_> {
    pub fn view(&self) -> View<'_> {
        View { field: self.field, position: self.position }
    }

    pub fn who(&self, piece: PieceId) -> Who {
        self.view().who(&self.position[piece])
    }

    /// Every order checks all that it must before it changes anything.
    pub fn obey(&mut self, order: &Order) -> Result<(), Refusal> {
        let side = order.side;
        match (&order.act, self.position.asked) {
            (&Act::Standing { rule, piece }, _) => self.stand(side, rule, piece),
            _ if side != self.position.to_move() => Err(self.view().out_of_turn()),
            (&Act::Retreat(hex), _) => self.answer(hex),
            (_, Some(asked)) => Err(self.view().awaits_retreat(asked)),
            (&Act::Play { card, section }, _) => self.play(card, section),
            (Act::Move { piece, to, unload }, _) => self.march(*piece, *to, unload),
            (Act::Attack { piece, targets, advance }, _) => self.attack(*piece, targets, *advance),
            (Act::Unload { train, onto }, _) => self.unload(*train, onto),
            (&Act::Special(task, piece), _) => self.special(task, piece),
            (Act::Done, _) => self.end_turn(),
        }
    }

    pub fn throw(&mut self, dice: u8, purpose: Arguments<'_>) -> Option<Roll> {
        let throw = self.luck.throw(dice.into(), 6, purpose)?;
        Some(Roll {
            n: throw.n,
            values: throw.values.iter().map(|value| *value as u8).collect(),
            faces: throw.values.iter().copied().map(Face::of).collect(),
        })
    }

    /// Sets a piece down elsewhere, with the general who goes along.
    pub fn relocate(&mut self, piece: PieceId, general: Option<PieceId>, to: Hex) {
        if self.position[piece].at() == Some(to) {
            return;
        }
        self.return_markers(|marker| marker.target == piece);
        let Piece { wagon, facing, .. } = self.position[piece];
        let behind = || self.field.track_at(self.field.milepost(to)? - isize::from(facing));
        let wagon = wagon.and_then(|_| behind());
        self.position
            .alter(piece, |piece| (piece.whereabouts, piece.wagon) = (Whereabouts::At(to), wagon));
        if let Some(general) = general {
            self.position.alter(general, |general| general.whereabouts = Whereabouts::At(to));
        }
    }
}
