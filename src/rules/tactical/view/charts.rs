//! What `map reach` and `map threats` show, for the words and the picture alike.

use super::reach::{self, Reach};
use super::threats::{self, Threats};
use crate::orders::{Line, Name, Refusal, key};
use crate::rules::View;
use crate::rules::tactical::orders::binding;
use crate::rules::tactical::rule::ORDERS;
use crate::rules::tactical::{Board, Named, Side};
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "chart", rename_all = "snake_case")]
pub enum Chart {
    Reach(Reach),
    Threats(Threats),
}

impl Chart {
    /// None for a view that adds nothing to the map.
    pub fn of(board: Board<'_>, view: &View) -> Result<Option<Self>, Refusal> {
        Ok(Some(match *view {
            View::Report | View::All | View::Aim { .. } => return Ok(None),
            View::Reach(seat, ref name) => {
                let own = board.position.occupied[Side::of(seat)];
                let piece = board
                    .present(piece_meant(board, name)?)
                    .map_err(|refusal| board.offer(refusal, "Your pieces are at", own))?;
                Self::Reach(reach::reach(board, piece))
            }
            View::Threats(seat) => Self::Threats(threats::threats(board, Side::of(seat))),
            View::Supply(_) => {
                return Err(Refusal::new(ORDERS, "The battles of 1860 have no supply.")
                    .hint("Try \"map threats\", or \"map reach\" and a piece's hex."));
            }
        }))
    }
}

/// A piece of either side, by its hex as in an order, or else by a name that only it has.
fn piece_meant(board: Board<'_>, name: &str) -> Result<Named, Refusal> {
    let line = Line::new(1, &format!("reach {name}"));
    let mut words = line.words();
    words.next();
    let general = words.eat("general");
    let words = words.until(&[]);
    let by_hex = binding::exactly(board, words, "one piece's hex", "map reach c7");
    by_hex.map(|[hex]| board.named(hex, general)).or_else(|refusal| {
        let wanted = Name::of(words).key;
        let mut called = board.position.on_board().filter(|(piece, _)| {
            board.field.name(piece.id).is_some_and(|name| key(name) == wanted)
        });
        match (called.next(), called.next()) {
            (Some((piece, at)), None) => Ok(Named::Piece(piece.id, at)),
            _ => Err(refusal),
        }
    })
}
