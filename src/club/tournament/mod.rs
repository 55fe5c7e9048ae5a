//! Round robins in which each pair plays both sides.

mod answers;
mod archive;
mod audit;
mod entries;
mod posting;
mod progress;
mod request;
mod schedule;
mod sheet;
mod state;
mod table;

pub use answers::answer;
pub use archive::{Archive, archive};
pub use audit::{audit, is_archive};
pub use entries::NewTournament;
pub use posting::{Listed, letter};
pub use progress::keep_up;
pub use request::{Plan, Request};

pub use state::{Tournament, list, named, sheet};

#[cfg(test)]
mod tests;
