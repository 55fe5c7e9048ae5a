//! Shapes, and the coats of paint that they are given.

use super::fonts::Glyph;
use std::hash::{Hash, Hasher};
use svgtypes::{NumberListParser, SimplePathSegment, SimplifyingPathParser};
use tiny_skia_path::{
    LineCap, LineJoin, Path, PathBuilder, PathStroker, Rect, Stroke, StrokeDash, Transform,
};

/// How far a cubic's handles reach along a quarter circle's tangents.
const HANDLE: f32 = 0.552_284_8;

/// A number that can be part of a key.
#[derive(Clone, Copy)]
pub struct Length(pub f32);

impl Hash for Length {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.to_bits());
    }
}

#[derive(Clone, Copy, Hash)]
pub enum Figure<'a> {
    /// SVG's path data.
    Path(&'a str),
    /// From its top left: its width, its height and the radius of its corners.
    Rect([Length; 3]),
    /// From its centre: its two radii.
    Ellipse([Length; 2]),
    /// At this size.
    Glyph(Glyph, Length),
}

impl Figure<'_> {
    /// Nothing if it is empty.
    pub fn path(self) -> anyhow::Result<Option<Path>> {
        Ok(match self {
            Self::Path(data) => read_path(data)?,
            Self::Rect([Length(width), Length(height), Length(radius)]) => {
                rounded(width, height, radius)
            }
            Self::Ellipse([Length(x), Length(y)]) => {
                Rect::from_ltrb(-x, -y, x, y).and_then(PathBuilder::from_oval)
            }
            Self::Glyph(glyph, Length(size)) => glyph.outline(size),
        })
    }
}

fn read_path(data: &str) -> anyhow::Result<Option<Path>> {
    let mut path = PathBuilder::new();
    for segment in SimplifyingPathParser::from(data) {
        match segment? {
            SimplePathSegment::MoveTo { x, y } => path.move_to(x as f32, y as f32),
            SimplePathSegment::LineTo { x, y } => path.line_to(x as f32, y as f32),
            SimplePathSegment::Quadratic { x1, y1, x, y } => {
                path.quad_to(x1 as f32, y1 as f32, x as f32, y as f32)
            }
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                path.cubic_to(x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32)
            }
            SimplePathSegment::ClosePath => path.close(),
        }
    }
    Ok(path.finish())
}

/// It starts where SVG says that a rectangle does, so that dashes fall as they do in a browser.
fn rounded(width: f32, height: f32, radius: f32) -> Option<Path> {
    if width <= 0.0 || height <= 0.0 {
        return None;
    } else if radius <= 0.0 {
        return Rect::from_xywh(0.0, 0.0, width, height).map(PathBuilder::from_rect);
    }
    let (x, y) = (radius.min(width / 2.0), radius.min(height / 2.0));
    let (near_x, near_y) = (x - x * HANDLE, y - y * HANDLE);
    let mut path = PathBuilder::new();
    path.move_to(x, 0.0);
    path.line_to(width - x, 0.0);
    path.cubic_to(width - near_x, 0.0, width, near_y, width, y);
    path.line_to(width, height - y);
    path.cubic_to(width, height - near_y, width - near_x, height, width - x, height);
    path.line_to(x, height);
    path.cubic_to(near_x, height, 0.0, height - near_y, 0.0, height - y);
    path.line_to(0.0, y);
    path.cubic_to(0.0, near_y, near_x, 0.0, x, 0.0);
    path.close();
    path.finish()
}

#[derive(Clone, Copy, Hash)]
pub enum FillRule {
    NonZero,
    EvenOdd,
}

#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub width: Length,
    pub cap: LineCap,
    pub join: LineJoin,
    /// As SVG lists them.
    pub dashes: &'a str,
    pub dash_offset: Length,
}

impl Hash for Pen<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.width, self.cap as u8, self.join as u8, self.dashes, self.dash_offset).hash(state);
    }
}

#[derive(Clone, Copy, Hash)]
pub enum Coat<'a> {
    Fill(FillRule),
    Stroke(Pen<'a>),
}

impl Coat<'_> {
    /// The edge of what this coat covers on the sheet.
    pub fn outline(self, shape: Path, place: Transform) -> Option<(Path, FillRule)> {
        let pen = match self {
            Self::Fill(rule) => return Some((shape.transform(place)?, rule)),
            Self::Stroke(pen) => pen,
        };
        let scale = PathStroker::compute_resolution_scale(&place);
        let dashes: Vec<_> =
            NumberListParser::from(pen.dashes).map_while(|it| Some(it.ok()? as f32)).collect();
        let shape = match StrokeDash::new(dashes.repeat(2), pen.dash_offset.0) {
            Some(dashes) => shape.dash(&dashes, scale)?,
            None => shape,
        };
        let (width, line_cap, line_join) = (pen.width.0, pen.cap, pen.join);
        let edge = shape.stroke(&Stroke { width, line_cap, line_join, ..Stroke::default() }, scale);
        Some((edge?.transform(place)?, FillRule::NonZero))
    }
}
