//! The marches, battles and losses of the last turn, from its events.

use super::counters::livery;
use super::crop::Cell;
use crate::hex::flat::Hex;
use crate::render::Scene;
use crate::render::svg::colours::Livery;
use crate::render::svg::marks::Gait;
use crate::rules::errata::Side;
use crate::rules::operational::{
    Attacker, Battle, BattleReport, Change, Event, Force, OddsBattle, Operational, Passage, Plight,
    Position,
};
use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};

pub struct Way {
    pub side: Livery,
    pub gait: Gait,
    pub cells: Vec<Cell>,
}

pub struct Action<'a> {
    scenario: &'a Operational,
    position: &'a Position,
    /// Those of the latest battle, whose losses may go on after it.
    defenders: Vec<SmolStr>,
    /// An attack's arrow stands for the advance that followed it.
    advances: Vec<(Side, [Hex; 2])>,
    /// In the fog, losses that are told only as a total. They go with their troops while those are seen.
    totals: BTreeMap<Hex, (Side, u32)>,
    pub ways: Vec<Way>,
    pub attacks: BTreeSet<(Cell, Cell)>,
    pub losses: BTreeMap<Cell, u32>,
    /// Where a side lost all that it had there.
    pub graves: BTreeMap<Cell, Side>,
}

impl<'a> Action<'a> {
    pub fn new(scenario: &'a Operational, scene: &Scene<'a, Operational>) -> Self {
        let position = scene.position;
        let mut action = Self {
            scenario,
            position,
            defenders: Vec::new(),
            advances: Vec::new(),
            totals: BTreeMap::new(),
            ways: Vec::new(),
            attacks: BTreeSet::new(),
            losses: BTreeMap::new(),
            graves: BTreeMap::new(),
        };
        scene.last_turn.iter().for_each(|event| action.add(event));
        // Two turns' battles together could not be told apart.
        let is_attack = |event: &Event| {
            matches!(
                event,
                Event::Battle(_)
                    | Event::OddsBattle(_)
                    | Event::Delay(_)
                    | Event::BattleReport(_)
                    | Event::Assault(_)
            )
        };
        if scene.this_turn.iter().any(is_attack) {
            for (side, path) in std::mem::take(&mut action.advances) {
                action.go(side, Gait::Advance, &path);
            }
            action.attacks.clear();
            action.losses.clear();
            action.totals.clear();
            action.graves.clear();
        }
        scene.this_turn.iter().for_each(|event| action.add(event));
        for (at, (side, lost)) in std::mem::take(&mut action.totals) {
            if lost > 0 && position.occupant(at) != Some(side.enemy()) {
                *action.losses.entry(at.into()).or_default() += lost;
            }
        }
        action
    }

    fn add(&mut self, event: &Event) {
        match event {
            Event::March(march) => {
                self.go(march.side, Gait::Advance, &march.path);
                let start = march.path.first().copied().unwrap_or(march.to);
                self.lose(march.side, &march.losses, std::slice::from_ref(&march.force), start);
            }
            Event::Advance { side, from, to, .. } => self.advances.push((*side, [*from, *to])),
            Event::Retreat { side, path, .. } => self.go(*side, Gait::Retreat, path),
            Event::Battle(battle) => self.add_battle(battle),
            Event::OddsBattle(battle) => self.add_odds_battle(battle),
            Event::Delay(delay) => self.attack(&delay.attackers, delay.at),
            Event::Held { side, at, losses, .. } | Event::CutOut { side, at, losses, .. } => {
                let comrades = self.defenders.clone();
                self.lose(*side, losses, &comrades, *at);
            }
            Event::Surrendered { side, at, losses } => self.lose(*side, losses, &[], *at),
            Event::Trapped { side, at, surrendered, losses, .. } => {
                self.lose(*side, surrendered, &[], *at);
                self.lose(*side, losses, &[], *at);
            }
            Event::Supply(supply) => {
                self.lose(supply.side, &supply.losses, &supply.forces, supply.at)
            }
            Event::Siege { side, at, lost, .. } => self.mark(side.enemy(), *at, *lost),
            Event::Assault(assault) => self.attack(&assault.attackers, assault.target),
            Event::BattleReport(report) => self.add_report(report),
            Event::Passage(passage) => self.add_passage(passage),
            &Event::Toll { side, at, plight: Plight::Surrendered, .. } => self.bury(side, at),
            &Event::Toll { side, at, cf, .. } => self.totals.entry(at).or_insert((side, 0)).1 += cf,
            _ => {}
        }
    }

    fn add_report(&mut self, report: &BattleReport) {
        let BattleReport { side, target, ref attackers, .. } = *report;
        self.attacks.extend(attackers.iter().map(|it| (it.at.into(), target.into())));
        let defence = report.defence.as_ref();
        let defenders = defence.map(|it| (side.enemy(), &it.forces, it.lost));
        for (side, forces, lost) in [(side, attackers, report.lost)].into_iter().chain(defenders) {
            let Some(first) = forces.first() else { continue };
            if !self.position.hides(side) {
                self.defenders = forces.iter().map(|it| it.force.clone()).collect();
                self.lose(side, &report.own_losses, &self.defenders.clone(), first.at);
            } else if lost >= forces.iter().map(|it| it.cf).sum() {
                self.bury(side, first.at);
            } else {
                self.totals.entry(first.at).or_insert((side, 0)).1 += lost;
            }
        }
        self.mark(side.enemy(), target, defence.map_or(0, |it| it.fort_loss));
    }

    fn add_passage(&mut self, passage: &Passage) {
        let path: Vec<_> = passage.seen.iter().copied().chain(passage.lost_at).collect();
        self.go(passage.side, if passage.retreat { Gait::Retreat } else { Gait::Advance }, &path);
        if let (true, &[first, .., last]) = (passage.set_out, &path[..])
            && let Some(total) = self.totals.remove(&first)
        {
            self.totals.insert(last, total);
        }
    }

    fn bury(&mut self, side: Side, at: Hex) {
        self.totals.remove(&at);
        self.graves.insert(at.into(), side);
    }

    fn go(&mut self, side: Side, gait: Gait, path: &[Hex]) {
        let cells = path.iter().map(|&hex| hex.into()).collect();
        self.ways.push(Way { side: livery(side), gait, cells });
    }

    fn attack(&mut self, attackers: &[Attacker], target: Hex) {
        self.attacks.extend(attackers.iter().map(|it| (it.from.into(), target.into())));
    }

    fn add_odds_battle(&mut self, battle: &OddsBattle) {
        let OddsBattle { side, target, ref attackers, ref defenders, .. } = *battle;
        self.attack(attackers, target);
        let from = attackers.first().map_or(target, |attacker| attacker.from);
        let forces: Vec<_> = attackers.iter().map(|attacker| attacker.force.clone()).collect();
        self.lose(side, &battle.attacker_losses, &forces, from);
        self.lose(side.enemy(), &battle.defender_losses, defenders, target);
        self.mark(side.enemy(), target, battle.fort_loss);
        self.defenders.clone_from(defenders);
    }

    fn add_battle(&mut self, battle: &Battle) {
        self.attack(&battle.attackers, battle.target);
        let from = battle.attackers.first().map_or(battle.target, |attacker| attacker.from);
        let attackers: Vec<_> =
            battle.attackers.iter().map(|attacker| attacker.force.clone()).collect();
        for fire in &battle.fires {
            let (forces, at) = if fire.side == battle.side {
                (&battle.defenders, battle.target)
            } else {
                (&attackers, from)
            };
            self.lose(fire.side.enemy(), &fire.losses, forces, at);
            self.mark(fire.side.enemy(), battle.target, fire.fort_loss);
        }
    }

    /// A loss goes with the unit that bore it, or else with its `comrades`, or stays where it `fell`.
    fn lose(&mut self, side: Side, losses: &[Change], comrades: &[SmolStr], fell: Hex) {
        let forces = self.position.forces_of(side);
        for loss in losses {
            let has_it = |force: &&Force| {
                force.units.iter().any(|unit| self.scenario.card(unit.id).id == loss.unit)
            };
            let force = forces
                .clone()
                .find(has_it)
                .or_else(|| forces.clone().find(|force| comrades.contains(&force.id)));
            self.mark(side, force.map_or(fell, |force| force.at), loss.cf);
        }
    }

    /// A loss is never pinned on the enemy who took the hex.
    fn mark(&mut self, side: Side, at: Hex, lost: u32) {
        if lost > 0 && self.position.occupant(at) == Some(side) {
            *self.losses.entry(at.into()).or_default() += lost;
        } else if lost > 0 {
            self.graves.insert(at.into(), side);
        }
    }
}
