//! Which parts of the theatre are shown.

use crate::render::svg::canvas::{Point, point};
use crate::render::svg::land::Corners;

/// More columns than this cannot be read on a phone.
const COLUMNS: i32 = 16;
const MOST_ROWS: i32 = 18;
/// A map no larger than this either way is shown whole.
const WHOLE: i32 = 18;
/// The room wanted around the armies: most of a day's march.
const MARCH: i32 = 3;
const MOST_PANELS: usize = 4;
/// No more rows in all the panels together.
const ALL_ROWS: i32 = 50;

pub const CORNERS: Corners =
    [point(-30, -52), point(30, -52), point(60, 0), point(30, 52), point(-30, 52), point(-60, 0)];

/// A hex's column and row, which may lie off the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub column: i32,
    pub row: i32,
}

impl Cell {
    /// On a sheet that shows the whole theatre.
    pub fn centre(self) -> Point {
        point(90 * self.column, 104 * self.row + if self.column % 2 == 0 { 52 } else { 0 })
    }

    pub fn number(self) -> String {
        format!("{:02}{:02}", self.column, self.row)
    }
}

/// Columns or rows, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span(pub i32, pub i32);

impl Span {
    pub fn count(self) -> i32 {
        self.1 - self.0 + 1
    }

    fn holds(self, line: i32) -> bool {
        (self.0..=self.1).contains(&line)
    }

    fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn grown(self, by: i32) -> Self {
        Self(self.0 - by, self.1 + by)
    }

    fn within(self, limits: Self) -> Self {
        Self(self.0.max(limits.0), self.1.min(limits.1))
    }

    /// The `length` lines of `self` that best show `armies`, and after them `sights`. Only every
    /// fourth start is tried unless that would crowd the armies, so that the choice seldom changes.
    fn window(self, length: i32, armies: Self, sights: &[i32]) -> Self {
        let last = (self.1 - length + 1).max(self.0);
        let merit = |window: &Self| {
            let before = if window.0 == self.0 { MARCH } else { armies.0 - window.0 };
            let after = if window.1 == self.1 { MARCH } else { window.1 - armies.1 };
            let room = before.min(after);
            let snapped = (window.0 - self.0) % 4 == 0 || window.0 == last;
            let seen = sights.iter().filter(|&&line| window.holds(line)).count();
            let off_centre = (window.0 + window.1 - armies.0 - armies.1).abs();
            (room.min(2), snapped, room.min(MARCH), seen, -off_centre)
        };
        let windows = (self.0..=last).map(|start| Self(start, start + length - 1).within(self));
        windows.filter(|window| window.with(armies) == *window).max_by_key(merit).unwrap_or(armies)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub columns: Span,
    pub rows: Span,
}

impl Area {
    fn of(Cell { column, row }: Cell) -> Self {
        Self { columns: Span(column, column), rows: Span(row, row) }
    }

    fn with(self, other: Self) -> Self {
        Self { columns: self.columns.with(other.columns), rows: self.rows.with(other.rows) }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { columns: self.columns.grown(by), rows: self.rows.grown(by) }
    }

    pub fn holds(self, cell: Cell) -> bool {
        self.columns.holds(cell.column) && self.rows.holds(cell.row)
    }

    pub fn nearest(self, Cell { column, row }: Cell) -> Cell {
        Cell {
            column: column.clamp(self.columns.0, self.columns.1),
            row: row.clamp(self.rows.0, self.rows.1),
        }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { columns, rows } = self;
        (columns.0..=columns.1)
            .flat_map(move |column| (rows.0..=rows.1).map(move |row| Cell { column, row }))
    }

    /// Top left, on a sheet that shows the whole theatre.
    pub fn corner(self) -> Point {
        point(90 * self.columns.0 - 62, 104 * self.rows.0 - 54)
    }

    pub fn size(self) -> Point {
        point(90 * self.columns.count() + 34, 104 * self.rows.count() + 56)
    }
}

/// The areas to draw, the one with most hexes of troops first. `sights` are shown if they are near.
/// Armies scattered beyond what a few panels hold are left for the caller to list.
pub fn panels(map: Area, armies: &[Cell], sights: &[Cell]) -> Vec<Area> {
    if map.columns.count() <= WHOLE && map.rows.count() <= WHOLE {
        return vec![map];
    }
    let mut groups = groups(map, armies);
    groups.sort_by_key(|group| {
        std::cmp::Reverse(armies.iter().filter(|&&at| group.holds(at)).count())
    });
    if groups.is_empty() {
        groups.push(Area::of(
            map.nearest(sights.first().copied().unwrap_or(Cell { column: 1, row: 1 })),
        ));
    }
    let mut panels: Vec<Area> = Vec::new();
    for group in groups {
        let shown = |at: Cell| panels.iter().any(|panel| panel.holds(at));
        if !panels.is_empty() && armies.iter().all(|&at| shown(at) || !group.holds(at)) {
            continue;
        }
        let panel = frame(map, group, sights, panels.is_empty());
        let rows: i32 = panels.iter().map(|panel| panel.rows.count()).sum();
        if panels.len() < MOST_PANELS && rows + panel.rows.count() <= ALL_ROWS {
            panels.push(panel);
        }
    }
    panels
}

/// Joins the closest armies first, so that a cut between panels falls in empty country.
fn groups(map: Area, armies: &[Cell]) -> Vec<Area> {
    let fits = |area: Area| {
        let Area { columns, rows } = area.grown(1);
        (map.columns.count() <= WHOLE || columns.within(map.columns).count() <= COLUMNS)
            && rows.within(map.rows).count() <= MOST_ROWS
    };
    let mut pairs = Vec::new();
    for (a, from) in armies.iter().enumerate() {
        let near = armies[..a]
            .iter()
            .enumerate()
            .filter(|(_, to)| fits(Area::of(*from).with(Area::of(**to))));
        pairs.extend(near.map(|(b, to)| (from.centre().distance(to.centre()) as u32, a, b)));
    }
    pairs.sort_unstable();
    let mut areas: Vec<_> = armies.iter().copied().map(Area::of).collect();
    let mut leaders: Vec<_> = (0..armies.len()).collect();
    for (_, a, b) in pairs {
        let (a, b) = (leaders[a], leaders[b]);
        if a != b && fits(areas[a].with(areas[b])) {
            areas[a] = areas[a].with(areas[b]);
            leaders.iter_mut().filter(|leader| **leader == b).for_each(|leader| *leader = a);
        }
    }
    (0..armies.len()).filter(|&army| leaders[army] == army).map(|army| areas[army]).collect()
}

fn frame(map: Area, group: Area, sights: &[Cell], chief: bool) -> Area {
    let near: Vec<_> = sights.iter().filter(|&&at| group.grown(2 * MARCH).holds(at)).collect();
    let across = if map.columns.count() <= WHOLE { WHOLE } else { COLUMNS };
    let columns = map.columns.window(
        across,
        group.columns,
        &near.iter().map(|at| at.column).collect::<Vec<_>>(),
    );
    let rows: Vec<_> = near.iter().filter(|at| columns.holds(at.column)).map(|at| at.row).collect();
    let (room, reach) = if chief { (MARCH, 2 * MARCH) } else { (MARCH - 1, MARCH + 1) };
    let in_reach = rows.iter().filter(|&&row| group.rows.grown(reach).holds(row));
    let wanted = in_reach.fold(group.rows.grown(room), |span, &row| span.with(Span(row, row)));
    let down = ((wanted.within(map.rows).count() + 1) / 4 * 4 + 2)
        .clamp(if chief { 10 } else { 6 }, MOST_ROWS);
    Area { columns, rows: map.rows.window(down, group.rows, &rows) }
}
