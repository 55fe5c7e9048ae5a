//! Troops as the computer counts and prices them.

use crate::rules::errata::Class;
use crate::rules::operational::{Arm, Force, Operational, defeat};
use std::iter::Sum;
use std::ops::Add;

/// The CFs in one hex. Those counted as elite or raw are in good order.
#[derive(Clone, Copy, Default)]
pub struct Troops {
    pub cf: u32,
    pub steady: u32,
    pub elite: u32,
    pub raw: u32,
    horse: u32,
}

impl Troops {
    pub fn of(game: &Operational, force: &Force) -> Self {
        let units = force.units.iter().map(|unit| {
            let (class, steady) =
                (game.card(unit.id).class, if unit.demoralized { 0 } else { unit.cf });
            let [elite, raw] = [class == Class::E, class >= Class::R].map(u32::from);
            let horse = if game.card(unit.id).arm == Arm::Cavalry { unit.cf } else { 0 };
            Self { cf: unit.cf, steady, elite: steady * elite, raw: steady * raw, horse }
        });
        units.sum()
    }

    /// What they count for when attacked.
    pub fn defending(self) -> u32 {
        self.steady + (self.cf - self.steady).div_ceil(2)
    }

    pub fn is_mounted(self) -> bool {
        self.horse == self.cf
    }

    /// Troops of the line.
    pub fn plain(cf: u32) -> Self {
        Self { cf, steady: cf, ..Self::default() }
    }
}

impl Add for Troops {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            cf: self.cf + more.cf,
            steady: self.steady + more.steady,
            elite: self.elite + more.elite,
            raw: self.raw + more.raw,
            horse: self.horse + more.horse,
        }
    }
}

impl Sum for Troops {
    fn sum<I: Iterator<Item = Self>>(troops: I) -> Self {
        troops.fold(Self::default(), Add::add)
    }
}

/// What troops are worth for the rest of the game.
#[derive(Clone, Copy)]
pub struct Prices {
    pub cf: f32,
    /// For a CF's staying in good order.
    pub order: f32,
}

/// What a battle that costs the loser these CFs does to the gap in National Will.
pub fn defeat_worth(lost: u32, thresholds: [u8; 2]) -> f32 {
    defeat(lost, thresholds).map_or(0.0, |[lost, won]| (won.change() - lost.change()) as f32)
}
