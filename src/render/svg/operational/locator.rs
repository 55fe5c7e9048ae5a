//! The whole theatre in small, with the panels marked on it, a dot for every army,
//! and a flag for every place of value that the panels leave out.

use super::crop::{Area, Cell};
use super::rivers;
use super::room::{Patch, Room};
use super::situation::Situation;
use super::theatre::{Ground, Theatre};
use crate::render::svg::canvas::{Canvas, Fill, Paint, Point, ROUND, point, put};
use crate::render::svg::colours::{BLOOD, HILL, INK, MOUNTAIN, PAPER, SEPIA, SHORE, WATER};
use crate::render::svg::frame;
use crate::render::svg::lettering::{Face, Type};

const TALLEST: i32 = 420;
/// Room for a flag in every hex.
const LARGEST_SCALE: f32 = 0.3;
const ARMY: Point = point(13, 13);
const MOST_CITIES: usize = 12;
/// How far a flag or a name may be moved to make room.
const NUDGE: i32 = 26;

pub struct Locator {
    map: Area,
    corner: Point,
    size: Point,
    scale: f32,
}

impl Locator {
    /// The size that `map` takes in a given `width`.
    pub fn size(map: Area, width: i32) -> Point {
        let Point { x, y } = map.size();
        let scale = (width as f32 / x as f32).min(TALLEST as f32 / y as f32).min(LARGEST_SCALE);
        point((x as f32 * scale).ceil() as i32, (y as f32 * scale).ceil() as i32)
    }

    pub fn new(map: Area, corner: Point, size: Point) -> Self {
        let whole = map.size();
        let scale = (size.x as f32 / whole.x as f32).min(size.y as f32 / whole.y as f32);
        Self { map, corner, size, scale }
    }

    fn shrunk(&self, Point { x, y }: Point) -> Point {
        point((x as f32 * self.scale).round() as i32, (y as f32 * self.scale).round() as i32)
    }

    fn place(&self, at: Point) -> Point {
        self.corner + self.shrunk(at - self.map.corner())
    }

    pub fn draw_ground(&self, canvas: &mut Canvas, theatre: &Theatre<'_>, panels: &[Area]) {
        canvas.rect(self.corner, self.size, Fill(PAPER));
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
        for (great, width) in [(false, 1.2), (true, 2.8)] {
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
        frame::neatline(canvas, self.corner, self.size);
    }

    pub fn draw_marks(&self, canvas: &mut Canvas, situation: &Situation<'_>, panels: &[Area]) {
        let Situation { theatre, places, .. } = situation;
        let mut room = Room::new(Patch::from_corner(self.corner, self.size));
        for panel in panels.iter().filter(|_| panels.len() > 1) {
            room.keep(Patch::from_corner(self.place(panel.corner()), point(22, 22)));
        }
        for (cell, side) in situation.armies() {
            let centre = self.place(cell.centre());
            let is_marker = situation.stacks[&cell].sighting.is_some_and(|it| !it.in_sight);
            canvas.plate(centre, ARMY, side, if is_marker { side.faded } else { side.coat });
            room.keep(Patch { centre, size: ARMY });
        }

        let is_shown = |cell: Cell| panels.iter().any(|panel| panel.holds(cell));
        let mut flags = Vec::new();
        for place in places.iter().filter(|place| !is_shown(place.at)) {
            let wanted = Patch { centre: self.place(place.at.centre()), size: place.flag().size() };
            flags.push((place, room.take(wanted, NUDGE, |_| true).centre));
        }
        flags.iter().for_each(|(place, at)| place.flag().draw(canvas, *at));
        let style = Type::new(Face::Serif, 20).within(110).halo(PAPER);
        for (place, at) in &flags {
            let name = beside(&room, *at, point(16, 11), point(style.width(&place.name), 18));
            room.keep(name);
            canvas.text(name.centre + point(0, 7), style, &place.name);
        }

        // Other cities are only to steer by, so they are named where there is room.
        let style = Type::new(Face::Italic, 18).colour(SEPIA).within(100).halo(PAPER);
        let cities = self.map.cells().filter(|&cell| theatre.site(cell).city);
        let others = cities.filter(|&cell| flags.iter().all(|(place, _)| place.at != cell));
        for cell in others.take(MOST_CITIES) {
            let (at, Some(words)) = (self.place(cell.centre()), theatre.site(cell).name) else {
                continue;
            };
            let sides = sides(at, point(8, 8), point(style.width(words), 18));
            let Some(name) = sides.into_iter().find(|&it| room.is_free(it)) else { continue };
            if room.is_free(Patch { centre: at, size: point(6, 6) }) {
                canvas.disc(at, 3, Fill(INK));
            }
            room.keep(name);
            canvas.text(name.centre + point(0, 6), style, words);
        }
    }
}

/// Places for a name of this `size` above, right of, left of and below a mark, with a `gap` from its middle.
fn sides(at: Point, gap: Point, size: Point) -> [Patch; 4] {
    let Point { x, y } = gap + point(size.x / 2 + 1, size.y / 2);
    [point(0, -y), point(x, 0), point(-x, 0), point(0, y)].map(|by| Patch { centre: at + by, size })
}

/// The free side that needs least nudging, or failing that the first.
fn beside(room: &Room, at: Point, gap: Point, size: Point) -> Patch {
    let sides = sides(at, gap, size);
    let nudged = sides.map(|side| (room.find(side, NUDGE, |_| true), side));
    let free = nudged.iter().filter(|(found, _)| room.is_free(*found));
    let best = free.min_by_key(|(found, side)| found.centre.distance(side.centre) as i32);
    best.unwrap_or(&nudged[0]).0
}
