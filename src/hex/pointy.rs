//! The tactical board: pointy-topped hexes in nine rows, thirteen and twelve long by turns.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::sync::OnceLock;

pub const ROWS: u8 = 9;
pub const HEXES: usize = 113;

/// Numbered in reading order, from `a1`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hex(u8);

impl Hex {
    /// `column` counts from 0 and `row` from 1.
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if row < 1 || row > ROWS || column >= 12 + row % 2 {
            return None;
        }
        Some(Self((row - 1) / 2 * 25 + (row - 1) % 2 * 13 + column))
    }

    /// Reads `f5` or `F5`.
    pub fn parse(text: &str) -> Option<Self> {
        let &[letter, digit] = text.as_bytes() else { return None };
        Self::new(letter.to_ascii_lowercase().checked_sub(b'a')?, digit.checked_sub(b'0')?)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..HEXES as u8).map(Self)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// From 1 in the north.
    pub const fn row(self) -> u8 {
        self.0 / 25 * 2 + self.0 % 25 / 13 + 1
    }

    /// From 0 for `a`.
    pub const fn column(self) -> u8 {
        self.0 % 25 % 13
    }

    /// How far east its centre lies, in half hexes from that of `a1`.
    pub const fn east(self) -> u8 {
        self.column() * 2 + 1 - self.row() % 2
    }

    pub const fn distance(self, other: Self) -> u8 {
        let rows = self.row().abs_diff(other.row());
        rows + self.east().abs_diff(other.east()).saturating_sub(rows) / 2
    }

    pub fn neighbours(self) -> HexSet {
        self.within(1) - self.into()
    }

    /// The hexes no farther off than `range`, this one included.
    pub fn within(self, range: u8) -> HexSet {
        WITHIN[self.index()][usize::from(range).min(WIDEST)]
    }

    /// The line to another hex, shifted a hair to one side and a hair to the other.
    pub fn sight(self, to: Self) -> [Sight; 2] {
        static LINES: [OnceLock<Vec<[Sight; 2]>>; HEXES] = [const { OnceLock::new() }; HEXES];
        let from_here = || Self::all().map(|to| Sight::trace(self, to)).collect();
        LINES[self.index()].get_or_init(from_here)[to.index()]
    }
}

/// The greatest distance on the board.
const WIDEST: usize = 16;

static WITHIN: [[HexSet; WIDEST + 1]; HEXES] = {
    let mut within = [[HexSet::EMPTY; WIDEST + 1]; HEXES];
    let mut from = 0;
    while from < HEXES {
        let mut to = 0;
        while to < HEXES {
            within[from][Hex(from as u8).distance(Hex(to as u8)) as usize].0 |= 1 << to;
            to += 1;
        }
        let mut range = 1;
        while range <= WIDEST {
            within[from][range].0 |= within[from][range - 1].0;
            range += 1;
        }
        from += 1;
    }
    within
};

/// What a line crosses between its two end hexes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    pub crosses: HexSet,
    pub leaves_board: bool,
}

impl Sight {
    pub fn is_clear(self, obstacles: HexSet) -> bool {
        !self.leaves_board && (self.crosses & obstacles).is_empty()
    }

    /// With x in half hexes and y in thirds of a row, every centre and corner has whole coordinates.
    fn trace(from: Hex, to: Hex) -> [Self; 2] {
        const CORNERS: [(i32, i32); 3] = [(0, 2), (1, 1), (1, -1)];
        let centre = |hex: Hex| (i32::from(hex.east()), 3 * i32::from(hex.row()));
        let ((x0, y0), (x1, y1)) = (centre(from), centre(to));
        let (dx, dy) = (x1 - x0, y1 - y0);
        let across = |(x, y): (i32, i32)| dx * y - dy * x;
        // A step in x is √3 times as long as one in y.
        let along = |(x, y): (i32, i32)| 3 * dx * x + dy * y;
        let half_width = CORNERS.into_iter().fold(0, |most, corner| across(corner).abs().max(most));
        let mut lines = [Self::default(); 2];
        for row in from.row().min(to.row())..=from.row().max(to.row()) {
            for x in (i32::from(row % 2) - 1..=25).step_by(2) {
                let offset = (x - x0, 3 * i32::from(row) - y0);
                if !(1..along((dx, dy))).contains(&along(offset)) {
                    continue;
                }
                let hex = u8::try_from(x).ok().and_then(|x| Hex::new(x / 2, row));
                for (line, side) in lines.iter_mut().zip([1, -1]) {
                    if (1 - half_width..=half_width).contains(&(side * across(offset))) {
                        line.leaves_board |= hex.is_none();
                        line.crosses |= hex.into_iter().collect();
                    }
                }
            }
        }
        lines
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row())
    }
}

impl fmt::Debug for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(text.trim()).ok_or_else(|| {
            de::Error::custom(format!(
                "\"{text}\" is not a hex: rows are 1 to 9, with a to m in odd rows and a to l in even"
            ))
        })
    }
}

/// Some hexes of the board. It iterates in reading order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Hex>", into = "Vec<Hex>")]
pub struct HexSet(u128);

impl HexSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((1 << HEXES) - 1);

    /// Empty for a row that is off the board.
    pub fn row(row: u8) -> Self {
        Hex::new(0, row).map_or(Self::EMPTY, |first| Self(((1 << (12 + row % 2)) - 1) << first.0))
    }

    pub fn contains(self, hex: Hex) -> bool {
        self.0 >> hex.0 & 1 == 1
    }

    pub fn insert(&mut self, hex: Hex) {
        *self |= hex.into();
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn first(self) -> Option<Hex> {
        (!self.is_empty()).then(|| Hex(self.0.trailing_zeros() as u8))
    }

    pub fn iter(mut self) -> impl Iterator<Item = Hex> {
        std::iter::from_fn(move || {
            let hex = self.first()?;
            self.0 &= self.0 - 1;
            Some(hex)
        })
    }

    /// Every hex that touches one of these.
    pub fn neighbours(self) -> Self {
        self.iter().fold(Self::EMPTY, |all, hex| all | hex.neighbours())
    }
}

impl From<Hex> for HexSet {
    fn from(hex: Hex) -> Self {
        Self(1 << hex.0)
    }
}

impl From<Vec<Hex>> for HexSet {
    fn from(hexes: Vec<Hex>) -> Self {
        hexes.into_iter().collect()
    }
}

impl From<HexSet> for Vec<Hex> {
    fn from(hexes: HexSet) -> Self {
        hexes.iter().collect()
    }
}

impl FromIterator<Hex> for HexSet {
    fn from_iter<I: IntoIterator<Item = Hex>>(hexes: I) -> Self {
        hexes.into_iter().fold(Self::EMPTY, |all, hex| all | hex.into())
    }
}

impl BitOr for HexSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for HexSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for HexSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for HexSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for HexSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hex(name: &str) -> Hex {
        Hex::parse(name).unwrap()
    }

    fn hexes(names: &str) -> HexSet {
        names.split_whitespace().map(hex).collect()
    }

    #[test]
    fn every_hex_prints_and_parses_back_and_nothing_else_parses() {
        assert!(Hex::all().all(|at| Hex::parse(&at.to_string()) == Some(at)));
        for name in ["m2", "n1", "a0", "a10", "5f", "", "é", "a:"] {
            assert_eq!(Hex::parse(name), None, "{name}");
        }
    }

    #[test]
    fn even_rows_lie_half_a_hex_to_the_east() {
        assert_eq!(hex("f5").neighbours(), hexes("e4 f4 e5 g5 e6 f6"));
        assert_eq!(hex("a1").neighbours(), hexes("b1 a2"));
        assert_eq!(hex("a1").distance(hex("m9")), 16);
    }

    #[test]
    fn a_line_along_the_border_has_only_one_side_on_the_board() {
        for (from, to, inside) in [("a1", "a3", "a2"), ("m9", "m7", "l8")] {
            let lines = hex(from).sight(hex(to));
            assert!(lines.iter().any(|line| line.is_clear(HexSet::EMPTY)));
            assert!(!lines.iter().any(|line| line.is_clear(hexes(inside))));
        }
    }

    #[test]
    fn sight_is_the_same_from_either_end() {
        for (from, to) in Hex::all().flat_map(|from| Hex::all().map(move |to| (from, to))) {
            let [left, right] = to.sight(from);
            assert_eq!(from.sight(to), [right, left], "{from} {to}");
        }
    }

    #[test]
    fn sight_crosses_the_hexes_that_a_walk_along_the_shifted_line_meets() {
        let centre = |at: Hex| (f64::from(at.east()) * 0.75_f64.sqrt(), f64::from(at.row()) * 1.5);
        let from = hex("g5");
        for to in (from.within(4) - from.into()).iter() {
            let ((x0, y0), (x1, y1)) = (centre(from), centre(to));
            let walk = |hair: f64| {
                let met = (0..=600).map(|step| {
                    let t = f64::from(step) / 600.0;
                    let x = x0 + t * (x1 - x0) - hair * (y1 - y0);
                    let y = y0 + t * (y1 - y0) + hair * (x1 - x0);
                    let gap = |at: &Hex| (centre(*at).0 - x).hypot(centre(*at).1 - y);
                    let near = (from.within(4) & to.within(4)).iter();
                    near.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap()
                });
                met.collect::<HexSet>() - from.into() - to.into()
            };
            let traced = from.sight(to).map(|line| line.crosses);
            assert_eq!(traced, [walk(0.004), walk(-0.004)], "{to}");
        }
    }
}
