//! The key to a battlefield. It leaves out what the battle does not have.

use super::ground::look;
use super::pieces;
use crate::hex::pointy::Hex;
use crate::render::svg::canvas::{Canvas, Fill, Paint, Point, point};
use crate::render::svg::colours::{BOURBON, GARIBALDINI, INK, PAPER, SEPIA, SHORE, WATER};
use crate::render::svg::frame::{self, Key};
use crate::rules::tactical::{Battlefield, Kind, Position, Terrain};

fn waterway(canvas: &mut Canvas, at: Point) {
    canvas.rect(at - point(22, 16), point(44, 32), Paint(PAPER, SEPIA, 1.0));
    canvas.rect(at - point(22, 7), point(44, 14), Paint(WATER, SHORE, 1.0));
}

/// Gives the bottom.
pub fn draw(
    canvas: &mut Canvas,
    field: &Battlefield,
    position: &Position,
    top: i32,
    width: i32,
) -> i32 {
    let has = |terrain| Hex::all().any(|hex| field.terrain(hex) == terrain);
    let fights = |kind| position.pieces.iter().any(|piece| piece.kind == kind);
    let ground = |terrain, art, scale| {
        move |c: &mut Canvas, at: Point| frame::swatch(c, at, look(terrain).0, art, scale)
    };
    let arm = |kind: Kind| {
        move |c: &mut Canvas, at: Point| c.stamp_with(kind.name(), at, "scale(.9)", Fill(INK))
    };
    let objectives = field.armies.iter().any(|army| !army.objectives.is_empty());
    let keys: [(bool, Key<'_>); _] = [
        (has(Terrain::Hill), ("hill", &ground(Terrain::Hill, "hill", 0.7))),
        (has(Terrain::Woods), ("woods", &ground(Terrain::Woods, "tree", 0.95))),
        (has(Terrain::Orchard), ("orchard", &ground(Terrain::Orchard, "orchard", 0.44))),
        (has(Terrain::Town), ("town", &ground(Terrain::Town, "town", 0.42))),
        (has(Terrain::Homestead), ("homestead", &ground(Terrain::Homestead, "homestead", 0.42))),
        (has(Terrain::Wall), ("wall", &ground(Terrain::Wall, "wall", 0.43))),
        (has(Terrain::Rough), ("impassable", &ground(Terrain::Rough, "crag", 0.85))),
        (has(Terrain::Beach), ("beach", &ground(Terrain::Beach, "beach", 0.42))),
        (has(Terrain::Waterway), ("waterway", &waterway)),
        (has(Terrain::Bridge), ("bridge", &|c, at| frame::swatch(c, at, WATER, "bridge", 0.55))),
        (true, ("fieldworks", &|c, at| frame::swatch(c, at, PAPER, "fieldworks", 0.35))),
        (fights(Kind::Infantry), ("infantry", &arm(Kind::Infantry))),
        (fights(Kind::Picciotti), ("picciotti", &arm(Kind::Picciotti))),
        (fights(Kind::Cavalry), ("cavalry", &arm(Kind::Cavalry))),
        (fights(Kind::Artillery), ("artillery", &arm(Kind::Artillery))),
        (
            fights(Kind::General),
            ("general", &|c, at| pieces::draw_general(c, at, Kind::General, BOURBON)),
        ),
        (
            fights(Kind::Garibaldi),
            ("Garibaldi", &|c, at| pieces::draw_general(c, at, Kind::Garibaldi, GARIBALDINI)),
        ),
        (fights(Kind::Warship), ("ship's marker", &|c, at| c.stamp("marker", at))),
        (fights(Kind::Train), ("aboard", &|c, at| pieces::draw_passenger(c, at, GARIBALDINI))),
        (field.railway.destination.is_some(), ("destination", &|c, at| c.stamp("station", at))),
        (
            objectives,
            ("medal to win", &|c, at| pieces::medal(c, at + point(4, 5), GARIBALDINI, false)),
        ),
        (objectives, ("held", &|c, at| pieces::medal(c, at + point(4, 5), GARIBALDINI, true))),
    ];
    frame::legend(canvas, &keys, GARIBALDINI, point(0, top), width)
}
