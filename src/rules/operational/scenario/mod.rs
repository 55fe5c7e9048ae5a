//! What never changes in a game: its file, map, numbers and armies.

pub mod checks;
pub mod edition;
pub mod file;
pub mod first_edition;
pub mod map;
pub mod numbers;
pub mod second_edition;
pub mod setup;
