//! The club around the games: members, finding an opponent, and what comes of the results.
//!
//! A channel makes an `Asker` and a `Command`, and shows the `Reply` that `run` gives.

mod asker;
mod command;
mod docket;
mod door;
mod holiday;
mod members;
mod messages;
mod names;
pub mod results;
pub mod roster;
pub mod standings;
pub mod tournament;
mod visit;

pub use asker::Asker;
pub use command::Command;
pub use docket::Docket;
pub use door::{Door, run};
pub use holiday::HolidayRequest;
pub use members::greet;
pub use messages::Addressee;
pub use visit::{Reply, with_code};
