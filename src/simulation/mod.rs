//! Games that leave no record: scripted cases, and series of simulated games.

pub mod case;
mod totals;

pub use totals::Totals;
