//! Reads as much of SVG as our pictures use: flat colours, text in the bundled fonts, and upright
//! windows. Anything else is an error, so that nothing goes missing from a picture.
//!
//! A general reader spends most of its time on the outline and bounds of every letter and every
//! tree, which a stencil makes needless. The tests hold this one to what resvg draws.

use super::figure::{Coat, Figure, Length};
use super::fonts;
use super::palette::Rgb;
use super::style::Style;
use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};
use std::collections::HashMap;
use svgtypes::ViewBox;
use tiny_skia_path::{IntRect, Rect, Transform};

/// A rectangle no larger than this either way is likely to be drawn again.
const SMALL: f32 = 128.0;

/// One coat of paint on one figure.
pub struct Mark<'a> {
    pub figure: Figure<'a>,
    pub coat: Coat<'a>,
    pub place: Transform,
    pub colour: Rgb,
    pub opacity: f32,
    pub window: IntRect,
    /// The same figure will be wanted in other places.
    pub recurs: bool,
}

/// The lowest first. The document's `viewBox` is scaled to fill the `sheet`.
pub fn marks<'a>(document: &'a Document<'_>, sheet: IntRect) -> Result<Vec<Mark<'a>>> {
    let root = document.root_element();
    let view: ViewBox = root.attribute("viewBox").context("the picture has no size")?.parse()?;
    let [wide, high] = [view.w, view.h].map(|it| it as f32);
    let [width, height] = [sheet.width(), sheet.height()].map(|it| it as f32);
    let scale = (width / wide).max(height / high);
    let place = Transform::from_scale(scale, scale)
        .post_translate((width - wide * scale) / 2.0, (height - high * scale) / 2.0);
    let drawings =
        root.children().filter(|it| it.has_tag_name("defs")).flat_map(|it| it.descendants());
    let art = drawings.filter_map(|it| Some((it.attribute("id")?, it))).collect();
    let mut reader = Reader { art, marks: Vec::new() };
    reader.children(root, &Style::new(place, sheet).within(root)?)?;
    Ok(reader.marks)
}

struct Reader<'a, 'text> {
    art: HashMap<&'a str, Node<'a, 'text>>,
    marks: Vec<Mark<'a>>,
}

impl<'a, 'text> Reader<'a, 'text> {
    fn children(&mut self, parent: Node<'a, 'text>, style: &Style<'a>) -> Result<()> {
        parent.children().filter(Node::is_element).try_for_each(|it| self.element(it, style))
    }

    fn element(&mut self, element: Node<'a, 'text>, around: &Style<'a>) -> Result<()> {
        let (name, mut style) = (element.tag_name().name(), around.within(element)?);
        let number = |name: &str| element.attribute(name).map_or(Ok(0.0), str::parse::<f32>);
        let [x, y] = if matches!(name, "circle" | "ellipse") { ["cx", "cy"] } else { ["x", "y"] };
        style.place = style.place.pre_translate(number(x)?, number(y)?);
        match name {
            "defs" => {}
            "g" => self.children(element, &style)?,
            "svg" => {
                let is_plain = !style.place.has_skew() && !element.has_attribute("viewBox");
                ensure!(is_plain, "a PNG cannot show a window that is turned or scaled");
                let window = Rect::from_xywh(0.0, 0.0, number("width")?, number("height")?);
                let window = window.and_then(|it| it.transform(style.place)?.round());
                if let Some(window) = window.and_then(|it| it.intersect(&style.window)) {
                    style.window = window;
                    self.children(element, &style)?;
                }
            }
            "use" => {
                let id = element.attribute("href").unwrap_or_default().trim_start_matches('#');
                let art =
                    *self.art.get(id).with_context(|| format!("there is no drawing of {id}"))?;
                style.is_art = true;
                self.element(art, &style)?;
            }
            "path" => {
                let data = element.attribute("d").unwrap_or_default();
                self.paint(&[(Figure::Path(data), style.place)], &style, style.is_art);
            }
            "rect" => {
                let sizes = [number("width")?, number("height")?, number("rx")?];
                let is_small = sizes.iter().all(|&size| size <= SMALL);
                self.paint(&[(Figure::Rect(sizes.map(Length)), style.place)], &style, is_small);
            }
            "circle" | "ellipse" => {
                let [x, y] = if name == "circle" { ["r", "r"] } else { ["rx", "ry"] };
                let radii = [number(x)?, number(y)?].map(Length);
                self.paint(&[(Figure::Ellipse(radii), style.place)], &style, true);
            }
            "text" => self.text(element, &style)?,
            _ => bail!("a PNG cannot show <{name}>"),
        }
        Ok(())
    }

    fn text(&mut self, element: Node<'a, 'text>, style: &Style<'a>) -> Result<()> {
        ensure!(element.first_element_child().is_none(), "a PNG cannot show a text in parts");
        let words: Vec<_> = element.text().unwrap_or_default().split_ascii_whitespace().collect();
        let (line, size) = (fonts::set(style.face(), &words.join(" "))?, style.font_size);
        let mut start = style.place.pre_translate(-style.anchor * line.width * size, 0.0);
        // A baseline on the edge of a pixel is sharper, and needs a quarter of the stencils.
        if !start.has_skew() {
            start.ty = start.ty.round();
        }
        let letters = line.glyphs.iter().map(|&(glyph, x, y)| {
            (Figure::Glyph(glyph, Length(size)), start.pre_translate(x * size, y * size))
        });
        self.paint(&letters.collect::<Vec<_>>(), style, true);
        Ok(())
    }

    /// All the figures get one coat before any gets the next.
    fn paint(&mut self, figures: &[(Figure<'a>, Transform)], style: &Style<'a>, recurs: bool) {
        let window = style.window;
        for (coat, colour, opacity) in style.coats() {
            for &(figure, place) in figures {
                self.marks.push(Mark { figure, coat, place, colour, opacity, window, recurs });
            }
        }
    }
}
