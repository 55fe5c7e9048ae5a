//! Which pixels an outline covers, and by how much. Each pixel is sampled at four by four points.

use super::figure::FillRule;
use tiny_skia_path::{IntRect, Path, PathSegment, Point};

/// The samples of a pixel, each way.
pub const SAMPLES: usize = 4;
/// The coverage of a pixel that is wholly inside.
pub const WHOLE: u8 = (SAMPLES * SAMPLES) as u8;
/// How far a curve's chords may stray from it, in samples.
const TOLERANCE: f32 = 0.25;
/// An edge's place is in samples, with this many bits of fraction.
const FRACTION: u32 = 24;
/// The four lines of samples in a row are counted at once, each in a byte of one number.
const EACH_LINE: u32 = 0x0101_0101;

/// Pixels side by side that are covered alike.
#[derive(Clone, Copy)]
pub struct Run {
    pub length: u8,
    pub coverage: u8,
}

/// A straight part of an outline, where it crosses the lines of samples from `line` to before `end`.
struct Edge {
    line: usize,
    end: usize,
    x: i64,
    slope: i64,
    /// One if it runs down, and minus one if up.
    turn: u32,
}

/// The runs of each row of `bounds`, which must hold the path, and where each row's begin and end.
pub fn runs(path: &Path, rule: FillRule, bounds: IntRect) -> (Vec<Run>, Vec<u32>) {
    let mut waiting = edges(path, bounds);
    waiting.sort_unstable_by_key(|edge| std::cmp::Reverse(edge.line));
    let (mut row, mut crossing) = (Row::new(bounds.width() as usize), Vec::new());
    let (mut runs, mut rows) = (Vec::new(), vec![0]);
    for number in 1..=bounds.height() as usize {
        let end = number * SAMPLES;
        while let Some(edge) = waiting.pop_if(|edge| edge.line < end) {
            crossing.push(edge);
        }
        crossing.retain_mut(|edge| row.cross(edge, end));
        row.sweep(rule, &mut runs);
        rows.push(runs.len() as u32);
    }
    (runs, rows)
}

fn edges(path: &Path, bounds: IntRect) -> Vec<Edge> {
    let in_samples = |at: Point| {
        let (x, y) = (at.x - bounds.left() as f32, at.y - bounds.top() as f32);
        [x * SAMPLES as f32, y * SAMPLES as f32]
    };
    let (mut edges, mut first, mut last) = (Vec::new(), [0.0; 2], [0.0; 2]);
    for segment in path.segments() {
        let mut line_to = |from, to| {
            edges.extend(Edge::new(from, to));
            to
        };
        last = match segment {
            PathSegment::MoveTo(to) => {
                line_to(last, first);
                first = in_samples(to);
                first
            }
            PathSegment::LineTo(to) => line_to(last, in_samples(to)),
            PathSegment::Close => line_to(last, first),
            PathSegment::QuadTo(by, to) => {
                let (by, to) = (in_samples(by), in_samples(to));
                let handle = |end| between(end, by, 2.0 / 3.0);
                chords([last, handle(last), handle(to), to]).fold(last, line_to)
            }
            PathSegment::CubicTo(b, c, to) => {
                chords([last, in_samples(b), in_samples(c), in_samples(to)]).fold(last, line_to)
            }
        };
    }
    edges.extend(Edge::new(last, first));
    edges
}

fn between(a: [f32; 2], b: [f32; 2], share: f32) -> [f32; 2] {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
}

/// The far end of each chord of a cubic curve.
fn chords([a, b, c, d]: [[f32; 2]; 4]) -> impl Iterator<Item = [f32; 2]> {
    let bend = |a: [f32; 2], b: [f32; 2], c: [f32; 2]| {
        (a[0] - 2.0 * b[0] + c[0]).abs() + (a[1] - 2.0 * b[1] + c[1]).abs()
    };
    let count = (0.75 * bend(a, b, c).max(bend(b, c, d)) / TOLERANCE).sqrt() as u32 + 1;
    let on_the_way = (1..count).map(move |step| {
        let share = step as f32 / count as f32;
        let (ab, bc, cd) = (between(a, b, share), between(b, c, share), between(c, d, share));
        between(between(ab, bc, share), between(bc, cd, share), share)
    });
    on_the_way.chain([d])
}

impl Edge {
    /// Nothing if it crosses no line of samples.
    fn new(from: [f32; 2], to: [f32; 2]) -> Option<Self> {
        let (top, bottom, turn) =
            if from[1] < to[1] { (from, to, 1) } else { (to, from, 1_u32.wrapping_neg()) };
        let (line, end) = ((top[1] + 0.5) as usize, (bottom[1] + 0.5) as usize);
        (line < end).then(|| {
            let slope = (bottom[0] - top[0]) / (bottom[1] - top[1]);
            let x = top[0] + slope * (line as f32 + 0.5 - top[1]) + 0.5;
            let unit = (1 << FRACTION) as f32;
            Self { line, end, x: (x * unit) as i64, slope: (slope * unit) as i64, turn }
        })
    }
}

/// One row of pixels.
struct Row {
    /// For each column of samples, how the winding of each line changes there.
    turns: Vec<u32>,
    /// A bit for each pixel in which it does.
    crossed: Vec<u64>,
}

impl Row {
    fn new(width: usize) -> Self {
        Self { turns: vec![0; (width + 1) * SAMPLES], crossed: vec![0; width / 64 + 1] }
    }

    /// Takes an edge as far as the line `end`, and says whether it goes on.
    fn cross(&mut self, edge: &mut Edge, end: usize) -> bool {
        let last = self.turns.len() as i64 - 1;
        while edge.line < end && edge.line < edge.end {
            let column = (edge.x >> FRACTION).max(0).min(last) as usize;
            let turns = &mut self.turns[column];
            *turns = turns.wrapping_add(edge.turn << (edge.line % SAMPLES * 8));
            self.crossed[column / SAMPLES / 64] |= 1 << (column / SAMPLES % 64);
            edge.x = edge.x.wrapping_add(edge.slope);
            edge.line += 1;
        }
        edge.line < edge.end
    }

    /// Adds its runs, and is then blank again.
    fn sweep(&mut self, rule: FillRule, runs: &mut Vec<Run>) {
        // Each count starts in the middle of its byte, so that it borrows nothing from the next.
        const OUTSIDE: u32 = 0x40 * EACH_LINE;
        let telling = EACH_LINE * if matches!(rule, FillRule::EvenOdd) { 0x01 } else { 0x7f };
        let (mut winding, mut next, mut between) = (OUTSIDE, 0, 0);
        let mut last = (0, 0);
        let mut cover = |from: usize, coverage: u8| {
            if coverage != last.1 {
                let mut length = from - last.0;
                while length > 0 {
                    let part = length.min(255);
                    runs.push(Run { length: part as u8, coverage: last.1 });
                    length -= part;
                }
                last = (from, coverage);
            }
        };
        for (word, crossed) in self.crossed.iter_mut().enumerate() {
            while *crossed != 0 {
                let pixel = word * 64 + crossed.trailing_zeros() as usize;
                *crossed &= *crossed - 1;
                if pixel > next {
                    cover(next, between);
                }
                let (mut inside, mut sums) = (0, 0);
                for turns in &mut self.turns[pixel * SAMPLES..][..SAMPLES] {
                    winding = winding.wrapping_add(*turns);
                    *turns = 0;
                    inside =
                        ((((winding ^ OUTSIDE) & telling) + 0x7f * EACH_LINE) >> 7) & EACH_LINE;
                    sums += inside;
                }
                let total = |lines: u32| (lines.wrapping_mul(EACH_LINE) >> 24) as u8;
                cover(pixel, total(sums));
                (next, between) = (pixel + 1, total(inside) * SAMPLES as u8);
            }
        }
        cover(next, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Seeded;
    use resvg::tiny_skia::{self, Mask, Transform};
    use tiny_skia_path::PathBuilder;

    #[test]
    fn tangled_outlines_cover_the_pixels_that_another_rasteriser_gives_them() {
        let (mut luck, bounds) = (Seeded::new(1, 0), IntRect::from_xywh(0, 0, 300, 40).unwrap());
        let rules = [
            (FillRule::NonZero, tiny_skia::FillRule::Winding),
            (FillRule::EvenOdd, tiny_skia::FillRule::EvenOdd),
        ];
        for (rule, theirs) in rules.repeat(20) {
            let mut path = PathBuilder::new();
            for corner in 0..12 {
                let [x, y] = [3000, 400].map(|most| luck.below(most + 1) as f32 / 10.0);
                if corner % 6 == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
            let (path, mut exact) = (path.finish().unwrap(), Mask::new(300, 40).unwrap());
            exact.fill_path(&path, theirs, true, Transform::identity());
            let (runs, rows) = runs(&path, rule, bounds);
            for (ends, exact) in rows.windows(2).zip(exact.data().chunks(300)) {
                let row = runs[ends[0] as usize..ends[1] as usize].iter();
                let row = row.flat_map(|run| vec![run.coverage; run.length.into()]);
                for (ours, exact) in row.chain(std::iter::repeat(0)).zip(exact) {
                    assert!(ours.abs_diff(exact / WHOLE) <= 8, "{ours} sixteenths, not {exact}");
                }
            }
        }
    }
}
