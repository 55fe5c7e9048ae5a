//! Forces. Above a hex's name there is room for one counter, or for three slips.

use super::crop::Cell;
use super::fog;
use super::room::Patch;
use crate::render::svg::canvas::{Canvas, Paint, Point, point};
use crate::render::svg::colours::{AUSTRIAN, BLOOD, INK, ITALIAN, Livery, WHITE};
use crate::render::svg::lettering::Type;
use crate::rules::errata::Side;
use crate::rules::operational::{Defence, Sighting};

pub const MOST_SLIPS: usize = 3;
/// From a hex's centre to the middle of a counter in it.
pub const STATION: Point = point(0, -13);
const COUNTER: Point = point(70, 48);
const SLIP_WIDTH: i32 = 78;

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

    /// A few letters that can be read are better than many that cannot. A final figure is kept, since
    /// it may be all that tells two forces apart.
    fn short_name(&self, most: usize) -> String {
        if self.name.chars().count() <= most {
            return self.name.to_owned();
        }
        let figure = self.name.chars().last().filter(char::is_ascii_digit);
        let start = self.name.chars().take(most - 1 - usize::from(figure.is_some()));
        start.chain(['.']).chain(figure).collect()
    }

    pub fn draw(&self, canvas: &mut Canvas, at: Point) {
        let ink = self.ink();
        canvas.plate(at, COUNTER, self.side, self.coat());
        let name = self.short_name(7);
        let size = if name.chars().count() > 5 { 19 } else { 22 };
        canvas.text(at + point(0, -4), Type::bold(size).colour(ink).within(62), &name);
        arm(canvas, at + point(-18, 11), self.cavalry, ink, 0.9);
        let field = Patch { centre: at + point(13, 11), size: point(34, 22) };
        strength(canvas, field, self.strength, self.morale, ink);
    }

    fn draw_slip(&self, canvas: &mut Canvas, at: Point, height: i32) {
        let ink = self.ink();
        let wide = if self.strength < 10 { 17 } else { 25 };
        let field = Patch { centre: at + point(36 - wide / 2, 0), size: point(wide, height - 4) };
        let room = 69 - wide - if self.cavalry { 14 } else { 0 };
        let name = self.short_name(if self.cavalry { 4 } else { 6 });
        let size = if name.chars().count() > 4 { 18 } else { 20 };
        canvas.plate(at, point(SLIP_WIDTH, height), self.side, self.coat());
        let style = Type::bold(size).colour(ink).flush_left().within(room);
        canvas.text(at + point(-34, 7), style, &name);
        if self.cavalry {
            arm(canvas, at + point(room - 26, 0), true, ink, 0.55);
        }
        strength(canvas, field, self.strength, self.morale, ink);
    }
}

/// The forces and the fort in one hex.
#[derive(Default)]
pub struct Stack<'a> {
    pub counters: Vec<Counter<'a>>,
    /// In the fog, where there are no counters.
    pub sighting: Option<Sighting>,
    pub fort: Option<(Livery, u32)>,
    /// The standing order that the hex obeys.
    pub defence: Defence,
}

impl Stack<'_> {
    /// Whose troops are here, or were last seen here.
    pub fn side(&self) -> Option<Livery> {
        self.counters.first().map(|it| it.side).or(self.sighting.map(|it| livery(it.side)))
    }

    /// All but its rim, which a badge may touch.
    pub fn patch(&self, cell: Cell) -> Patch {
        let (rise, size) = match self.counters.len() {
            0 if self.sighting.is_none() => (0, point(56, 40)),
            0 | 1 => (0, COUNTER - point(6, 6)),
            2 => (0, point(SLIP_WIDTH - 6, 44)),
            _ => (7, point(SLIP_WIDTH - 6, 60)),
        };
        Patch { centre: cell.centre() + STATION - point(0, rise), size }
    }

    /// Beyond three, the last slip sums up the rest, which are listed elsewhere.
    pub fn draw(&self, canvas: &mut Canvas, cell: Cell) {
        let at = cell.centre() + STATION;
        match &self.counters[..] {
            [] if let Some(sighting) = &self.sighting => fog::draw_sighting(canvas, at, sighting),
            [] => {
                let Some((side, strength)) = self.fort else { return };
                canvas.stamp_with("bastions", at, "scale(.86)", Paint(side.coat, side.trim, 2.0));
                let style = Type::bold(26).colour(side.facing).within(32);
                canvas.text(at + point(0, 9), style, &strength.to_string());
            }
            [only] => only.draw(canvas, at),
            [upper, lower] => {
                upper.draw_slip(canvas, at + point(0, -12), 24);
                lower.draw_slip(canvas, at + point(0, 12), 24);
            }
            [upper, middle, rest @ ..] => {
                upper.draw_slip(canvas, at + point(0, -29), 22);
                middle.draw_slip(canvas, at + point(0, -7), 22);
                let more = format!("+{}", rest.len());
                let sum = Counter {
                    name: &more,
                    strength: rest.iter().map(|it| it.strength).fold(0, u32::saturating_add),
                    cavalry: false,
                    morale: Morale::Steady,
                    ..*upper
                };
                let lower = if let [lower] = rest { lower } else { &sum };
                lower.draw_slip(canvas, at + point(0, 15), 22);
            }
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

/// The colour of the `field` behind the figure shows morale, which so takes no room from the name.
pub fn strength(canvas: &mut Canvas, field: Patch, cf: u32, morale: Morale, ink: &'static str) {
    let (ground, ink) = match morale {
        Morale::Steady => (None, ink),
        Morale::Shaken => (Some(WHITE), BLOOD),
        Morale::Demoralized => (Some(BLOOD), WHITE),
    };
    if let Some(ground) = ground {
        let paint = Paint(ground, BLOOD, 1.5);
        canvas.rect(field.corner(), field.size, format_args!(r#"rx="6" {paint}"#));
    }
    let size = field.size.y + 2;
    let style = Type::bold(size).colour(ink).within(field.size.x - 2);
    canvas.text(field.centre + point(0, size * 3 / 8), style, &cf.to_string());
}

pub fn livery(side: Side) -> Livery {
    match side {
        Side::Austrian => AUSTRIAN,
        Side::Italian => ITALIAN,
    }
}
