//! Blank counters, and the marks of the last turn: moves, retreats, attacks and losses.

use super::canvas::{Canvas, Fill, Paint, Point, ROUND, point};
use super::colours::{FLAME, INK, Livery, WHITE};
use super::lettering::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    Advance,
    Retreat,
}

impl Canvas {
    /// An arrow along `way` that stops `short` pixels before its end, clear of a counter there.
    pub fn trail(&mut self, way: &[Point], short: f32, side: Livery, gait: Gait) {
        let &[start, ..] = way else { return };
        let &[.., before, end] = way else { return };
        let tip = end.step(before, short, 0.0);
        let neck = tip.step(before, 16.0, 0.0);
        let mut path = Canvas::default();
        if let [.., _, _, _] = way {
            // The last bend is rounded as far as the arrow's neck and no farther.
            path.curve(&[&way[..way.len() - 1], &[neck]].concat());
        } else {
            path.line([start, neck]);
        }
        let dashes = if gait == Gait::Retreat {
            r#"stroke-dasharray="0.1 11" stroke-linecap="round""#
        } else {
            ROUND
        };
        self.stroke(&path, side.trim, 8.0, dashes);
        self.stroke(&path, side.coat, 5.0, dashes);
        let paint = Paint(side.coat, side.trim, 1.5);
        self.disc(start, 7, &paint);
        self.stamp_with("head", tip, format_args!("rotate({})", before.bearing(end)), &paint);
    }

    /// A broad arrow across the hexside, or a line of fire with one at its end.
    pub fn assault(&mut self, from: Point, target: Point, clearance: f32) {
        let tip = target.step(from, clearance, 0.0);
        if from.distance(tip) > 3.0 * clearance {
            let mut fire = Canvas::default();
            fire.line([from.step(target, clearance + 12.0, 0.0), tip.step(from, 26.0, 0.0)]);
            self.stroke(&fire, INK, 6.0, "");
            self.stroke(&fire, FLAME, 3.5, "");
        }
        self.stamp_with(
            "thrust",
            tip,
            format_args!("rotate({})", from.bearing(target)),
            Paint(FLAME, INK, 2.0),
        );
    }

    pub fn loss(&mut self, at: Point, lost: u32) {
        self.stamp_with("burst", at, "", Paint(INK, WHITE, 1.5));
        self.text(at + point(0, 7), Type::bold(19).colour(WHITE).within(28), &format!("–{lost}"));
    }

    /// Where a piece was destroyed.
    pub fn grave(&mut self, at: Point, side: Livery) {
        self.plate(at, point(32, 26), side, side.coat);
        self.stamp_with("cross", at, "", Fill(side.facing));
    }

    /// A blank counter in a side's shape.
    pub fn plate(&mut self, centre: Point, size: Point, side: Livery, coat: &str) {
        let corner = if side.rounded { (size.y / 2).min(12) } else { 0 };
        let paint = Paint(coat, side.trim, 2.0);
        self.rect(
            centre - point(size.x / 2, size.y / 2),
            size,
            format_args!(r#"rx="{corner}" {paint}"#),
        );
    }

    /// A blank counter that stands off the paper.
    pub fn raised_plate(&mut self, centre: Point, size: Point, side: Livery, coat: &str) {
        let corner = if side.rounded { (size.y / 2).min(12) } else { 0 };
        let shadow = format_args!(r#"rx="{corner}" fill-opacity=".4""#);
        self.rect(centre - point(size.x / 2 - 3, size.y / 2 - 4), size, shadow);
        self.plate(centre, size, side, coat);
    }
}
