//! Everything that changes in a game.

use crate::dice::Card;
use crate::hex::pointy::{Hex, HexSet};
use crate::rules::Outcome;
use crate::rules::tactical::{
    Battlefield, CardRule, FlagOrder, Piece, PieceId, PieceSet, RetreatOrder, Section, Side,
    Whereabouts,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::ops::Index;

/// `None` is a card whose face is not known here.
pub type Hand = SmallVec<[Option<Card>; 8]>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// Which of the scenario's battles is being fought, from 0.
    pub battle: usize,
    /// The battles that are over, the last one too once the game is.
    pub results: Vec<BattleResult>,
    pub outcome: Option<Outcome>,
    /// Whose turn it is, even while the other side is asked for a retreat.
    pub mover: Side,
    /// Counts both sides' turns, from 1 in each battle.
    pub turn: u32,
    pub turns_begun: u32,
    /// By `PieceId`, the fallen and passengers included.
    pub pieces: Vec<Piece>,
    pub fieldworks: HexSet,
    pub markers: SmallVec<[Marker; 4]>,
    /// This battle's medals, objectives included.
    pub medals: [u8; 2],
    /// The objectives that each side holds.
    pub held: [HexSet; 2],
    pub hands: [Hand; 2],
    /// The card that each side last played in this battle.
    pub last_played: [Option<Played>; 2],
    /// The turn in hand, once its card is played.
    pub command: Option<Command>,
    pub asked: Option<Asked>,
    pub standing: [Standing; 2],
    /// The hexes of each side's pieces, land units and generals, kept in step with `pieces`.
    pub occupied: [HexSet; 2],
    pub units: [HexSet; 2],
    pub generals: [HexSet; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattleResult {
    pub winner: Option<Side>,
    pub medals: [u8; 2],
}

/// A warship's targeting marker, which lies on the hex of `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub ship: PieceId,
    pub target: PieceId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Played {
    pub card: Card,
    /// The card whose effect it had: another for a counterattack, none if it ordered any one piece.
    pub acts_as: Option<Card>,
    /// A forced march's.
    pub section: Option<Section>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Move,
    Battle,
    /// The second moves of hit and run.
    Run,
}

/// What the card in play allows, and how much of that is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub rule: CardRule,
    /// The orders for each section.
    pub quota: [u8; 3],
    /// The pieces ordered, counted by the set of sections in which each stood, as three bits.
    pub placed: [u8; 8],
    /// The unspent dice of a battle cry or rally, by `Face`.
    pub symbols: [u8; 5],
    pub phase: Phase,
    pub ordered: PieceSet,
    pub moved: PieceSet,
    /// Units that took their general along.
    pub escorts: PieceSet,
    pub battled: PieceSet,
    /// Pieces that can do nothing more this turn.
    pub spent: PieceSet,
}

/// A retreat that waits for its owner's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Asked {
    pub piece: PieceId,
    pub flags: u8,
    /// The attacker and the hex, if it means to take the ground.
    pub advance: Option<(PieceId, Hex)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub retreat: RetreatOrder,
    pub flags: FlagOrder,
}

impl Position {
    /// A first battle as its scenario sets it up, before the deal.
    pub fn new(field: &Battlefield) -> Self {
        let mut position = Self {
            battle: 0,
            results: Vec::new(),
            outcome: None,
            mover: field.first,
            turn: 1,
            turns_begun: 1,
            pieces: field.pieces.clone(),
            fieldworks: field.fieldworks,
            markers: SmallVec::new(),
            medals: [0; 2],
            held: Default::default(),
            hands: Default::default(),
            last_played: [None; 2],
            command: None,
            asked: None,
            standing: Default::default(),
            occupied: Default::default(),
            units: Default::default(),
            generals: Default::default(),
        };
        position.survey();
        position.held = Side::BOTH.map(|side| position.units[side] & field.armies[side].objectives);
        position.medals = position.held.map(|held| held.len() as u8);
        position
    }

    /// Who must decide next.
    pub fn to_move(&self) -> Side {
        self.asked.map_or(self.mover, |asked| self[asked.piece].side)
    }

    /// The pieces on the board, each with its hex.
    pub fn on_board(&self) -> impl Iterator<Item = (&Piece, Hex)> {
        self.pieces.iter().filter_map(|piece| Some((piece, piece.at()?)))
    }

    pub fn army(&self, side: Side) -> impl Iterator<Item = (&Piece, Hex)> {
        self.on_board().filter(move |(piece, _)| piece.side == side)
    }

    /// The piece that a hex names: a general only when he is alone there.
    pub fn piece_at(&self, hex: Hex) -> Option<&Piece> {
        let here = |piece: &&Piece| piece.at() == Some(hex) || piece.wagon == Some(hex);
        let other = self.pieces.iter().filter(here).find(|piece| !piece.kind.is_general());
        other.or_else(|| self.general_at(hex))
    }

    pub fn general_at(&self, hex: Hex) -> Option<&Piece> {
        if !(self.generals[0] | self.generals[1]).contains(hex) {
            return None;
        }
        self.pieces.iter().find(|piece| piece.kind.is_general() && piece.at() == Some(hex))
    }

    /// The general who is with this land unit.
    pub fn leader(&self, unit: &Piece) -> Option<&Piece> {
        self.general_at(unit.at().filter(|_| unit.kind.is_unit())?)
    }

    /// The locomotive's passenger comes first.
    pub fn passengers(&self, of: PieceId) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| {
            matches!(piece.whereabouts, Whereabouts::Aboard { train, .. } if train == of)
        })
    }

    /// The medals of all the battles so far, this one included.
    pub fn totals(&self) -> [u32; 2] {
        let earlier = || self.results.iter().take(self.battle).map(|result| result.medals);
        Side::BOTH.map(|side| earlier().chain([self.medals]).map(|m| u32::from(m[side])).sum())
    }

    /// The newest card on the table, and who played it.
    pub fn last_card(&self) -> Option<(Side, Played)> {
        let side = if self.command.is_some() { self.mover } else { self.mover.enemy() };
        Some((side, self.last_played[side]?))
    }

    pub fn empty(&self) -> HexSet {
        HexSet::ALL - self.occupied[0] - self.occupied[1]
    }

    /// Changes a piece, and keeps the sets of hexes in step.
    pub fn alter(&mut self, piece: PieceId, change: impl FnOnce(&mut Piece)) {
        change(&mut self.pieces[piece.index()]);
        self.survey();
    }

    fn survey(&mut self) {
        (self.occupied, self.units, self.generals) = Default::default();
        for piece in &self.pieces {
            let Some(hex) = piece.at() else { continue };
            self.occupied[piece.side] |= piece.hexes();
            if piece.kind.is_unit() {
                self.units[piece.side].insert(hex);
            } else if piece.kind.is_general() {
                self.generals[piece.side].insert(hex);
            }
        }
    }
}

impl Index<PieceId> for Position {
    type Output = Piece;

    fn index(&self, piece: PieceId) -> &Piece {
        &self.pieces[piece.index()]
    }
}
