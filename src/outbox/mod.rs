//! Letters leave only from here, after their transaction has committed.

mod parcel;
#[cfg(test)]
mod tests;
mod worker;

pub use parcel::{Attachment, Map, Parcel};
pub use worker::{Courier, Outbox, Undelivered};
