//! The chances of a march or an attack, found by carrying it out on every throw of the dice.

use crate::dice::every_throw;
use crate::hex::flat::Hex;
use crate::rules::errata::{MarchResult, Side};
use crate::rules::operational::fog::assault;
use crate::rules::operational::play::{losses, turn};
use crate::rules::operational::{Action, BattleResult, Board, Event, Force, Order, Play, Position};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub enum Forecast {
    March {
        ends: Vec<Chanced<MarchEnd>>,
    },
    Attack(Prospects),
    /// An attack in the fog.
    Assault {
        weakest: Prospects,
        strongest: Prospects,
    },
}

#[derive(Debug, Serialize)]
pub struct Chanced<T> {
    pub chance: f64,
    #[serde(flatten)]
    pub outcome: T,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct MarchEnd {
    pub result: MarchResult,
    pub at: Hex,
    pub moved: bool,
    pub lost: u32,
    pub demoralized: bool,
    pub tired: bool,
    pub supplied: bool,
}

#[derive(Debug, Serialize)]
pub struct Prospects {
    /// From the attacker's worst to his best.
    pub ends: Vec<Chanced<AttackEnd>>,
    /// The chance that no enemy is left in the hex.
    pub cleared: f64,
    /// Whether any throw wins the battle or the hex.
    pub can_succeed: bool,
    /// On average, the attacker's first.
    pub lost: [f64; 2],
}

#[derive(Debug, PartialEq, Serialize)]
pub struct AttackEnd {
    pub verdict: Verdict,
    /// The attacker's CFs, and the defender's with his fort's.
    pub lost: [u32; 2],
    /// What it does to the attacker's Will, and to the defender's.
    pub will: [i32; 2],
    pub fate: Fate,
    pub cleared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    SlipAway,
    // An exchange of fire, in the first edition.
    AttackersBeaten,
    NeitherBeaten,
    DefendersBeaten,
    #[serde(untagged)]
    Table(BattleResult),
}

/// What becomes of the defenders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Fate {
    pub retreat: Option<Hex>,
    pub held: bool,
    pub cut_out: bool,
    pub surrendered: bool,
}

/// Nothing for an order that throws no die of its own, or that would be refused.
pub fn forecast(board: Board<'_>, order: &Order) -> Option<Forecast> {
    match &order.action {
        Action::March(_) => Some(Forecast::March { ends: ends(board, order, march_end)? }),
        Action::Attack(attack) if board.position.is_concealed() => {
            let against = |position: Position| match forecast(board.game.board(&position), order)? {
                Forecast::Attack(prospects) => Some(prospects),
                _ => None,
            };
            let [weakest, strongest] = assault::extremes(board, attack.target).map(against);
            Some(Forecast::Assault { weakest: weakest?, strongest: strongest? })
        }
        Action::Attack(attack) => {
            let end = |after: Board<'_>, it: &[Event]| attack_end(board, after, attack.target, it);
            Some(Forecast::Attack(prospects(ends(board, order, end)?)))
        }
        _ => None,
    }
}

fn ends<T: PartialEq>(
    Board { game, position }: Board<'_>,
    order: &Order,
    end: impl Fn(Board<'_>, &[Event]) -> Option<T>,
) -> Option<Vec<Chanced<T>>> {
    let outcomes = every_throw(|luck| {
        let (position, events) = (&mut position.clone(), &mut Vec::new());
        turn::carry_out(&mut Play { game, position, luck, events }, order).ok()?;
        end(game.board(position), events)
    });
    let mut ends: Vec<Chanced<T>> = Vec::new();
    for (chance, outcome) in outcomes {
        let outcome = outcome?;
        match ends.iter_mut().find(|it| it.outcome == outcome) {
            Some(same) => same.chance += chance,
            None => ends.push(Chanced { chance, outcome }),
        }
    }
    Some(ends)
}

fn march_end(after: Board<'_>, events: &[Event]) -> Option<MarchEnd> {
    let Event::March(march) = events.first()? else { return None };
    let at = *march.path.last()?;
    Some(MarchEnd {
        result: march.result,
        at,
        moved: march.path.len() > 1,
        lost: losses::total(&march.losses),
        demoralized: march.demoralized,
        tired: march.tired,
        supplied: after.supply_lines(march.side).reach(at),
    })
}

fn attack_end(
    before: Board<'_>,
    after: Board<'_>,
    target: Hex,
    events: &[Event],
) -> Option<AttackEnd> {
    let side = before.position.to_move;
    let (mut verdict, mut fate) = (None, Fate::default());
    for event in events {
        match event {
            Event::Delay(delay) if delay.slipped => verdict = Some(Verdict::SlipAway),
            Event::OddsBattle(battle) => verdict = battle.result.map(Verdict::Table),
            Event::Battle(battle) => {
                verdict = Some(match battle.beaten {
                    Some(beaten) if beaten == side => Verdict::AttackersBeaten,
                    Some(_) => Verdict::DefendersBeaten,
                    None => Verdict::NeitherBeaten,
                });
            }
            Event::Retreat { path, .. } => fate.retreat = path.last().copied(),
            Event::Held { .. } => fate.held = true,
            Event::CutOut { .. } => fate.cut_out = true,
            Event::Surrendered { .. } => fate.surrendered = true,
            _ => {}
        }
    }
    let (was, now, sides) = (before.position, after.position, [side, side.enemy()]);
    Some(AttackEnd {
        verdict: verdict?,
        lost: sides.map(|side| cf(was, side) - cf(now, side)),
        will: sides.map(|side| now.will[side] as i32 - was.will[side] as i32),
        fate,
        cleared: now.occupant(target) != Some(side.enemy()),
    })
}

fn cf(position: &Position, side: Side) -> u32 {
    let forts = position.forts.iter().filter(|fort| fort.side == side).map(|fort| fort.cf);
    position.forces_of(side).map(Force::cf).chain(forts).sum()
}

fn prospects(mut ends: Vec<Chanced<AttackEnd>>) -> Prospects {
    ends.sort_by_key(|it| it.outcome.verdict);
    let mean = |value: &dyn Fn(&AttackEnd) -> u32| {
        ends.iter().map(|it| it.chance * f64::from(value(&it.outcome))).sum()
    };
    let wins = |end: &AttackEnd| {
        end.cleared
            || end.verdict == Verdict::DefendersBeaten
            || end.verdict >= Verdict::Table(BattleResult::PushedBack)
    };
    Prospects {
        cleared: mean(&|end| end.cleared.into()),
        can_succeed: ends.iter().any(|it| wins(&it.outcome)),
        lost: [0, 1].map(|side| mean(&|end| end.lost[side])),
        ends,
    }
}
