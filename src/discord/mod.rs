//! The Discord channel: interactions become requests, and letters become posts.

mod account;
mod answers;
mod builder;
mod call;
mod challenge;
mod commands;
mod controls;
mod courier;
mod gateway;
mod markdown;
mod moderate;
mod orders;
mod post;
mod suggest;
mod views;

pub use account::{Account, Settings};
pub use gateway::serve;

use crate::referee::{Denied, Referee};
use crate::report::Block;
use controls::Labels;
use serde_json::Value;
use serenity::all::{Http, RoleId};
use std::sync::Arc;

struct Bot {
    referee: Arc<Referee>,
    /// For posts, within Discord's rate limits.
    http: Http,
    labels: Labels,
    moderator_role: Option<RoleId>,
}

impl Bot {
    fn told(&self, name: &str, facts: Value) -> anyhow::Result<Vec<Block>> {
        self.referee.templates.blocks(&format!("discord/{name}.txt"), facts)
    }

    /// A template that writes Discord's own markup, for mentions and times. It escapes nothing itself.
    fn markup(&self, name: &str, facts: Value) -> anyhow::Result<String> {
        let text = self.referee.templates.render(&format!("discord/{name}.md"), facts)?;
        Ok(text.trim().to_owned())
    }

    /// One of the short answers in `remarks.md`.
    fn remark(&self, remark: &str, mut facts: Value) -> anyhow::Result<String> {
        facts["remark"] = remark.into();
        self.markup("remarks", facts)
    }
}

fn denied(why: impl Into<String>) -> anyhow::Error {
    Denied(why.into()).into()
}
