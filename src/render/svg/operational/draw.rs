//! A position and its latest events, made into a picture.

use super::action::Action;
use super::chart::Overlay;
use super::counters::{Counter, Morale, Stack, livery};
use super::crop::{Area, Cell, Span};
use super::framing;
use super::places::Place;
use super::sheet::Sheet;
use super::situation::Situation;
use super::spread;
use super::theatre::{Ground, River, Site, Theatre};
use crate::hex::flat::{self, Hex};
use crate::render::svg::frame::Header;
use crate::render::{self, Cue, Spread};
use crate::render::{Draw, Picture, Scene};
use crate::rules::errata::Side;
use crate::rules::operational::Event;
use crate::rules::operational::{Arm, Defence, Force, Map, Operational, Position, Terrain};
use crate::rules::{Description, Rules, View};
use std::cmp::Reverse;
use std::collections::BTreeMap;

impl Draw for Operational {
    fn draw(&self, scene: &Scene<'_, Self>) -> Picture {
        let sheet = sheet(self, scene);
        let mut sentences = in_words(self, scene.position, &sheet.header, &sheet.situation.places);
        sentences.splice(1..1, sheet.shading.iter().map(|it| it.in_words()));
        sheet.draw(&sentences)
    }

    fn ground(&self, _: &Position) -> Option<render::Ground> {
        Some(spread::ground(self))
    }

    fn spread(&self, scene: &Scene<'_, Self>) -> Option<Spread> {
        Some(spread::spread(self, scene))
    }

    fn cue(&self, position: &Position, event: &Event) -> Cue {
        spread::cue(self, position, event)
    }
}

pub fn sheet<'a>(rules: &'a Operational, scene: &Scene<'a, Operational>) -> Sheet<'a> {
    let position = scene.position;
    let mut header =
        Header::new(rules.heading(), rules.status(position), scene.banner, Side::BOTH.map(livery));
    header.when += &match position.turn > rules.turns {
        true => " (extra)".to_owned(),
        false => format!(" of {}", rules.turns),
    };
    header.when.extend(rules.date(position.turn).map(|date| format!(", {date}")));
    let overlay = Overlay::of(rules.board(position), scene.view);
    // The last turn's arrows would only hide a view's shading.
    let still = Scene { last_turn: &[], this_turn: &[], ..*scene };
    let situation = situation(rules, if overlay.is_some() { &still } else { scene });
    Sheet {
        header,
        panels: panels(&situation, scene.view, overlay.as_ref().map_or(&[], |it| &it.subject)),
        situation,
        shading: overlay.map(|it| it.shading),
        second_edition: rules.edition.second().is_some(),
        credit: rules.map.credit.as_deref(),
    }
}

pub fn situation<'a>(scenario: &'a Operational, scene: &Scene<'a, Operational>) -> Situation<'a> {
    let sources = Side::BOTH
        .iter()
        .zip(&scenario.armies)
        .flat_map(|(&side, army)| army.sources.iter().map(move |&hex| (hex.into(), livery(side))));
    Situation {
        theatre: theatre(&scenario.map),
        stacks: stacks(scenario, scene.position),
        places: Place::all(scenario, scene.position),
        sources: sources.collect(),
        action: Action::new(scenario, scene),
        unseen: scene.position.is_concealed().then(|| {
            let hexes = scenario.map.window.hexes();
            hexes.filter(|&hex| scene.position.is_unseen(hex)).map(Cell::from).collect()
        }),
    }
}

/// `marked` are the hexes that the `view` picks out.
pub fn panels(situation: &Situation<'_>, view: &View, marked: &[Cell]) -> Vec<Area> {
    let Situation { theatre, places, action, .. } = situation;
    match view {
        View::Report => {
            let battles = action.attacks.iter().flat_map(|&(from, to)| [from, to]);
            let busy: Vec<_> = situation.armies().map(|it| it.0).chain(battles).collect();
            let starts = action.ways.iter().filter_map(|way| way.cells.first().copied());
            let sights: Vec<_> = places.iter().map(|place| place.at).chain(starts).collect();
            framing::closing_in(theatre.map, &busy, &sights)
        }
        View::All => vec![theatre.map],
        View::Reach(..) | View::Threats(_) | View::Supply(_) | View::Aim { .. } => {
            vec![framing::around(theatre.map, marked)]
        }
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

pub fn theatre(map: &Map) -> Theatre<'_> {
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

pub fn counter<'a>(scenario: &Operational, force: &'a Force) -> Counter<'a> {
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
        let stack = stacks.entry(force.at.into()).or_default();
        stack.counters.push(counter(scenario, force));
        stack.defence = scenario.board(position).defence(force.at);
    }
    for stack in stacks.values_mut() {
        stack.counters.sort_by_key(|counter| Reverse(counter.strength));
    }
    for &sighting in position.sightings() {
        // A preview may march a force onto a marker.
        let stack = stacks.entry(sighting.at.into()).or_default();
        stack.sighting = stack.counters.is_empty().then_some(sighting);
    }
    for fort in &position.forts {
        stacks.entry(fort.at.into()).or_default().fort = Some((livery(fort.side), fort.cf));
    }
    stacks
}

fn in_words(
    scenario: &Operational,
    position: &Position,
    header: &Header,
    places: &[Place],
) -> Vec<String> {
    let place = |hex| scenario.map.word(hex);
    let mut sentences = vec![header.in_words()];
    sentences.extend(position.is_concealed().then(|| "What is not seen is shaded.".to_owned()));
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
            let order = match force.defence {
                Defence::Stand => String::new(),
                order => format!(", will {}", order.word()),
            };
            format!("{name} ({strength} CF{state}{order}) at {}", place(force.at))
        });
        let sightings = position.sightings().iter().filter(|it| it.side == side).map(|it| {
            let when = if it.in_sight { String::new() } else { format!(" on turn {}", it.turn) };
            format!("{} at {}{when}", it.size.phrase(), place(it.at))
        });
        list(name.clone(), forces.chain(sightings).collect());
    }
    list("Claims".to_owned(), places.iter().filter_map(Place::claim_in_words).collect());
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
