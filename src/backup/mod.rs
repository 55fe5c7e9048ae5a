//! Backups, and a return to one that uses no link of any chain twice.

mod restore;
#[cfg(test)]
mod tests;
mod write;

pub use restore::{Restored, restore};
pub use write::write;
