//! The real `risorgimento serve`, against a stand-in for Discord on loopback.

#[cfg(unix)]
#[expect(dead_code, reason = "the mail tests use the rest")]
#[path = "../mail/bot.rs"]
mod bot;
mod club;
mod member;
#[path = "../support/released.rs"]
mod released_club;
#[cfg(unix)]
#[expect(dead_code, reason = "the mail tests use the rest")]
#[path = "../mail/rig.rs"]
mod rig;
mod stand_in;
#[path = "../support/mod.rs"]
mod support;

mod against_mail;
mod board;
mod builder;
mod commands;
#[cfg(unix)]
mod crashes;
mod deadlines;
mod faults;
mod finding;
mod fog;
mod games;
mod gateway;
mod moderating;
mod payloads;
mod pings;
mod rate_limits;
mod released;
mod set_up;
mod starting;
mod taps;
mod threads;
mod tournaments;
