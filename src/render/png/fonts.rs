//! Words set in the bundled fonts, and the outlines of their letters.

use crate::render::svg::lettering::Face;
use harfrust::{Buffer, Direction, ShapeOptions, ShapePlan, ShapePlanKey, ShaperFont};
use skrifa::font::glyph::outline::{DrawOptions, PathSink};
use skrifa::{DrawMemory, Font, GlyphId};
use std::cell::RefCell;
use std::sync::LazyLock;
use tiny_skia_path::{Path, PathBuilder, Transform};
use unicode_bidi::{Level, ParagraphBidiInfo};

static FONTS: LazyLock<[Font; 5]> =
    LazyLock::new(|| Face::ALL.map(|face| Font::new(face.file(), 0).expect("a bundled font")));

// To make a plan takes far longer than to set a name by it.
thread_local! {
    static PLANS: RefCell<[Vec<ShapePlan>; 5]> = RefCell::default();
}

#[derive(Clone, Copy, Hash)]
pub struct Glyph(Face, GlyphId);

/// Lengths are in ems, from where the baseline begins.
pub struct Line {
    pub glyphs: Vec<(Glyph, f32, f32)>,
    pub width: f32,
}

/// Words that `wanted` lacks letters for are set in the face that lacks fewest.
pub fn set(wanted: Face, words: &str) -> anyhow::Result<Line> {
    let lacking = |face: &Face| {
        let letters = FONTS[*face as usize].charmap();
        words.chars().filter(|&letter| letters.map_unicode(letter).is_none()).count()
    };
    let others = Face::ALL.into_iter().filter(|_| lacking(&wanted) > 0);
    let face = std::iter::once(wanted).chain(others).min_by_key(lacking).unwrap_or(wanted);
    let (font, mut line) = (&FONTS[face as usize], Line { glyphs: Vec::new(), width: 0.0 });
    let ems = |units: i32| units as f32 / f32::from(font.units_per_em());
    if words.is_empty() {
        return Ok(line);
    }
    let (levels, runs) =
        ParagraphBidiInfo::new(words, Some(Level::ltr())).visual_runs(0..words.len());
    for run in runs {
        let shaped = shape(face, &words[run.clone()], levels[run.start])?;
        for (glyph, at) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let glyph = Glyph(face, glyph.glyph_id.into());
            line.glyphs.push((glyph, line.width + ems(at.x_offset), -ems(at.y_offset)));
            line.width += ems(at.x_advance);
        }
    }
    Ok(line)
}

fn shape(face: Face, words: &str, level: Level) -> anyhow::Result<Buffer> {
    let (font, mut buffer) = (&FONTS[face as usize], Buffer::new());
    let direction = if level.is_ltr() { Direction::LeftToRight } else { Direction::RightToLeft };
    buffer.push_str(words);
    buffer.set_direction(direction);
    buffer.guess_segment_properties();
    PLANS.with_borrow_mut(|plans| {
        let (plans, script) = (&mut plans[face as usize], buffer.script());
        let key = ShapePlanKey::new(font, script, direction);
        if !plans.iter().any(|plan| key.matches(plan)) {
            plans.push(ShapePlan::new(font, direction, script, None, &[]));
        }
        let options = ShapeOptions::new().plan(plans.iter().find(|plan| key.matches(plan)));
        harfrust::shape(&ShaperFont::new(font), &mut buffer, options)
    })?;
    Ok(buffer)
}

impl Glyph {
    pub fn outline(self, size: f32) -> Option<Path> {
        let (font, mut pen) = (&FONTS[self.0 as usize], Pen(PathBuilder::new()));
        let outline = font.outline_glyphs().get(self.1)?;
        outline.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen).ok()?;
        let scale = size / f32::from(font.units_per_em());
        pen.0.finish()?.transform(Transform::from_scale(scale, -scale))
    }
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
