//! Pixels. A backdrop is drawn once and kept; each picture draws only its overlay.

use super::display_list::DisplayList;
use super::palette::{Palette, Rgb, Swatches};
use super::strip::{self, Strip};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::sync::{Arc, Mutex};

/// The backdrop's share of a PNG's 256 colours.
const BACKDROP_COLOURS: usize = 96;
/// Most of an overlay is empty, and is passed over this many pixels at a time.
const STRIDE: usize = 32;

struct Backdrop {
    palette: Palette,
    strips: Vec<Strip>,
}

impl Backdrop {
    fn draw(svg: &str, width: usize) -> anyhow::Result<Self> {
        let list = DisplayList::new(svg)?;
        let strips: Vec<Vec<(Rgb, u8)>> = list.print(|_, pixels| {
            let runs = pixels.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(255));
            runs.map(|run| ([run[0][0], run[0][1], run[0][2]], run.len() as u8)).collect()
        });
        let (mut swatches, mut palette) = (Swatches::new(), Palette::default());
        strips.iter().flatten().for_each(|&(colour, length)| swatches.add(colour, length.into()));
        let choice = palette.extend(&swatches, BACKDROP_COLOURS);
        let strips = strips.into_par_iter().map(|runs| {
            let mut pixels = Vec::new();
            for (colour, length) in runs {
                pixels.resize(pixels.len() + usize::from(length), choice.index(colour));
            }
            Strip::pack(&pixels, width)
        });
        Ok(Self { palette, strips: strips.collect::<anyhow::Result<_>>()? })
    }
}

/// The backdrops in most use, by the hash of their SVG.
pub struct Backdrops {
    kept: Cache<[u8; 32], Arc<Backdrop>, ByBytes>,
    /// A new backdrop takes every core and much memory, so two at once would gain nothing.
    drawing: Mutex<()>,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<[u8; 32], Arc<Backdrop>> for ByBytes {
    fn weight(&self, _: &[u8; 32], backdrop: &Arc<Backdrop>) -> u64 {
        backdrop.strips.iter().map(|strip| strip.deflated.len() as u64).sum()
    }
}

impl Backdrops {
    pub fn new(most_bytes: u64) -> Self {
        Self { kept: Cache::with_weighter(48, most_bytes, ByBytes), drawing: Mutex::new(()) }
    }

    fn get(&self, svg: &str, width: usize) -> anyhow::Result<Arc<Backdrop>> {
        self.kept.get_or_insert_with(&Sha256::digest(svg).0, || {
            let _alone = self.drawing.lock();
            Backdrop::draw(svg, width).map(Arc::new)
        })
    }
}

/// The layers are whole SVG files of this width and height.
pub fn png(
    [backdrop, overlay]: [String; 2],
    size: [u32; 2],
    backdrops: &Backdrops,
) -> anyhow::Result<Vec<u8>> {
    let width = size[0] as usize;
    let backdrop = backdrops.get(&backdrop, width)?;
    let overlay = DisplayList::new(&overlay)?;
    let (palette, strips) = lay_over(&backdrop, &overlay, width)?;

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.0.as_flattened());
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, &strip::join(&strips))?;
    writer.finish()?;
    Ok(file)
}

/// A strip of the backdrop, and the colours that the overlay gives to some of its pixels.
#[derive(Default)]
struct Overlaid {
    pixels: Vec<u8>,
    covered: Vec<(u32, Rgb)>,
}

fn lay_over(
    backdrop: &Backdrop,
    overlay: &DisplayList,
    width: usize,
) -> anyhow::Result<(Palette, Vec<Strip>)> {
    let strips = overlay.print(|strip, overlay| {
        let strides = (0..).step_by(STRIDE).zip(overlay.chunks(STRIDE));
        let mut inked = strides.filter(|(_, stride)| **stride != [[0; 4]; STRIDE]).peekable();
        if inked.peek().is_none() {
            return Ok(Overlaid::default());
        }
        let pixels = backdrop.strips[strip].unpack(width)?;
        let inked = inked.flat_map(|(first, stride)| (first..).zip(stride));
        let covered = inked.filter(|(_, pixel)| pixel[3] > 0).map(|(at, &pixel)| {
            (at, blend(pixel, backdrop.palette.0[usize::from(pixels[at as usize])]))
        });
        Ok(Overlaid { covered: covered.collect(), pixels })
    });
    let strips = strips.into_iter().collect::<anyhow::Result<Vec<_>>>()?;

    let (mut swatches, mut palette) = (Swatches::new(), backdrop.palette.clone());
    strips.iter().flat_map(|strip| &strip.covered).for_each(|&(_, colour)| swatches.add(colour, 1));
    let choice = palette.extend(&swatches, 256);
    let strips = strips.into_par_iter().zip(&backdrop.strips).map(|(mut strip, bare)| {
        if strip.covered.is_empty() {
            return Ok(bare.clone());
        }
        for (at, colour) in strip.covered {
            strip.pixels[at as usize] = choice.index(colour);
        }
        Strip::pack(&strip.pixels, width)
    });
    Ok((palette, strips.collect::<anyhow::Result<_>>()?))
}

/// The pixel on top comes multiplied by its opacity already.
fn blend([red, green, blue, opacity]: [u8; 4], ground: Rgb) -> Rgb {
    let through = |ground: u8| (u16::from(ground) * u16::from(255 - opacity) / 255) as u8;
    [
        red.saturating_add(through(ground[0])),
        green.saturating_add(through(ground[1])),
        blue.saturating_add(through(ground[2])),
    ]
}
