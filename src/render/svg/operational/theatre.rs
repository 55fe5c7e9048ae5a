//! The ground of a campaign as the picture needs it.

use super::crop::{Area, CORNERS, Cell};
use crate::render::svg::colours::{HILL, MARSH, MOUNTAIN, PAPER, WATER};
use crate::render::svg::land::Region;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ground {
    #[default]
    Clear,
    Hills,
    Marsh,
    Pass,
    Mountain,
    Water,
}

impl Ground {
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Mountain | Self::Water)
    }

    pub fn tint(self) -> &'static str {
        match self {
            Self::Clear => PAPER,
            Self::Hills | Self::Pass => HILL,
            Self::Marsh => MARSH,
            Self::Mountain => MOUNTAIN,
            Self::Water => WATER,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Site<'a> {
    pub ground: Ground,
    pub city: bool,
    pub fortress: bool,
    pub name: Option<&'a str>,
}

pub struct Theatre<'a> {
    /// The part in play.
    pub map: Area,
    pub surveyed: Area,
    /// All that is surveyed, in order of hex number.
    pub sites: Vec<Site<'a>>,
    pub rivers: Vec<River<'a>>,
    pub railways: Vec<Vec<Cell>>,
    pub waters: Vec<(Cell, &'a str)>,
}

impl<'a> Theatre<'a> {
    /// Beyond its edge, the map goes on as it ended.
    pub fn site(&self, cell: Cell) -> Site<'a> {
        let Area { columns, rows } = self.surveyed;
        let Cell { column, row } = self.surveyed.nearest(cell);
        let site = self.sites[((column - columns.0) * rows.count() + row - rows.0) as usize];
        if self.map.holds(cell) { site } else { Site { ground: site.ground, ..Site::default() } }
    }

    pub fn region(&self, area: Area, grounds: &[Ground]) -> Region {
        let cells = area.cells().filter(|&cell| grounds.contains(&self.site(cell).ground));
        Region::new(cells.map(Cell::centre), &CORNERS)
    }
}

pub type Hexside = (Cell, Cell);

pub struct River<'a> {
    pub name: Option<&'a str>,
    pub great: bool,
    /// Downstream.
    pub hexsides: Vec<Hexside>,
    pub bridges: Vec<Hexside>,
}
