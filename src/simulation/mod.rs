//! Games that leave no record: scripted cases, and series of simulated games.

pub mod case;
#[cfg(test)]
mod phrasing_tests;
mod totals;

pub use totals::Totals;
