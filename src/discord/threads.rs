//! Opening a game's thread, once. Discord has no nonce for a thread, as it has for a post.

use super::api::{Failure, Request};
use super::bot::Bot;
use super::markdown::clip;
use super::venue::{PostedGame, thread_opened};
use crate::report::one_line;
use anyhow::{Context, Result};
use reqwest::Method;
use serde_json::Value;
use serenity::all::{AutoArchiveDuration, ChannelId, ChannelType, CreateThread};

/// Gives the game a thread other than the one that it has.
pub async fn open_thread(bot: &Bot, game: &PostedGame) -> Result<ChannelId> {
    let title = clip(&one_line(&game.scenario().heading().title), 80);
    let ending = format!("· {}", game.id);
    let thread = match left_over(bot, game, &ending).await {
        Ok(Some(thread)) => thread,
        Err(failure) if failure.is_passing() => return Err(failure.into()),
        // If the bot may not look, the refusal of a new thread will say why.
        Ok(None) | Err(_) => {
            let thread = CreateThread::new(format!("{title} {ending}"))
                .kind(ChannelType::PublicThread)
                .auto_archive_duration(AutoArchiveDuration::OneWeek);
            let path = format!("/channels/{}/threads", game.venue.channel);
            bot.api.send(&Request::new(Method::POST, path, thread)).await?
        }
    };
    let id = thread["id"].as_str().and_then(|id| id.parse::<ChannelId>().ok());
    let id = id.context("Discord made a thread, and did not say which")?;
    thread_opened(&bot.referee, &game.id, id.to_string()).await?;
    Ok(id)
}

/// The thread that an earlier attempt made, if Discord's answer was lost or the bot died.
async fn left_over(bot: &Bot, game: &PostedGame, ending: &str) -> Result<Option<Value>, Failure> {
    let list = Request::get(format!("/guilds/{}/threads/active", game.scope));
    let list = bot.api.send(&list).await?;
    let fits = |thread: &&Value| {
        thread["parent_id"] == game.venue.channel
            && thread["name"].as_str().is_some_and(|name| name.ends_with(ending))
            && thread["id"].as_str() != game.venue.thread.as_deref()
            && thread["thread_metadata"]["locked"] != true
    };
    let named: Vec<_> = list["threads"].as_array().into_iter().flatten().filter(fits).collect();
    if named.is_empty() {
        return Ok(None);
    }
    // Any member can give a thread that name.
    let me = bot.api.send(&Request::get("/users/@me")).await?;
    Ok(named.into_iter().find(|thread| thread["owner_id"] == me["id"]).cloned())
}
