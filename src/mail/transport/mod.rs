//! IMAP, a mail server's pipe, SMTP and the folder that stands in for it.

pub mod checkup;
pub mod deferred;
pub mod folder;
pub mod imap;
pub mod login;
mod mailbox;
pub mod pipe;
pub mod probes;
mod refusal;
pub mod smtp;
