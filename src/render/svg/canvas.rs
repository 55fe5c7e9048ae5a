//! SVG written element by element, in whole pixels.

use std::fmt::{self, Display, Write};
use std::ops::{Add, Sub};

pub const ROUND: &str = r#"stroke-linecap="round" stroke-linejoin="round""#;

/// Appends formatted markup to a [`Canvas`]. Users' words go through `Canvas::text` instead.
macro_rules! put {
    ($canvas:expr, $($markup:tt)*) => { $canvas.put(format_args!($($markup)*)) };
}
pub(super) use put;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn midway(self, other: Self) -> Self {
        point((self.x + other.x).div_euclid(2), (self.y + other.y).div_euclid(2))
    }

    pub fn distance(self, other: Self) -> f32 {
        ((other.x - self.x) as f32).hypot((other.y - self.y) as f32)
    }

    /// The point `ahead` pixels toward `goal` and `aside` pixels to the right of that line.
    pub fn step(self, goal: Self, ahead: f32, aside: f32) -> Self {
        let length = self.distance(goal).max(1.0);
        let (x, y) = ((goal.x - self.x) as f32 / length, (goal.y - self.y) as f32 / length);
        self + point((x * ahead - y * aside).round() as i32, (y * ahead + x * aside).round() as i32)
    }

    /// Degrees clockwise from east.
    pub fn bearing(self, goal: Self) -> i32 {
        ((goal.y - self.y) as f32).atan2((goal.x - self.x) as f32).to_degrees().round() as i32
    }

    /// A number below `bound` that looks random but belongs to this spot.
    pub fn noise(self, bound: u32) -> i32 {
        let mixed =
            (self.x as u32).wrapping_mul(0x9e37_79b1) ^ (self.y as u32).wrapping_mul(0x85eb_ca6b);
        (((mixed ^ (mixed >> 15)).wrapping_mul(0xc2b2_ae35) >> 16) % bound) as i32
    }

    /// Off by a few pixels, as a pen would be.
    pub fn wobbled(self, by: i32) -> Self {
        let span = 2 * by.unsigned_abs() + 1;
        self + point(self.noise(span) - by, point(self.y, self.x + 1).noise(span) - by)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.x, self.y)
    }
}

/// Markup, or the data of one path.
#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    pub fn put(&mut self, markup: fmt::Arguments<'_>) {
        // Writing to a `String` cannot fail.
        let _ = self.0.write_fmt(markup);
    }

    pub fn finish(self) -> String {
        self.0
    }

    /// Groups what stands in a hex, so that a browser can move it.
    pub fn standing_at(&mut self, hex: impl Display, draw: impl FnOnce(&mut Self)) {
        put!(self, r#"<g data-at="{hex}">"#);
        draw(self);
        put!(self, "</g>");
    }

    /// One of the drawings in the `art` folder.
    pub fn stamp(&mut self, art: &str, Point { x, y }: Point) {
        put!(self, r##"<use href="#{art}" x="{x}" y="{y}"/>"##);
    }

    /// A drawing with further attributes; it is turned and scaled about `at`.
    pub fn stamp_with(
        &mut self,
        art: &str,
        at: Point,
        transform: impl Display,
        paint: impl Display,
    ) {
        put!(self, r##"<use href="#{art}" transform="translate({at}){transform}" {paint}/>"##);
    }

    pub fn rect(&mut self, Point { x, y }: Point, size: Point, paint: impl Display) {
        put!(self, r#"<rect x="{x}" y="{y}" width="{}" height="{}" {paint}/>"#, size.x, size.y);
    }

    pub fn disc(&mut self, Point { x, y }: Point, radius: i32, paint: impl Display) {
        put!(self, r#"<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>"#);
    }

    pub fn fill(&mut self, path: &Self, colour: &str) {
        if !path.0.is_empty() {
            put!(self, r#"<path d="{path}" fill="{colour}"/>"#);
        }
    }

    /// `more` is any further attributes.
    pub fn stroke(&mut self, path: &Self, colour: &str, width: f32, more: &str) {
        if !path.0.is_empty() {
            put!(
                self,
                r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" {more}/>"#
            );
        }
    }

    /// Path data: straight lines from point to point.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>) {
        for (index, at) in points.into_iter().enumerate() {
            put!(self, "{}{at}", if index == 0 { 'M' } else { 'L' });
        }
    }

    /// Path data: a line from the first point to the last that rounds the corners between.
    pub fn curve(&mut self, points: &[Point]) {
        let [first, .., last] = points else { return };
        put!(self, "M{first}");
        for bend in points.windows(3) {
            put!(self, "L{}Q{} {}", bend[0].midway(bend[1]), bend[1], bend[1].midway(bend[2]));
        }
        put!(self, "L{last}");
    }
}

impl Display for Canvas {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A colour to fill with and one to outline with, as attributes.
pub struct Paint<'a>(pub &'a str, pub &'a str, pub f32);

impl Display for Paint<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, r#"fill="{}" stroke="{}" stroke-width="{}""#, self.0, self.1, self.2)
    }
}

/// A colour to fill with, as an attribute.
pub struct Fill<'a>(pub &'a str);

impl Display for Fill<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, r#"fill="{}""#, self.0)
    }
}
