//! An SVG made ready to print, a strip at a time and on every core.

use super::reading;
use super::stencil::{Pixel, PlacedStencil};
use anyhow::Context;
use rayon::prelude::*;
use tiny_skia_path::IntRect;

/// Few enough rows to stay in a core's cache.
const STRIP: i32 = 64;

pub struct DisplayList {
    sheet: IntRect,
    stencils: Vec<PlacedStencil>,
}

impl DisplayList {
    pub fn new(svg: &str, [width, height]: [u32; 2]) -> anyhow::Result<Self> {
        let document = roxmltree::Document::parse(svg).context("the picture is not sound SVG")?;
        let sheet = IntRect::from_xywh(0, 0, width, height).context("the picture is empty")?;
        let marks = reading::marks(&document, sheet)?;
        // A few marks that come together take most of the time.
        let stencils: Vec<_> = marks.par_iter().with_max_len(4).map(PlacedStencil::new).collect();
        Ok(Self { sheet, stencils: stencils.into_iter().collect::<anyhow::Result<_>>()? })
    }

    /// What `read` makes of each strip's number and pixels. Each line opens with a blank pixel, where
    /// a PNG has the line's filter.
    pub fn print<T: Send>(&self, read: impl Fn(usize, &[Pixel]) -> T + Sync) -> Vec<T> {
        let (stride, height) = (self.sheet.width() as usize + 1, self.sheet.bottom());
        let tops: Vec<_> = (0..height).step_by(STRIP as usize).collect();
        let strips = tops.into_par_iter().enumerate().with_max_len(1).map(|(strip, top)| {
            let bottom = height.min(top + STRIP);
            let mut pixels = vec![0; stride * (bottom - top) as usize];
            for stencil in &self.stencils {
                if stencil.rows.start >= bottom || stencil.rows.end <= top {
                    continue;
                }
                for row in stencil.rows.start.max(top)..stencil.rows.end.min(bottom) {
                    stencil.ink(row, &mut pixels[(row - top) as usize * stride + 1..]);
                }
            }
            read(strip, &pixels)
        });
        strips.collect()
    }
}
