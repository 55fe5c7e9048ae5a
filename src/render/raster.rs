//! Pixels. A backdrop is drawn once and kept; each picture draws only its overlay.

use super::Picture;
use super::lettering::Face;
use super::palette::{Palette, Rgb, Swatches};
use anyhow::Context;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};
use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// The backdrop's share of a PNG's 256 colours.
const BACKDROP_COLOURS: usize = 96;
/// Most of an overlay is empty, and is passed over this many pixels at a time.
const STRIDE: usize = 32;

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        for face in Face::ALL {
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(face.file())));
        }
        // The condensed faces go by their parent families' names here.
        fonts.set_serif_family("DejaVu Serif");
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    })
});

/// One byte a pixel.
struct Backdrop {
    svg: String,
    palette: Palette,
    pixels: Vec<u8>,
}

impl Backdrop {
    fn draw(svg: String) -> anyhow::Result<Self> {
        let pixmap = rasterize(&svg)?;
        let mut swatches = Swatches::new();
        let runs: Vec<_> = (pixmap.data().as_chunks::<4>().0.chunk_by(|a, b| a == b))
            .map(|run| {
                let [red, green, blue, _] = run[0];
                (swatches.add([red, green, blue], run.len()), run.len() as u32)
            })
            .collect();
        let mut palette = Palette::default();
        let indices = palette.extend(&swatches, BACKDROP_COLOURS);
        let mut pixels = Vec::with_capacity(pixmap.pixels().len());
        for (swatch, length) in runs {
            pixels.resize(pixels.len() + length as usize, indices[usize::from(swatch)]);
        }
        Ok(Self { svg, palette, pixels })
    }

    fn bytes(&self) -> usize {
        self.svg.len() + self.pixels.len()
    }
}

/// The backdrops drawn lately, the most recently used first.
pub struct Backdrops {
    kept: Mutex<VecDeque<Arc<Backdrop>>>,
    most_bytes: usize,
}

impl Backdrops {
    pub const fn new(most_bytes: usize) -> Self {
        Self { kept: Mutex::new(VecDeque::new()), most_bytes }
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<Backdrop>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, svg: String) -> anyhow::Result<Arc<Backdrop>> {
        let found = self.lock().iter().find(|kept| kept.svg == svg).cloned();
        // Drawn outside the lock, so that one new map holds up no other.
        let backdrop = found.map_or_else(|| Backdrop::draw(svg).map(Arc::new), Ok)?;
        let mut kept = self.lock();
        kept.retain(|other| other.svg != backdrop.svg);
        kept.push_front(Arc::clone(&backdrop));
        while kept.iter().map(|kept| kept.bytes()).sum::<usize>() > self.most_bytes {
            kept.pop_back();
        }
        Ok(backdrop)
    }
}

pub fn rasterize(svg: &str) -> anyhow::Result<Pixmap> {
    let resolvers = Resolvers { font: &*FONTS, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers)
        .context("the picture is not sound SVG")?;
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height()).context("the picture has no size")?;
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    Ok(pixmap)
}

pub fn png(picture: &Picture, backdrops: &Backdrops) -> anyhow::Result<Vec<u8>> {
    let backdrop = backdrops.get(picture.document(&[&picture.backdrop]))?;
    let overlay = rasterize(&picture.document(&[&picture.overlay]))?;
    let (palette, pixels) = lay_over(&backdrop, &overlay);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width, picture.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.0.as_flattened());
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

fn lay_over(backdrop: &Backdrop, overlay: &Pixmap) -> (Palette, Vec<u8>) {
    let mut swatches = Swatches::new();
    let mut covered = Vec::new();
    for (stride, bytes) in overlay.data().chunks(4 * STRIDE).enumerate() {
        if bytes == [0; 4 * STRIDE] {
            continue;
        }
        for (at, &pixel) in (stride * STRIDE..).zip(bytes.as_chunks::<4>().0) {
            if pixel[3] > 0 {
                let ground = backdrop.palette.0[usize::from(backdrop.pixels[at])];
                covered.push((at as u32, swatches.add(blend(pixel, ground), 1)));
            }
        }
    }
    let (mut palette, mut pixels) = (backdrop.palette.clone(), backdrop.pixels.clone());
    let indices = palette.extend(&swatches, 256);
    for (at, swatch) in covered {
        pixels[at as usize] = indices[usize::from(swatch)];
    }
    (palette, pixels)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn tinted(shade: u8) -> String {
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><rect width="100" height="100" fill="#{shade:02x}0000"/></svg>"##
        )
    }

    #[test]
    fn the_backdrop_unused_for_longest_makes_room_for_a_new_one() {
        let backdrops = Backdrops::new(25_000);
        let [first, second] = [1, 2].map(|shade| backdrops.get(tinted(shade)).unwrap());
        backdrops.get(tinted(1)).unwrap();
        backdrops.get(tinted(3)).unwrap();
        assert!(Arc::ptr_eq(&first, &backdrops.get(tinted(1)).unwrap()));
        assert!(!Arc::ptr_eq(&second, &backdrops.get(tinted(2)).unwrap()));
        assert_eq!(backdrops.lock().len(), 2);
    }
}
