//! The first edition's `[house]` table, which `scenarios/rules/operational.toml` explains.

use super::checks::each_within;
use super::numbers::{
    CoverNumbers, Going, House, MarchNumbers, SiegeNumbers, SupplyNumbers, TerrainNumbers,
    WillNumbers,
};
use crate::rules::KeyError;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FirstEdition {
    days_a_turn: u8,
    terrain: TerrainNumbers<GoingUnderFire>,
    march: MarchNumbers,
    pub battle: FireNumbers,
    siege: SiegeNumbers,
    supply: SupplyNumbers,
    will: WillNumbers,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GoingUnderFire {
    mp: u8,
    fire: i8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireNumbers {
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

impl FireNumbers {
    /// The percentage under this modified die.
    pub fn share(&self, total: i32) -> u32 {
        self.shares[(total.max(1) as usize).min(self.shares.len()) - 1].into()
    }
}

impl FirstEdition {
    pub fn house(&self) -> House {
        let Self { days_a_turn, terrain: it, march, ref battle, siege, supply, will } = *self;
        let [clear, hills, marsh, pass, river, great_river] =
            [it.clear, it.hills, it.marsh, it.pass, it.river, it.great_river]
                .map(|GoingUnderFire { mp, fire }| Going { mp, attack: fire });
        let bridge_mp = it.bridge_mp;
        let terrain = TerrainNumbers { clear, hills, marsh, pass, river, great_river, bridge_mp };
        let cover = CoverNumbers { city: battle.city, fort: battle.fort, most: battle.most_cover };
        House {
            days_a_turn,
            zone_cf: 1,
            tired_below: 0,
            terrain,
            cover,
            march,
            siege,
            supply,
            will,
        }
    }

    pub fn check(&self) -> Result<(), KeyError> {
        let battle = &self.battle;
        each_within(&[
            ("battle.most_from_hex", battle.most_from_hex, 1, 255),
            ("battle.demoralized_at", battle.demoralized_at, 0, 100),
            ("battle.retreat", battle.retreat, 1, 5),
            ("battle.trapped_loss", battle.trapped_loss, 0, 100),
            ("battle.minor_defeat", battle.minor_defeat, 0, battle.major_defeat),
        ])?;
        if !(1..=20).contains(&battle.shares.len()) || battle.shares.iter().any(|&it| it > 100) {
            let message = "`shares` must list from 1 to 20 percentages, each from 0 to 100";
            return Err(KeyError::new("house.battle.shares", message));
        }
        Ok(())
    }
}
