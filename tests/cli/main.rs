//! The command line, as a user's script calls it.

mod computer;
mod files;
mod fog;
mod hosting;
mod league;
mod memory;
mod playing;
mod postgres;
mod previews;
#[path = "../support/records.rs"]
mod records;
mod released;
#[path = "../support/released.rs"]
mod released_club;
mod released_scripts;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod terminal;
mod witness;
