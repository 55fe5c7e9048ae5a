//! A referee for wargames played by mail and chat, with dice that anyone can check.
#![allow(dead_code, unused_imports)]

mod dice;
mod game;
mod hex;
mod orders;
mod registry;
mod render;
mod rules;
