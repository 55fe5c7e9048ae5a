//! A side's knowledge with made-up forces in place of its sightings, so that chances can be reckoned.

use super::knowledge::{MOST_MEDIUM, MOST_SMALL};
use crate::rules::operational::{
    Board, Force, Operational, Position, Sighting, Size, Unit, UnitId,
};
use smol_str::format_smolstr;

impl Sighting {
    /// The fewest CFs that it could have, and the most that could count in a battle.
    pub fn strengths(&self, game: &Operational) -> [u32; 2] {
        let full = game.most_from_hex().max(MOST_MEDIUM + 1);
        let [least, most] = match self.size {
            Size::Small => [1, MOST_SMALL],
            Size::Medium => [MOST_SMALL + 1, MOST_MEDIUM],
            Size::Large => [MOST_MEDIUM + 1, full],
            Size::Cavalry => [1, full],
        };
        let for_zone = if self.zone == Some(true) { game.house.zone_cf.into() } else { 0 };
        [least.max(for_zone).min(most), most]
    }

    /// Infantry of the line, in as good order as its zone allows.
    pub fn stand_in(&self, game: &Operational, cf: u32) -> Force {
        let name = format_smolstr!("{} at {}", self.size.phrase(), game.map.word(self.at));
        let zoneless = u32::from(game.house.zone_cf) - 1;
        let steady = if self.zone == Some(false) { cf.min(zoneless) } else { cf };
        let parts = [(steady, false), (cf - steady, true)].into_iter().filter(|it| it.0 > 0);
        let units = parts.map(|(cf, demoralized)| Unit { id: UnitId::UNKNOWN, cf, demoralized });
        Force { units: units.collect(), ..Force::new(self.side, name, self.at) }
    }
}

impl Board<'_> {
    /// An open position with these for the enemy's forces, less any where one of ours stands.
    pub fn supposing(self, enemies: impl IntoIterator<Item = Force>) -> Position {
        let mut position = Position { fog: None, ..self.position.clone() };
        let fits = |it: &Force| {
            !it.units.is_empty() && self.position.occupant(it.at) != Some(it.side.enemy())
        };
        position.forces.extend(enemies.into_iter().filter(fits));
        position
    }

    /// With every enemy that is seen or marked as strong as it could be.
    pub fn supposing_the_worst(self) -> Position {
        let strongest = |it: &Sighting| it.stand_in(self.game, it.strengths(self.game)[1]);
        self.supposing(self.position.sightings().iter().map(strongest))
    }
}
