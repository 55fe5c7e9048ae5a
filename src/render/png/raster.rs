//! Pixels. A backdrop is drawn once and kept; each picture draws only its overlay.

use super::display_list::DisplayList;
use super::palette::{Indices, Palette, Rgb, Swatch, Swatches};
use super::stencil::Pixel;
use super::strip::{self, Strip};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::sync::Arc;

/// The backdrop's share of a PNG's 256 colours.
const BACKDROP_COLOURS: usize = 96;

/// A picture as its PNG has it.
struct Sheet {
    palette: Palette,
    /// It has none while it is blank.
    strips: Vec<Strip>,
}

impl Sheet {
    fn blank() -> Self {
        Self { palette: Palette(vec![[255; 3]]), strips: Vec::new() }
    }

    /// This with an SVG drawn over it, in at most so many colours.
    fn under(&self, svg: &str, size: [u32; 2], colours: usize) -> anyhow::Result<Self> {
        let strips = DisplayList::new(svg, size)?.print(|strip, pixels| {
            let lines = match self.strips.get(strip) {
                Some(_) if pixels[0] == 0 && alike(pixels) == pixels.len() => return Ok(None),
                Some(strip) => strip.unpack()?,
                None => vec![0; pixels.len()],
            };
            Ok(Some(Overlaid::new(lines, &self.palette, pixels)))
        });
        let strips = strips.into_iter().collect::<anyhow::Result<Vec<_>>>()?;

        let (mut swatches, mut palette) = (Swatches::new(), self.palette.clone());
        for &swatch in strips.iter().flatten().flat_map(|strip| &strip.swatches) {
            swatches.add(swatch.colour(), swatch);
        }
        let choice = palette.extend(&swatches, colours);
        let strips = strips.into_par_iter().enumerate().with_max_len(1);
        let strips = strips.map(|(number, strip)| match strip {
            Some(strip) => Strip::pack(&strip.lines(&choice)),
            None => Ok(self.strips[number].clone()),
        });
        Ok(Self { palette, strips: strips.collect::<anyhow::Result<_>>()? })
    }
}

/// The backdrops in most use, by the hash of their SVG.
pub struct Backdrops(Cache<[u8; 32], Arc<Sheet>, ByBytes>);

#[derive(Clone)]
struct ByBytes;

impl Weighter<[u8; 32], Arc<Sheet>> for ByBytes {
    fn weight(&self, _: &[u8; 32], backdrop: &Arc<Sheet>) -> u64 {
        backdrop.strips.iter().map(|strip| strip.deflated.len() as u64).sum()
    }
}

impl Backdrops {
    pub fn new(most_bytes: u64) -> Self {
        Self(Cache::with_weighter(24, most_bytes, ByBytes))
    }

    fn get(&self, svg: &str, size: [u32; 2]) -> anyhow::Result<Arc<Sheet>> {
        let key = Sha256::digest(svg).0;
        if let Some(kept) = self.0.get(&key) {
            return Ok(kept);
        }
        let drawn = Arc::new(Sheet::blank().under(svg, size, BACKDROP_COLOURS)?);
        self.0.insert(key, Arc::clone(&drawn));
        Ok(drawn)
    }
}

/// The layers are whole SVG files of this width and height.
pub fn png(
    [backdrop, overlay]: [String; 2],
    size: [u32; 2],
    backdrops: &Backdrops,
) -> anyhow::Result<Vec<u8>> {
    let Sheet { palette, strips } = backdrops.get(&backdrop, size)?.under(&overlay, size, 256)?;
    let stream = strip::join(&strips);
    let mut file = Vec::with_capacity(stream.len() + 1024);
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.0.as_flattened());
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, &stream)?;
    writer.finish()?;
    Ok(file)
}

/// A strip with something drawn over it, whose colours have yet to find their place in the palette.
struct Overlaid {
    lines: Vec<u8>,
    swatches: Vec<Swatch>,
    /// The length of each run of pixels, and its swatch unless it is `BARE`.
    runs: Vec<(u16, u16)>,
}

const BARE: u16 = u16::MAX;

impl Overlaid {
    fn new(lines: Vec<u8>, palette: &Palette, pixels: &[Pixel]) -> Self {
        let (mut swatches, mut runs, mut at) = (Swatches::new(), Vec::new(), 0);
        while at < pixels.len() {
            let [red, green, blue, opacity] = pixels[at].to_le_bytes();
            let end = at + alike(&pixels[at..pixels.len().min(at + u16::MAX as usize)]);
            if opacity == 0 {
                runs.push(((end - at) as u16, BARE));
                at = end;
            }
            while at < end {
                let (mut colour, mut length) = ([red, green, blue], end - at);
                if opacity < 255 {
                    colour = blend(colour, opacity, palette.0[lines[at] as usize]);
                    length = alike(&lines[at..end]);
                }
                runs.push((length as u16, swatches.add(colour, Swatch::new(colour, length))));
                at += length;
            }
        }
        Self { lines, swatches: swatches.all, runs }
    }

    fn lines(mut self, choice: &Indices<'_>) -> Vec<u8> {
        let indices: Vec<_> = self.swatches.iter().map(|it| choice.index(it.colour())).collect();
        let mut at = 0;
        for (length, swatch) in self.runs {
            match (length as usize, swatch) {
                (_, BARE) => {}
                (1, _) => self.lines[at] = indices[swatch as usize],
                (length, _) => self.lines[at..at + length].fill(indices[swatch as usize]),
            }
            at += length as usize;
        }
        self.lines
    }
}

/// How many of the first items are the same. Most such runs are very short, and some very long.
fn alike<T: Copy + Eq>(items: &[T]) -> usize {
    let (first, mut count) = (items[0], 1);
    while count < items.len() && items[count] == first {
        count += 1;
        if count == 8 {
            while items[count..].first_chunk() == Some(&[first; 8]) {
                count += 8;
            }
        }
    }
    count
}

/// The colour on top comes multiplied by its opacity already.
fn blend([red, green, blue]: Rgb, opacity: u8, ground: Rgb) -> Rgb {
    let through = |ground: u8| (ground as u16 * (255 - opacity) as u16 / 255) as u8;
    [
        red.saturating_add(through(ground[0])),
        green.saturating_add(through(ground[1])),
        blue.saturating_add(through(ground[2])),
    ]
}
