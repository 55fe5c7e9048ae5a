//! Rehearse, resolve, record, replay and verify, for any rule set.

mod board;
pub mod case;
mod fortune;
mod history;
mod hosting;
mod odds;
mod reading;
pub mod record;
mod replay;
mod scenario;
mod script;
pub mod simulate;
mod table;
mod verify;

pub use board::{Board, Menu};
pub use fortune::{Fortune, Score, fortunes};
pub use history::{Game, Recent};
pub use hosting::{Hosting, NewLines, OrdersError, RESERVE};
pub use reading::{Record, RecordError};
pub use replay::{Replay, ScenarioLoader};
pub use scenario::{Ruled, Scenario};
pub use table::{Preview, Table};
pub use verify::{Verified, verify};

#[cfg(test)]
mod tests;
