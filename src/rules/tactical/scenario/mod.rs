//! What never changes in a game: its file, map, numbers and armies.

mod checks;
pub mod file;
pub mod map;
mod muster;
pub mod numbers;
pub mod piece;
pub mod setup;
pub mod terrain;
