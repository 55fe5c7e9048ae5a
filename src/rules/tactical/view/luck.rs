//! What each throw put at stake. Hits are those that the dice show, however few figures were left.

use crate::rules::tactical::{Attack, Event, Face, Kind};
use crate::rules::{Chance, Measure};

pub fn chances(event: &Event) -> Vec<Chance> {
    vec![match event {
        Event::Attacked(Attack { piece, target, roll: Some(roll), .. }) => {
            let faces_a_hit = if target.kind == Kind::Garibaldi { 2 } else { 1 };
            let hits = |die| Face::of(die).hits(target.kind).into();
            Chance::new(piece.side.seat(), roll.n).scoring_per(Measure::Hits, faces_a_hit, hits)
        }
        Event::Sniped { target, roll: Some(roll), .. } => {
            Chance::new(target.side.enemy().seat(), roll.n)
                .scoring(Measure::Hits, |die| (Face::of(die) == Face::Flag).into())
        }
        Event::CardPlayed { side, roll: Some(roll), .. } => Chance::new(side.seat(), roll.n),
        _ => return Vec::new(),
    }]
}
