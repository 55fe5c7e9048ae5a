//! One panel of the theatre, drawn.

use super::counters::STATION;
use super::crop::{Area, CORNERS, Cell};
use super::rivers::{self, Courses};
use super::theatre::{Ground, Theatre};
use crate::render::svg::canvas::{Canvas, point, put};
use crate::render::svg::colours::{HACHURE, HILL, MARGIN, MARSH, MOUNTAIN, PAPER, WATER_NAME};
use crate::render::svg::land::{self, Region};
use crate::render::svg::lettering::{Face, Type};

const WATER_NAME_ROOM: i32 = 112;

impl<'a> Theatre<'a> {
    /// Draws `panel` where it lies on the whole theatre's sheet, and some way beyond its edges.
    pub fn draw(&self, canvas: &mut Canvas, panel: Area) {
        let (around, beyond) = (panel.grown(1), panel.grown(2));
        canvas.rect(panel.corner(), panel.size(), format_args!(r#"fill="{PAPER}""#));
        let uplands = self.region(beyond, &[Ground::Hills, Ground::Pass, Ground::Mountain]);
        canvas.fill(&uplands.soft(0.0), HILL);
        canvas.stroke(&uplands.soft(5.0), HACHURE, 9.0, r#"stroke-dasharray=".7 4.3""#);
        canvas.fill(&self.region(beyond, &[Ground::Mountain]).soft(1.0), MOUNTAIN);
        canvas.fill(&self.region(beyond, &[Ground::Marsh]).soft(1.0), MARSH);
        for cell in around.cells() {
            self.draw_relief(canvas, cell);
        }

        let open = |cell: &Cell| self.site(*cell).ground.is_open();
        land::grid(canvas, panel.cells().filter(open).map(Cell::centre), &CORNERS);
        let courses = Courses::new(self, around);
        courses.draw_banks(canvas);
        land::waters(canvas, &self.region(beyond, &[Ground::Water]));
        courses.draw_water(canvas);
        land::railway(canvas, &self.track(beyond));
        rivers::draw_bridges(canvas, self, around);
        for cell in panel.cells() {
            self.draw_settlement(canvas, cell);
        }

        // The slivers of hexes outside the panel show no pieces, so they are veiled.
        let (inside, outside) =
            (Region::new(panel.cells().map(Cell::centre), &CORNERS), beyond.size());
        put!(
            canvas,
            r#"<path d="M{}h{}v{}h-{1}Z{}" fill="{MARGIN}" fill-opacity=".55" fill-rule="evenodd"/>"#,
            beyond.corner(),
            outside.x,
            outside.y,
            inside.sharp()
        );
        self.draw_waters(canvas, panel);
        self.draw_labels(canvas, panel);
    }

    fn draw_relief(&self, canvas: &mut Canvas, cell: Cell) {
        let site = self.site(cell);
        // Relief keeps clear of the name and the number.
        let at =
            cell.centre().wobbled(3) + if site.ground.is_open() { STATION } else { point(0, 0) };
        match site.ground {
            Ground::Mountain => canvas.stamp("mountain", at.wobbled(4)),
            Ground::Pass => canvas.stamp("pass", at),
            Ground::Hills if site.name.is_some() || site.city || site.fortress => {
                canvas.stamp("knoll", at + point(-30, 3));
                canvas.stamp("knoll", at + point(27, -8));
            }
            Ground::Hills => canvas.stamp("hills", at + point(0, 4)),
            Ground::Marsh => canvas.stamp("marsh", at),
            Ground::Clear | Ground::Water => {}
        }
    }

    fn draw_settlement(&self, canvas: &mut Canvas, cell: Cell) {
        let (site, at) = (self.site(cell), cell.centre() + STATION);
        if site.fortress {
            canvas.stamp_with("fortress", at, "scale(.86)", "");
        }
        if site.city {
            canvas.stamp("city", at + point(0, if site.fortress { 0 } else { 8 }));
        } else if site.name.is_some() && site.ground != Ground::Water {
            canvas.stamp("town", at + point(0, if site.fortress { 0 } else { 13 }));
        }
    }

    fn track(&self, area: Area) -> Canvas {
        let mut track = Canvas::default();
        for stretch in self.railways.iter().flat_map(|line| line.split(|&cell| !area.holds(cell))) {
            track.curve(&stretch.iter().map(|cell| cell.centre()).collect::<Vec<_>>());
        }
        track
    }

    fn draw_waters(&self, canvas: &mut Canvas, panel: Area) {
        for &(cell, name) in self.waters.iter().filter(|(cell, _)| panel.holds(*cell)) {
            let style = Type::new(Face::Italic, 20).colour(WATER_NAME).within(WATER_NAME_ROOM);
            let (first, second) = name.split_once(' ').unwrap_or((name, ""));
            canvas.text(cell.centre() + point(0, -3), style, first);
            canvas.text(cell.centre() + point(0, 19), style, second);
        }
    }
}
