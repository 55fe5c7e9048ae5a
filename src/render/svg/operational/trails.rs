//! The arrows of marches and retreats.

use super::action::Way;
use super::counters::STATION;
use super::crop::{Area, Cell};
use super::room::{Patch, Room};
use crate::render::svg::canvas::{Canvas, Point, point};
use crate::render::svg::colours::Livery;
use crate::render::svg::marks::Gait;

const HEAD: Point = point(18, 18);
/// How far an attack's arrow may stand from the middle of its hexside.
const SLIDE: i32 = 38;

/// As much of a way as runs unbroken on one panel.
pub struct Trail {
    side: Livery,
    gait: Gait,
    points: Vec<Point>,
    pub cells: Vec<Cell>,
    /// None if it runs off the panel.
    pub head: Option<Patch>,
}

impl Trail {
    pub fn draw(&self, canvas: &mut Canvas) {
        let mut points = self.points.clone();
        if let Some((head, &end)) = self.head.zip(self.cells.last()) {
            points.extend([-22.0, 13.0].map(|by| head.centre.step(station(end), by, 0.0)));
        }
        canvas.trail(&points, 0.0, self.side, self.gait);
    }
}

fn station(cell: Cell) -> Point {
    cell.centre() + STATION
}

/// A place on the hexside between two hexes.
pub fn take_hexside(room: &mut Room, size: Point, from: Cell, to: Cell) -> Patch {
    let middle = from.centre().midway(to.centre());
    let wanted = Patch { centre: middle, size };
    room.take(wanted, SLIDE, |at| {
        at.distance(middle) <= SLIDE as f32 && (from.covers(at) || to.covers(at))
    })
}

/// An arrow stops short of a counter, and otherwise goes well into its hex.
fn take_head(room: &mut Room, from: Cell, to: Cell, occupied: bool) -> Patch {
    let centre = station(to).step(station(from), if occupied { 46.0 } else { 18.0 }, 0.0);
    room.take(Patch { centre, size: HEAD }, 2 * SLIDE, |at| from.covers(at) || to.covers(at))
}

pub fn lay(
    room: &mut Room,
    panel: Area,
    ways: &[Way],
    is_occupied: impl Fn(Cell) -> bool,
) -> Vec<Trail> {
    let mut trails = Vec::new();
    // Forces that come in by the same hexside share a head.
    let mut heads: Vec<((Cell, Cell, Livery), Patch)> = Vec::new();
    for &Way { side, gait, ref cells } in ways {
        let blank = || Trail { side, gait, points: Vec::new(), cells: Vec::new(), head: None };
        let mut trail = blank();
        for (step, (&from, &to)) in cells.iter().zip(cells.iter().skip(1)).enumerate() {
            let edge = station(from).midway(station(to));
            if panel.holds(from) {
                trail.points.push(station(from));
                trail.cells.push(from);
            }
            if !panel.holds(to) {
                if panel.holds(from) {
                    trail.points.push(edge);
                    trails.push(std::mem::replace(&mut trail, blank()));
                }
            } else if step + 2 == cells.len() {
                let known = heads.iter().find(|it| it.0 == (from, to, side)).map(|it| it.1);
                let head = known.unwrap_or_else(|| take_head(room, from, to, is_occupied(to)));
                heads.push(((from, to, side), head));
                trail.cells.push(to);
                trails.push(Trail { head: Some(head), ..std::mem::replace(&mut trail, blank()) });
            } else if !panel.holds(from) {
                trail.points.push(edge);
            }
        }
    }
    trails
}
