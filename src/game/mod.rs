//! Rehearse, resolve, record, replay and verify, for any rule set.

mod board;
mod interpreter;
pub mod record;
mod scenario;
mod script;
mod sketch;
mod state;
mod table;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use record::luck::{Score, SideLuck, luck_of_sides};
pub use record::reading::{Record, RecordError};
pub use record::replaying::{Replay, ScenarioLoader};
pub use record::verifying::{Verified, verify};
pub use record::writing::{Hosting, NewLines, OrdersError, RESERVE};
pub use scenario::{MakeOpponent, Scenario, ScenarioOf};
pub use sketch::Sketch;
pub use state::{Game, Recent};
pub use table::{Preview, Table};
