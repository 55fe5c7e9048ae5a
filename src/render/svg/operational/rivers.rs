//! Rivers. Each passes through the middle of its hexsides and rounds the corners between them.

use super::crop::{Area, CORNERS, Cell};
use super::room::Patch;
use super::theatre::{Ground, Hexside, River, Theatre};
use crate::render::svg::canvas::{Canvas, Point, ROUND, point, put};
use crate::render::svg::colours::{PAPER, RIVER, SHORE, WATER_NAME};
use crate::render::svg::land::hexsides;
use crate::render::svg::lettering::{Face, Type};
use std::collections::{BTreeMap, BTreeSet};

/// Of a river and of a great river.
const WIDTHS: [f32; 2] = [5.5, 14.0];
/// A long river is named again after this many hexsides.
const NAMED_EVERY: usize = 14;

/// Clutter enough to leave a river unnamed.
const BLOCKED: usize = 50;

pub fn ends((a, b): Hexside) -> Option<[Point; 2]> {
    let middle = a.centre().midway(b.centre());
    hexsides(a.centre(), &CORNERS)
        .into_iter()
        .find(|(from, to)| from.midway(*to) == middle)
        .map(Into::into)
}

/// A hexside as seen from one of its ends.
#[derive(Clone, Copy)]
struct Reach {
    river: usize,
    great: bool,
    middle: Point,
}

/// Path data for the rivers and for the great rivers.
pub struct Courses([Canvas; 2]);

impl Courses {
    pub fn new(theatre: &Theatre<'_>, area: Area) -> Self {
        let mut corners: BTreeMap<Point, Vec<Reach>> = BTreeMap::new();
        for (river, &River { great, ref hexsides, .. }) in theatre.rivers.iter().enumerate() {
            let near = hexsides.iter().filter(|(a, b)| area.holds(*a) || area.holds(*b));
            for [from, to] in near.copied().filter_map(ends) {
                let reach = Reach { river, great, middle: from.midway(to).wobbled(1) };
                corners.entry(from).or_default().push(reach);
                corners.entry(to).or_default().push(reach);
            }
        }
        let lakes = area.cells().filter(|&cell| theatre.site(cell).ground == Ground::Water);
        let shore: BTreeSet<_> =
            lakes.flat_map(|cell| CORNERS.map(|corner| cell.centre() + corner)).collect();

        let mut paths = <[Canvas; 2]>::default();
        for (corner, mut reaches) in corners {
            // All that meets here flows into the lower reach of the river that runs on.
            let runs_on =
                |reach: &Reach| reaches.iter().filter(|other| other.river == reach.river).count();
            let lower = (0..reaches.len())
                .max_by_key(|&index| (reaches[index].great, runs_on(&reaches[index])));
            let lower = reaches.remove(lower.unwrap_or(0));
            if reaches.is_empty() {
                let beyond = if shore.contains(&corner) { 13.0 } else { 0.0 };
                paths[usize::from(lower.great)]
                    .line([lower.middle, corner.step(lower.middle, -beyond, 0.0)]);
            }
            for upper in reaches {
                let path = &mut paths[usize::from(upper.great)];
                put!(path, "M{}Q{} {}", upper.middle, corner.wobbled(2), lower.middle);
            }
        }
        Self(paths)
    }

    pub fn draw_banks(&self, canvas: &mut Canvas) {
        for (path, width) in self.0.iter().zip(WIDTHS) {
            canvas.stroke(path, SHORE, width + 3.0, ROUND);
        }
    }

    pub fn draw_water(&self, canvas: &mut Canvas) {
        for (path, width) in self.0.iter().zip(WIDTHS) {
            canvas.stroke(path, RIVER, width, ROUND);
        }
    }
}

pub fn draw_bridges(canvas: &mut Canvas, theatre: &Theatre<'_>, area: Area) {
    for river in &theatre.rivers {
        for (a, b) in river.bridges.iter().filter(|(a, b)| area.holds(*a) && area.holds(*b)) {
            let (a, b) = (a.centre(), b.centre());
            let length = if river.great { 1.0 } else { 0.72 };
            canvas.stamp_with(
                "bridge",
                a.midway(b),
                format_args!("rotate({})scale({length} .9)", a.bearing(b)),
                "",
            );
        }
    }
}

pub struct Name<'a> {
    /// On the baseline.
    at: Point,
    style: Type,
    words: &'a str,
}

impl Name<'_> {
    pub fn patch(&self) -> Patch {
        Patch { centre: self.at - point(0, 5), size: point(44, 30) }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.text(self.at, self.style, self.words);
    }
}

/// Names lie along a hexside, on the bank where there is least to hide and no piece to hide them.
pub fn names<'a>(
    theatre: &Theatre<'a>,
    panel: Area,
    is_busy: impl Fn(Cell) -> bool,
) -> Vec<Name<'a>> {
    let mut names = Vec::new();
    for river in &theatre.rivers {
        let Some(name) = river.name else { continue };
        let shown: Vec<_> =
            river.hexsides.iter().filter(|(a, b)| panel.holds(*a) && panel.holds(*b)).collect();
        let stretches = shown.len().div_ceil(NAMED_EVERY).max(1);
        for stretch in
            shown.chunks(shown.len().div_ceil(stretches).max(1)).filter(|stretch| stretch.len() > 1)
        {
            let banks = stretch.iter().enumerate().flat_map(|(index, &&(a, b))| {
                [(a, b), (b, a)].map(|(bank, far)| {
                    (
                        clutter(theatre, river, bank, far)
                            + BLOCKED * usize::from(is_busy(bank))
                            + index.abs_diff(stretch.len() / 2),
                        bank,
                        far,
                    )
                })
            });
            let Some((..BLOCKED, bank, far)) = banks.min() else { continue };
            let (bank, far) = (bank.centre(), far.centre());
            let (size, gap) = if river.great { (24, 14) } else { (18, 10) };
            let (gap, room, upper, lower) =
                if bank.y < far.y { (gap, 64, bank, far) } else { (gap + size / 2, 66, far, bank) };
            let style = Type::new(Face::Italic, size).colour(WATER_NAME).within(room).halo(PAPER);
            let at = bank.midway(far).step(bank, gap as f32, 0.0);
            names.push(Name { at, style: style.slanted(upper.bearing(lower) - 90), words: name });
        }
    }
    names
}

/// What a name would run into on `bank`. A hex has its name and number at the bottom.
fn clutter(theatre: &Theatre<'_>, river: &River<'_>, bank: Cell, far: Cell) -> usize {
    let site = theatre.site(bank);
    let (at_top, level) = (bank.centre().y > far.centre().y, bank.column == far.column);
    [
        (!at_top && (level || site.name.is_some()), BLOCKED),
        (river.bridges.contains(&(bank.min(far), bank.max(far))), BLOCKED),
        (site.city || site.fortress, BLOCKED),
        (at_top && !level && theatre.site(far).name.is_some_and(|name| name.len() > 8), BLOCKED),
        (theatre.railways.iter().any(|line| line.contains(&bank)), 20),
        (site.name.is_some(), 6),
        (site.ground != Ground::Clear, 8),
        (!level, 3),
    ]
    .into_iter()
    .filter_map(|(there, clutter)| there.then_some(clutter))
    .sum()
}
