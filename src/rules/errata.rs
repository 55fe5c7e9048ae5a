//! The published errata to *Risorgimento*: five tables and the turn order. No house rule is here.

use super::Seat;
use super::seat::indexes_pairs;
use serde::{Deserialize, Serialize};

/// What a Staff Operation marker adds to a march die.
pub const STAFF_BONUS: i32 = 3;
/// The percentage that a forced march costs, and that demoralized units lose out of supply.
pub const ATTRITION: u32 = 10;
/// The most units that get through Road Congestion as a forced march.
pub const MOST_UNCONGESTED: usize = 3;
/// The most CFs that can forage in open country.
pub const MOST_FORAGING: u32 = 5;

/// The modifier for besieged units in a city that is not a fortress.
pub const BESIEGED: i32 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Austrian,
    Italian,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Austrian, Self::Italian];

    pub fn enemy(self) -> Self {
        self.seat().other().into()
    }

    pub fn seat(self) -> Seat {
        Seat::BOTH[self]
    }

    pub fn id(self) -> &'static str {
        ["austrian", "italian"][self]
    }

    /// As it stands after "the".
    pub fn name(self, year: u32) -> &'static str {
        ["Austrians", if year == 1859 { "Franco-Italians" } else { "Italians" }][self]
    }
}

impl From<Seat> for Side {
    fn from(seat: Seat) -> Self {
        Self::BOTH[seat]
    }
}

indexes_pairs!(Side);

/// Who moves first in every turn of that year's war, if the errata know the year.
pub fn first_to_move(year: u32) -> Option<Side> {
    match year {
        1848 | 1866 => Some(Side::Austrian),
        1859 => Some(Side::Italian),
        _ => None,
    }
}

/// `percent` of `cf`, to the nearest whole number, halves up.
pub fn loss(cf: u32, percent: u32) -> u32 {
    u32::try_from((u64::from(cf) * u64::from(percent) + 50) / 100).unwrap_or(u32::MAX)
}

/// The cell under a modified die; the first and last columns take whatever lies beyond them.
fn cell<T: Copy>(row: [T; 6], die: u32, modifier: i32) -> T {
    row[(i64::from(die) + i64::from(modifier)).clamp(1, 6) as usize - 1]
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Normal,
    Forced,
    Rail,
}

/// Each result is stored as the errata's letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MarchResult {
    #[serde(rename = "N")]
    NoMove,
    #[serde(rename = "B")]
    FallBack,
    #[serde(rename = "I")]
    Impetuous,
    #[serde(rename = "M")]
    March,
    #[serde(rename = "F")]
    Forced,
    #[serde(rename = "C")]
    Congestion,
    #[serde(rename = "R")]
    Rail,
}

impl MarchResult {
    /// Whether the force does just what it was told.
    pub fn obeys(self) -> bool {
        matches!(self, Self::March | Self::Forced | Self::Rail)
    }
}

/// -1 for every full seven units in the force.
pub fn size_modifier(units: u32) -> i32 {
    -((units / 7) as i32)
}

pub fn march(mode: Mode, die: u32, units: u32, staff: bool) -> MarchResult {
    use MarchResult::*;
    let row = match mode {
        Mode::Normal => [NoMove, FallBack, Impetuous, March, March, March],
        Mode::Forced => [NoMove, Impetuous, Congestion, Forced, Forced, Forced],
        Mode::Rail => [NoMove, NoMove, NoMove, Rail, Rail, Rail],
    };
    cell(row, die, size_modifier(units) + if staff { STAFF_BONUS } else { 0 })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SupplyResult {
    #[serde(rename = "O")]
    Out,
    #[serde(rename = "F")]
    Forage,
    #[serde(rename = "S")]
    Supplied,
}

/// `besieged` means that `BESIEGED` applies.
pub fn supply(die: u32, besieged: bool) -> SupplyResult {
    use SupplyResult::*;
    let modifier = if besieged { BESIEGED } else { 0 };
    cell([Out, Forage, Forage, Supplied, Supplied, Supplied], die, modifier)
}

/// A unit's quality, best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Class {
    E,
    #[default]
    P,
    R,
    I,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WillLevel {
    Low,
    #[default]
    Normal,
    High,
}

impl WillLevel {
    pub fn rally_modifier(self) -> i32 {
        match self {
            Self::Low => -1,
            Self::Normal => 0,
            Self::High => 1,
        }
    }
}

/// `N` for none, or else the worst class that rallies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RallyResult {
    N,
    E,
    P,
    R,
    I,
}

impl RallyResult {
    pub fn rallies(self, class: Class) -> bool {
        self as u8 > class as u8
    }
}

pub fn rally(die: u32, will: WillLevel) -> RallyResult {
    use RallyResult::*;
    cell([N, N, E, P, R, I], die, will.rally_modifier())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WillResult {
    MajorDefeat,
    MinorDefeat,
    NoEffect,
    MinorVictory,
    MajorVictory,
}

impl WillResult {
    /// The change in National Will.
    pub fn change(self) -> i32 {
        match self {
            Self::MajorDefeat => -10,
            Self::MinorDefeat => -5,
            Self::NoEffect => 0,
            Self::MinorVictory => 3,
            Self::MajorVictory => 6,
        }
    }
}

pub fn will(die: u32) -> WillResult {
    use WillResult::*;
    cell([MajorDefeat, MinorDefeat, NoEffect, NoEffect, MinorVictory, MajorVictory], die, 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row<T: Serialize>(result: impl Fn(u32) -> T) -> String {
        (1..=6).map(|die| serde_json::to_string(&result(die)).unwrap().replace('"', "")).collect()
    }

    #[test]
    fn the_march_table_reads_as_printed() {
        assert_eq!(row(|die| march(Mode::Normal, die, 6, false)), "NBIMMM");
        assert_eq!(row(|die| march(Mode::Forced, die, 6, false)), "NICFFF");
        assert_eq!(row(|die| march(Mode::Rail, die, 6, false)), "NNNRRR");
    }

    #[test]
    fn staff_adds_three_and_each_full_seven_units_take_one() {
        assert_eq!(row(|die| march(Mode::Normal, die, 1, true)), "MMMMMM");
        assert_eq!(row(|die| march(Mode::Normal, die, 13, false)), "NNBIMM");
        assert_eq!(row(|die| march(Mode::Normal, die, 14, true)), "BIMMMM");
        assert_eq!(row(|die| march(Mode::Normal, die, u32::MAX, true)), "NNNNNN");
    }

    #[test]
    fn the_supply_rally_and_will_tables_read_as_printed() {
        assert_eq!(row(|die| supply(die, false)), "OFFSSS");
        assert_eq!(row(|die| supply(die, true)), "OOFFSS");
        assert_eq!(row(|die| rally(die, WillLevel::Low)), "NNNEPR");
        assert_eq!(row(|die| rally(die, WillLevel::Normal)), "NNEPRI");
        assert_eq!(row(|die| rally(die, WillLevel::High)), "NEPRII");
        assert_eq!([1, 2, 3, 4, 5, 6].map(|die| will(die).change()), [-10, -5, 0, 0, 3, 6]);
    }

    #[test]
    fn losses_round_to_the_nearest_cf_with_halves_up() {
        assert_eq!([4, 5, 14, 15, 25].map(|cf| loss(cf, 10)), [0, 1, 1, 2, 3]);
        assert_eq!(loss(37, 30), 11);
        assert_eq!(loss(u32::MAX, 50), 1 << 31);
    }
}
