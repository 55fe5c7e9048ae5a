//! A referee for wargames played by mail and chat, with dice that anyone can check.
#![allow(dead_code, unused_imports)]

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
mod store;

pub use cli::run;
