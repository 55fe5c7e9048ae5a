//! What a moderator is given, through the command line.

#[cfg(target_os = "linux")]
mod by_hand;
mod club;
mod luck;
mod page;
mod quarrels;
#[path = "../support/mod.rs"]
mod support;
