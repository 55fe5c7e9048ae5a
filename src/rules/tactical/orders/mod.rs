//! Orders: read, tied to pieces, written out, and offered as menus.

pub mod binding;
pub mod choices;
pub mod example;
mod names;
pub mod notation;
pub mod order;
mod phrasing;
pub mod spelling;
