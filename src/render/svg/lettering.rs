//! The bundled fonts, and words made to fit their place.

use super::canvas::{Canvas, Point, put};
use super::colours::INK;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

pub const SANS_FAMILY: &str = "DejaVu Sans Condensed,Arial,sans-serif";
pub const SERIF_FAMILY: &str = "DejaVu Serif Condensed,Georgia,serif";

const HALO: &str = r#"stroke-width="4" stroke-linejoin="bevel" paint-order="stroke""#;

/// Words too long for their place are first narrowed, then made smaller, and only then cut short.
const NARROWEST: f32 = 0.8;
const SMALLEST: f32 = 0.8;
/// Marks that take no room would otherwise be endless.
const MOST_LETTERS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// What a picture's text is set in unless it says otherwise.
    SansBold,
    Sans,
    Serif,
    SerifBold,
    Italic,
}

impl Face {
    pub const ALL: [Self; 5] =
        [Self::SansBold, Self::Sans, Self::Serif, Self::SerifBold, Self::Italic];

    pub fn file(self) -> &'static [u8] {
        match self {
            Self::SansBold => dejavu::sans_condensed::bold(),
            Self::Sans => dejavu::sans_condensed::regular(),
            Self::Serif => dejavu::serif_condensed::regular(),
            Self::SerifBold => dejavu::serif_condensed::bold(),
            Self::Italic => dejavu::serif_condensed::italic(),
        }
    }

    /// Each letter with its width in ems.
    fn measure(self, words: &str) -> Vec<(char, f32)> {
        let Ok(font) = FontRef::new(self.file()) else { return Vec::new() };
        let glyphs = font.charmap();
        let metrics = font.glyph_metrics(Size::new(100.0), LocationRef::default());
        let width = |letter| glyphs.map(letter).and_then(|glyph| metrics.advance_width(glyph));
        words
            .trim()
            .chars()
            .take(MOST_LETTERS)
            // XML has no way to write these.
            .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
            .map(|letter| (letter, width(letter).map_or(1.0, |width| width / 100.0)))
            .collect()
    }
}

#[derive(Clone, Copy)]
pub struct Type {
    face: Face,
    size: i32,
    colour: &'static str,
    anchor: Option<&'static str>,
    room: i32,
    halo: Option<&'static str>,
    slant: i32,
}

impl Type {
    /// Centred, in ink.
    pub const fn new(face: Face, size: i32) -> Self {
        Self { face, size, colour: INK, anchor: None, room: i32::MAX, halo: None, slant: 0 }
    }

    pub const fn bold(size: i32) -> Self {
        Self::new(Face::SansBold, size)
    }

    pub const fn colour(self, colour: &'static str) -> Self {
        Self { colour, ..self }
    }

    pub const fn flush_left(self) -> Self {
        Self { anchor: Some("start"), ..self }
    }

    pub const fn flush_right(self) -> Self {
        Self { anchor: Some("end"), ..self }
    }

    pub const fn within(self, room: i32) -> Self {
        Self { room, ..self }
    }

    /// Clears the ground around each letter.
    pub const fn halo(self, colour: &'static str) -> Self {
        Self { halo: Some(colour), ..self }
    }

    pub const fn slanted(self, slant: i32) -> Self {
        Self { slant, ..self }
    }

    pub fn width(self, words: &str) -> i32 {
        let ems: f32 = self.face.measure(words).iter().map(|(_, width)| width).sum();
        ((ems * self.size as f32).ceil() as i32).min(self.room)
    }

    /// The letters that fit, with their size and how much they are narrowed.
    fn fit(self, words: &str) -> (Vec<(char, f32)>, f32, f32) {
        let mut letters = self.face.measure(words);
        let mut ems: f32 = letters.iter().map(|(_, width)| width).sum();
        let (size, room) = (self.size as f32, self.room.max(1) as f32);
        let most = room / (size * NARROWEST * SMALLEST);
        if ems > most {
            let ellipsis = ('…', 0.9);
            ems += ellipsis.1;
            while ems > most && letters.len() > 1 {
                ems -= letters.pop().map_or(0.0, |(_, width)| width);
            }
            letters.push(ellipsis);
        }
        let share = (room / (ems * size)).min(1.0);
        let narrowing = share.max(NARROWEST);
        (letters, size * share / narrowing, narrowing)
    }
}

impl Canvas {
    /// Sets `words` on the baseline through `at`.
    pub fn text(&mut self, at: Point, style: Type, words: &str) {
        let (letters, size, narrowing) = style.fit(words);
        if letters.is_empty() {
            return;
        }
        if narrowing < 1.0 || style.slant != 0 {
            put!(
                self,
                r#"<text transform="translate({at})rotate({})scale({narrowing:.2} 1)""#,
                style.slant
            );
        } else {
            put!(self, r#"<text x="{}" y="{}""#, at.x, at.y);
        }
        put!(self, r#" font-size="{}""#, (size * 10.0).round() / 10.0);
        if !matches!(style.face, Face::SansBold | Face::Sans) {
            put!(self, r#" font-family="{SERIF_FAMILY}""#);
        }
        if !matches!(style.face, Face::SansBold | Face::SerifBold) {
            put!(self, r#" font-weight="400""#);
        }
        if style.face == Face::Italic {
            put!(self, r#" font-style="italic""#);
        }
        if style.colour != INK {
            put!(self, r#" fill="{}""#, style.colour);
        }
        if let Some(anchor) = style.anchor {
            put!(self, r#" text-anchor="{anchor}""#);
        }
        if let Some(halo) = style.halo {
            put!(self, r#" {HALO} stroke="{halo}""#);
        }
        put!(self, ">");
        for (letter, _) in letters {
            match letter {
                '&' => put!(self, "&amp;"),
                '<' => put!(self, "&lt;"),
                '"' => put!(self, "&quot;"),
                '>' => put!(self, "&gt;"),
                _ => put!(self, "{letter}"),
            }
        }
        put!(self, "</text>");
    }
}
