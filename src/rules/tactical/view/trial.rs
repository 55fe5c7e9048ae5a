//! Moves that are only tried, on a copy of the board.

use crate::dice::Neutral;
use crate::hex::pointy::Hex;
use crate::rules::tactical::play::march;
use crate::rules::tactical::{Board, Command, Named, Play, Position, Side};

/// The board as if it were `side`'s turn, and its card gave `command`.
pub fn under(board: Board<'_>, side: Side, command: Command) -> Position {
    Position { mover: side, command: Some(command), asked: None, ..board.position.clone() }
}

/// The board after a move, if the command in play allows it.
pub fn moved(board: Board<'_>, piece: Named, to: Hex) -> Option<Position> {
    let (mut position, events) = (board.position.clone(), &mut Vec::new());
    let (field, luck) = (board.field, &mut Neutral);
    let play = &mut Play { field, position: &mut position, luck, events, decided: None };
    march::march(play, piece, to, &[]).ok()?;
    Some(position)
}
