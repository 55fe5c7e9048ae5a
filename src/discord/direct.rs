//! Direct messages, for a member who would rather have those than pings.

use super::api::Request;
use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::post::Post;
use crate::channel::Account;
use crate::store::members;
use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::json;
use serenity::all::UserId;

/// The value of `/notify` that asks for them.
pub const DIRECT: &str = "direct message";

pub async fn prefers_direct(bot: &Bot, member: UserId) -> Result<bool> {
    let mut tx = bot.referee.store.read().await?;
    Ok(members::find(&mut tx, &Account::discord(member))
        .await?
        .is_some_and(|it| it.direct_messages))
}

pub async fn send_direct(bot: &Bot, member: UserId, post: Post, nonce: &str) -> Result<()> {
    let open = Request::new(Method::POST, "/users/@me/channels", json!({ "recipient_id": member }));
    let channel = bot.api.send(&open).await?;
    let place = channel["id"].as_str().context("Discord named no channel")?.parse()?;
    bot.api.send(&post.into_message(place, &[], None, nonce)).await?;
    Ok(())
}

/// It holds for all the member's games. A first message shows at once whether they can be reached.
pub async fn notify(bot: &Bot, call: &Call, command: &SlashCommand) -> Result<Post> {
    let (direct, account) = (command.need("by")? == DIRECT, &call.visitor.account);
    let mut tx = bot.referee.store.begin().await?;
    let mut member = members::enrol(&mut tx, account).await?;
    member.direct_messages = direct;
    members::save(&mut tx, &member).await?;
    tx.commit().await?;
    let (first, nonce) = (bot.remark("first_direct", json!({}))?, call.ticket.id.to_string());
    let closed = direct && send_direct(bot, account.address.parse()?, first, &nonce).await.is_err();
    bot.remark("notify", json!({ "direct": direct, "closed": closed }))
}
