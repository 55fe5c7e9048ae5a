//! What every answer on Discord needs.

use super::api::{Api, Failure};
use super::controls::Labels;
use super::post::Post;
use crate::app::App;
use crate::referee::Referee;
use crate::report::Block;
use serde_json::Value;
use serenity::all::RoleId;
use std::sync::Arc;

pub struct Bot {
    pub app: Arc<App>,
    pub referee: Arc<Referee>,
    /// For posts.
    pub api: Api,
    pub labels: Labels,
    pub moderator_role: Option<RoleId>,
    pub member_role: Option<RoleId>,
}

impl Bot {
    pub fn blocks(&self, name: &str, facts: Value) -> anyhow::Result<Vec<Block>> {
        self.referee.templates.blocks(&format!("discord/{name}.txt"), facts)
    }

    /// A template that writes Discord's own markup, for mentions and times. It escapes nothing itself.
    pub fn markup(&self, name: &str, facts: Value) -> anyhow::Result<String> {
        let text = self.referee.templates.render(&format!("discord/{name}.md"), facts)?;
        Ok(text.trim().to_owned())
    }

    /// A post that begins with one of the short answers in `remarks.md`.
    pub fn remark(&self, remark: &str, mut facts: Value) -> anyhow::Result<Post> {
        facts["remark"] = remark.into();
        let remark = self.markup("remarks", facts.clone())?;
        // A club's own file may be older than the remark.
        Ok(Post::new(match self.referee.templates.fallback().filter(|_| remark.is_empty()) {
            Some(bundled) => bundled.render("discord/remarks.md", facts)?.trim().to_owned(),
            None => remark,
        }))
    }

    /// For a post whose files Discord has refused.
    pub fn without_files(&self, post: Post, why: &Failure) -> anyhow::Result<Post> {
        tracing::warn!("a message goes without its picture and files. {why}");
        Ok(post.without_files(&self.markup("no_files", Value::Null)?))
    }

    pub fn repeated(&self) -> anyhow::Result<Post> {
        self.remark("repeated", Value::Null)
    }
}
