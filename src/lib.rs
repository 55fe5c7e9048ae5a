//! A referee for wargames played by mail and chat, with dice that anyone can check.

// Users' text is made harmless in `cli::output`, so nothing else may print.
#![cfg_attr(not(test), warn(clippy::print_stdout, clippy::print_stderr))]

mod app;
mod backup;
mod channel;
mod cli;
mod club;
mod computer;
mod dice;
mod discord;
mod game;
mod hex;
mod mail;
mod orders;
mod outbox;
mod referee;
mod registry;
mod render;
mod report;
mod rules;
mod service;
mod signing;
mod simulation;
mod store;
#[cfg(test)]
mod testing;
mod web;
mod witness;

pub use cli::run;

/// What the benchmarks need. It may change or vanish in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::app::App;
    pub use crate::channel::{Account, Channel, Player};
    pub use crate::club::roster::Naming;
    pub use crate::club::{Asker, Command as ClubCommand, run as ask_club, standings, tournament};
    pub use crate::computer::Effort;
    pub use crate::dice::{Hash, Seeded};
    pub use crate::game::record::Witness;
    pub use crate::game::{Scenario, Sketch, Table};
    pub use crate::orders::Line;
    pub use crate::outbox::{Courier, Parcel, Undelivered};
    pub use crate::referee::{
        Club, NewGame, OpenGame, Purpose, Referee, Request, Sender, Terms, Verdict,
    };
    pub use crate::registry::{bundled, computer, read};
    pub use crate::report::Templates;
    pub use crate::rules::{Audience, Seat, Source};
    pub use crate::store::{Store, codes, games, members, outbox, seats};
}
