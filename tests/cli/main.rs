//! The command line, as a user's script calls it.

mod files;
mod hosting;
mod playing;
#[path = "../support/mod.rs"]
mod support;
mod tables;
