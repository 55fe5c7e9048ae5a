//! The witness, which adds a random value to another host's dice, and the ways to ask one.

mod address;
mod audit;
mod client;
mod ledger;
mod pace;
mod protocol;
mod server;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use address::Address;
pub use audit::{Finding, audit};
pub use client::{Client, History};
pub use ledger::Served;
pub use pace::Pace;
pub use server::Server;
