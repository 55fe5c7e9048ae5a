//! The mail channel: replies in, by IMAP or a pipe, and letters out, by SMTP or into a folder.

mod compose;
mod defuse;
mod desk;
mod dress;
mod office;
mod parse;
mod postmark;
mod received;
mod reply_link;
mod settings;
mod transport;

pub use desk::sorting::Outcome;
pub use office::{Dispatch, PostOffice};
pub use parse::block::one_a_line;
pub use parse::incoming::{Incoming, MOST_BYTES};
pub use parse::parsed::Parsed;
pub use received::Received;
pub use settings::{MailFile, MailSettings};
pub use transport::deferred::Deferred;

#[cfg(test)]
mod tests;
