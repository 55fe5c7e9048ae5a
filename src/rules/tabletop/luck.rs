//! What each throw put at stake. The referee sees no combat, so it counts pips in place of hits.

use super::{Event, Roll};
use crate::rules::{Chance, Measure};

pub fn chances(event: &Event) -> Vec<Chance> {
    let (side, throw, sides) = match *event {
        Event::March { side, roll: Some(Roll { throw, .. }), .. }
        | Event::Supply { side, roll: Some(Roll { throw, .. }), .. }
        | Event::Rally { side, roll: Some(Roll { throw, .. }), .. }
        | Event::Front { side, roll: Some(Roll { throw, .. }), .. } => (side, throw, 6),
        Event::Rolled { side, sides, throw: Some(ref throw), .. } => (side, throw.n, sides),
        _ => return Vec::new(),
    };
    let mut chance = Chance::new(side.seat(), throw);
    if let Event::March { column, .. } = event {
        chance = chance.scoring(Measure::Marches, |die| column.result(die).obeys().into());
    }
    vec![if sides == 6 { chance.scoring(Measure::Pips, |die| die) } else { chance }]
}
