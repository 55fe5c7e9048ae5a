//! Flat-topped hexes numbered `CCRR` from `0101` at the top left; even columns sit half a hex lower.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

/// Hexes sort as their numbers do.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hex {
    column: u8,
    row: u8,
}

impl Hex {
    pub const FIRST: Self = Self { column: 1, row: 1 };

    /// Columns and rows run from 1 to 99.
    pub fn new(column: u8, row: u8) -> Option<Self> {
        ((1..=99).contains(&column) && (1..=99).contains(&row)).then_some(Self { column, row })
    }

    pub fn column(self) -> u8 {
        self.column
    }

    pub fn row(self) -> u8 {
        self.row
    }

    /// The hexes that touch this one, lowest number first.
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        let Self { column, row } = self;
        let upper = row - column % 2;
        let (left, right) = (column - 1, column + 1);
        [
            (left, upper),
            (left, upper + 1),
            (column, row - 1),
            (column, row + 1),
            (right, upper),
            (right, upper + 1),
        ]
        .into_iter()
        .filter_map(|(column, row)| Self::new(column, row))
    }

    pub fn distance(self, other: Self) -> u32 {
        let slanted = |hex: Self| i32::from(hex.row) - (i32::from(hex.column) + 1) / 2;
        let across = i32::from(self.column) - i32::from(other.column);
        let down = slanted(self) - slanted(other);
        across.unsigned_abs().max(down.unsigned_abs()).max((across + down).unsigned_abs())
    }

    /// Whether these two neighbours of this hex are on its opposite sides.
    pub fn is_between(self, a: Self, b: Self) -> bool {
        let height = |hex: Self| 2 * u16::from(hex.row) - u16::from(hex.column % 2);
        a.column + b.column == 2 * self.column && height(a) + height(b) == 2 * height(self)
    }

    pub fn touches(self, other: Self) -> bool {
        self.distance(other) == 1
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}{:02}", self.column, self.row)
    }
}

impl fmt::Debug for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Hex {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let hex = match *text.as_bytes() {
            [a, b, c, d] if text.bytes().all(|digit| digit.is_ascii_digit()) => {
                Self::new((a - b'0') * 10 + (b - b'0'), (c - b'0') * 10 + (d - b'0'))
            }
            _ => None,
        };
        hex.ok_or_else(|| {
            format!("\"{text}\" is not a hex: write the column and then the row, as in \"0304\"")
        })
    }
}

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Hex> for String {
    fn from(hex: Hex) -> Self {
        hex.to_string()
    }
}

/// The edge between two hexes that touch, written `0101/0102`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hexside(Hex, Hex);

impl Hexside {
    /// The two hexes, lower number first.
    pub fn hexes(self) -> [Hex; 2] {
        [self.0, self.1]
    }
}

impl TryFrom<String> for Hexside {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (a, b) = text.split_once('/').ok_or_else(|| {
            format!("\"{text}\" is not a hexside: name the two hexes, as in \"0101/0102\"")
        })?;
        let (a, b): (Hex, Hex) = (a.trim().parse()?, b.trim().parse()?);
        if !a.touches(b) {
            return Err(format!("{a} and {b} do not touch, so no hexside parts them"));
        }
        Ok(Self(a.min(b), a.max(b)))
    }
}

impl From<Hexside> for String {
    fn from(side: Hexside) -> Self {
        format!("{}/{}", side.0, side.1)
    }
}

/// A rectangle of hexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub top_left: Hex,
    pub bottom_right: Hex,
}

impl Area {
    pub fn contains(self, hex: Hex) -> bool {
        (self.top_left.column..=self.bottom_right.column).contains(&hex.column)
            && (self.top_left.row..=self.bottom_right.row).contains(&hex.row)
    }

    /// Its hexes, lowest number first.
    pub fn hexes(self) -> impl Iterator<Item = Hex> {
        let Self { top_left, bottom_right } = self;
        (top_left.column..=bottom_right.column).flat_map(move |column| {
            (top_left.row..=bottom_right.row).map(move |row| Hex { column, row })
        })
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.top_left, self.bottom_right)
    }
}

/// A value for each hex of an area. Only those hexes may index it.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    top_left: Hex,
    rows: usize,
    values: Vec<T>,
}

impl<T: Clone> Grid<T> {
    pub fn new(Area { top_left, bottom_right }: Area, value: T) -> Self {
        let rows = usize::from(bottom_right.row - top_left.row) + 1;
        let columns = usize::from(bottom_right.column - top_left.column) + 1;
        Self { top_left, rows, values: vec![value; rows * columns] }
    }
}

impl<T> Grid<T> {
    fn offset(&self, hex: Hex) -> usize {
        usize::from(hex.column - self.top_left.column) * self.rows
            + usize::from(hex.row - self.top_left.row)
    }
}

impl<T> Index<Hex> for Grid<T> {
    type Output = T;

    fn index(&self, hex: Hex) -> &T {
        &self.values[self.offset(hex)]
    }
}

impl<T> IndexMut<Hex> for Grid<T> {
    fn index_mut(&mut self, hex: Hex) -> &mut T {
        let offset = self.offset(hex);
        &mut self.values[offset]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(hex: &str) -> String {
        format!("{:?}", hex.parse::<Hex>().unwrap().neighbours().collect::<Vec<_>>())
    }

    #[test]
    fn even_columns_sit_half_a_hex_lower() {
        assert_eq!(around("0303"), "[0202, 0203, 0302, 0304, 0402, 0403]");
        assert_eq!(around("0403"), "[0303, 0304, 0402, 0404, 0503, 0504]");
        assert_eq!(around("0101"), "[0102, 0201]");
    }

    #[test]
    fn distance_is_one_more_than_that_of_the_nearest_neighbour() {
        let area = Area { top_left: Hex::FIRST, bottom_right: Hex::new(7, 7).unwrap() };
        for a in area.hexes() {
            for b in area.hexes().filter(|&b| b != a) {
                let nearest = a.neighbours().map(|next| next.distance(b)).min().unwrap();
                assert_eq!(a.distance(b), nearest + 1, "{a} to {b}");
            }
        }
    }

    #[test]
    fn a_hex_is_four_digits_with_no_column_or_row_zero() {
        for text in ["", "304", "03045", "0004", "0300", "+304", "03é"] {
            assert!(text.parse::<Hex>().is_err(), "{text}");
        }
    }
}
