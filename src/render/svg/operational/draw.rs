//! A position and its latest events, made into a picture.

use super::action::Action;
use super::counters::{Counter, Morale, livery};
use super::crop::{Area, Cell, Span};
use super::sheet::{Objective, Sheet, Stack};
use super::theatre::{Ground, River, Site, Theatre};
use crate::hex::flat::{self, Hex};
use crate::render::svg::frame::Header;
use crate::render::{Draw, Picture, Scene};
use crate::rules::errata::Side;
use crate::rules::operational::{Arm, Force, Map, Operational, Position, Terrain};
use crate::rules::{Description, Rules};
use std::cmp::Reverse;
use std::collections::BTreeMap;

impl Draw for Operational {
    fn draw(&self, scene: &Scene<'_, Self>) -> Picture {
        let position = scene.position;
        let mut header = Header::new(
            self.heading(),
            self.status(position),
            scene.banner,
            Side::BOTH.map(livery),
        );
        header.when += &format!(" of {}", self.turns);
        header.when.extend(self.date(position.turn).map(|date| format!(", {date}")));
        let sentences = in_words(self, position, &header);

        let holders = self.objectives.iter().zip(&position.holders);
        let objectives = holders.map(|(objective, holder)| Objective {
            at: objective.at.into(),
            value: objective.value,
            holder: holder.map(livery),
        });
        let sources = Side::BOTH.iter().zip(&self.armies).flat_map(|(&side, army)| {
            army.sources.iter().map(move |&hex| (hex.into(), livery(side)))
        });
        let sheet = Sheet {
            header,
            theatre: theatre(&self.map),
            credit: self.map.credit.as_deref(),
            stacks: stacks(self, position),
            objectives: objectives.collect(),
            sources: sources.collect(),
            action: Action::new(self, scene),
        };
        sheet.draw(&sentences)
    }
}

impl From<Hex> for Cell {
    fn from(hex: Hex) -> Self {
        Self { column: hex.column().into(), row: hex.row().into() }
    }
}

impl From<flat::Area> for Area {
    fn from(area: flat::Area) -> Self {
        let (first, last) = (Cell::from(area.top_left), Cell::from(area.bottom_right));
        Self { columns: Span(first.column, last.column), rows: Span(first.row, last.row) }
    }
}

fn theatre(map: &Map) -> Theatre<'_> {
    let sites = map.sheet.hexes().map(|hex| {
        let cell = &map.cells[hex];
        let ground = match cell.terrain {
            Terrain::Clear => Ground::Clear,
            Terrain::Hills => Ground::Hills,
            Terrain::Marsh => Ground::Marsh,
            Terrain::Pass => Ground::Pass,
            Terrain::Mountain => Ground::Mountain,
            Terrain::Lake | Terrain::Sea => Ground::Water,
        };
        Site { ground, city: cell.city, fortress: cell.fort_site, name: map.name(hex) }
    });
    let hexsides = |sides: &[flat::Hexside]| {
        sides.iter().map(|side| side.hexes().map(Cell::from).into()).collect()
    };
    let rivers = map.rivers.iter().map(|river| River {
        name: river.name.as_deref(),
        great: river.great,
        hexsides: hexsides(&river.hexsides),
        bridges: hexsides(&river.bridges),
    });
    Theatre {
        map: map.window.into(),
        surveyed: map.sheet.into(),
        sites: sites.collect(),
        rivers: rivers.collect(),
        railways: map
            .railways
            .iter()
            .map(|line| line.track.iter().map(|&hex| hex.into()).collect())
            .collect(),
        waters: map.waters.iter().map(|water| (water.at.into(), water.name.as_str())).collect(),
    }
}

fn counter<'a>(scenario: &Operational, force: &'a Force) -> Counter<'a> {
    Counter {
        side: livery(force.side),
        name: &force.id,
        strength: force.cf(),
        cavalry: force.units.iter().all(|unit| scenario.card(unit.id).arm == Arm::Cavalry),
        morale: match (force.has_demoralized(), force.is_steady()) {
            (false, _) => Morale::Steady,
            (true, true) => Morale::Shaken,
            (true, false) => Morale::Demoralized,
        },
    }
}

/// The strongest force of a hex is on top.
fn stacks<'a>(scenario: &Operational, position: &'a Position) -> BTreeMap<Cell, Stack<'a>> {
    let mut stacks: BTreeMap<Cell, Stack<'_>> = BTreeMap::new();
    for force in &position.forces {
        stacks.entry(force.at.into()).or_default().counters.push(counter(scenario, force));
    }
    for stack in stacks.values_mut() {
        stack.counters.sort_by_key(|counter| Reverse(counter.strength));
    }
    for fort in &position.forts {
        stacks.entry(fort.at.into()).or_default().fort = Some((livery(fort.side), fort.cf));
    }
    stacks
}

fn in_words(scenario: &Operational, position: &Position, header: &Header) -> Vec<String> {
    let place = |hex| scenario.map.word(hex);
    let mut sentences = vec![header.in_words()];
    let mut list = |heading: String, items: Vec<String>| {
        if !items.is_empty() {
            sentences.push(format!("{heading}: {}.", items.join("; ")));
        }
    };
    let sides = || Side::BOTH.into_iter().zip(header.sides.iter().map(|side| &side.name));
    for (side, name) in sides() {
        let forces = position.forces_of(side).map(|force| {
            let Counter { name, strength, morale, .. } = counter(scenario, force);
            let state = match morale {
                Morale::Steady => "",
                Morale::Shaken => ", partly demoralized",
                Morale::Demoralized => ", demoralized",
            };
            format!("{name} ({strength} CF{state}) at {}", place(force.at))
        });
        list(name.clone(), forces.collect());
    }
    for (side, name) in sides() {
        let forts = position.forts.iter().filter(|fort| fort.side == side);
        list(
            format!("Forts of the {name}"),
            forts.map(|fort| format!("{} ({} CF)", place(fort.at), fort.cf)).collect(),
        );
        let held = scenario
            .objectives
            .iter()
            .zip(&position.holders)
            .filter(|(_, holder)| **holder == Some(side));
        list(format!("The {name} hold"), held.map(|(objective, _)| place(objective.at)).collect());
    }
    sentences
}
