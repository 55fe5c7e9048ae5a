//! The Discord channel: interactions become requests, and letters become posts.

mod answers;
mod api;
mod bot;
mod builder;
mod buttons;
mod call;
mod challenge;
mod club;
mod commands;
mod controls;
mod courier;
mod direct;
mod gateway;
mod league;
mod links;
mod listener;
mod login;
mod markdown;
mod menus;
mod moderate;
mod orders;
mod post;
mod rate_limits;
mod reports;
mod shards;
mod suggest;
mod threads;
mod tidying;
mod venue;
mod views;

pub use listener::serve;
pub use login::{Login, Settings};
pub use shards::check_shards;
