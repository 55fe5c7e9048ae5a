//! The club around the games: members, finding an opponent, and what comes of the results.
//!
//! A channel makes an `Asker` and a `Command`, and shows the `Reply` that `run` gives.

mod accounts;
mod asker;
mod command;
mod docket;
mod door;
mod expiry;
mod holiday;
mod members;
mod messages;
mod names;
mod offer;
mod offers;
mod rematch;
pub mod results;
pub mod roster;
mod seating;
pub mod standings;
mod takeover;
pub mod tournament;
mod visit;

pub use accounts::Change;
pub use asker::Asker;
pub use command::{ALONE, Command};
pub use docket::Docket;
pub use door::{Door, run};
pub use expiry::expire_unanswered;
pub use holiday::HolidayRequest;
pub use members::greet;
pub use messages::Addressee;
pub use offer::{Wish, split_fog};
pub use visit::{Reply, question, with_code};
