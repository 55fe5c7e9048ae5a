//! What `map reach`, `map threats` and `map supply` show, for the words and the picture alike.

use super::reach::{self, Reach};
use super::supply::{self, SupplyChart};
use super::threats::{self, Threats};
use crate::dice::Neutral;
use crate::orders::{Line, Name, Refusal};
use crate::rules::View;
use crate::rules::errata::Side;
use crate::rules::operational::orders::spelling::listed;
use crate::rules::operational::play::turn;
use crate::rules::operational::{Binder, Board, Force, Play, Position, rule};
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "chart", rename_all = "snake_case")]
pub enum Chart {
    Reach(Reach),
    Threats(Threats),
    Supply(SupplyChart),
}

impl Chart {
    /// None for a view that adds nothing to the map.
    pub fn of(board: Board<'_>, view: &View) -> Result<Option<Self>, Refusal> {
        Ok(Some(match *view {
            View::Report | View::All | View::Aim { .. } => return Ok(None),
            View::Reach(seat, _) | View::Threats(seat) | View::Supply(seat)
                if board.position.hides(seat.into()) =>
            {
                let why = "In a double-blind game, only a side itself may have that view.";
                return Err(Refusal::new(rule::FOG, why).hint("Send \"map\" alone."));
            }
            View::Threats(seat) if board.position.is_concealed() => {
                let worst = board.supposing_the_worst();
                Self::Threats(threats::threats(board.game.board(&worst), seat.into()))
            }
            View::Reach(seat, ref name) => {
                Self::Reach(reach::reach(board, force_meant(board, seat.into(), name)?))
            }
            View::Threats(seat) => Self::Threats(threats::threats(board, seat.into())),
            View::Supply(seat) => Self::Supply(supply::chart(board, seat.into())),
        }))
    }
}

/// Both sides may have a III Corps, so a name is the reader's own force first.
fn force_meant<'a>(board: Board<'a>, side: Side, name: &str) -> Result<&'a Force, Refusal> {
    let line = Line::new(1, &format!("reach {name}"));
    let words = &line.words().until(&[])[1..];
    let of = |side, words| Binder::new(board, side).force(words);
    match words {
        [] => Err(Refusal::new(rule::PIECES, "\"map reach\" needs the name of a force.")
            .hint(board.roll_call(side))),
        [first, _, ..] if first.key == "enemy" && board.position.hides(side.enemy()) => {
            Err(Refusal::new(rule::FOG, "In the fog you cannot tell one enemy force from another.")
                .hint("\"map threats\" shows what those that you have seen could do."))
        }
        [first, rest @ ..] if first.key == "enemy" && !rest.is_empty() => of(side.enemy(), rest)
            .map_err(|_| {
                let ids = listed(board.position.forces_of(side.enemy()).map(|force| &force.id));
                let why = format!("The enemy has no force called \"{}\".", Name::of(rest).typed);
                Refusal::new(rule::PIECES, why).hint(format!("Its forces: {ids}."))
            }),
        _ => of(side, words).or_else(|refusal| of(side.enemy(), words).map_err(|_| refusal)),
    }
}

/// The board as a side's next turn would begin if nothing moved first, and no die counted.
pub fn next_turn(Board { game, position }: Board<'_>, side: Side) -> Position {
    let mut next = position.clone();
    turn::hand_over(game, &mut next);
    if next.to_move != side {
        turn::hand_over(game, &mut next);
    }
    let (turn, events) = (next.turn, &mut Vec::new());
    turn::reinforce(
        &mut Play { game, position: &mut next, luck: &mut Neutral, events },
        side,
        turn,
    );
    // A game that is over may still be studied.
    next.outcome = None;
    next
}
