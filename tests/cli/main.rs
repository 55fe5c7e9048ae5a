//! The command line, as a user's script calls it.

mod computer;
mod files;
mod hosting;
mod playing;
mod postgres;
mod released;
#[path = "../support/mod.rs"]
mod support;
mod tables;
