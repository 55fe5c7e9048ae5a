//! What happened, with its reasons. Forces and units go by their ids. A `roll` is absent in a
//! rehearsal, where the result is the neutral one.

use crate::dice::Luck;
use crate::hex::flat::Hex;
use crate::rules::errata::{MarchResult, Mode, RallyResult, Side, SupplyResult, WillResult};
use crate::rules::operational::{
    Assault, BattleReport, BattleResult, Defence, Odds, Passage, Plight, Sighting, Size, Terrain,
};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::fmt::Arguments;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    TurnBegan {
        side: Side,
        turn: u32,
        date: Option<String>,
    },
    /// `due_at` differs from `at` if the enemy held it.
    Arrived {
        side: Side,
        force: SmolStr,
        cf: u32,
        at: Hex,
        due_at: Hex,
    },
    Front {
        side: Side,
        name: String,
        roll: Option<Roll>,
        result: WillResult,
    },
    Rally(Rally),
    Replacements {
        side: Side,
        gains: Vec<Change>,
    },
    Detached {
        side: Side,
        units: Vec<SmolStr>,
        from: SmolStr,
        force: SmolStr,
        at: Hex,
    },
    Merged {
        side: Side,
        force: SmolStr,
        into: SmolStr,
        at: Hex,
    },
    /// With no `forces`, it is for the whole side.
    Standing {
        side: Side,
        defence: Defence,
        forces: Vec<SmolStr>,
    },
    March(March),
    /// A battle of the first edition.
    Battle(Battle),
    Delay(Delay),
    OddsBattle(OddsBattle),
    /// Defenders of `cf` CFs stay, though pushed back.
    Held {
        side: Side,
        at: Hex,
        cf: u32,
        losses: Vec<Change>,
    },
    /// Defenders of `cf` CFs break through the enemy's zones. Any who are left then retreat.
    CutOut {
        side: Side,
        at: Hex,
        cf: u32,
        losses: Vec<Change>,
    },
    Surrendered {
        side: Side,
        at: Hex,
        losses: Vec<Change>,
    },
    /// `path` starts with the hex that was attacked.
    Retreat {
        side: Side,
        forces: Vec<SmolStr>,
        path: Vec<Hex>,
    },
    /// Beaten defenders with nowhere to go, in the first edition.
    Trapped {
        side: Side,
        at: Hex,
        surrendered: Vec<Change>,
        percent: u32,
        losses: Vec<Change>,
    },
    Advance {
        side: Side,
        force: SmolStr,
        from: Hex,
        to: Hex,
    },
    /// A battle that moves National Will; `side` was beaten and lost `cf` in all.
    Defeat {
        side: Side,
        at: Hex,
        cf: u32,
        major: bool,
    },
    /// `side` ends its turn with troops enough in a place that it does not hold.
    Claimed {
        side: Side,
        at: Hex,
        supplied: bool,
    },
    ClaimLost {
        side: Side,
        at: Hex,
    },
    /// A claim fell due with no supply line.
    Unsupplied {
        side: Side,
        at: Hex,
    },
    Taken {
        side: Side,
        at: Hex,
        value: u32,
    },
    /// National Will before and after, Austrian first.
    Will {
        was: [u32; 2],
        now: [u32; 2],
    },
    TurnEnded {
        side: Side,
    },
    /// `side` is the besieger.
    Siege {
        side: Side,
        at: Hex,
        roll: Option<Roll>,
        lost: u32,
        left: u32,
    },
    Supply(Supply),
    EndThrow {
        needs: u32,
        roll: Option<Roll>,
        ends: bool,
    },
    Decided {
        winner: Option<Side>,
        by: Ending,
        will: [u32; 2],
    },

    // The rest are for double-blind games.
    /// A rehearsal has no `found`.
    Scouted {
        side: Side,
        at: Hex,
        found: Option<Vec<Sighting>>,
    },
    Assault(Assault),
    /// Enemy units come into the sight of the side that is `told`.
    Sighted {
        told: Side,
        at: Hex,
        size: Size,
    },
    /// A marker's hex is seen again, and the enemy has gone.
    FoundEmpty {
        told: Side,
        at: Hex,
    },
    Passage(Passage),
    /// What is told of an `OddsBattle`.
    BattleReport(BattleReport),
    /// What others are told of a `Delay` that succeeds.
    SlippedAway {
        side: Side,
        at: Hex,
    },
    /// What others are told of `Held`, `CutOut` and `Surrendered`.
    Toll {
        side: Side,
        at: Hex,
        plight: Plight,
        cf: u32,
    },
    /// What others are told of `Claimed`.
    Occupied {
        side: Side,
        at: Hex,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct March {
    pub side: Side,
    pub force: SmolStr,
    pub mode: Mode,
    pub staff: bool,
    /// As ordered; likewise `via` and `drops`.
    pub to: Hex,
    pub via: Vec<Hex>,
    pub drops: Vec<Dropped>,
    pub units: usize,
    pub roll: Option<Roll>,
    pub result: MarchResult,
    /// What a mandatory move made for.
    pub toward: Option<Hex>,
    /// In movement points, or in hexes by rail.
    pub allowance: u32,
    /// Where it started, then every hex that it entered.
    pub path: Vec<Hex>,
    /// Why it went no farther, if it fell short.
    pub halt: Option<Halt>,
    /// The CFs on which a forced march's loss was reckoned.
    pub forced_cf: Option<u32>,
    pub losses: Vec<Change>,
    pub demoralized: bool,
    #[serde(default, skip_serializing_if = "super::position::is_default")]
    pub tired: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    pub unit: SmolStr,
    pub at: Hex,
    /// The force that it became, if the drop happened.
    pub force: Option<SmolStr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Halt {
    Allowance,
    Zone,
    Enemy,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Battle {
    /// The attacker.
    pub side: Side,
    pub target: Hex,
    pub attackers: Vec<Attacker>,
    pub defenders: Vec<SmolStr>,
    /// The CFs of the defending fort at the start.
    pub fort: u32,
    pub staff: bool,
    pub advance: bool,
    pub fires: Vec<Fire>,
    pub attack: Casualties,
    pub defence: Casualties,
    pub beaten: Option<Side>,
    /// Whether the beaten side lost enough to be demoralized.
    pub demoralized: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delay {
    /// The defender.
    pub side: Side,
    pub at: Hex,
    pub forces: Vec<SmolStr>,
    /// The attack as it was ordered.
    pub attackers: Vec<Attacker>,
    pub staff: bool,
    pub advance: bool,
    pub needs: u32,
    pub roll: Option<Roll>,
    pub slipped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OddsBattle {
    /// The attacker.
    pub side: Side,
    pub target: Hex,
    pub attackers: Vec<Attacker>,
    pub defenders: Vec<SmolStr>,
    /// The CFs of the defending fort at the start.
    pub fort: u32,
    pub staff: bool,
    pub advance: bool,
    /// Why defenders with orders to delay had no throw.
    pub no_delay: Option<NoDelay>,
    pub strength: Strength,
    /// None below the table's first column, where no dice are thrown.
    pub odds: Option<Odds>,
    /// Besides that of the odds.
    pub modifiers: Vec<Modifier>,
    pub dice: Option<BattleDice>,
    pub result: Option<BattleResult>,
    /// The CFs on which both sides' losses are reckoned.
    pub smaller: u32,
    pub attacker_losses: Vec<Change>,
    pub defender_losses: Vec<Change>,
    pub fort_loss: u32,
    /// In a double-blind game, the CFs of each attacking force and of each defending one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engaged: Option<[Vec<u32>; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoDelay {
    Stronger,
    Fort,
    Demoralized,
    Delayed,
    NoWayOut,
}

impl OddsBattle {
    /// The CFs that the table cost the attacker, and the defender with his fort.
    pub fn lost(&self) -> [u32; 2] {
        let total = |losses: &[Change]| losses.iter().map(|loss| loss.cf).sum::<u32>();
        [total(&self.attacker_losses), total(&self.defender_losses) + self.fort_loss]
    }
}

/// What counts for the odds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strength {
    pub attack: u32,
    /// The defender's, in three parts.
    pub units: u32,
    pub fort: u32,
    pub reserves: Vec<Reserve>,
}

impl Strength {
    pub fn defence(&self) -> u32 {
        self.units + self.fort + self.reserves.iter().map(|reserve| reserve.cf).sum::<u32>()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reserve {
    pub at: Hex,
    pub cf: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattleDice {
    /// The number of the throw.
    pub throw: u32,
    pub values: Vec<u32>,
    /// With the odds and every modifier.
    pub total: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attacker {
    pub force: SmolStr,
    pub from: Hex,
}

/// One side's CFs at the start of a battle, and those that fire cost it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Casualties {
    pub cf: u32,
    pub lost: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fire {
    pub side: Side,
    /// The CFs that fire, of those `present`.
    pub cf: u32,
    pub present: u32,
    pub roll: Option<Roll>,
    pub percent: u32,
    pub hits: u32,
    pub losses: Vec<Change>,
    pub fort_loss: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rally {
    pub side: Side,
    pub force: SmolStr,
    pub at: Hex,
    pub roll: Option<Roll>,
    pub result: RallyResult,
    pub rallied: Vec<SmolStr>,
    pub still_demoralized: Vec<SmolStr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Supply {
    pub side: Side,
    pub at: Hex,
    pub forces: Vec<SmolStr>,
    pub cf: u32,
    pub roll: Option<Roll>,
    pub result: SupplyResult,
    /// Whether it suffered as out of supply.
    pub starved: bool,
    /// The CFs that were demoralized beforehand, on which a loss is reckoned.
    pub shaken_cf: u32,
    pub losses: Vec<Change>,
    pub demoralized: Vec<SmolStr>,
}

/// CFs that a unit lost or gained, and what it then had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub unit: SmolStr,
    pub cf: u32,
    pub now: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Will,
    NoUnits,
    LastTurn,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    /// The number of the throw.
    pub throw: u32,
    pub die: u32,
    pub modifiers: Vec<Modifier>,
    pub total: i32,
}

impl Roll {
    /// Throws one die. Modifiers of 0 are left out.
    pub fn throw(
        luck: &mut dyn Luck,
        modifiers: &[(i32, Reason)],
        purpose: Arguments<'_>,
    ) -> Option<Self> {
        let throw = luck.throw(1, 6, purpose)?;
        let die = throw.total();
        let total = die as i32 + modifiers.iter().map(|(by, _)| by).sum::<i32>();
        let counted = modifiers.iter().filter(|(by, _)| *by != 0);
        let modifiers = counted.map(|&(by, reason)| Modifier { by, reason }).collect();
        Some(Self { throw: throw.n, die, modifiers, total })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifier {
    pub by: i32,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Staff,
    Units,
    Elite,
    Raw,
    EliteDefenders,
    RawDefenders,
    HighWill,
    LowWill,
    TwoHexes,
    OppositeSides,
    City,
    Fort,
    River,
    GreatRiver,
    /// Gives back what terrain, city, fort and river took beyond their limit.
    CoverLimit,
    Besieged,
    #[serde(untagged)]
    Terrain(Terrain),
}
