//! What both games' maps share: the grid, soft outlines around groups of hexes, water and track.

use super::canvas::{Canvas, Point, ROUND, point, put};
use super::colours::{GRID, INK, MARGIN, SEPIA, SHALLOWS, SHORE, WATER};
use std::collections::{BTreeMap, BTreeSet};

/// A hex's corners, clockwise, from its centre.
pub type Corners = [Point; 6];

pub fn hexsides(centre: Point, corners: &Corners) -> [(Point, Point); 6] {
    std::array::from_fn(|side| (centre + corners[side], centre + corners[(side + 1) % 6]))
}

/// The border of a group of hexes, as rings of corners that keep the group on their right.
pub struct Region(Vec<Vec<Point>>);

impl Region {
    pub fn new(centres: impl IntoIterator<Item = Point>, corners: &Corners) -> Self {
        let sides: BTreeSet<_> =
            centres.into_iter().flat_map(|centre| hexsides(centre, corners)).collect();
        let outer = sides.iter().filter(|&&(from, to)| !sides.contains(&(to, from)));
        let mut next: BTreeMap<_, _> = outer.copied().collect();
        let mut rings = Vec::new();
        while let Some((first, mut corner)) = next.pop_first() {
            let mut ring = vec![first];
            while let Some(after) = next.remove(&corner) {
                ring.push(std::mem::replace(&mut corner, after));
            }
            rings.push(ring);
        }
        Self(rings)
    }

    /// Path data that follows the hexsides exactly.
    pub fn sharp(&self) -> Canvas {
        let mut path = Canvas::default();
        for ring in &self.0 {
            path.line(ring.iter().copied());
            put!(path, "Z");
        }
        path
    }

    /// Path data for a flowing line, `inset` pixels inside the border.
    pub fn soft(&self, inset: f32) -> Canvas {
        let mut path = Canvas::default();
        for ring in &self.0 {
            let around = |ring: &[Point], index: usize| {
                [0, 1, 2].map(|step| ring[(index + step) % ring.len()])
            };
            let moved: Vec<_> = (0..ring.len())
                .map(|index| around(ring, index))
                .map(|[before, at, after]| {
                    at.wobbled(3).step(at + after - before, 0.0, inset * 1.15)
                })
                .collect();
            for index in 0..moved.len() {
                let [before, at, after] = around(&moved, index);
                if index == 0 {
                    put!(path, "M{}", before.midway(at));
                }
                put!(path, "Q{at} {}", at.midway(after));
            }
            put!(path, "Z");
        }
        path
    }
}

pub fn grid(canvas: &mut Canvas, centres: impl IntoIterator<Item = Point>, corners: &Corners) {
    let sides = centres.into_iter().flat_map(|centre| hexsides(centre, corners));
    let mut path = Canvas::default();
    for (from, to) in sides.map(|(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>() {
        path.line([from, to]);
    }
    canvas.stroke(&path, GRID, 1.2, "");
}

/// Open water, with the engraver's lines along its shore.
pub fn waters(canvas: &mut Canvas, region: &Region) {
    let shore = region.soft(0.0);
    canvas.fill(&shore, SHALLOWS);
    canvas.fill(&region.soft(11.0), WATER);
    canvas.stroke(&region.soft(5.0), SHORE, 0.6, "");
    canvas.stroke(&shore, SHORE, 2.0, "");
}

pub fn railway(canvas: &mut Canvas, track: &Canvas) {
    canvas.stroke(track, INK, 4.4, ROUND);
    canvas.stroke(track, MARGIN, 2.4, r#"stroke-dasharray="11""#);
}

/// A label with a tint stands on a patch of it, clear of whatever runs beneath.
pub fn coordinates(
    canvas: &mut Canvas,
    size: i32,
    labels: impl IntoIterator<Item = (Point, String, Option<&'static str>)>,
) {
    put!(canvas, r#"<g font-size="{size}" font-weight="400" fill="{SEPIA}">"#);
    for (Point { x, y }, label, tint) in labels {
        if let Some(tint) = tint {
            let wide = label.len() as i32 * size * 5 / 8;
            let patch = format_args!(r#"rx="5" fill="{tint}" fill-opacity=".85""#);
            canvas.rect(point(x - wide / 2, y - size + 2), point(wide, size + 1), patch);
        }
        put!(canvas, r#"<text x="{x}" y="{y}">{label}</text>"#);
    }
    put!(canvas, "</g>");
}
