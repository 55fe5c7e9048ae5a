//! The command line, as a user's script calls it.

mod files;
mod hosting;
mod playing;
mod postgres;
#[path = "../support/mod.rs"]
mod support;
mod tables;
