//! The position, and the rules that change it.

pub mod battle;
pub mod board;
pub mod cards;
pub mod command;
pub mod events;
pub mod fire;
mod losses;
pub mod march;
pub mod position;
mod refusals;
pub mod retreat;
pub mod routes;
pub mod specials;
mod train;
pub mod turn;
mod victory;
