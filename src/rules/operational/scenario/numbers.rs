//! The house numbers that both editions have. The files in `scenarios/rules` explain them. They
//! are bytes, so that no sum of them can overflow.

use super::checks::each_within;
use crate::rules::KeyError;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct House {
    pub days_a_turn: u8,
    pub zone_cf: u8,
    pub tired_below: u8,
    pub terrain: TerrainNumbers,
    pub cover: CoverNumbers,
    pub march: MarchNumbers,
    pub siege: SiegeNumbers,
    pub supply: SupplyNumbers,
    pub will: WillNumbers,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Going {
    pub mp: u8,
    pub attack: i8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainNumbers<G = Going> {
    pub clear: G,
    pub hills: G,
    pub marsh: G,
    pub pass: G,
    pub river: G,
    pub great_river: G,
    pub bridge_mp: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct CoverNumbers {
    pub city: i8,
    pub fort: i8,
    pub most: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarchNumbers {
    pub infantry: u8,
    pub cavalry: u8,
    pub rail_hexes: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiegeNumbers {
    pub hits_on: u8,
    pub loss: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SupplyNumbers {
    pub range: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WillNumbers {
    pub most: u8,
    pub low_below: u8,
    pub high_from: u8,
}

impl House {
    /// Whether a forced march with no Staff marker tires a force of so many CFs.
    pub fn tires(&self, cf: u32) -> bool {
        cf < self.tired_below.into()
    }

    pub fn check(&self) -> Result<(), KeyError> {
        let Self { terrain, march, will, .. } = self;
        each_within(&[
            ("days_a_turn", self.days_a_turn, 1, 99),
            ("zone_cf", self.zone_cf, 1, 255),
            ("terrain.clear.mp", terrain.clear.mp, 1, 99),
            ("terrain.hills.mp", terrain.hills.mp, 1, 99),
            ("terrain.marsh.mp", terrain.marsh.mp, 1, 99),
            ("terrain.pass.mp", terrain.pass.mp, 1, 99),
            ("march.infantry", march.infantry, 1, 30),
            ("march.cavalry", march.cavalry, 1, 30),
            ("march.rail_hexes", march.rail_hexes, 1, 200),
            ("siege.hits_on", self.siege.hits_on, 1, 7),
            ("supply.range", self.supply.range, 0, 30),
            ("will.most", will.most, 1, 255),
            ("will.low_below", will.low_below, 0, will.high_from),
        ])
    }
}
