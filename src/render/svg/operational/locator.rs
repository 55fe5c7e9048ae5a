//! The whole theatre in small, with the panels marked on it and a dot for every army.

use super::crop::{Area, Cell};
use super::rivers;
use super::theatre::{Ground, Theatre};
use crate::render::svg::canvas::{Canvas, Fill, Paint, Point, ROUND, point, put};
use crate::render::svg::colours::{BLOOD, HILL, Livery, MOUNTAIN, PAPER, SEPIA, SHORE, WATER};
use crate::render::svg::frame;
use crate::render::svg::lettering::{Face, Type};

const LARGEST: Point = point(520, 210);
const MOST_CITIES: usize = 12;

pub struct Locator {
    map: Area,
    corner: Point,
    scale: f32,
}

impl Locator {
    pub fn new(map: Area, corner: Point) -> Self {
        let size = map.size();
        let scale = (LARGEST.x as f32 / size.x as f32).min(LARGEST.y as f32 / size.y as f32);
        Self { map, corner, scale }
    }

    pub fn size(&self) -> Point {
        self.shrunk(self.map.size())
    }

    fn shrunk(&self, Point { x, y }: Point) -> Point {
        point((x as f32 * self.scale).round() as i32, (y as f32 * self.scale).round() as i32)
    }

    fn place(&self, at: Point) -> Point {
        self.corner + self.shrunk(at - self.map.corner())
    }

    pub fn draw(&self, canvas: &mut Canvas, theatre: &Theatre<'_>, panels: &[Area]) {
        canvas.rect(self.corner, self.size(), Fill(PAPER));
        put!(
            canvas,
            r#"<g transform="translate({})scale({})">"#,
            self.place(point(0, 0)),
            self.scale
        );
        for (grounds, tint) in [
            (&[Ground::Hills, Ground::Pass][..], HILL),
            (&[Ground::Mountain], MOUNTAIN),
            (&[Ground::Water], WATER),
        ] {
            canvas.fill(&theatre.region(self.map, grounds).sharp(), tint);
        }
        for (great, width) in [(false, 1.0), (true, 2.2)] {
            let sides = theatre
                .rivers
                .iter()
                .filter(|river| river.great == great)
                .flat_map(|river| &river.hexsides);
            let mut path = Canvas::default();
            let inside = sides.filter(|(a, b)| self.map.holds(*a) && self.map.holds(*b));
            inside.copied().filter_map(rivers::ends).for_each(|ends| path.line(ends));
            canvas.stroke(&path, SHORE, width / self.scale, ROUND);
        }
        put!(canvas, "</g>");
        self.draw_cities(canvas, theatre);
        for (panel, letter) in panels.iter().zip('A'..) {
            let corner = self.place(panel.corner());
            canvas.rect(corner, self.shrunk(panel.size()), Paint("none", BLOOD, 2.0));
            if panels.len() > 1 {
                canvas.text(
                    corner + point(11, 19),
                    Type::bold(20).colour(BLOOD).halo(PAPER),
                    &letter.to_string(),
                );
            }
        }
        frame::neatline(canvas, self.corner, self.size());
    }

    /// As many as can be named without crowding.
    fn draw_cities(&self, canvas: &mut Canvas, theatre: &Theatre<'_>) {
        let mut named: Vec<Point> = Vec::new();
        for (cell, site) in
            self.map.cells().map(|cell| (cell, theatre.site(cell))).filter(|(_, site)| site.city)
        {
            let (at, Some(name)) = (self.place(cell.centre()), site.name) else { continue };
            let crowded = named
                .iter()
                .any(|other| (other.x - at.x).abs() < 72 && (other.y - at.y).abs() < 34);
            let inside = (32..self.size().x - 32).contains(&(at.x - self.corner.x))
                && at.y - self.corner.y > 22;
            if inside && !crowded && named.len() < MOST_CITIES {
                canvas.disc(at, 2, Fill(SEPIA));
                canvas.text(
                    at + point(0, -7),
                    Type::new(Face::Serif, 16).colour(SEPIA).within(64),
                    name,
                );
                named.push(at);
            }
        }
    }

    pub fn mark(&self, canvas: &mut Canvas, cell: Cell, side: Livery) {
        canvas.plate(self.place(cell.centre()), point(8, 8), side, side.coat);
    }
}
