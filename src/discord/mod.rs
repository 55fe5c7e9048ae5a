//! The Discord channel: interactions become requests, and letters become posts.

mod answers;
mod bot;
mod builder;
mod call;
mod challenge;
mod commands;
mod controls;
mod courier;
mod gateway;
mod login;
mod markdown;
mod moderate;
mod orders;
mod post;
mod shards;
mod suggest;
mod venue;
mod views;

pub use gateway::serve;
pub use login::{Login, Settings};
pub use shards::check_shards;
