//! Letters leave only from here, after their transaction has committed.

mod maps;
mod parcel;
#[cfg(test)]
mod tests;
mod worker;

pub use maps::Map;
pub use parcel::{Attachment, Parcel};
pub use worker::{Courier, Outbox, Undelivered};
