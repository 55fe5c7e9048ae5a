//! The database's side of each request: load a game, let the rest of the referee change it, store it.

pub mod asking;
mod calendar;
pub mod codes;
pub mod drafts;
mod evidence;
pub mod lateness;
pub mod links;
pub mod open_game;
pub mod referee;
pub mod requests;
pub mod sitting;
mod upkeep;
mod viewing;
