//! A position beside its battlefield: to look at, or to play on.

use crate::dice::Luck;
use crate::hex::pointy::{Hex, HexSet};
use crate::orders::Refusal;
use crate::rules::tactical::orders::spelling::sentence;
use crate::rules::tactical::rule::{A_TURN, BATTLE, ORDERS};
use crate::rules::tactical::{
    Battlefield, Command, Ending, Event, Face, Kind, Marker, Named, Piece, PieceId, Position, Roll,
    Side, Tactical, Whereabouts, Who,
};
use std::fmt::Arguments;

#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub field: &'a Battlefield,
    pub position: &'a Position,
}

impl<'a> Board<'a> {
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

    pub fn named(self, hex: Hex, general: bool) -> Named {
        let (found, otherwise) = match general {
            true => (self.position.general_at(hex), Named::General(hex)),
            false => (self.position.piece_at(hex), Named::Whoever(hex)),
        };
        found.map_or(otherwise, |piece| Named::Piece(piece.id, hex))
    }

    /// A piece as an order names it: by its hex, unless it is a general with a unit.
    pub fn spell(self, named: Named) -> String {
        match self.named(named.hex(), false) == named {
            true => named.hex().to_string(),
            false => format!("general {}", named.hex()),
        }
    }

    /// "the infantry at f4".
    pub fn mention(self, piece: &Piece) -> String {
        let what = match piece.kind {
            Kind::Garibaldi => "Garibaldi".to_owned(),
            Kind::Picciotti => "the band of picciotti".to_owned(),
            kind => format!("the {}", kind.name()),
        };
        match piece.whereabouts {
            Whereabouts::At(hex) | Whereabouts::Fell(hex) => format!("{what} at {hex}"),
            Whereabouts::Aboard { .. } => format!("{what} on the train"),
        }
    }

    /// `predicate` completes a sentence about the piece.
    pub fn refuse(self, rule: &str, piece: &Piece, predicate: &str) -> Refusal {
        Refusal::new(rule, sentence(format!("{} {predicate}", self.mention(piece))))
    }

    /// Adds the hexes that would do, if any would.
    pub fn offer(self, refusal: Refusal, lead: &str, hexes: HexSet) -> Refusal {
        let hexes: Vec<String> = hexes.iter().map(|hex| hex.to_string()).collect();
        if hexes.is_empty() {
            refusal
        } else {
            refusal.hint(format!("{lead} {}.", hexes.join(", ")))
        }
    }

    pub fn out_of_turn(self) -> Refusal {
        let side = self.position.to_move().name();
        match self.position.asked {
            Some(_) => Refusal::new(BATTLE, format!("The {side} must first choose a retreat.")),
            None => Refusal::new(A_TURN, format!("It is the turn of the {side}.")),
        }
        .hint("Until then you may still give standing orders.")
    }

    /// The general who would go along if this unit moved now.
    pub fn escorted(self, command: &Command, unit: &Piece) -> Option<PieceId> {
        let general = self.position.leader(unit)?.id;
        (!command.moved.contains(general) || command.escorts.contains(unit.id)).then_some(general)
    }

    pub fn lone_generals(self, piece: &Piece) -> HexSet {
        self.position.generals[piece.side] - self.position.units[piece.side]
    }

    /// The empty hexes that a piece could stand on.
    pub fn open_to(self, piece: &Piece) -> HexSet {
        let ground =
            if piece.kind == Kind::Warship { self.field.deep_water } else { self.field.passable };
        ground & self.position.empty()
    }
}

pub struct Play<'a> {
    pub field: &'a Battlefield,
    pub position: &'a mut Position,
    pub luck: &'a mut dyn Luck,
    pub events: &'a mut Vec<Event>,
    /// Who has won the battle, and how. Nothing more happens in it once this is set.
    pub decided: Option<(Option<Side>, Ending)>,
}

impl Play<'_> {
    pub fn board(&self) -> Board<'_> {
        Board { field: self.field, position: self.position }
    }

    pub fn who(&self, piece: PieceId) -> Who {
        self.board().who(&self.position[piece])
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

    /// A warship's targeting marker follows a hit on a unit that stands its ground.
    pub fn mark(&mut self, ship: PieceId, target: PieceId) {
        let marker = Marker { ship, target };
        let supply = self.field.numbers.unit(self.position[ship].kind).markers.0;
        let out = self.position.markers.iter().filter(|each| each.ship == ship).count();
        let unit = &self.position[target];
        let fresh = unit.kind.is_unit() && !self.position.markers.contains(&marker);
        if let Some(at) = unit.at().filter(|_| fresh && out < supply.into()) {
            self.position.markers.push(marker);
            self.events.push(Event::MarkerPlaced { ship: self.who(ship), at });
        }
    }

    pub fn return_markers(&mut self, which: impl Fn(&Marker) -> bool) {
        while let Some(n) = self.position.markers.iter().position(&which) {
            let Marker { ship, target } = self.position.markers.remove(n);
            let returned = |at| Event::MarkerReturned { ship: self.who(ship), at };
            let event = self.position[target].at().map(returned);
            self.events.extend(event);
        }
    }
}

impl Tactical {
    /// The battle being fought.
    pub fn field(&self, position: &Position) -> &Battlefield {
        &self.battles[position.battle]
    }

    pub fn board<'a>(&'a self, position: &'a Position) -> Board<'a> {
        Board { field: self.field(position), position }
    }
}
