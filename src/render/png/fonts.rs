//! The bundled fonts as usvg asks for them, and the outlines of their letters.

use crate::render::svg::lettering::Face;
use resvg::tiny_skia::{Path, PathBuilder};
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontStyle, GlyphId};
use skrifa::font::glyph::outline::{DrawOptions, PathSink};
use skrifa::{DrawMemory, FontRef, MetadataProvider};

pub struct Fonts;

fn face(key: FontKey) -> Option<Face> {
    Face::ALL.into_iter().find(|&face| face as u64 == key.0)
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let face = match (font.families().contains(&FontFamily::Serif), font.weight() > 400) {
            _ if font.style() != FontStyle::Normal => Face::Italic,
            (false, true) => Face::SansBold,
            (false, false) => Face::Sans,
            (true, true) => Face::SerifBold,
            (true, false) => Face::Serif,
        };
        Some(FontKey(face as u64))
    }

    fn select_fallback(&self, letter: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        let has_it = |face: &Face| {
            FontRef::new(face.file()).is_ok_and(|font| font.charmap().map(letter).is_some())
        };
        let able = Face::ALL.into_iter().filter(has_it);
        able.map(|face| FontKey(face as u64)).find(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(face(key)?.file(), 0))
    }
}

/// In the font's own units.
pub fn outline(key: FontKey, glyph: GlyphId) -> Option<Path> {
    let font = skrifa::Font::new(face(key)?.file(), 0)?;
    let mut pen = Pen(PathBuilder::new());
    let outline = font.outline_glyphs().get(glyph.into())?;
    outline.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen).ok()?;
    pen.0.finish()
}

struct Pen(PathBuilder);

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
