//! How hard the computer thinks.

use crate::orders::key;
use std::fmt;
use std::str::FromStr;

/// As a percentage of the normal work. It is never counted in time, so a slow machine plays the same moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort(u16);

const MOST: u16 = 10_000;

impl Effort {
    pub const EASY: Self = Self(0);
    pub const NORMAL: Self = Self(100);
    pub const HARD: Self = Self(600);
    /// Those that a player can choose.
    pub const LEVELS: [(&str, Self); 3] =
        [("easy", Self::EASY), ("normal", Self::NORMAL), ("hard", Self::HARD)];

    pub fn level(typed: &str) -> Result<Self, String> {
        let named = Self::LEVELS.into_iter().find(|(name, _)| *name == key(typed));
        let unknown =
            || format!("the computer plays easy, normal or hard, not \"{}\"", typed.trim());
        named.map(|(_, effort)| effort).ok_or_else(unknown)
    }

    pub fn name(self) -> Option<&'static str> {
        Self::LEVELS.into_iter().find(|(_, effort)| *effort == self).map(|(name, _)| name)
    }

    /// So much work, where a normal effort does `normal`.
    pub(super) fn of(self, normal: usize) -> usize {
        (normal * usize::from(self.0)).div_ceil(100)
    }
}

/// A level, or a percentage.
impl FromStr for Effort {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let percent = typed.trim().trim_end_matches('%').parse().ok().filter(|it| *it <= MOST);
        percent.map(Self).or_else(|| Self::level(typed).ok()).ok_or_else(|| {
            format!("give easy, normal, hard, or a percentage of normal from 0 to {MOST}")
        })
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "{}%", self.0),
        }
    }
}
