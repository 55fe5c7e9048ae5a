//! The fog of a double-blind game: a veil over what is not seen, and the enemy as far as it is known.

use super::counters::{arm, livery};
use super::crop::{Area, CORNERS, Cell};
use crate::render::svg::canvas::{Canvas, Paint, Point, ROUND, point, put};
use crate::render::svg::colours::{FOG, INK, SEPIA};
use crate::render::svg::land::{Region, hexsides};
use crate::render::svg::lettering::Type;
use crate::rules::operational::{Sighting, Size};
use std::collections::BTreeSet;

const PLATE: Point = point(72, 50);
const VEIL: &str = r#"fill-opacity=".3""#;
const DASHES: &str = r#"stroke-dasharray="7 5""#;

/// Shades the hexes of `panel` that are `unseen`, and draws the edge of sight.
pub fn veil(canvas: &mut Canvas, panel: Area, unseen: &BTreeSet<Cell>) {
    let (dark, seen): (Vec<_>, Vec<_>) = panel.cells().partition(|cell| unseen.contains(cell));
    let [dark, seen] = [dark, seen].map(|cells| cells.into_iter().map(Cell::centre));
    // The slivers of hexes outside the panel show no pieces, so they are veiled too.
    let (corner, Point { x, y }) = (panel.corner(), panel.size());
    let holes = Region::new(seen.clone(), &CORNERS).sharp();
    put!(
        canvas,
        r#"<path d="M{corner}h{x}v{y}h-{x}Z{holes}" fill="{FOG}" fill-rule="evenodd" {VEIL}/>"#
    );
    let shaded: BTreeSet<_> = dark.flat_map(|at| hexsides(at, &CORNERS)).collect();
    let mut edge = Canvas::default();
    let sides = seen.flat_map(|at| hexsides(at, &CORNERS));
    sides.filter(|&(a, b)| shaded.contains(&(b, a))).for_each(|(a, b)| edge.line([a, b]));
    canvas.stroke(&edge, FOG, 2.5, ROUND);
}

pub fn draw_veil_sample(canvas: &mut Canvas, at: Point) {
    canvas.rect(
        at - point(22, 16),
        point(44, 32),
        format_args!("{} {VEIL}", Paint(FOG, SEPIA, 1.0)),
    );
}

/// A counter with a size in place of a name. A marker's is pale and broken, and bears its turn.
pub fn draw_sighting(canvas: &mut Canvas, at: Point, sighting: &Sighting) {
    let ink = draw_plate(canvas, at, PLATE, sighting);
    let word = ["small", "medium", "large", "cavalry"][sighting.size as usize];
    let size = if word.len() > 5 { 18 } else { 22 };
    canvas.text(at + point(0, -4), Type::bold(size).colour(ink).within(68), word);
    if sighting.in_sight {
        draw_size(canvas, at + point(0, 12), sighting, ink, 7);
    } else {
        let turn = format!("turn {}", sighting.turn);
        canvas.text(at + point(0, 18), Type::bold(19).colour(ink).within(66), &turn);
    }
}

/// The same in small, for the key.
pub fn draw_sample(canvas: &mut Canvas, at: Point, sighting: &Sighting) {
    let ink = draw_plate(canvas, at, point(44, 26), sighting);
    if sighting.in_sight {
        draw_size(canvas, at, sighting, ink, 5);
    }
}

/// Gives the colour that reads well on it.
fn draw_plate(canvas: &mut Canvas, at: Point, size: Point, sighting: &Sighting) -> &'static str {
    let side = livery(sighting.side);
    if sighting.in_sight {
        canvas.plate(at, size, side, side.coat);
        return side.facing;
    }
    let (corner, paint) = (if side.rounded { 12 } else { 0 }, Paint(side.faded, side.trim, 2.5));
    let top_left = at - point(size.x / 2, size.y / 2);
    canvas.rect(top_left, size, format_args!(r#"rx="{corner}" {paint} {DASHES}"#));
    INK
}

/// One to three dots, which are hollow if it has no zone.
fn draw_size(canvas: &mut Canvas, at: Point, sighting: &Sighting, ink: &str, radius: i32) {
    let dots = match sighting.size {
        Size::Small => 1,
        Size::Medium => 2,
        Size::Large => 3,
        Size::Cavalry => return arm(canvas, at, true, ink, 1.1),
    };
    let fill = if sighting.zone == Some(true) { ink } else { "none" };
    for dot in 0..dots {
        let centre = at + point((2 * dot + 1 - dots) * (radius + 2), 0);
        canvas.disc(centre, radius - 1, Paint(fill, ink, 2.0));
    }
}
