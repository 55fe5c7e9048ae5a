//! What a view lays over either game's map: washes of colour, figures on hexes, and their key.

use super::canvas::{Canvas, Paint, Point, ROUND, point, put};
use super::colours::{INK, WHITE};
use super::frame::BORDER;
use super::land::{Corners, Region, hexsides};
use super::lettering::{Face, Type};
use crate::render::spread::Meaning;
use std::collections::BTreeSet;

/// The key is all that explains the picture, so it is set large enough for a phone.
const KEY_LINE: i32 = 52;
const KEY_TYPE: Type = Type::new(Face::Serif, 34).flush_left();

/// How a group of hexes is marked. Each differs from the others of its picture in more than hue.
#[derive(Clone, Copy)]
pub struct Tint {
    colour: &'static str,
    opacity: f32,
    /// The width of its border.
    border: f32,
    dashed: bool,
}

impl Tint {
    pub const GOOD: Self = Self::wash("#0f7a4a", 0.3);
    pub const FAIR: Self = Self::wash("#0f7a4a", 0.11).dashed();
    pub const TRACK: Self = Self::wash("#6b35a8", 0.25);
    pub const DANGER: Self = Self::wash("#c2251c", 0.26);
    pub const RISK: Self = Self::wash("#d9661a", 0.12).dashed();
    pub const CHOSEN: Self = Self { border: 8.0, ..Self::wash(INK, 0.0) };
    pub const TARGET: Self = Self { border: 8.0, ..Self::wash("#c2251c", 0.0) };
    /// From the least fire to the most.
    pub const HEAT: [Self; 3] = [
        Self { border: 0.0, ..Self::wash("#f0b400", 0.25) },
        Self { border: 0.0, ..Self::wash("#e8650f", 0.36) },
        Self { border: 0.0, ..Self::wash("#b3121b", 0.4) },
    ];

    const fn wash(colour: &'static str, opacity: f32) -> Self {
        Self { colour, opacity, border: 4.0, dashed: false }
    }

    const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    fn fill(self, canvas: &mut Canvas, path: &Canvas) {
        let Self { colour, opacity, .. } = self;
        if opacity > 0.0 {
            put!(canvas, r#"<path d="{path}" fill="{colour}" fill-opacity="{opacity}"/>"#);
        }
    }

    fn outline(self, canvas: &mut Canvas, path: &Canvas) {
        let dashes = if self.dashed { r#"stroke-dasharray="12 12""# } else { ROUND };
        if self.border > 0.0 {
            canvas.stroke(path, self.colour, self.border, dashes);
        }
    }
}

struct Wash<H> {
    tint: Tint,
    meaning: String,
    hexes: Vec<H>,
}

/// `H` is a hex of the game.
pub struct Shading<H> {
    title: String,
    washes: Vec<Wash<H>>,
    figures: Vec<(H, String)>,
    /// What the figures mean.
    caption: &'static str,
}

impl<H: Copy> Shading<H> {
    pub fn new(title: String) -> Self {
        Self { title, washes: Vec::new(), figures: Vec::new(), caption: "" }
    }

    pub fn aim<T: Into<H>>(from: impl Iterator<Item = T>, at: impl Iterator<Item = T>) -> Self {
        let mut shading = Self::new("The attack that you are choosing".to_owned());
        shading.wash(Tint::TARGET, "Target", at);
        shading.wash(Tint::CHOSEN, "Attacker", from);
        shading
    }

    /// A wash with no hexes is left out of the key.
    pub fn wash(
        &mut self,
        tint: Tint,
        meaning: &str,
        hexes: impl IntoIterator<Item = impl Into<H>>,
    ) {
        let hexes: Vec<_> = hexes.into_iter().map(Into::into).collect();
        if !hexes.is_empty() {
            self.washes.push(Wash { tint, meaning: meaning.to_owned(), hexes });
        }
    }

    pub fn figures(&mut self, caption: &'static str, figures: impl Iterator<Item = (H, String)>) {
        self.figures.extend(figures);
        self.caption = if self.figures.is_empty() { "" } else { caption };
    }

    /// These go under the counters. A wash has no border where it runs on beyond what is `shown`.
    pub fn draw_washes(
        &self,
        canvas: &mut Canvas,
        corners: &Corners,
        centre: impl Fn(H) -> Point,
        shown: impl Fn(H) -> bool,
    ) {
        let mut borders = Canvas::default();
        for Wash { tint, hexes, .. } in &self.washes {
            let seen: Vec<_> =
                hexes.iter().filter(|&&hex| shown(hex)).map(|&hex| centre(hex)).collect();
            let all: BTreeSet<_> =
                hexes.iter().flat_map(|&hex| hexsides(centre(hex), corners)).collect();
            let mut border = Canvas::default();
            let sides = seen.iter().flat_map(|&at| hexsides(at, corners));
            sides.filter(|&(a, b)| !all.contains(&(b, a))).for_each(|(a, b)| border.line([a, b]));
            tint.outline(&mut borders, &border);
            if !seen.is_empty() {
                tint.fill(canvas, &Region::new(seen, corners).sharp());
            }
        }
        put!(canvas, "{borders}");
    }

    /// These go over everything.
    pub fn draw_figures(&self, canvas: &mut Canvas, spot: impl Fn(H) -> Option<Point>) {
        let style = Type::bold(30).within(84);
        for (at, figure) in self.figures.iter().filter_map(|(hex, it)| Some((spot(*hex)?, it))) {
            let size = point(style.width(figure) + 12, 32);
            let paint = format_args!(r#"rx="7" {}"#, Paint(WHITE, INK, 1.5));
            canvas.rect(at - point(size.x / 2, size.y / 2), size, paint);
            canvas.text(at + point(0, 11), style, figure);
        }
    }

    /// Gives the bottom.
    pub fn draw_key(&self, canvas: &mut Canvas, top: i32, width: i32) -> i32 {
        let room = width - 2 * BORDER;
        let title = Type::new(Face::SerifBold, 38).flush_left().within(room);
        canvas.text(point(BORDER, top + 34), title, &self.title);
        // The line is full, so that the first sample begins a new one.
        let mut at = point(width, top + 22);
        for Wash { tint, meaning, .. } in &self.washes {
            let wide = 66 + KEY_TYPE.width(meaning);
            if at.x + wide > width - BORDER {
                at = point(BORDER, at.y + KEY_LINE);
            }
            let mut sample = Canvas::default();
            put!(sample, "M{}h48v32h-48Z", at + point(4, -16));
            tint.fill(canvas, &sample);
            tint.outline(canvas, &sample);
            canvas.text(at + point(66, 12), KEY_TYPE, meaning);
            at.x += wide + 34;
        }
        if !self.caption.is_empty() {
            at.y += KEY_LINE;
            let style = Type::new(Face::Italic, 34).flush_left().within(room);
            canvas.text(point(BORDER, at.y + 12), style, self.caption);
        }
        at.y + KEY_LINE / 2 + 12
    }

    pub fn key(&self) -> Vec<Meaning> {
        let wash =
            |it: &Wash<H>| Meaning { colour: Some(it.tint.colour), words: it.meaning.clone() };
        let caption = (!self.caption.is_empty())
            .then(|| Meaning { colour: None, words: self.caption.to_owned() });
        self.washes.iter().map(wash).chain(caption).collect()
    }

    pub fn in_words(&self) -> String {
        let washes = self.washes.iter().map(|it| format!(" {}: {}.", it.meaning, it.hexes.len()));
        format!("{}, with so many hexes marked.{}", self.title, washes.collect::<String>())
    }
}
