//! Shapes cut out, and then inked. A map is thousands of the same letters, trees and hills, so
//! their stencils are kept.

use super::reading::Mark;
use super::scan::{self, Run, SAMPLES, WHOLE};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use tiny_skia_path::Transform;

/// Red in the lowest byte and opacity in the highest. The colours are multiplied by the opacity.
pub type Pixel = u32;

/// Pictures whose scales agree to this fraction share their stencils.
const SCALES: f32 = 512.0;
const MOST_BYTES: u64 = 4 << 20;

static STENCILS: LazyLock<Cache<u64, Arc<Stencil>, ByBytes>> =
    LazyLock::new(|| Cache::with_weighter(8192, MOST_BYTES, ByBytes));

#[derive(Clone)]
struct ByBytes;

impl Weighter<u64, Arc<Stencil>> for ByBytes {
    fn weight(&self, _: &u64, stencil: &Arc<Stencil>) -> u64 {
        (size_of_val(&*stencil.runs) + size_of_val(&*stencil.rows) + 160) as u64
    }
}

/// How much of each pixel a shape covers.
#[derive(Default)]
struct Stencil {
    left: i32,
    top: i32,
    runs: Box<[Run]>,
    /// Where each row's runs begin and end.
    rows: Box<[u32]>,
}

impl Stencil {
    fn cut(mark: &Mark<'_>, place: Transform) -> anyhow::Result<Arc<Self>> {
        let outline = mark.figure.path()?.and_then(|shape| mark.coat.outline(shape, place));
        let cut = outline.and_then(|(path, rule)| {
            let bounds = path.bounds().round_out()?;
            let (runs, rows) = scan::runs(&path, rule, bounds);
            let (runs, rows) = (runs.as_slice().into(), rows.as_slice().into());
            Some(Self { left: bounds.left(), top: bounds.top(), runs, rows })
        });
        Ok(Arc::new(cut.unwrap_or_default()))
    }

    /// The stencil of a mark that recurs, and by how many whole pixels to move it.
    fn kept(mark: &Mark<'_>) -> anyhow::Result<(Arc<Self>, i32, i32)> {
        let Transform { sx, ky, kx, sy, tx, ty } = mark.place;
        let [sx, ky, kx, sy] = [sx, ky, kx, sy].map(|it| (it * SCALES).round() as i32);
        // It is placed as finely as its edge is sampled.
        let samples = SAMPLES as i32;
        let [x, y] = [tx, ty].map(|at| (at * SAMPLES as f32).round() as i32);
        let (turn, shift) = ([sx, ky, kx, sy], [x, y].map(|at| at.rem_euclid(samples)));
        let mut hasher = DefaultHasher::new();
        (mark.figure, mark.coat, turn, shift).hash(&mut hasher);
        let key = hasher.finish();
        let stencil = match STENCILS.get(&key) {
            Some(stencil) => stencil,
            None => {
                let [sx, ky, kx, sy] = turn.map(|it| it as f32 / SCALES);
                let [tx, ty] = shift.map(|it| it as f32 / SAMPLES as f32);
                let stencil = Self::cut(mark, Transform { sx, ky, kx, sy, tx, ty })?;
                STENCILS.insert(key, Arc::clone(&stencil));
                stencil
            }
        };
        Ok((stencil, x.div_euclid(samples), y.div_euclid(samples)))
    }
}

/// A stencil laid on the sheet, with its ink.
pub struct PlacedStencil {
    stencil: Arc<Stencil>,
    left: i32,
    top: i32,
    /// What shows through its window.
    columns: Range<i32>,
    pub rows: Range<i32>,
    colour: Pixel,
    /// In 256ths.
    opacity: u32,
}

impl PlacedStencil {
    pub fn new(mark: &Mark<'_>) -> anyhow::Result<Self> {
        let (stencil, x, y) = match mark.recurs {
            true => Stencil::kept(mark)?,
            false => (Stencil::cut(mark, mark.place)?, 0, 0),
        };
        let (left, top, window) = (x + stencil.left, y + stencil.top, mark.window);
        let (bottom, [red, green, blue]) = (top + stencil.rows.len() as i32 - 1, mark.colour);
        Ok(Self {
            stencil,
            left,
            top,
            columns: window.left()..window.right(),
            rows: top.max(window.top())..bottom.min(window.bottom()),
            colour: Pixel::from_le_bytes([red, green, blue, 255]),
            opacity: (mark.opacity.clamp(0.0, 1.0) * 256.0).round() as u32,
        })
    }

    /// `line` is one of its `rows`, from the sheet's left edge to its right.
    pub fn ink(&self, row: i32, line: &mut [Pixel]) {
        const EVERY_OTHER: u32 = 0x00ff_00ff;
        const HALVES: u32 = 0x0080_0080;
        let (Stencil { runs, rows, .. }, row) = (&*self.stencil, (row - self.top) as usize);
        let mut right = self.left;
        for run in &runs[rows[row] as usize..rows[row + 1] as usize] {
            let left = right;
            right += run.length as i32;
            let (from, to) = (left.max(self.columns.start), right.min(self.columns.end));
            if run.coverage == 0 || from >= to {
                continue;
            }
            let pixels = &mut line[from as usize..to as usize];
            let share = run.coverage as u32 * self.opacity / WHOLE as u32;
            if share == 256 {
                pixels.fill(self.colour);
                continue;
            }
            // Two channels are mixed in each multiplication.
            let low = (self.colour & EVERY_OTHER) * share + HALVES;
            let high = ((self.colour >> 8) & EVERY_OTHER) * share + HALVES;
            for pixel in pixels {
                let low = low + (*pixel & EVERY_OTHER) * (256 - share);
                let high = high + ((*pixel >> 8) & EVERY_OTHER) * (256 - share);
                *pixel = ((low >> 8) & EVERY_OTHER) | (high & !EVERY_OTHER);
            }
        }
    }
}
