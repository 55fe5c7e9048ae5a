//! The second edition's `[house]` table, which `scenarios/rules/operational-2.toml` explains.

use super::checks::each_within;
use super::numbers::{
    CoverNumbers, House, MarchNumbers, SiegeNumbers, SupplyNumbers, TerrainNumbers, WillNumbers,
};
use crate::rules::{KeyError, errata};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecondEdition {
    days_a_turn: u8,
    zone_cf: u8,
    tired_below: u8,
    terrain: TerrainNumbers,
    march: MarchNumbers,
    pub battle: BattleNumbers,
    pub standing: StandingNumbers,
    pub places: PlaceNumbers,
    pub end: EndNumbers,
    siege: SiegeNumbers,
    supply: SupplyNumbers,
    will: WillNumbers,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BattleNumbers {
    pub most_from_hex: u8,
    pub fort_times: u8,
    pub most_reserves: u8,
    pub wing_cf: u8,
    pub two_hexes: i8,
    pub opposite_sides: i8,
    pub staff: i8,
    pub quality: i8,
    city: i8,
    fort: i8,
    most_cover: u8,
    pub cut_out_loss: u8,
    pub minor_defeat: u8,
    pub major_defeat: u8,
    odds: Vec<Odds>,
    totals: Totals,
    results: Results,
}

/// A column of the odds table, and what it adds to the dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Odds {
    pub attacker: u8,
    pub defender: u8,
    pub by: i8,
}

/// From the attacker's worst to his best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BattleResult {
    ThrownBack,
    Repulsed,
    Drawn,
    PushedBack,
    Beaten,
    Routed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Totals {
    repulsed: u8,
    drawn: u8,
    pushed_back: u8,
    beaten: u8,
    routed: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Results {
    thrown_back: Effects,
    repulsed: Effects,
    drawn: Effects,
    pushed_back: Effects,
    beaten: Effects,
    routed: Effects,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effects {
    pub attacker: Loss,
    pub defender: Loss,
    pub fort: u8,
    pub retreat: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loss {
    pub percent: u8,
    pub least: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandingNumbers {
    pub hold_loss: u8,
    pub delay_on: u8,
    pub cavalry_delay_on: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceNumbers {
    pub claim_cf: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndNumbers {
    pub ends_on: u8,
    pub extra_turns: u8,
}

impl Loss {
    /// What it costs to hold or to cut a way out, which is never nothing.
    pub fn further(percent: u8) -> Self {
        Self { percent, least: 1 }
    }

    pub fn of(self, cf: u32) -> u32 {
        errata::loss(cf, self.percent.into()).max(self.least.into())
    }
}

impl BattleNumbers {
    /// The best column that these strengths reach, if they reach any.
    pub fn odds(&self, attack: u32, defence: u32) -> Option<Odds> {
        let reached =
            |it: &&Odds| attack * u32::from(it.defender) >= defence * u32::from(it.attacker);
        self.odds.iter().rfind(reached).copied()
    }

    pub fn result(&self, total: i32) -> BattleResult {
        let Totals { repulsed, drawn, pushed_back, beaten, routed } = self.totals;
        match total {
            _ if total >= routed.into() => BattleResult::Routed,
            _ if total >= beaten.into() => BattleResult::Beaten,
            _ if total >= pushed_back.into() => BattleResult::PushedBack,
            _ if total >= drawn.into() => BattleResult::Drawn,
            _ if total >= repulsed.into() => BattleResult::Repulsed,
            _ => BattleResult::ThrownBack,
        }
    }

    pub fn effects(&self, result: BattleResult) -> Effects {
        match result {
            BattleResult::ThrownBack => self.results.thrown_back,
            BattleResult::Repulsed => self.results.repulsed,
            BattleResult::Drawn => self.results.drawn,
            BattleResult::PushedBack => self.results.pushed_back,
            BattleResult::Beaten => self.results.beaten,
            BattleResult::Routed => self.results.routed,
        }
    }

    /// What a hex with these CFs in good order adds to its neighbour's defence.
    pub fn reserves(&self, steady: u32) -> u32 {
        (steady / 2).min(self.most_reserves.into())
    }

    fn check(&self) -> Result<(), KeyError> {
        let Self { totals, results: it, odds, .. } = self;
        each_within(&[
            ("battle.most_from_hex", self.most_from_hex, 1, 255),
            ("battle.fort_times", self.fort_times, 1, 20),
            ("battle.cut_out_loss", self.cut_out_loss, 0, 100),
            ("battle.minor_defeat", self.minor_defeat, 0, self.major_defeat),
            ("battle.totals.repulsed", totals.repulsed, 0, totals.drawn),
            ("battle.totals.drawn", totals.drawn, 0, totals.pushed_back),
            ("battle.totals.pushed_back", totals.pushed_back, 0, totals.beaten),
            ("battle.totals.beaten", totals.beaten, 0, totals.routed),
        ])?;
        for (name, effects, retreats) in [
            ("thrown_back", it.thrown_back, false),
            ("repulsed", it.repulsed, false),
            ("drawn", it.drawn, false),
            ("pushed_back", it.pushed_back, true),
            ("beaten", it.beaten, true),
            ("routed", it.routed, true),
        ] {
            let key = |part| format!("battle.results.{name}.{part}");
            let (least, most) = if retreats { (1, 5) } else { (0, 0) };
            each_within(&[
                (&key("attacker.percent"), effects.attacker.percent, 0, 100),
                (&key("defender.percent"), effects.defender.percent, 0, 100),
                (&key("retreat"), effects.retreat, least, most),
            ])?;
        }
        let cross = |a: Odds, b: Odds| u32::from(a.attacker) * u32::from(b.defender);
        let rising = odds.windows(2).all(|two| cross(two[0], two[1]) < cross(two[1], two[0]));
        let whole = odds.iter().all(|it| it.attacker > 0 && it.defender > 0);
        if !(1..=20).contains(&odds.len()) || !rising || !whole {
            let message = "`odds` must list from 1 to 20 columns, from the worst odds to the best, \
                           with no 0 as `attacker` or `defender`";
            return Err(KeyError::new("house.battle.odds", message));
        }
        Ok(())
    }
}

impl SecondEdition {
    pub fn house(&self) -> House {
        let Self {
            days_a_turn,
            zone_cf,
            tired_below,
            terrain,
            march,
            ref battle,
            siege,
            supply,
            will,
            ..
        } = *self;
        let cover = CoverNumbers { city: battle.city, fort: battle.fort, most: battle.most_cover };
        House { days_a_turn, zone_cf, tired_below, terrain, cover, march, siege, supply, will }
    }

    pub fn check(&self) -> Result<(), KeyError> {
        each_within(&[
            ("standing.hold_loss", self.standing.hold_loss, 0, 100),
            ("standing.delay_on", self.standing.delay_on, 1, 7),
            ("standing.cavalry_delay_on", self.standing.cavalry_delay_on, 1, 7),
            ("places.claim_cf", self.places.claim_cf, 1, 255),
            ("end.ends_on", self.end.ends_on, 1, 7),
            ("end.extra_turns", self.end.extra_turns, 0, 20),
        ])?;
        self.battle.check()
    }
}
