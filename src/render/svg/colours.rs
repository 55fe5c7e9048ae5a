//! Muted tints for the ground, so that strong colour always means a piece or an event.

pub const MARGIN: &str = "#f7f1e1";
pub const PAPER: &str = "#eee4c6";
pub const INK: &str = "#2e261c";
pub const SEPIA: &str = "#5c4a31";
pub const GRID: &str = "#ab9a72";
pub const WHITE: &str = "#fffdf6";

pub const HILL: &str = "#e2cd9c";
pub const HACHURE: &str = "#9a7a48";
pub const MOUNTAIN: &str = "#c2ae8e";
pub const MARSH: &str = "#d3dcbc";
pub const WOOD: &str = "#bccb9a";
pub const ORCHARD: &str = "#dfe0ae";
pub const SAND: &str = "#f5e6ad";
pub const STREET: &str = "#e3c9b0";
pub const STONE: &str = "#e2dcc8";
pub const WATER: &str = "#b2cfd3";
pub const SHALLOWS: &str = "#c9dedb";
pub const RIVER: &str = "#8fbccb";
pub const SHORE: &str = "#4f8196";
pub const WATER_NAME: &str = "#28596f";

pub const FOG: &str = "#56627a";

pub const BLOOD: &str = "#b81d18";
pub const FLAME: &str = "#f2711c";
pub const GOLD: &str = "#f4c542";

pub const AUSTRIAN: Livery =
    Livery { coat: "#f6c833", facing: INK, faded: "#fcf0c0", trim: "#4a3606", rounded: false };
pub const ITALIAN: Livery =
    Livery { coat: "#23509c", facing: WHITE, faded: "#c9d8f2", trim: "#11274f", rounded: true };
pub const BOURBON: Livery =
    Livery { coat: WHITE, facing: "#1b3570", faded: "#c4cde2", trim: "#1b3570", rounded: false };
pub const GARIBALDINI: Livery =
    Livery { coat: "#c0261f", facing: WHITE, faded: "#e9a59c", trim: "#55100c", rounded: true };

/// How a side is told from the other: by colour, by lightness and by the shape of its corners.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Livery {
    pub coat: &'static str,
    /// What reads well on the coat.
    pub facing: &'static str,
    /// The coat of troops in disorder, on which ink reads well.
    pub faded: &'static str,
    /// Outlines and arrows.
    pub trim: &'static str,
    pub rounded: bool,
}
