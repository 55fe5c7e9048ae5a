//! Backups, and a return to one that uses no link of any chain twice.

mod copies;
mod restore;
#[cfg(test)]
mod tests;
mod write;

pub use restore::{Restoration, Restored, restore};
pub use write::write;
