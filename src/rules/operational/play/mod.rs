//! The position, and the rules that change it.

mod battle;
pub mod board;
pub mod events;
pub mod losses;
pub mod march;
pub mod position;
mod rally;
mod reorganize;
pub mod routes;
pub mod supply;
pub mod turn;
mod victory;
