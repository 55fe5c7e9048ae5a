//! Clocks and deadlines.

pub mod amendment;
pub mod bank;
pub mod clock;
pub mod dates;
pub mod deadlines;
pub mod evidence;
pub mod holidays;
pub mod released;
pub mod terms;
pub mod trouble;
mod zones;
