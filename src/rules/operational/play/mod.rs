//! The position, and the rules that change it.

mod battle;
pub mod board;
pub mod engagement;
pub mod events;
mod first_edition;
pub mod losses;
pub mod march;
pub mod places;
pub mod position;
mod rally;
mod reorganize;
mod retreat;
pub mod routes;
pub mod standing;
pub mod strength;
pub mod supply;
pub mod turn;
mod victory;
