//! The fire that each hex would draw in the enemy's next turn, with no card's bonus.

use super::trial;
use crate::hex::pointy::Hex;
use crate::rules::tactical::play::{cards, routes};
use crate::rules::tactical::{
    Board, Kind, Named, Piece, PieceId, Position, Side, Whereabouts, Who,
};
use serde::Serialize;

#[derive(Serialize)]
pub struct Threats {
    /// The side that is threatened.
    pub side: Side,
    pub pieces: Vec<Exposed>,
    /// Each empty hex: on land for a unit of infantry, and at sea for a warship that can sail there.
    pub ground: Vec<Drawn>,
}

#[derive(Serialize)]
pub struct Exposed {
    pub piece: Who,
    #[serde(flatten)]
    pub drawn: Drawn,
}

/// The dice against one hex. `standing` and `moving` are the sums of the shots'.
#[derive(Serialize)]
pub struct Drawn {
    pub at: Hex,
    pub standing: u32,
    pub moving: u32,
    pub shots: Vec<Shot>,
}

#[derive(Serialize)]
pub struct Shot {
    /// Where the enemy piece is now.
    pub from: Hex,
    /// Its dice from there.
    pub standing: u8,
    /// Its most dice if it may move first, and where to, unless it does as well by staying.
    pub moving: u8,
    pub to: Option<Hex>,
}

pub fn threats(board: Board<'_>, side: Side) -> Threats {
    let Board { field, position } = board;
    let pieces = position.occupied[side].iter().filter_map(|at| {
        Some(Exposed { piece: board.who(position.piece_at(at)?), drawn: fire_on(board, side, at) })
    });
    let ships = position.army(side).filter(|(piece, _)| piece.kind == Kind::Warship);
    let sea = ships.map(|(ship, _)| routes::destinations(board, &cards::plain_order(), ship));
    let open = sea.fold(field.passable, |open, sea| open | sea);
    let ground = (open & position.empty()).iter().map(|at| {
        let kind = if field.passable.contains(at) { Kind::Infantry } else { Kind::Warship };
        fire_on(Board { field, position: &with_piece(position, side, kind, at) }, side, at)
    });
    Threats { side, pieces: pieces.collect(), ground: ground.collect() }
}

fn with_piece(position: &Position, side: Side, kind: Kind, at: Hex) -> Position {
    let (mut position, id) = (position.clone(), PieceId(position.pieces.len() as u8));
    position.pieces.push(Piece {
        id,
        side,
        kind,
        whereabouts: Whereabouts::Fell(at),
        strength: 1,
        wagon: None,
        facing: 1,
        retreat: None,
        flags: None,
    });
    position.alter(id, |piece| piece.whereabouts = Whereabouts::At(at));
    position
}

/// What each enemy piece could throw at `side`'s piece on `at`, if it alone were ordered.
pub fn fire_on(board: Board<'_>, side: Side, at: Hex) -> Drawn {
    let position = trial::under(board, side.enemy(), cards::plain_order());
    let board = Board { position: &position, ..board };
    let shots = position.army(side.enemy()).map(|enemy| shot(board, enemy, at));
    let shots: Vec<_> = shots.filter(|shot| shot.moving > 0).collect();
    let sum = |dice: fn(&Shot) -> u8| shots.iter().map(|shot| u32::from(dice(shot))).sum();
    Drawn { at, standing: sum(|it| it.standing), moving: sum(|it| it.moving), shots }
}

fn shot(board: Board<'_>, (piece, from): (&Piece, Hex), at: Hex) -> Shot {
    let dice = |position: &Position, from: Hex| {
        let (board, command) = (Board { position, ..board }, position.command.as_ref()?);
        let mut targets = board.targets(command, &position[piece.id], from);
        targets.find(|(_, hex, _)| *hex == at).map(|(_, _, fire)| fire.dice)
    };
    let standing = dice(board.position, from).unwrap_or(0);
    let mut shot = Shot { from, standing, moving: standing, to: None };
    let (plain, mut after) = (cards::plain_order(), cards::plain_order());
    after.moved.insert(piece.id);
    if board.may_battle(&after, piece).is_err() {
        return shot;
    }
    // Only the moves that end within range are worth trying.
    let in_range =
        |to: &Hex| usize::from(to.distance(at)) <= board.printed(&after, piece, *to).0.len();
    for to in routes::destinations(board, &plain, piece).iter().filter(in_range) {
        let moved = trial::moved(board, Named::Piece(piece.id, from), to);
        if let Some(more) = moved.and_then(|it| dice(&it, to)).filter(|it| *it > shot.moving) {
            (shot.moving, shot.to) = (more, Some(to));
        }
    }
    shot
}
