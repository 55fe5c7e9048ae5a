//! What keeps a bot running: its health, leases on work, and the loop that does the work.

mod health;
mod leases;
mod worker;

pub use health::Health;
pub use leases::Leases;
pub use worker::work;
