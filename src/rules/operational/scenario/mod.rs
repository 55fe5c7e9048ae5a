//! What never changes in a game: its file, map, numbers and armies.

pub mod checks;
pub mod file;
pub mod map;
pub mod numbers;
pub mod setup;
