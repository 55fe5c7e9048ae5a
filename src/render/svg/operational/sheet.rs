//! The whole picture: header, panels, the list of what they cannot show, locator and legend.

use super::action::Action;
use super::counters::{self, Counter, MOST_SLIPS, Morale};
use super::crop::{self, Area, Cell};
use super::locator::Locator;
use super::theatre::{Ground, Site, Theatre};
use crate::render::Picture;
use crate::render::svg::canvas::{Canvas, Point, point, put};
use crate::render::svg::colours::{
    BLOOD, HILL, INK, ITALIAN, Livery, MARGIN, MARSH, MOUNTAIN, PAPER, RIVER, SEPIA, SHORE,
};
use crate::render::svg::frame::{self, BORDER, HEADER_HEIGHT, Header, Key};
use crate::render::svg::land;
use crate::render::svg::lettering::{Face, Type};
use std::collections::BTreeMap;

const ART: &str = concat!(include_str!("../art/marks.svg"), include_str!("../art/operational.svg"));
/// What the header needs.
const NARROWEST: i32 = 1000;
const ROSTER_CELL: Point = point(96, 86);

#[derive(Default)]
pub struct Stack<'a> {
    pub counters: Vec<Counter<'a>>,
    pub fort: Option<(Livery, u32)>,
}

pub struct Objective {
    pub at: Cell,
    pub value: u32,
    pub holder: Option<Livery>,
}

pub struct Sheet<'a> {
    pub header: Header,
    pub theatre: Theatre<'a>,
    pub credit: Option<&'a str>,
    pub stacks: BTreeMap<Cell, Stack<'a>>,
    pub objectives: Vec<Objective>,
    pub sources: Vec<(Cell, Livery)>,
    pub action: Action<'a>,
}

impl Sheet<'_> {
    pub fn draw(&self, sentences: &[String]) -> Picture {
        let held = self.stacks.iter().filter(|(_, stack)| !stack.counters.is_empty());
        let armies: Vec<_> = held.map(|(&cell, _)| cell).collect();
        let sights: Vec<_> = self.objectives.iter().map(|objective| objective.at).collect();
        let panels = crop::panels(self.theatre.map, &armies, &sights);
        let width =
            panels.iter().map(|panel| panel.size().x + 2 * BORDER).fold(NARROWEST, i32::max);

        let (mut backdrop, mut overlay) = (Canvas::default(), Canvas::default());
        self.header.draw(&mut backdrop, &mut overlay, width);
        let mut top = HEADER_HEIGHT;
        let mut chief = None;
        for (&panel, letter) in panels.iter().zip('A'..) {
            let (corner, size, ground) =
                (point((width - panel.size().x) / 2, top), panel.size(), self.ground(panel));
            if chief.is_none() {
                chief = Some((ground, corner, size));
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
        top = self.draw_roster(&mut overlay, &panels, top, width);

        let (mut left, mut bottom) = (0, top);
        if panels != [self.theatre.map] {
            let locator = Locator::new(self.theatre.map, point(BORDER, top));
            locator.draw(&mut backdrop, &self.theatre, &panels);
            for (&cell, stack) in &self.stacks {
                stack
                    .counters
                    .iter()
                    .take(1)
                    .for_each(|first| locator.mark(&mut overlay, cell, first.side));
            }
            (left, bottom) = (BORDER + locator.size().x, top + locator.size().y + 8);
        }
        bottom = bottom.max(draw_legend(&mut backdrop, self, point(left, top - 8), width - left));
        if let Some(credit) = self.credit {
            bottom += 22;
            let style =
                Type::new(Face::Italic, 16).colour(SEPIA).flush_right().within(width - 2 * BORDER);
            backdrop.text(point(width - BORDER, bottom), style, credit);
        }
        let (sheet, (ground, corner, size)) =
            (point(width, bottom + 14), chief.unwrap_or_default());
        Picture::new(
            sheet,
            ART,
            [frame::mounted(backdrop, sheet, &ground, corner, size), overlay],
            sentences,
        )
    }

    /// Drawn from the panel's top left.
    fn ground(&self, panel: Area) -> Canvas {
        let mut canvas = Canvas::default();
        put!(canvas, r#"<g transform="translate({})">"#, point(0, 0) - panel.corner());
        self.theatre.draw(&mut canvas, panel);
        for &(cell, side) in self.sources.iter().filter(|(cell, _)| panel.holds(*cell)) {
            counters::source(&mut canvas, cell.centre() + point(-34, -35), side);
        }
        put!(canvas, "</g>");
        canvas
    }

    fn draw_pieces(&self, canvas: &mut Canvas, panel: Area) {
        self.action.draw_trails(canvas, panel);
        let shown = || self.stacks.iter().filter(|(cell, _)| panel.holds(**cell));
        for (cell, stack) in shown() {
            let aside = if stack.fort.is_some() { 5 } else { 0 };
            counters::stack(canvas, cell.centre() - point(aside, 0), &stack.counters);
        }
        for (cell, stack) in shown() {
            let Some((side, strength)) = stack.fort else { continue };
            let offset = match stack.counters.len() {
                0 => point(0, 0),
                1 => point(48, 11),
                _ => point(51, 11),
            };
            counters::garrison(
                canvas,
                cell.centre() + offset,
                side,
                strength,
                stack.counters.is_empty(),
            );
        }
        for objective in self.objectives.iter().filter(|objective| panel.holds(objective.at)) {
            counters::objective(
                canvas,
                objective.at.centre() + point(23, -23),
                objective.value,
                objective.holder,
            );
        }
        self.action.draw_battles(canvas, panel);
    }

    /// Counters that are on no panel, or buried in a crowded hex, each under its hex's number.
    fn draw_roster(&self, canvas: &mut Canvas, panels: &[Area], top: i32, width: i32) -> i32 {
        let mut listed = Vec::new();
        for (cell, Stack { counters, .. }) in &self.stacks {
            let shown = match panels.iter().any(|panel| panel.holds(*cell)) {
                true if counters.len() <= MOST_SLIPS => continue,
                true => MOST_SLIPS - 1,
                false => 0,
            };
            listed.extend(counters[shown..].iter().map(|counter| (cell, counter)));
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
            for ((cell, counter), column) in line.iter().zip(0..) {
                let at = point(BORDER + ROSTER_CELL.x * column + ROSTER_CELL.x / 2, y);
                canvas.text(at + point(0, -31), Type::new(Face::Sans, 17), &cell.number());
                counter.draw(canvas, at);
            }
        }
        y + 52
    }
}

fn across(at: Point, half: Point) -> Canvas {
    let mut line = Canvas::default();
    line.line([at - half, at + half]);
    line
}

fn bridge(canvas: &mut Canvas, at: Point) {
    let river = across(at, point(0, 16));
    canvas.stroke(&river, SHORE, 10.0, "");
    canvas.stroke(&river, RIVER, 7.0, "");
    canvas.stamp("bridge", at);
}

/// Gives the bottom.
fn draw_legend(canvas: &mut Canvas, sheet: &Sheet<'_>, corner: Point, width: i32) -> i32 {
    let theatre = &sheet.theatre;
    let any = |test: &dyn Fn(&Site<'_>) -> bool| {
        theatre.map.cells().any(|cell| test(&theatre.site(cell)))
    };
    let has = |ground| any(&|site| site.ground == ground);
    let fortresses = any(&|site| site.fortress);
    let keys: [(bool, Key<'_>); _] = [
        (has(Ground::Hills), ("hills", &|c, at| frame::swatch(c, at, HILL, "knoll", 0.95))),
        (has(Ground::Marsh), ("marsh", &|c, at| frame::swatch(c, at, MARSH, "tuft", 1.3))),
        (has(Ground::Pass), ("pass", &|c, at| frame::swatch(c, at, HILL, "pass", 0.42))),
        (
            has(Ground::Mountain),
            ("impassable", &|c, at| frame::swatch(c, at, MOUNTAIN, "peak", 0.62)),
        ),
        (any(&|site| site.city), ("city", &|c, at| frame::swatch(c, at, PAPER, "city", 0.85))),
        (fortresses, ("fort site", &|c, at| frame::swatch(c, at, PAPER, "fortress", 0.44))),
        (theatre.rivers.iter().any(|river| !river.bridges.is_empty()), ("bridge", &bridge)),
        (
            !theatre.railways.is_empty(),
            ("railway", &|c, at| land::railway(c, &across(at, point(18, 0)))),
        ),
        (!sheet.sources.is_empty(), ("supply source", &|c, at| counters::source(c, at, ITALIAN))),
        (
            !sheet.objectives.is_empty(),
            ("objective and holder", &|c, at| {
                counters::objective(c, at + point(-12, 16), 5, Some(ITALIAN))
            }),
        ),
        (fortresses, ("garrison", &|c, at| counters::garrison(c, at, ITALIAN, 3, false))),
        (true, ("infantry", &|c, at| counters::arm(c, at, false, INK, 1.3))),
        (true, ("cavalry", &|c, at| counters::arm(c, at, true, INK, 1.3))),
        (true, ("demoralized", &|c, at| counters::morale(c, at, Morale::Demoralized, 12))),
        (true, ("partly so", &|c, at| counters::morale(c, at, Morale::Shaken, 12))),
    ];
    frame::legend(canvas, &keys, ITALIAN, corner, width)
}
