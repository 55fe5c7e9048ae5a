//! Orders: read, tied to pieces, written out, and offered as menus.

pub mod binding;
pub mod choices;
pub mod example;
pub mod notation;
pub mod order;
pub mod spelling;
