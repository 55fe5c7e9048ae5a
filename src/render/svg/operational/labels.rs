//! A hex's name and number. The name stands on its own number, at the foot of the hex, and the
//! pieces stand above both.

use super::crop::{Area, Cell};
use super::room::{Patch, Room};
use super::theatre::{Site, Theatre};
use crate::render::svg::canvas::{Canvas, point};
use crate::render::svg::land;
use crate::render::svg::lettering::{Face, Type};
use std::collections::BTreeSet;

/// The gap between the stacks of the hexes on either side.
const NAME_ROOM: i32 = 100;
const NAME_LINE: i32 = 31;
const NUMBER_LINE: i32 = 48;
const NUMBER_SIZE: i32 = 16;

fn style(site: Site<'_>, name: &str) -> Type {
    let face = if site.city || site.fortress { Face::SerifBold } else { Face::Serif };
    // A long name starts smaller, so that it is not cut short.
    let size = if name.chars().count() > 12 { 18 } else { 21 };
    Type::new(face, size).within(NAME_ROOM).halo(site.ground.tint())
}

impl Theatre<'_> {
    pub fn name_patch(&self, cell: Cell) -> Option<Patch> {
        let site = self.site(cell);
        let size = site.name.map(|name| point(style(site, name).width(name), 18))?;
        Some(Patch { centre: cell.centre() + point(0, NAME_LINE - 7), size })
    }

    pub fn reserve_labels(&self, room: &mut Room, panel: Area) {
        for cell in panel.cells() {
            self.name_patch(cell).into_iter().for_each(|name| room.keep(name));
            if self.site(cell).ground.is_open() {
                let centre = cell.centre() + point(0, NUMBER_LINE - 6);
                room.spare(Patch { centre, size: point(38, 14) });
            }
        }
    }

    pub fn draw_labels(&self, canvas: &mut Canvas, panel: Area) {
        let sides = self.rivers.iter().flat_map(|river| &river.hexsides);
        let above_rivers = sides.filter(|(a, b)| a.column == b.column).map(|(a, b)| a.min(b));
        let crossed: BTreeSet<_> = self.railways.iter().flatten().chain(above_rivers).collect();
        self.letter(canvas, &panel.cells().collect::<Vec<_>>(), |cell| crossed.contains(&cell));
    }

    /// Sets the labels of `cells` again, over whatever has been drawn across them.
    pub fn redraw_labels(&self, canvas: &mut Canvas, cells: &[Cell]) {
        for &cell in cells {
            let Some(name) = self.name_patch(cell) else { continue };
            let tint = self.site(cell).ground.tint();
            let paint = format_args!(r#"rx="5" fill="{tint}" fill-opacity=".7""#);
            canvas.rect(name.corner(), name.size, paint);
        }
        self.letter(canvas, cells, |_| true);
    }

    fn letter(&self, canvas: &mut Canvas, cells: &[Cell], crossed: impl Fn(Cell) -> bool) {
        let open = cells.iter().filter(|&&cell| self.site(cell).ground.is_open());
        let numbers = open.map(|&cell| {
            let patch = crossed(cell).then(|| self.site(cell).ground.tint());
            (cell.centre() + point(0, NUMBER_LINE), cell.number(), patch)
        });
        land::coordinates(canvas, NUMBER_SIZE, numbers);
        for &cell in cells {
            let site = self.site(cell);
            let Some(name) = site.name else { continue };
            canvas.text(cell.centre() + point(0, NAME_LINE), style(site, name), name);
        }
    }
}
