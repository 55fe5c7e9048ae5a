//! What an SVG element hands down to those within it.

use super::figure::{Coat, FillRule, Length, Pen};
use super::palette::Rgb;
use crate::render::svg::lettering::{Face, SANS_FAMILY, SERIF_FAMILY};
use anyhow::bail;
use roxmltree::Node;
use tiny_skia_path::{IntRect, LineCap, LineJoin, Transform};

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub place: Transform,
    /// Nothing shows outside it.
    pub window: IntRect,
    /// It is within one of the drawings that are used again and again.
    pub is_art: bool,
    fill: Option<Rgb>,
    fill_opacity: f32,
    fill_rule: FillRule,
    stroke: Option<Rgb>,
    pen: Pen<'a>,
    stroke_first: bool,
    pub font_size: f32,
    /// The share of a text that lies left of its point.
    pub anchor: f32,
    serif: bool,
    bold: bool,
    italic: bool,
}

impl<'a> Style<'a> {
    /// SVG's defaults.
    pub fn new(place: Transform, window: IntRect) -> Self {
        let (cap, join) = (LineCap::Butt, LineJoin::Miter);
        Self {
            place,
            window,
            is_art: false,
            fill: Some([0; 3]),
            fill_opacity: 1.0,
            fill_rule: FillRule::NonZero,
            stroke: None,
            pen: Pen { width: Length(1.0), cap, join, dashes: "", dash_offset: Length(0.0) },
            stroke_first: false,
            font_size: 12.0,
            anchor: 0.0,
            serif: false,
            bold: false,
            italic: false,
        }
    }

    pub fn within(mut self, element: Node<'a, '_>) -> anyhow::Result<Self> {
        for attribute in element.attributes() {
            self.set(attribute.name(), attribute.value())?;
        }
        Ok(self)
    }

    fn set(&mut self, name: &str, value: &'a str) -> anyhow::Result<()> {
        match (name, value) {
            ("transform", _) => {
                let svgtypes::Transform { a, b, c, d, e, f } = value.parse()?;
                let [a, b, c, d, e, f] = [a, b, c, d, e, f].map(|it| it as f32);
                self.place = self.place.pre_concat(Transform::from_row(a, b, c, d, e, f));
            }
            ("fill", _) => self.fill = paint(value)?,
            ("fill-opacity", _) => self.fill_opacity = value.parse()?,
            ("fill-rule", "evenodd") => self.fill_rule = FillRule::EvenOdd,
            ("stroke", _) => self.stroke = paint(value)?,
            ("stroke-width", _) => self.pen.width = Length(value.parse()?),
            ("stroke-linecap", "round") => self.pen.cap = LineCap::Round,
            ("stroke-linejoin", "round") => self.pen.join = LineJoin::Round,
            ("stroke-linejoin", "bevel") => self.pen.join = LineJoin::Bevel,
            ("stroke-dasharray", _) => self.pen.dashes = value,
            ("stroke-dashoffset", _) => self.pen.dash_offset = Length(value.parse()?),
            ("paint-order", "stroke") => self.stroke_first = true,
            ("font-size", _) => self.font_size = value.parse()?,
            ("font-family", SANS_FAMILY | SERIF_FAMILY) => self.serif = value == SERIF_FAMILY,
            ("font-weight", "400" | "700") => self.bold = value == "700",
            ("font-style", "italic") => self.italic = true,
            ("text-anchor", "start") => self.anchor = 0.0,
            ("text-anchor", "middle") => self.anchor = 0.5,
            ("text-anchor", "end") => self.anchor = 1.0,
            // These are read with the element that has them, or mean nothing to a picture.
            ("d" | "x" | "y" | "width" | "height" | "r" | "rx" | "ry" | "cx" | "cy", _) => {}
            ("href" | "id" | "data-at" | "viewBox" | "preserveAspectRatio", _) => {}
            _ => bail!("a PNG cannot show {name}=\"{value}\""),
        }
        Ok(())
    }

    pub fn face(&self) -> Face {
        match (self.serif, self.bold) {
            _ if self.italic => Face::Italic,
            (false, true) => Face::SansBold,
            (false, false) => Face::Sans,
            (true, true) => Face::SerifBold,
            (true, false) => Face::Serif,
        }
    }

    /// The lowest first, each with its colour and opacity.
    pub fn coats(&self) -> impl Iterator<Item = (Coat<'a>, Rgb, f32)> + use<'a> {
        let fill = self.fill.map(|it| (Coat::Fill(self.fill_rule), it, self.fill_opacity));
        let stroke = self.stroke.map(|it| (Coat::Stroke(self.pen), it, 1.0));
        (if self.stroke_first { [stroke, fill] } else { [fill, stroke] }).into_iter().flatten()
    }
}

fn paint(value: &str) -> anyhow::Result<Option<Rgb>> {
    if value == "none" {
        return Ok(None);
    }
    match value.parse() {
        Ok(svgtypes::Color { red, green, blue, alpha: 255 }) => Ok(Some([red, green, blue])),
        _ => bail!("a PNG cannot show the paint \"{value}\""),
    }
}
