//! Chapter 7: the warship's targeting markers.

use super::fight::Fight;
use super::{Event, Marker, PieceId};

impl Fight<'_> {
    /// Follows a hit on a unit that stands its ground.
    pub fn mark(&mut self, ship: PieceId, target: PieceId) {
        let marker = Marker { ship, target };
        let supply = self.field.numbers.unit(self.position[ship].kind).markers.0;
        let out = self.position.markers.iter().filter(|each| each.ship == ship).count();
        let unit = &self.position[target];
        let fresh = unit.kind.is_unit() && !self.position.markers.contains(&marker);
        if let Some(at) = unit.at().filter(|_| fresh && out < supply.into()) {
            self.position.markers.push(marker);
            self.events.push(Event::MarkerPlaced { ship: self.who(ship), at });
        }
    }

    pub fn return_markers(&mut self, which: impl Fn(&Marker) -> bool) {
        while let Some(n) = self.position.markers.iter().position(&which) {
            let Marker { ship, target } = self.position.markers.remove(n);
            let returned = |at| Event::MarkerReturned { ship: self.who(ship), at };
            let event = self.position[target].at().map(returned);
            self.events.extend(event);
        }
    }
}
