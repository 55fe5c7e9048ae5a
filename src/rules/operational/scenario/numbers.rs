//! The house numbers, which `scenarios/rules/operational.toml` explains. They are bytes, so that no
//! sum of them can overflow.

use super::checks::within;
use crate::rules::KeyError;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct House {
    pub days_a_turn: u8,
    pub terrain: TerrainNumbers,
    pub march: MarchNumbers,
    pub battle: BattleNumbers,
    pub siege: SiegeNumbers,
    pub supply: SupplyNumbers,
    pub will: WillNumbers,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Going {
    pub mp: u8,
    pub fire: i8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainNumbers {
    pub clear: Going,
    pub hills: Going,
    pub marsh: Going,
    pub pass: Going,
    pub river: Going,
    pub great_river: Going,
    pub bridge_mp: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarchNumbers {
    pub infantry: u8,
    pub cavalry: u8,
    pub rail_hexes: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BattleNumbers {
    pub most_from_hex: u8,
    pub shares: Vec<u8>,
    pub elite: i8,
    pub raw: i8,
    pub high_will: i8,
    pub two_hexes: i8,
    pub city: i8,
    pub fort: i8,
    pub most_cover: u8,
    pub fort_loss: u8,
    pub demoralized_at: u8,
    pub retreat: u8,
    pub trapped_loss: u8,
    pub minor_defeat: u8,
    pub major_defeat: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiegeNumbers {
    pub hits_on: u8,
    pub loss: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SupplyNumbers {
    pub range: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WillNumbers {
    pub most: u8,
    pub low_below: u8,
    pub high_from: u8,
}

impl BattleNumbers {
    /// The percentage under this modified die.
    pub fn share(&self, total: i32) -> u32 {
        self.shares[(total.max(1) as usize).min(self.shares.len()) - 1].into()
    }
}

impl House {
    pub fn check(&self) -> Result<(), KeyError> {
        let Self { terrain, march, battle, will, .. } = self;
        for (key, value, least, most) in [
            ("days_a_turn", self.days_a_turn, 1, 99),
            ("terrain.clear.mp", terrain.clear.mp, 1, 99),
            ("terrain.hills.mp", terrain.hills.mp, 1, 99),
            ("terrain.marsh.mp", terrain.marsh.mp, 1, 99),
            ("terrain.pass.mp", terrain.pass.mp, 1, 99),
            ("march.infantry", march.infantry, 1, 30),
            ("march.cavalry", march.cavalry, 1, 30),
            ("march.rail_hexes", march.rail_hexes, 1, 200),
            ("battle.most_from_hex", battle.most_from_hex, 1, 255),
            ("battle.demoralized_at", battle.demoralized_at, 0, 100),
            ("battle.retreat", battle.retreat, 1, 5),
            ("battle.trapped_loss", battle.trapped_loss, 0, 100),
            ("battle.minor_defeat", battle.minor_defeat, 0, battle.major_defeat),
            ("siege.hits_on", self.siege.hits_on, 1, 7),
            ("supply.range", self.supply.range, 0, 30),
            ("will.most", will.most, 1, 255),
            ("will.low_below", will.low_below, 0, will.high_from),
        ] {
            within(&format!("house.{key}"), value, least..=most)?;
        }
        if !(1..=20).contains(&battle.shares.len()) || battle.shares.iter().any(|&it| it > 100) {
            let message = "`shares` must list from 1 to 20 percentages, each from 0 to 100";
            return Err(KeyError::new("house.battle.shares", message));
        }
        Ok(())
    }
}
