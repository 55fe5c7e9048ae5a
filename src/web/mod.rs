//! The board in a browser: one more door to a seat that is played by mail or on Discord.

mod api;
mod assets;
mod board;
mod checker;
mod choices;
mod club;
mod lists;
mod refusal;
mod server;
mod settings;
#[cfg(test)]
mod tests;

pub use server::Server;
pub use settings::{Settings, SettingsFile, check_up};
