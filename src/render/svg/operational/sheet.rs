//! The whole picture: header, panels, the list of what they cannot show, locator and legend.

use super::counters::MOST_SLIPS;
use super::crop::{Area, CORNERS, Cell};
use super::locator::Locator;
use super::pieces::Pieces;
use super::situation::Situation;
use super::{fog, legend};
use crate::render::Picture;
use crate::render::svg::canvas::{Canvas, Point, point, put};
use crate::render::svg::colours::{BLOOD, MARGIN, SEPIA};
use crate::render::svg::frame::{self, BORDER, HEADER_HEIGHT, Header};
use crate::render::svg::lettering::{Face, Type};
use crate::render::svg::shading::Shading;

pub const ART: &str =
    concat!(include_str!("../art/marks.svg"), include_str!("../art/operational.svg"));
/// What the header needs.
const NARROWEST: i32 = 794;
/// What the keys need, if they are to stand beside the locator.
const NARROWEST_KEY: i32 = 380;
const ROSTER_CELL: Point = point(92, 86);

type Drawing<'a> = Box<dyn Fn(&mut Canvas, Point) + 'a>;

pub struct Sheet<'a> {
    pub header: Header,
    pub situation: Situation<'a>,
    pub panels: Vec<Area>,
    pub shading: Option<Shading<Cell>>,
    pub second_edition: bool,
    pub credit: Option<&'a str>,
}

impl Sheet<'_> {
    pub fn draw(&self, sentences: &[String]) -> Picture {
        let Self { situation, panels, .. } = self;
        let width =
            panels.iter().map(|panel| panel.size().x + 2 * BORDER).fold(NARROWEST, i32::max);

        let (mut backdrop, mut overlay) = (Canvas::default(), Canvas::default());
        self.header.draw(&mut backdrop, &mut overlay, width);
        let mut top = HEADER_HEIGHT;
        let mut first = None;
        for (&panel, letter) in panels.iter().zip('A'..) {
            let (corner, size, ground) =
                (point((width - panel.size().x) / 2, top), panel.size(), self.ground(panel));
            if first.is_none() {
                first = Some((ground, corner, size));
            } else {
                put!(
                    backdrop,
                    r#"<svg x="{}" y="{top}" width="{}" height="{}">{ground}</svg>"#,
                    corner.x,
                    size.x,
                    size.y
                );
            }
            frame::neatline(&mut backdrop, corner, size);
            if panels.len() > 1 {
                backdrop.text(
                    corner + point(13, 25),
                    Type::bold(26).colour(BLOOD).halo(MARGIN),
                    &letter.to_string(),
                );
            }
            put!(overlay, r#"<g transform="translate({})">"#, corner - panel.corner());
            self.draw_pieces(&mut overlay, panel);
            put!(overlay, "</g>");
            top += size.y + 24;
        }
        if let Some(shading) = &self.shading {
            top = shading.draw_key(&mut overlay, top - 8, width) + 8;
        }
        if situation.unseen.is_some() {
            top = legend::fog(&mut backdrop, top - 8, width) + 14;
        }
        top = legend::claims(&mut overlay, &situation.places, top, width);
        top = self.draw_roster(&mut overlay, top, width);
        let mut bottom = self.draw_locator_and_keys(&mut backdrop, &mut overlay, top, width);
        if let Some(credit) = self.credit {
            bottom += 22;
            let style =
                Type::new(Face::Italic, 16).colour(SEPIA).flush_right().within(width - 2 * BORDER);
            backdrop.text(point(width - BORDER, bottom), style, credit);
        }
        let (sheet, (ground, corner, size)) =
            (point(width, bottom + 14), first.unwrap_or_default());
        Picture::new(
            sheet,
            ART,
            [frame::mounted(backdrop, sheet, &ground, corner, size), overlay],
            sentences,
        )
    }

    /// Between a view's washes and its figures.
    pub fn draw_pieces(&self, canvas: &mut Canvas, panel: Area) {
        let pieces = Pieces::new(&self.situation, panel);
        if let Some(unseen) = &self.situation.unseen {
            fog::veil(canvas, panel, unseen);
        }
        let Some(shading) = &self.shading else { return pieces.draw(canvas) };
        let Situation { theatre, stacks, .. } = &self.situation;
        shading.draw_washes(canvas, &CORNERS, Cell::centre, |cell| panel.holds(cell));
        // The heavy borders are those around troops.
        let held: Vec<_> = stacks.keys().copied().filter(|&cell| panel.holds(cell)).collect();
        theatre.redraw_labels(canvas, &held);
        pieces.draw(canvas);
        let below = |cell| point(0, if stacks.contains_key(&cell) { 50 } else { -16 });
        shading.draw_figures(canvas, |at| panel.holds(at).then(|| at.centre() + below(at)));
    }

    /// Drawn from the panel's top left.
    fn ground(&self, panel: Area) -> Canvas {
        let mut canvas = Canvas::default();
        put!(canvas, r#"<g transform="translate({})">"#, point(0, 0) - panel.corner());
        self.situation.theatre.draw(&mut canvas, panel);
        put!(canvas, "</g>");
        canvas
    }

    /// The locator, unless all is shown, and the keys, beside it if they have room.
    fn draw_locator_and_keys(
        &self,
        backdrop: &mut Canvas,
        overlay: &mut Canvas,
        top: i32,
        width: i32,
    ) -> i32 {
        let (theatre, panels) = (&self.situation.theatre, &self.panels);
        let (mut key, mut bottom) = (point(0, top - 8), top - 8);
        if *panels != [theatre.map] {
            let size = Locator::size(theatre.map, width - 2 * BORDER);
            bottom = top + size.y + 14;
            let beside = width - BORDER - size.x >= NARROWEST_KEY;
            let left = if beside { BORDER } else { (width - size.x) / 2 };
            key = if beside { point(left + size.x, top - 8) } else { point(0, bottom) };
            let locator = Locator::new(theatre.map, point(left, top), size);
            locator.draw_ground(backdrop, theatre, panels);
            locator.draw_marks(overlay, &self.situation, panels);
        }
        key.y = legend::ground(backdrop, theatre, panels, key, width - key.x);
        bottom.max(legend::pieces(
            backdrop,
            &self.situation,
            self.second_edition,
            key,
            width - key.x,
        ))
    }

    /// Counters that are on no panel, or buried in a crowded hex, each under its hex's number.
    fn draw_roster(&self, canvas: &mut Canvas, top: i32, width: i32) -> i32 {
        let mut listed: Vec<(&Cell, Drawing<'_>)> = Vec::new();
        for (cell, stack) in &self.situation.stacks {
            let shown = match self.panels.iter().any(|panel| panel.holds(*cell)) {
                true if stack.counters.len() <= MOST_SLIPS => continue,
                true => MOST_SLIPS - 1,
                false => 0,
            };
            for counter in &stack.counters[shown..] {
                listed.push((cell, Box::new(move |canvas, at| counter.draw(canvas, at))));
            }
            if let Some(sighting) = &stack.sighting {
                listed.push((cell, Box::new(move |it, at| fog::draw_sighting(it, at, sighting))));
            }
        }
        if listed.is_empty() {
            return top;
        }
        let across = ((width - 2 * BORDER) / ROSTER_CELL.x) as usize;
        canvas.text(
            point(BORDER, top + 12),
            Type::new(Face::Italic, 22).flush_left(),
            "Also in the field",
        );
        let mut y = top - 12;
        for line in listed.chunks(across) {
            y += ROSTER_CELL.y;
            for ((cell, draw), column) in line.iter().zip(0..) {
                let at = point(BORDER + ROSTER_CELL.x * column + ROSTER_CELL.x / 2, y);
                canvas.text(at + point(0, -31), Type::new(Face::Sans, 19), &cell.number());
                draw(canvas, at);
            }
        }
        y + 48
    }
}
