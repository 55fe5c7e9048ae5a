//! The marches, battles and losses of the last turn, from its events.

use super::counters::livery;
use super::crop::{Area, Cell};
use crate::hex::flat::Hex;
use crate::render::Scene;
use crate::render::svg::canvas::{Canvas, Point, point};
use crate::render::svg::colours::Livery;
use crate::render::svg::marks::Gait;
use crate::rules::errata::Side;
use crate::rules::operational::{Battle, Change, Event, Force, Operational, Position};
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// Arrows that run north or south keep clear of the hexes' numbers.
const SWERVE: Point = point(-36, 0);

pub struct Action<'a> {
    scenario: &'a Operational,
    position: &'a Position,
    trails: Vec<(Livery, Gait, Vec<Hex>)>,
    attacks: Vec<(Hex, Hex)>,
    losses: BTreeMap<Hex, u32>,
    /// Where a side lost all that it had there.
    graves: BTreeMap<Hex, Side>,
}

impl<'a> Action<'a> {
    pub fn new(scenario: &'a Operational, scene: &Scene<'a, Operational>) -> Self {
        let position = scene.position;
        let mut action = Self {
            scenario,
            position,
            trails: Vec::new(),
            attacks: Vec::new(),
            losses: BTreeMap::new(),
            graves: BTreeMap::new(),
        };
        scene.last_turn.iter().for_each(|event| action.add(event));
        // Two turns' battles together could not be told apart.
        if scene.this_turn.iter().any(|event| matches!(event, Event::Battle(_))) {
            action.attacks.clear();
            action.losses.clear();
            action.graves.clear();
        }
        scene.this_turn.iter().for_each(|event| action.add(event));
        action
    }

    fn add(&mut self, event: &Event) {
        match event {
            Event::March(march) => {
                self.trails.push((livery(march.side), Gait::Advance, march.path.clone()));
                let start = march.path.first().copied().unwrap_or(march.to);
                self.lose(march.side, &march.losses, std::slice::from_ref(&march.force), start);
            }
            Event::Advance { side, from, to, .. } => {
                self.trails.push((livery(*side), Gait::Advance, vec![*from, *to]))
            }
            Event::Retreat { side, path, .. } => {
                self.trails.push((livery(*side), Gait::Retreat, path.clone()))
            }
            Event::Battle(battle) => self.add_battle(battle),
            Event::Trapped { side, at, surrendered, losses, .. } => {
                self.lose(*side, surrendered, &[], *at);
                self.lose(*side, losses, &[], *at);
            }
            Event::Supply(supply) => {
                self.lose(supply.side, &supply.losses, &supply.forces, supply.at)
            }
            Event::Siege { side, at, lost, .. } => self.mark(side.enemy(), *at, *lost),
            _ => {}
        }
    }

    fn add_battle(&mut self, battle: &Battle) {
        self.attacks.extend(battle.attackers.iter().map(|attacker| (attacker.from, battle.target)));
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
            *self.losses.entry(at).or_default() += lost;
        } else if lost > 0 {
            self.graves.insert(at, side);
        }
    }

    /// These go under the counters. A march that crosses the panel's edge is drawn as far as that edge.
    pub fn draw_trails(&self, canvas: &mut Canvas, panel: Area) {
        for &(side, gait, ref way) in &self.trails {
            let mut points = Vec::new();
            for (&from, &to) in way.iter().zip(way.iter().skip(1)) {
                let (from, to) = (Cell::from(from), Cell::from(to));
                let edge = from.centre().midway(to.centre());
                if points.is_empty() && (panel.holds(from) || panel.holds(to)) {
                    points.push(if panel.holds(from) { from.centre() } else { edge });
                }
                if panel.holds(to) {
                    if panel.holds(from) && from.column == to.column {
                        points.push(edge + SWERVE);
                    }
                    points.push(to.centre());
                } else if panel.holds(from) {
                    points.push(edge);
                    canvas.trail(&std::mem::take(&mut points), 0.0, side, gait);
                }
            }
            let occupied = way.last().is_some_and(|&end| self.position.occupant(end).is_some());
            canvas.trail(&points, if occupied { 38.0 } else { 8.0 }, side, gait);
        }
    }

    pub fn draw_battles(&self, canvas: &mut Canvas, panel: Area) {
        for &(from, to) in &self.attacks {
            let (from, to) = (Cell::from(from), Cell::from(to));
            if panel.holds(from) && panel.holds(to) {
                let aside = if from.column == to.column { SWERVE } else { point(0, 0) };
                canvas.assault(from.centre() + aside, to.centre() + aside, 36.0);
            }
        }
        for (&hex, &lost) in self.losses.iter().filter(|(hex, _)| panel.holds((**hex).into())) {
            canvas.loss(self.beside(hex), lost);
        }
        for (&hex, &side) in self.graves.iter().filter(|(hex, _)| panel.holds((**hex).into())) {
            let aside =
                if self.position.occupant(hex).is_some() { point(-43, -36) } else { point(0, 0) };
            canvas.grave(Cell::from(hex).centre() + aside, livery(side));
        }
    }

    /// Where a mark hides no force's name.
    fn beside(&self, hex: Hex) -> Point {
        let stacked = self.position.forces.iter().filter(|force| force.at == hex).count() > 1;
        Cell::from(hex).centre() + if stacked { point(-43, -41) } else { point(-46, 4) }
    }
}
