//! Forces, forts, objectives and sources. Between a hex's number and its name there is room for
//! one counter, or for three slips.

use crate::render::svg::canvas::{Canvas, Paint, Point, point};
use crate::render::svg::colours::{AUSTRIAN, BLOOD, INK, ITALIAN, Livery, WHITE};
use crate::render::svg::lettering::Type;
use crate::rules::errata::Side;

pub const MOST_SLIPS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Morale {
    Steady,
    /// Some of its units are demoralized.
    Shaken,
    Demoralized,
}

#[derive(Clone, Copy)]
pub struct Counter<'a> {
    pub side: Livery,
    pub name: &'a str,
    pub strength: u32,
    pub cavalry: bool,
    pub morale: Morale,
}

impl Counter<'_> {
    fn coat(&self) -> &'static str {
        if self.morale == Morale::Demoralized { self.side.faded } else { self.side.coat }
    }

    fn ink(&self) -> &'static str {
        if self.morale == Morale::Demoralized { INK } else { self.side.facing }
    }

    pub fn draw(&self, canvas: &mut Canvas, at: Point) {
        let (ink, at) = (self.ink(), at + point(0, -1));
        canvas.raised_plate(at, point(68, 50), self.side, self.coat());
        let size = if self.name.chars().count() > 7 { 16 } else { 22 };
        canvas.text(at + point(0, -4), Type::bold(size).colour(ink).within(62), self.name);
        arm(canvas, at + point(-18, 11), self.cavalry, ink, 0.9);
        canvas.text(
            at + point(13, 20),
            Type::bold(24).colour(ink).within(32),
            &self.strength.to_string(),
        );
        morale(canvas, at + point(-34, -22), self.morale, 11);
    }

    fn draw_slip(&self, canvas: &mut Canvas, at: Point, height: i32) {
        let ink = self.ink();
        let style = Type::bold((height + 1).min(21)).colour(ink);
        let (strength, baseline) =
            (self.strength.to_string(), height / 2 - if height > 20 { 5 } else { 2 });
        let figure = style.flush_right().within(24);
        let indent = if self.morale == Morale::Steady { 0 } else { 11 };
        let room = 66 - indent - figure.width(&strength) - if self.cavalry { 14 } else { 0 };
        canvas.raised_plate(at, point(78, height), self.side, self.coat());
        canvas.text(at + point(indent - 35, baseline), style.flush_left().within(room), self.name);
        canvas.text(at + point(35, baseline), figure, &strength);
        if self.cavalry {
            arm(canvas, at + point(indent + room - 26, 0), true, ink, 0.55);
        }
        morale(canvas, at + point(-35, 0), self.morale, 9);
    }
}

/// The forces in one hex. Beyond three, the last slip sums up the rest, which are listed elsewhere.
pub fn stack(canvas: &mut Canvas, at: Point, counters: &[Counter<'_>]) {
    match counters {
        [] => {}
        [only] => only.draw(canvas, at),
        [upper, lower] => {
            upper.draw_slip(canvas, at + point(0, -14), 25);
            lower.draw_slip(canvas, at + point(0, 12), 25);
        }
        [upper, middle, rest @ ..] => {
            upper.draw_slip(canvas, at + point(0, -19), 18);
            middle.draw_slip(canvas, at + point(0, -1), 18);
            let more = format!("+{}", rest.len());
            let strength = rest.iter().map(|counter| counter.strength).fold(0, u32::saturating_add);
            let sum =
                Counter { name: &more, strength, cavalry: false, morale: Morale::Steady, ..*upper };
            let lower = if let [lower] = rest { lower } else { &sum };
            lower.draw_slip(canvas, at + point(0, 17), 18);
        }
    }
}

pub fn arm(canvas: &mut Canvas, at: Point, cavalry: bool, ink: &str, scale: f32) {
    let art = if cavalry { "cavalry" } else { "infantry" };
    canvas.stamp_with(
        art,
        at,
        format_args!("scale({scale})"),
        format_args!(r#"fill="{ink}" stroke="{ink}""#),
    );
}

pub fn morale(canvas: &mut Canvas, at: Point, morale: Morale, radius: i32) {
    let (ground, ink) = match morale {
        Morale::Steady => return,
        Morale::Shaken => (WHITE, BLOOD),
        Morale::Demoralized => (BLOOD, WHITE),
    };
    canvas.disc(at, radius, Paint(ground, ink, 1.5));
    canvas.text(at + point(0, radius / 2 + 1), Type::bold(radius * 3 / 2 + 1).colour(ink), "D");
}

/// A fort's garrison, at full size when it has the hex to itself.
pub fn garrison(canvas: &mut Canvas, at: Point, side: Livery, strength: u32, alone: bool) {
    let (art, size) = if alone { ("bastions", 26) } else { ("redoubt", 19) };
    canvas.stamp_with(art, at, "", Paint(side.coat, side.trim, 2.0));
    let style = Type::bold(size).colour(side.facing).within(size + 4);
    canvas.text(at + point(0, size * 3 / 8), style, &strength.to_string());
}

/// A flag planted at `foot`, cut to its holder's pattern.
pub fn objective(canvas: &mut Canvas, foot: Point, value: u32, holder: Option<Livery>) {
    let (art, coat, ink) = match holder {
        Some(side) if side.rounded => ("swallowtail", side.coat, side.facing),
        Some(side) => ("banner", side.coat, side.facing),
        None => ("pennant", WHITE, INK),
    };
    canvas.stamp_with(art, foot, "", Paint(coat, INK, 1.5));
    canvas.text(foot + point(13, -12), Type::bold(17).colour(ink).within(21), &value.to_string());
}

pub fn source(canvas: &mut Canvas, at: Point, side: Livery) {
    canvas.stamp_with("source", at, "", Paint(side.coat, side.trim, 1.5));
    canvas.text(at + point(0, 8), Type::bold(15).colour(side.facing), "S");
}

pub fn livery(side: Side) -> Livery {
    match side {
        Side::Austrian => AUSTRIAN,
        Side::Italian => ITALIAN,
    }
}
