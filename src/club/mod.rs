//! The club around the games: members, finding an opponent, and what comes of the results.
//!
//! A channel makes an `Asker` and a `Command`, and shows the `Reply` that `run` gives.

mod asker;
mod command;
mod door;
mod members;
mod names;
mod visit;

pub use asker::Asker;
pub use command::Command;
pub use door::{Door, run};
pub use members::greet;
pub use visit::{Reply, with_code};
