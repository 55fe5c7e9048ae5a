//! The last few maps, since every reader of a turn is sent the same one.

use crate::dice::Hash;
use crate::game::{Scenario, Sketch};
use std::collections::VecDeque;

const MOST_KEPT: usize = 4;

#[derive(Clone, PartialEq)]
pub struct Map {
    pub png: Vec<u8>,
    /// The same in words.
    pub alt: String,
}

#[derive(Default)]
pub(super) struct RecentMaps(VecDeque<Drawn>);

struct Drawn {
    sketch: Hash,
    /// Readers who hold different cards have different sketches of the same picture.
    picture: Hash,
    map: Map,
}

impl RecentMaps {
    /// `key` stands for the sketch and its scenario.
    pub fn map(
        &mut self,
        key: Hash,
        sketch: &Sketch,
        scenario: &dyn Scenario,
    ) -> anyhow::Result<Map> {
        if let Some(drawn) = self.0.iter().find(|drawn| drawn.sketch == key) {
            return Ok(drawn.map.clone());
        }
        let drawing = sketch.draw(scenario)?;
        let picture = Hash::of(drawing.svg());
        if let Some(drawn) = self.0.iter().find(|drawn| drawn.picture == picture) {
            return Ok(Map { png: drawn.map.png.clone(), alt: drawing.alt });
        }
        let map = Map { png: drawing.png()?, alt: drawing.alt };
        self.0.truncate(MOST_KEPT - 1);
        self.0.push_front(Drawn { sketch: key, picture, map: map.clone() });
        Ok(map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Seeded;
    use crate::rules::Seat;

    #[test]
    fn readers_with_different_hands_share_one_drawing_but_never_get_another_picture() {
        let scenario = crate::registry::bundled("calatafimi").unwrap();
        let (board, mut recent) = (scenario.open(&mut Seeded::new(1, 0)).0, RecentMaps::default());
        let mut map = |seat: Seat, banner: &str| {
            let sketch = Sketch::new(&*board, seat.into(), Default::default(), Some(banner.into()));
            let key = Hash::of(serde_json::to_string(&sketch).unwrap());
            (key, recent.map(key, &sketch, &*scenario).unwrap(), recent.0.len())
        };
        let [a, b, other] = [map(Seat::A, "Drawn"), map(Seat::B, "Drawn"), map(Seat::B, "Preview")];
        assert!(a.0 != b.0 && a.1 == b.1 && b.1.png != other.1.png);
        assert_eq!([a.2, b.2, other.2], [1, 1, 2]);
    }
}
