//! An SVG made ready to print, a strip at a time and on every core.
//!
//! It knows only what our pictures use: flat colours, text in the bundled fonts, and upright windows.
//! Anything else is an error.

use super::fonts::{self, Fonts};
use super::limits::check_drawable;
use super::stencil::PlacedStencil;
use crate::render::svg::lettering::{HALO, HALO_WIDTH};
use anyhow::Context;
use rayon::prelude::*;
use resvg::tiny_skia::{
    ColorU8, FillRule, IntRect, LineJoin, Paint, Path, PathStroker, PixmapMut, Stroke, Transform,
};
use resvg::usvg::{self, Group, Node, Options, PaintOrder, Resolvers, Tree};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A shape no larger than this either way is worth a stencil.
const SMALL: f32 = 128.0;
/// Few enough rows to stay in a core's cache.
const STRIP: u32 = 64;

pub struct DisplayList {
    width: u32,
    height: u32,
    marks: Vec<Mark>,
}

enum Mark {
    Small(PlacedStencil, ColorU8),
    Large(Path, FillRule, ColorU8),
    /// Marks that show only within a rectangle.
    Window(IntRect, Vec<Mark>),
}

pub fn parse(svg: &str) -> anyhow::Result<Tree> {
    let resolvers = Resolvers { font: &Fonts, ..Resolvers::default() };
    Tree::from_str(svg, &Options::default(), &resolvers).context("the picture is not sound SVG")
}

impl DisplayList {
    pub fn new(svg: &str) -> anyhow::Result<Self> {
        // usvg would trace every halo only to measure it, so each one's colour passes as its text's id.
        let tree = parse(&svg.replace(HALO, " id="))?;
        check_drawable(svg, &tree)?;
        let size = tree.size().to_int_size();
        let marks = of_group(tree.root(), Transform::identity());
        Ok(Self { width: size.width(), height: size.height(), marks })
    }

    /// What `read` makes of each strip's number and pixels, which come multiplied by their opacity.
    pub fn print<T: Send>(&self, read: impl Fn(usize, &[[u8; 4]]) -> T + Sync) -> Vec<T> {
        let strips = (0..self.height.div_ceil(STRIP)).into_par_iter().filter_map(|strip| {
            let top = strip * STRIP;
            IntRect::from_xywh(0, top as i32, self.width, STRIP.min(self.height - top))
        });
        let printed = strips.map(|area| {
            let mut pixels = vec![[0; 4]; (area.width() * area.height()) as usize];
            ink_all(&self.marks, &mut pixels, area);
            read((area.top() as u32 / STRIP) as usize, &pixels)
        });
        printed.collect()
    }
}

fn ink_all(marks: &[Mark], pixels: &mut [[u8; 4]], area: IntRect) {
    for mark in marks {
        mark.ink(pixels, area);
    }
}

impl Mark {
    /// `pixels` are those of `area`. Gives nothing if the mark lies elsewhere.
    fn ink(&self, pixels: &mut [[u8; 4]], area: IntRect) -> Option<()> {
        let width = area.width() as usize;
        match self {
            Self::Small(placed, colour) => {
                let rows = placed.rows();
                if rows.start < area.bottom() && rows.end > area.top() {
                    placed.ink(*colour, pixels, width, (area.left(), area.top()));
                }
            }
            Self::Large(path, rule, colour) => {
                path.bounds().round_out()?.intersect(&area)?;
                let mut paint = Paint::default();
                paint.set_color_rgba8(colour.red(), colour.green(), colour.blue(), colour.alpha());
                let shift = Transform::from_translate(-area.left() as f32, -area.top() as f32);
                PixmapMut::from_bytes(pixels.as_flattened_mut(), area.width(), area.height())?
                    .fill_path(path, &paint, *rule, shift, None);
            }
            Self::Window(window, marks) => {
                let open = window.intersect(&area)?;
                let (left, top) = (open.left() - area.left(), open.top() - area.top());
                let lines =
                    pixels.chunks_mut(width).skip(top as usize).take(open.height() as usize);
                let mut lines: Vec<_> =
                    lines.map(|line| &mut line[left as usize..][..open.width() as usize]).collect();
                let mut seen = lines.concat();
                ink_all(marks, &mut seen, open);
                for (line, seen) in lines.iter_mut().zip(seen.chunks(open.width() as usize)) {
                    line.copy_from_slice(seen);
                }
            }
        }
        Some(())
    }
}

fn of_group(group: &Group, place: Transform) -> Vec<Mark> {
    let place = place.pre_concat(group.transform());
    let of_node = |node: &Node| match node {
        Node::Group(group) => of_group(group, place),
        Node::Path(path) => of_path(path, place),
        Node::Text(text) => of_text(text, place),
        Node::Image(_) => Vec::new(),
    };
    let marks = group.children().par_iter().with_min_len(16).flat_map_iter(of_node).collect();
    let window =
        group.clip_path().and_then(|clip| clip.root().bounding_box()?.transform(place)?.round());
    match window {
        Some(window) => vec![Mark::Window(window, marks)],
        None => marks,
    }
}

fn of_path(path: &usvg::Path, place: Transform) -> Vec<Mark> {
    let (data, bounds) = (path.data(), path.data().bounds());
    let coats = Coat::all(path.fill(), path.stroke(), path.paint_order());
    if bounds.width().max(bounds.height()) > SMALL {
        let large = coats.filter_map(|(coat, colour)| {
            coat.outline(data, place).map(|(path, rule)| Mark::Large(path, rule, colour))
        });
        return large.collect();
    }
    // Taken from its own corner, a shape is the same wherever it was drawn.
    let (x, y) = (bounds.left().floor(), bounds.top().floor());
    let mut shape = DefaultHasher::new();
    data.verbs().iter().for_each(|&verb| shape.write_u8(verb as u8));
    data.points().iter().for_each(|at| [at.x - x, at.y - y].map(f32::to_bits).hash(&mut shape));
    let small = coats.map(|(coat, colour)| {
        let outline = |near: Transform| coat.outline(data, near.pre_translate(-x, -y));
        Mark::Small(
            PlacedStencil::new((shape.finish(), coat), place.pre_translate(x, y), outline),
            colour,
        )
    });
    small.collect()
}

fn of_text(text: &usvg::Text, mut place: Transform) -> Vec<Mark> {
    let glyphs = || text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
    // A baseline on the edge of a pixel is sharper, and needs a quarter of the stencils.
    if let Some(first) = glyphs().next().filter(|_| !place.has_skew()) {
        let baseline = place.pre_concat(first.transform()).ty;
        place.ty += baseline.round() - baseline;
    }
    let halo = text.id().strip_prefix('#').and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let halo = halo
        .map(u32::to_be_bytes)
        .map(|[_, red, green, blue]| (Coat::Halo, ColorU8::from_rgba(red, green, blue, 255)));
    let fill = text.layouted().first().and_then(|span| span.fill.as_ref());
    let mut marks = Vec::new();
    for (coat, colour) in halo.into_iter().chain(Coat::all(fill, None, PaintOrder::default())) {
        marks.extend(glyphs().map(|glyph| {
            let set = glyph.outline_transform();
            let sized = Transform { tx: 0.0, ty: 0.0, ..set };
            let outline =
                |near| coat.outline(&fonts::outline(glyph.font, glyph.id)?.transform(sized)?, near);
            let shape = (glyph.font, glyph.id, glyph.font_size().to_bits(), coat);
            Mark::Small(
                PlacedStencil::new(shape, place.pre_translate(set.tx, set.ty), outline),
                colour,
            )
        }));
    }
    marks
}

/// One coat of paint on a shape.
#[derive(Clone, Copy)]
enum Coat<'a> {
    Fill(usvg::FillRule),
    Stroke(&'a usvg::Stroke),
    Halo,
}

impl<'a> Coat<'a> {
    fn all(
        fill: Option<&usvg::Fill>,
        stroke: Option<&'a usvg::Stroke>,
        order: PaintOrder,
    ) -> impl Iterator<Item = (Self, ColorU8)> {
        let flat = |paint: &usvg::Paint, opacity: usvg::Opacity| match paint {
            usvg::Paint::Color(it) => {
                Some(ColorU8::from_rgba(it.red, it.green, it.blue, opacity.to_u8()))
            }
            _ => None,
        };
        let fill =
            fill.and_then(|it| Some((Self::Fill(it.rule()), flat(it.paint(), it.opacity())?)));
        let stroke =
            stroke.and_then(|it| Some((Self::Stroke(it), flat(it.paint(), it.opacity())?)));
        let coats =
            if order == PaintOrder::FillAndStroke { [fill, stroke] } else { [stroke, fill] };
        coats.into_iter().flatten()
    }

    /// The edge of what this coat covers on the sheet.
    fn outline(self, shape: &Path, place: Transform) -> Option<(Path, FillRule)> {
        let (edge, rule) = match self {
            Self::Fill(usvg::FillRule::NonZero) => (shape.clone(), FillRule::Winding),
            Self::Fill(usvg::FillRule::EvenOdd) => (shape.clone(), FillRule::EvenOdd),
            Self::Halo => {
                let pen =
                    Stroke { width: HALO_WIDTH, line_join: LineJoin::Bevel, ..Stroke::default() };
                (shape.stroke(&pen, 1.0)?, FillRule::Winding)
            }
            Self::Stroke(pen) => {
                let (pen, scale) =
                    (pen.to_tiny_skia(), PathStroker::compute_resolution_scale(&place));
                let dashed = pen.dash.as_ref().and_then(|dash| shape.dash(dash, scale));
                (dashed.as_ref().unwrap_or(shape).stroke(&pen, scale)?, FillRule::Winding)
            }
        };
        Some((edge.transform(place)?, rule))
    }
}

impl Hash for Coat<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Halo => {}
            Self::Fill(rule) => (*rule as u8).hash(state),
            Self::Stroke(pen) => {
                let lengths = [pen.width().get(), pen.miterlimit().get(), pen.dashoffset()];
                (pen.linecap() as u8, pen.linejoin() as u8, lengths.map(f32::to_bits)).hash(state);
                pen.dasharray()
                    .unwrap_or_default()
                    .iter()
                    .for_each(|dash| dash.to_bits().hash(state));
            }
        }
    }
}
