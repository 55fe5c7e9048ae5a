//! A referee for wargames played by mail and chat, with dice that anyone can check.

mod cli;
mod computer;
mod dice;
mod discord;
mod game;
mod hex;
mod mail;
mod orders;
mod referee;
mod registry;
mod render;
mod report;
mod rules;
mod simulation;
mod store;

pub use cli::run;

/// What the benchmarks need. It may change or vanish in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::dice::{Hash, Seeded};
    pub use crate::game::{Scenario, Table};
    pub use crate::orders::Line;
    pub use crate::referee::{
        Channel, Club, Courier, NewGame, Parcel, Player, Purpose, Referee, Request, Sender, Terms,
        Undelivered, Verdict,
    };
    pub use crate::registry::{bundled, computer, read};
    pub use crate::report::{Reading, Templates};
    pub use crate::rules::{Seat, Source};
    pub use crate::store::{GameRow, SeatRow, Store};
}
