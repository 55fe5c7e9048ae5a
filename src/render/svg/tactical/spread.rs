//! A battle for the board in a browser.

use super::draw::{ART, BAND, draw_band, draw_pieces, header};
use super::{chart, ground};
use crate::hex::pointy::Hex;
use crate::render::Scene;
use crate::render::spread::{Cue, Ground, Site, Spread, named};
use crate::render::svg::canvas::{Canvas, put};
use crate::render::svg::frame::BORDER;
use crate::rules::tactical::{Edge, Event, Position, Roll, Side, Tactical};
use std::collections::BTreeMap;

pub fn ground(rules: &Tactical, position: &Position) -> Ground {
    let (field, size, mut svg) = (rules.field(position), ground::SIZE, Canvas::default());
    put!(svg, r#"{}<g transform="translate(-{BORDER} 0)">"#, ground::draw(field));
    for side in Side::BOTH {
        let north = field.armies[side].edge == Edge::North;
        draw_band(&mut svg, side, if north { -BAND } else { size.y });
    }
    put!(svg, "</g>");
    let site = |hex: Hex| {
        let (at, terrain) = (ground::centre(hex), field.terrain(hex).name());
        let about = field.place(hex).map_or(terrain.to_owned(), |it| format!("{it}, {terrain}"));
        (hex.to_string(), Site { x: at.x, y: at.y, about })
    };
    Ground {
        frame: [0, -BAND, size.x, size.y + 2 * BAND],
        art: ART,
        svg: svg.finish(),
        corners: ground::CORNERS.map(|it| [it.x, it.y]),
        hexes: Hex::all().map(site).collect(),
        credit: None,
    }
}

pub fn spread(rules: &Tactical, scene: &Scene<'_, Tactical>) -> Spread {
    let (position, field) = (scene.position, rules.field(scene.position));
    let (shading, mut svg) = (chart::shading(rules.board(position), scene.view), Canvas::default());
    draw_pieces(&mut svg, rules, scene, shading.as_ref());
    let mut troops: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (piece, hex) in position.on_board() {
        let (side, kind) = (piece.side.name(), piece.kind.name());
        let name = field.name(piece.id).map(|name| format!("{name}: ")).unwrap_or_default();
        let full = field.numbers.unit(piece.kind).figures.0;
        troops.entry(hex.to_string()).or_default().push(match piece.kind.is_general() {
            true => format!("{name}a general of the {side}"),
            false => format!("{name}{kind} of the {side}, {} of {full}", piece.strength),
        });
    }
    Spread {
        ground: position.battle,
        armies: named(troops.keys()),
        troops,
        key: shading.map(|it| it.key()).unwrap_or_default(),
        ..header(rules, scene).spread(svg)
    }
}

pub fn cue(event: &Event) -> Cue {
    let faces = |roll: &Option<Roll>| {
        let faces = roll.iter().flat_map(|roll| &roll.faces);
        faces.map(|face| format!("{face:?}").to_lowercase()).collect()
    };
    let on = |hex: &Hex| Cue { at: Some(hex.to_string()), ..Cue::default() };
    match event {
        Event::Moved { path, .. } | Event::Retreated { path, .. } => {
            Cue { path: named(path), ..Cue::default() }
        }
        Event::Advanced { from, to, .. } | Event::Recalled { from, to, .. } => {
            Cue { path: named([from, to]), ..Cue::default() }
        }
        Event::Attacked(attack) => {
            Cue { from: named([attack.from]), dice: faces(&attack.roll), ..on(&attack.at) }
        }
        Event::Sniped { at, roll, .. } => Cue { dice: faces(roll), ..on(at) },
        Event::CardPlayed { roll, .. } => Cue { dice: faces(roll), ..Cue::default() },
        Event::Lost { at, lost, .. } => Cue { lost: (*lost).into(), ..on(at) },
        Event::Eliminated { at, .. } => Cue { falls: true, ..on(at) },
        Event::Objective { at, .. } | Event::Built { at, .. } | Event::Restored { at, .. } => {
            on(at)
        }
        _ => Cue::default(),
    }
}
