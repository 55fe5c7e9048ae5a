//! How much of each event a side or the public is told.

use crate::hex::flat::Hex;
use crate::rules::errata::{MarchResult, Side};
use crate::rules::operational::play::losses;
use crate::rules::operational::{
    BattleDice, BattleResult, Change, Delay, Event, Halt, March, Modifier, NoDelay, Odds,
    OddsBattle, Rally, Size, Supply,
};
use crate::rules::{Audience, Disclosure};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// An unbroken stretch of a march, a retreat or an advance, as the enemy saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub told: Side,
    /// Who moved.
    pub side: Side,
    pub size: Size,
    /// Never empty.
    pub seen: Vec<Hex>,
    /// It stood in the first of those hexes beforehand.
    pub set_out: bool,
    /// Where it went out of sight, unless it halted in the last of them.
    pub lost_at: Option<Hex>,
    pub heading: Option<Heading>,
    pub retreat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Heading {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Heading {
    pub fn between(from: Hex, to: Hex) -> Option<Self> {
        let height = |hex: Hex| 2 * i32::from(hex.row()) - i32::from(hex.column() % 2);
        let east = i32::from(to.column()) - i32::from(from.column());
        let south = height(to) - height(from);
        // Squares of the true lengths. One that is a sixth of the other is 22 degrees off its axis.
        let (across, down) = (3 * east * east, south * south);
        let sign = |way: i32, own: i32, other: i32| if own * 6 > other { way.signum() } else { 0 };
        Some(match (sign(east, across, down), sign(south, down, across)) {
            (0, 0) => return None,
            (0, -1) => Self::North,
            (0, _) => Self::South,
            (1, -1) => Self::NorthEast,
            (1, 0) => Self::East,
            (1, _) => Self::SouthEast,
            (_, -1) => Self::NorthWest,
            (_, 0) => Self::West,
            _ => Self::SouthWest,
        })
    }
}

/// A battle as one reader is told it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattleReport {
    /// The attacker.
    pub side: Side,
    pub target: Hex,
    pub attackers: Vec<Engaged>,
    pub attack: u32,
    pub lost: u32,
    /// Only the defender is told this of an attack that is below the table.
    pub defence: Option<Defenders>,
    pub odds: Option<Odds>,
    pub modifiers: Vec<Modifier>,
    pub dice: Option<BattleDice>,
    pub result: Option<BattleResult>,
    /// The reader's own, unit by unit.
    pub own_losses: Vec<Change>,
    /// For the defender alone.
    pub no_delay: Option<NoDelay>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Engaged {
    pub force: SmolStr,
    pub at: Hex,
    pub cf: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Defenders {
    pub forces: Vec<Engaged>,
    pub fort: u32,
    /// With the fort and the reserves.
    pub count: u32,
    pub reserves: u32,
    pub lost: u32,
    pub fort_loss: u32,
}

/// Why beaten defenders lost more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plight {
    Held,
    CutOut,
    Surrendered,
}

/// What it gives passes through it again unchanged. No arm is a catch-all, so that a new event must be
/// considered here.
pub fn disclose(event: &Event, audience: Audience) -> Disclosure<Event> {
    use Disclosure::{Nothing, Part, Whole};
    let reader = audience.seat().map(Side::from);
    let only = |side: Side| if reader == Some(side) { Whole } else { Nothing };
    let toll = |side: Side, at: Hex, plight, lost: &[Change]| match only(side) {
        Whole => Whole,
        _ => Part(Event::Toll { side, at, plight, cf: losses::total(lost) }),
    };
    match *event {
        Event::Sighted { told, .. }
        | Event::FoundEmpty { told, .. }
        | Event::Passage(Passage { told, .. }) => only(told),
        _ if audience == Audience::Umpire => Whole,

        Event::TurnBegan { .. }
        | Event::TurnEnded { .. }
        | Event::Front { .. }
        | Event::Defeat { .. }
        | Event::Taken { .. }
        | Event::Will { .. }
        | Event::Siege { .. }
        | Event::EndThrow { .. }
        | Event::Decided { .. } => Whole,
        // These are made only here.
        Event::BattleReport(_)
        | Event::SlippedAway { .. }
        | Event::Toll { .. }
        | Event::Occupied { .. } => Whole,

        Event::Arrived { side, .. }
        | Event::Rally(Rally { side, .. })
        | Event::Replacements { side, .. }
        | Event::Detached { side, .. }
        | Event::Merged { side, .. }
        | Event::Standing { side, .. }
        | Event::Retreat { side, .. }
        | Event::Advance { side, .. }
        | Event::ClaimLost { side, .. }
        | Event::Unsupplied { side, .. }
        | Event::Supply(Supply { side, .. })
        | Event::Scouted { side, .. } => only(side),
        Event::Assault(ref assault) => only(assault.side),

        Event::March(ref march) if reader == Some(march.side) => Part(own_march(march)),
        Event::OddsBattle(ref battle) => Part(Event::BattleReport(report(battle, reader))),
        Event::Delay(ref delay) if reader == Some(delay.side) => {
            let (attackers, staff, advance) = (Vec::new(), false, false);
            Part(Event::Delay(Delay { attackers, staff, advance, ..delay.clone() }))
        }
        Event::Delay(Delay { side, at, slipped: true, .. }) => {
            Part(Event::SlippedAway { side, at })
        }
        Event::Held { side, at, ref losses, .. } => toll(side, at, Plight::Held, losses),
        Event::CutOut { side, at, ref losses, .. } => toll(side, at, Plight::CutOut, losses),
        Event::Surrendered { side, at, ref losses } => toll(side, at, Plight::Surrendered, losses),
        Event::Claimed { side, .. } if reader == Some(side) => Whole,
        Event::Claimed { side, at, .. } => Part(Event::Occupied { side, at }),
        Event::March(_) | Event::Delay(_) | Event::Battle(_) | Event::Trapped { .. } => Nothing,
    }
}

/// What happened, without the reasons that lie on the real map.
fn own_march(march: &March) -> Event {
    let spent = march.result == MarchResult::Rail && march.path.len() > march.allowance as usize;
    Event::March(March {
        toward: march.toward.filter(|_| march.result != MarchResult::FallBack),
        halt: march.halt.map(|halt| if spent { Halt::Allowance } else { halt }),
        ..march.clone()
    })
}

fn report(battle: &OddsBattle, reader: Option<Side>) -> BattleReport {
    let OddsBattle { side, target, ref strength, odds, fort, fort_loss, .. } = *battle;
    let defends = reader == Some(side.enemy());
    let is_told = defends || odds.is_some();
    let [attacking, defending] = battle.engaged.clone().unwrap_or_default();
    let engaged =
        |((force, at), cf): ((&SmolStr, Hex), u32)| Engaged { force: force.clone(), at, cf };
    let attackers = battle.attackers.iter().map(|it| (&it.force, it.from));
    let defenders = battle.defenders.iter().map(|force| (force, target));
    BattleReport {
        side,
        target,
        attackers: attackers.zip(attacking).map(engaged).collect(),
        attack: strength.attack,
        lost: losses::total(&battle.attacker_losses),
        defence: is_told.then(|| Defenders {
            forces: defenders.zip(defending).map(engaged).collect(),
            fort,
            count: strength.defence(),
            reserves: strength.reserves.iter().map(|reserve| reserve.cf).sum(),
            lost: losses::total(&battle.defender_losses),
            fort_loss,
        }),
        odds,
        modifiers: if is_told { battle.modifiers.clone() } else { Vec::new() },
        dice: battle.dice.clone(),
        result: battle.result,
        own_losses: match reader {
            None => Vec::new(),
            Some(_) if defends => battle.defender_losses.clone(),
            Some(_) => battle.attacker_losses.clone(),
        },
        no_delay: battle.no_delay.filter(|_| defends),
    }
}

/// Whether it is a march, an attack or a scout, from which its side may have learnt something.
pub fn is_reconnaissance(event: &Event) -> bool {
    matches!(
        event,
        Event::March(_)
            | Event::Scouted { .. }
            | Event::Assault(_)
            | Event::OddsBattle(_)
            | Event::BattleReport(_)
            | Event::Delay(_)
            | Event::SlippedAway { .. }
    )
}
