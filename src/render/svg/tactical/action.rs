//! The moves, attacks and losses of the last turn, from its events.

use super::ground::centre;
use super::pieces::livery;
use crate::hex::pointy::Hex;
use crate::render::Scene;
use crate::render::svg::canvas::{Canvas, Paint, point};
use crate::render::svg::lettering::Type;
use crate::render::svg::marks::Gait;
use crate::rules::tactical::{Board, Event, Position, Tactical, awaited};
use std::collections::BTreeMap;

/// Marks the hexes among which a player must choose.
pub fn draw_awaited_retreat(canvas: &mut Canvas, board: Board<'_>) {
    let Some(asked) = board.position.asked else { return };
    let side = livery(board.position[asked.piece].side);
    for end in awaited(board, asked).into_iter().flat_map(|retreats| retreats.ends.iter()) {
        canvas.disc(centre(end), 24, Paint(side.coat, side.trim, 2.0));
        canvas.text(centre(end) + point(0, 11), Type::bold(32).colour(side.facing), "?");
    }
}

pub struct Action<'a> {
    position: &'a Position,
    events: &'a [Event],
}

impl<'a> Action<'a> {
    /// What followed the card that was played last, on this battlefield.
    pub fn new(scene: &Scene<'a, Tactical>) -> Self {
        let opens =
            |event: &Event| matches!(event, Event::CardPlayed { .. } | Event::BattleBegan { .. });
        let turn =
            if scene.this_turn.iter().any(opens) { scene.this_turn } else { scene.last_turn };
        Self {
            position: scene.position,
            events: &turn[turn.iter().rposition(opens).unwrap_or(0)..],
        }
    }

    /// These go under the counters.
    pub fn draw_trails(&self, canvas: &mut Canvas) {
        for event in self.events {
            let (piece, gait, way) = match event {
                Event::Moved { piece, path, .. } => (piece, Gait::Advance, &path[..]),
                Event::Retreated { piece, path, .. } => (piece, Gait::Retreat, &path[..]),
                Event::Advanced { piece, from, to, .. }
                | Event::Unloaded { piece, from, to, .. } => {
                    (piece, Gait::Advance, &[*from, *to][..])
                }
                Event::Recalled { piece, from, to, .. } => {
                    (piece, Gait::Retreat, &[*from, *to][..])
                }
                _ => continue,
            };
            let occupied = way.last().is_some_and(|&end| self.position.piece_at(end).is_some());
            let points: Vec<_> = way.iter().copied().map(centre).collect();
            canvas.trail(&points, if occupied { 39.0 } else { 8.0 }, livery(piece.side), gait);
        }
    }

    pub fn draw_battles(&self, canvas: &mut Canvas) {
        let mut losses: BTreeMap<Hex, u32> = BTreeMap::new();
        for event in self.events {
            match event {
                Event::Attacked(attack) => {
                    canvas.assault(centre(attack.from), centre(attack.at), 36.0)
                }
                // A loss goes with the piece that bore it.
                Event::Lost { piece, lost, .. } => {
                    if let Some(now) =
                        self.position.pieces.get(piece.id.index()).and_then(|piece| piece.at())
                    {
                        *losses.entry(now).or_default() += u32::from(*lost);
                    }
                }
                _ => {}
            }
        }
        for event in self.events {
            if let Event::Eliminated { piece, at, .. } | Event::WagonLost { piece, at } = event {
                let aside = if self.position.piece_at(*at).is_some() {
                    point(46, -14)
                } else {
                    point(0, 0)
                };
                canvas.grave(centre(*at) + aside, livery(piece.side));
            }
        }
        for (hex, lost) in losses {
            canvas.loss(centre(hex) + point(-45, -35), lost);
        }
    }
}
