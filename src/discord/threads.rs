//! Opening a game's thread, once. Discord has no nonce for a thread, as it has for a post.

use super::api::{Failure, Request};
use super::bot::Bot;
use super::markdown::{clip, escape};
use super::venue::{PostedGame, thread_opened};
use crate::report::one_line;
use anyhow::{Context, Result};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use serenity::all::{AutoArchiveDuration, ChannelFlags, ChannelType};

/// Every name of the game's thread ends so.
pub fn name_ending(game: &PostedGame) -> String {
    format!(" · {}", game.id)
}

pub fn kind(channel: &Value) -> Option<ChannelType> {
    ChannelType::deserialize(&channel["type"]).ok()
}

/// Gives the game a thread other than the one that it has. The players' names come later, since a
/// server's filter may refuse one.
pub async fn open_thread(bot: &Bot, game: &PostedGame) -> Result<PostedGame> {
    let (path, ending) = (format!("/channels/{}", game.venue.channel), name_ending(game));
    let channel = unless_refused(bot.api.send(&Request::get(&path)).await)?;
    let forum = kind(&channel) == Some(ChannelType::Forum);
    let thread = match unless_refused(left_over(bot, game, &ending).await)? {
        Some(thread) => thread,
        None => {
            let title = clip(&one_line(&game.scenario().heading().title), 80);
            let mut thread = json!({
                "name": format!("{title}{ending}"),
                "auto_archive_duration": AutoArchiveDuration::OneWeek,
            });
            if forum {
                let first =
                    bot.remark("forum", json!({ "title": escape(&title), "game": game.id }))?;
                thread["message"] =
                    json!({ "content": first.lead, "allowed_mentions": { "parse": [] } });
                thread["applied_tags"] = needed_tag(&channel).into_iter().cloned().collect();
            } else {
                thread["type"] = json!(ChannelType::PublicThread);
            }
            bot.api.send(&Request::new(Method::POST, path + "/threads", thread)).await?
        }
    };
    let id = thread["id"].as_str().filter(|id| id.parse::<std::num::NonZeroU64>().is_ok());
    let id = id.context("Discord made a thread, and did not say which")?;
    thread_opened(&bot.referee, &game.id, id.to_owned(), forum).await?;
    PostedGame::read(&bot.referee, &game.id).await
}

/// If the bot may not look, the refusal of a new thread will say why.
fn unless_refused<T: Default>(looked: Result<T, Failure>) -> Result<T, Failure> {
    looked.or_else(|failure| if failure.is_passing() { Err(failure) } else { Ok(T::default()) })
}

/// In a forum whose posts must have a tag, the first that anyone may use.
fn needed_tag(forum: &Value) -> Option<&Value> {
    let needed = forum["flags"].as_u64()? & ChannelFlags::REQUIRE_TAG.bits() != 0;
    let mut tags = forum["available_tags"].as_array()?.iter();
    tags.find(|tag| needed && tag["moderated"] != true).map(|tag| &tag["id"])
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
