//! Hexes and blocks of hexes, and where they lie on the sheet.

use crate::render::svg::canvas::{Point, point};
use crate::render::svg::land::Corners;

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

    /// Whether `at` is in this hex or on its border.
    pub fn covers(self, at: Point) -> bool {
        let Point { x, y } = at - self.centre();
        y.abs() <= 52 && 52 * x.abs() + 30 * y.abs() <= 52 * 60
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

    pub fn holds(self, line: i32) -> bool {
        (self.0..=self.1).contains(&line)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub fn grown(self, by: i32) -> Self {
        Self(self.0 - by, self.1 + by)
    }

    pub fn within(self, limits: Self) -> Self {
        Self(self.0.max(limits.0), self.1.min(limits.1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub columns: Span,
    pub rows: Span,
}

impl Area {
    pub fn of(Cell { column, row }: Cell) -> Self {
        Self { columns: Span(column, column), rows: Span(row, row) }
    }

    pub fn with(self, other: Self) -> Self {
        Self { columns: self.columns.with(other.columns), rows: self.rows.with(other.rows) }
    }

    pub fn around(cells: &[Cell]) -> Option<Self> {
        cells.iter().copied().map(Self::of).reduce(Self::with)
    }

    pub fn within(self, limits: Self) -> Self {
        Self { columns: self.columns.within(limits.columns), rows: self.rows.within(limits.rows) }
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
