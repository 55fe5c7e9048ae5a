//! The marches, battles and losses of the last turn, from its events.

use super::crop::{Area, Cell};
use super::livery;
use crate::hex::flat::Hex;
use crate::render::Scene;
use crate::render::canvas::{Canvas, Point, point};
use crate::render::colours::Livery;
use crate::render::marks::Gait;
use crate::rules::errata::Side;
use crate::rules::operational::events::{Battle, Change};
use crate::rules::operational::{Event, Operational, Position};
use std::collections::BTreeMap;

/// Arrows that run north or south keep clear of the hexes' numbers.
const SWERVE: Point = point(-36, 0);

pub struct Action<'a> {
    scenario: &'a Operational,
    position: &'a Position,
    trails: Vec<(Livery, Gait, Vec<Hex>)>,
    attacks: Vec<(Hex, Hex)>,
    losses: BTreeMap<Hex, u32>,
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
        };
        scene.last_turn.iter().for_each(|event| action.add(event));
        // Two turns' battles together could not be told apart.
        if scene.this_turn.iter().any(|event| matches!(event, Event::Battle(_))) {
            action.attacks.clear();
            action.losses.clear();
        }
        scene.this_turn.iter().for_each(|event| action.add(event));
        action
    }

    fn add(&mut self, event: &Event) {
        match event {
            Event::March(march) => {
                self.trails.push((livery(march.side), Gait::Advance, march.path.clone()));
                self.lose(
                    march.side,
                    &march.losses,
                    march.path.first().copied().unwrap_or(march.to),
                );
            }
            Event::Advance { side, from, to, .. } => {
                self.trails.push((livery(*side), Gait::Advance, vec![*from, *to]))
            }
            Event::Retreat { side, path, .. } => {
                self.trails.push((livery(*side), Gait::Retreat, path.clone()))
            }
            Event::Battle(battle) => self.add_battle(battle),
            Event::Trapped { side, at, surrendered, losses, .. } => {
                self.lose(*side, surrendered, *at);
                self.lose(*side, losses, *at);
            }
            Event::Supply(supply) => self.lose(supply.side, &supply.losses, supply.at),
            Event::Siege { at, lost, .. } => self.mark(*at, *lost),
            _ => {}
        }
    }

    fn add_battle(&mut self, battle: &Battle) {
        self.attacks.extend(battle.attackers.iter().map(|attacker| (attacker.from, battle.target)));
        let from = battle.attackers.first().map_or(battle.target, |attacker| attacker.from);
        for fire in &battle.fires {
            let at = if fire.side == battle.side { battle.target } else { from };
            self.lose(fire.side.enemy(), &fire.losses, at);
            self.mark(battle.target, fire.fort_loss);
        }
    }

    /// A loss goes with the unit that bore it, or stays where the unit `fell`.
    fn lose(&mut self, side: Side, losses: &[Change], fell: Hex) {
        for loss in losses {
            let mut forces = self.position.forces_of(side);
            let force = forces.find(|force| {
                force.units.iter().any(|unit| self.scenario.card(unit.id).id == loss.unit)
            });
            self.mark(force.map_or(fell, |force| force.at), loss.cf);
        }
    }

    fn mark(&mut self, at: Hex, lost: u32) {
        if lost > 0 {
            *self.losses.entry(at).or_default() += lost;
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
            canvas.loss(Cell::from(hex).centre() + point(-46, 4), lost);
        }
    }
}
