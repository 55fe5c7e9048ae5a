//! Small shapes, cut once and then only inked. A map is thousands of the same letters, trees and hills.

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use resvg::tiny_skia::{ColorU8, FillRule, Mask, Path, Transform};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

/// A shape is placed to this fraction of a pixel, which is as finely as its edge is sampled.
const STEPS: f32 = 4.0;
const MOST_BYTES: u64 = 4 << 20;

static STENCILS: LazyLock<Stencils> =
    LazyLock::new(|| Cache::with_weighter(8192, MOST_BYTES, ByBytes));

type Stencils = Cache<u64, Arc<Stencil>, ByBytes>;

#[derive(Clone)]
struct ByBytes;

impl Weighter<u64, Arc<Stencil>> for ByBytes {
    fn weight(&self, _: &u64, stencil: &Arc<Stencil>) -> u64 {
        stencil.coverage.len() as u64 + 128
    }
}

/// How much of each pixel a shape covers.
#[derive(Default)]
struct Stencil {
    left: i32,
    top: i32,
    width: usize,
    coverage: Vec<u8>,
}

impl Stencil {
    fn cut((path, rule): (Path, FillRule)) -> Option<Self> {
        let bounds = path.bounds().round_out()?;
        let (left, top) = (bounds.left(), bounds.top());
        let mut mask = Mask::new(bounds.width(), bounds.height())?;
        mask.fill_path(&path, rule, true, Transform::from_translate(-left as f32, -top as f32));
        Some(Self { left, top, width: bounds.width() as usize, coverage: mask.take() })
    }
}

/// A stencil laid on the sheet.
pub struct PlacedStencil {
    stencil: Arc<Stencil>,
    left: i32,
    top: i32,
}

impl PlacedStencil {
    /// `shape` tells this shape from all others. `outline` is asked for it only if it has not been cut.
    pub fn new(
        shape: impl Hash,
        place: Transform,
        outline: impl FnOnce(Transform) -> Option<(Path, FillRule)>,
    ) -> Self {
        let [x, y] = [place.tx, place.ty].map(|at| (at * STEPS).round() / STEPS);
        let near = Transform { tx: x - x.floor(), ty: y - y.floor(), ..place };
        let mut hasher = DefaultHasher::new();
        let numbers = [near.sx, near.kx, near.ky, near.sy, near.tx, near.ty];
        (shape, numbers.map(f32::to_bits)).hash(&mut hasher);
        let key = hasher.finish();
        let stencil = STENCILS.get(&key).unwrap_or_else(|| {
            let stencil = Arc::new(outline(near).and_then(Stencil::cut).unwrap_or_default());
            STENCILS.insert(key, Arc::clone(&stencil));
            stencil
        });
        Self { left: x.floor() as i32 + stencil.left, top: y.floor() as i32 + stencil.top, stencil }
    }

    pub fn rows(&self) -> std::ops::Range<i32> {
        let height = self.stencil.coverage.len().checked_div(self.stencil.width).unwrap_or(0);
        self.top..self.top + height as i32
    }

    /// `pixels` are lines of `width`, the first of which begins at `corner` of the sheet.
    pub fn ink(&self, colour: ColorU8, pixels: &mut [[u8; 4]], width: usize, corner: (i32, i32)) {
        let (left, top) = (self.left - corner.0, self.top - corner.1);
        let [from_column, from_row, to_column, to_row] =
            [-left, -top, left, top].map(|at| at.max(0) as usize);
        let rows = self.stencil.coverage.chunks(self.stencil.width.max(1)).skip(from_row);
        let (red, green, blue) = (colour.red(), colour.green(), colour.blue());
        let opacity = u16::from(colour.alpha());
        for (coverage, line) in rows.zip(pixels.chunks_mut(width).skip(to_row)) {
            let (Some(coverage), Some(line)) =
                (coverage.get(from_column..), line.get_mut(to_column..))
            else {
                return;
            };
            for at in 0..coverage.len().min(line.len()) {
                if coverage[at] > 0 {
                    let (share, old) = (coverage[at] as u16 * opacity / 255, line[at]);
                    let mix = |new: u8, old: u8| {
                        ((new as u16 * share + old as u16 * (255 - share) + 127) / 255) as u8
                    };
                    line[at] =
                        [mix(red, old[0]), mix(green, old[1]), mix(blue, old[2]), mix(255, old[3])];
                }
            }
        }
    }
}
