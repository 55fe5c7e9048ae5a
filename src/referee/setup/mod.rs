//! Making a game, joining it, and starting it again from a backup.

pub mod catch_up;
pub mod joining;
pub mod new_game;
