//! A drawing, and its SVG and PNG.

use super::png::raster::{self, Backdrops};
use super::svg::canvas::{Canvas, Point};
use super::svg::colours::INK;
use super::svg::lettering::SANS_FAMILY;
use std::sync::LazyLock;

/// Discord takes 1,024 characters of alternative text.
const LONGEST_ALT: usize = 1000;

/// A sheet larger than this is shrunk, but not below a phone's needs, to keep its PNG small and quick.
const MOST_PIXELS: f32 = 2.4e6;
const LEAST_SCALE: f32 = 0.5625;
/// It is shrunk by whole steps, so that pictures of different sizes can share their lettering.
const SCALE_STEP: f32 = 0.0625;
/// No PNG is larger, though it be of the whole of the largest map.
const UTMOST_PIXELS: f32 = 12e6;

/// Room for about two dozen.
static BACKDROPS: LazyLock<Backdrops> = LazyLock::new(|| Backdrops::new(6 << 20));

pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// The `viewBox` that the layers are drawn in. It is larger than a very tall picture's pixels.
    pub view: String,
    /// The drawings that both layers refer to, the same in every picture of a game.
    pub art: &'static str,
    /// SVG elements that stay the same from turn to turn.
    pub backdrop: String,
    /// SVG elements drawn over them.
    pub overlay: String,
    /// The picture in words, in at most 1,000 characters.
    pub alt: String,
}

impl Picture {
    /// `sentences` describe it, the most important first; those that do not fit are left out.
    pub(super) fn new(
        sheet: Point,
        art: &'static str,
        [backdrop, overlay]: [Canvas; 2],
        sentences: &[String],
    ) -> Self {
        let words = sentences.iter().flat_map(|sentence| sentence.split_whitespace());
        let mut alt = words.collect::<Vec<_>>().join(" ").replace(char::is_control, "");
        if alt.chars().count() > LONGEST_ALT {
            alt = alt.chars().take(LONGEST_ALT - 1).collect();
            alt.truncate(alt.rfind([';', '.']).unwrap_or(alt.len()));
            alt.push('…');
        }
        let to_fit = |pixels: f32| (pixels / sheet.x as f32 / sheet.y as f32).sqrt();
        let scale = (to_fit(MOST_PIXELS) / SCALE_STEP).round() * SCALE_STEP;
        let scale = scale.clamp(LEAST_SCALE, 1.0).min(to_fit(UTMOST_PIXELS));
        let [width, height] =
            [sheet.x, sheet.y].map(|length| (length as f32 * scale).round() as u32);
        let view = format!("0 0 {sheet}");
        Self {
            width,
            height,
            view,
            art,
            backdrop: backdrop.finish(),
            overlay: overlay.finish(),
            alt,
        }
    }

    pub fn svg(&self) -> String {
        self.document(&[&self.backdrop, &self.overlay])
    }

    pub fn png(&self) -> anyhow::Result<Vec<u8>> {
        self.png_over(&BACKDROPS)
    }

    pub(super) fn png_over(&self, backdrops: &Backdrops) -> anyhow::Result<Vec<u8>> {
        let layers = [&self.backdrop, &self.overlay].map(|layer| self.document(&[layer]));
        raster::png(layers, [self.width, self.height], backdrops)
    }

    /// A whole SVG file that shows `layers`.
    pub fn document(&self, layers: &[&str]) -> String {
        let Self { width, height, view, art, .. } = self;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{view}" preserveAspectRatio="xMidYMid slice" font-family="{SANS_FAMILY}" font-weight="700" text-anchor="middle" fill="{INK}"><defs>{art}</defs>{}</svg>"#,
            layers.concat()
        )
    }
}
