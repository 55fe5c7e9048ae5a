//! The built program, as mail servers and players meet it.

mod bot;
mod demo;
mod pipe;
mod reading;
#[cfg(unix)]
mod rig;
#[cfg(unix)]
mod servers;
#[path = "../support/mod.rs"]
mod support;
