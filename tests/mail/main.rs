//! The built program, as mail servers and players meet it.

mod bot;
mod demo;
mod imap;
mod marks;
mod pipe;
#[cfg(unix)]
mod postfix;
mod probes;
mod reading;
#[cfg(unix)]
mod rig;
mod scripted;
#[cfg(unix)]
mod servers;
mod smtp;
#[path = "../support/mod.rs"]
mod support;
