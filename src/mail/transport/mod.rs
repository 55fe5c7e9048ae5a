//! IMAP, SMTP and the folder that stands in for it.

pub mod checkup;
pub mod folder;
pub mod imap;
pub mod login;
pub mod smtp;
