//! Every hex to which one piece could move, with its targets there and the fire that it would draw.

use super::threats::{Drawn, fire_on};
use super::trial;
use crate::hex::pointy::{Hex, HexSet};
use crate::rules::tactical::play::{cards, routes};
use crate::rules::tactical::{
    Board, Effect, Named, Piece, Played, Position, Section, Terrain, Who,
};
use serde::Serialize;
use smol_str::SmolStr;

#[derive(Serialize)]
pub struct Reach {
    pub piece: Who,
    /// It is by the card in play, and not by a plain order.
    pub in_play: bool,
    pub here: Stand,
    pub moves: Vec<Stand>,
    /// Cards of the deck that would take it farther, whether or not anyone holds them.
    pub farther: Vec<Farther>,
}

#[derive(Serialize)]
pub struct Stand {
    pub place: Option<SmolStr>,
    pub ground: Terrain,
    pub targets: Vec<Target>,
    #[serde(flatten)]
    pub drawn: Drawn,
}

#[derive(Serialize)]
pub struct Target {
    pub at: Hex,
    pub dice: u8,
}

#[derive(Serialize)]
pub struct Farther {
    pub card: SmolStr,
    pub hexes: HexSet,
}

pub fn reach(board: Board<'_>, (piece, at): (&Piece, Hex)) -> Reach {
    let is_mover = board.position.mover == piece.side && board.position.outcome.is_none();
    let in_play = board.position.command.filter(|it| is_mover && board.may_move(it, piece).is_ok());
    let command = in_play.unwrap_or_else(cards::plain_order);
    let position = trial::under(board, piece.side, command);
    let board = Board { position: &position, ..board };
    let stand = |position: &Position, at: Hex| {
        let (board, piece) = (Board { position, ..board }, &position[piece.id]);
        let targets = position.command.iter().flat_map(|command| board.targets(command, piece, at));
        Stand {
            place: board.field.place(at).cloned(),
            ground: board.field.terrain(at),
            targets: targets.map(|(_, at, fire)| Target { at, dice: fire.dice }).collect(),
            drawn: fire_on(board, piece.side, at),
        }
    };
    let ends = routes::destinations(board, &command, piece);
    let after = |to| Some(stand(&trial::moved(board, Named::Piece(piece.id, at), to)?, to));
    Reach {
        piece: board.who(piece),
        in_play: in_play.is_some(),
        here: stand(&position, at),
        moves: ends.iter().filter_map(after).collect(),
        farther: if in_play.is_some() { Vec::new() } else { farther(board, (piece, at), ends) },
    }
}

fn farther(board: Board<'_>, (piece, at): (&Piece, Hex), plain: HexSet) -> Vec<Farther> {
    let numbers = &board.field.numbers;
    let section = Section::ALL.into_iter().find(|section| section.holds(at));
    let hastens =
        |&card: &_| matches!(numbers.card(card).effect, Effect::Bombard | Effect::ForcedMarch);
    let cards = numbers.cards().filter(hastens).map(|card| {
        let command = cards::commission(board, Played { card, acts_as: Some(card), section });
        let hexes = routes::destinations(board, &command, piece) - plain;
        Farther { card: numbers.card_name(card).clone(), hexes }
    });
    cards.filter(|card| !card.hexes.is_empty()).collect()
}
