//! Clocks and deadlines.

pub mod clock;
pub mod dates;
pub mod deadlines;
pub mod terms;
mod zones;
