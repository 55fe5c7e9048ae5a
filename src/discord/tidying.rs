//! What follows a post: older ones lose their buttons, and the thread is named, joined and at last closed.
//!
//! None of it may fail a letter. What a passing fault leaves undone is tried again after the next post.

use super::api::{Failure, Request};
use super::bot::Bot;
use super::markdown::{clip, escape, length};
use super::post::Post;
use super::threads::name_ending;
use super::venue::{PostedGame, member_id};
use crate::outbox::Parcel;
use crate::report::{Kind, Shortcut, one_line};
use crate::rules::Seat;
use crate::store::posts::{self, Posted};
use crate::store::venues;
use anyhow::Result;
use reqwest::Method;
use serde_json::{Value, json};
use std::time::Duration;

/// The game's next letter waits behind all this.
const LONGEST: Duration = Duration::from_secs(8);
const PATIENCE: Duration = Duration::from_secs(1);

/// `newest` is the post that the parcel became, if Discord said which.
pub async fn tidy(bot: &Bot, game: &PostedGame, parcel: &Parcel, newest: Option<Posted>) {
    let work = async {
        // Only in the open thread can its posts be changed, so the buttons go first.
        let stripped = strip_buttons(bot, game, newest).await;
        arrange(bot, game, parcel).await.and(stripped)
    };
    let done = tokio::time::timeout(LONGEST, work).await;
    if let Err(error) = done.map_err(anyhow::Error::new).flatten() {
        tracing::warn!(game = game.id, "its thread is not tidied this time: {error:#}");
    }
}

/// Nothing for a refusal that will stand, as of a deleted post or a missing permission.
async fn attempt(bot: &Bot, request: Request) -> Result<Option<Value>, Failure> {
    match bot.api.persist(&request, PATIENCE).await {
        Err(failure) if !failure.is_passing() => {
            tracing::info!("a thread is left as it is. {failure}");
            Ok(None)
        }
        settled => settled.map(Some),
    }
}

async fn strip_buttons(bot: &Bot, game: &PostedGame, newest: Option<Posted>) -> Result<()> {
    let (store, state) = (&bot.referee.store, &game.state);
    let mut tx = store.begin().await?;
    let mut older = posts::of(&mut tx, &game.id).await?;
    older.retain(|post| Some(post) != newest.as_ref());
    // After the end, the buttons are for the dice and a rematch, and those always work.
    if let Some(newest) = newest.filter(|_| !state.is_over()) {
        posts::add(&mut tx, &game.id, &newest).await?;
    }
    tx.commit().await?;
    // A challenge may be accepted from any of its posts.
    for post in older.iter().filter(|_| state.has_started() || state.is_over()) {
        let path = format!("/channels/{}/messages/{}", post.place, post.id);
        attempt(bot, Request::new(Method::PATCH, path, json!({ "components": [] }))).await?;
        let mut tx = store.begin().await?;
        posts::remove(&mut tx, &game.id, post).await?;
        tx.commit().await?;
    }
    Ok(())
}

/// Discord limits how often a thread is renamed, so it is done only at the start, for a new player, and at the end.
async fn arrange(bot: &Bot, game: &PostedGame, parcel: &Parcel) -> Result<()> {
    let (state, letter) = (&game.state, &parcel.letter);
    let Some(thread) = &game.venue.thread else { return Ok(()) };
    let members = Seat::BOTH.map(|seat| member_id(game.player(seat)));
    let wanted = json!([members, state.is_over()]).to_string();
    // A later post would open the thread again.
    let is_last = letter.kind != Kind::Notice && letter.step == game.step();
    let is_time = if state.is_over() { is_last } else { state.has_started() };
    if !is_time || wanted == game.venue.arranged {
        return Ok(());
    }
    if !state.is_over() {
        for member in members.into_iter().flatten() {
            let path = format!("/channels/{thread}/thread-members/{member}");
            attempt(bot, Request::new(Method::PUT, path, ())).await?;
        }
    } else if state.has_started() && !game.venue.forum {
        let (channel, nonce) = (game.venue.channel.parse()?, format!("{}=", parcel.id));
        attempt(bot, result(bot, game)?.into_message(channel, &[], None, &nonce)).await?;
    }
    let change =
        |body| attempt(bot, Request::new(Method::PATCH, format!("/channels/{thread}"), body));
    let renamed = change(json!({ "name": name(bot, game).await?, "archived": state.is_over() }));
    // A server's filter may refuse a name.
    if renamed.await?.is_none() && state.is_over() {
        change(json!({ "archived": true })).await?;
    }
    let mut tx = bot.referee.store.begin().await?;
    venues::set_arranged(&mut tx, &game.id, thread, &wanted).await?;
    tx.commit().await
}

fn result(bot: &Bot, game: &PostedGame) -> Result<Post> {
    let heading = game.scenario().heading();
    let facts = json!({
        "title": escape(&heading.title),
        "ending": game.state.game.progress.ending,
        "names": game.scenario().by_side(|seat| escape(&heading.sides[seat].name)),
        "seats": game.seats(),
        "thread": game.venue.thread,
    });
    // The thread is closed by now, so its own button may be out of reach.
    let rematch = bot.labels.shortcut(&Shortcut::Rematch(game.id.clone()));
    Ok(Post::new(bot.markup("result", facts)?).buttons([rematch]))
}

async fn name(bot: &Bot, game: &PostedGame) -> Result<String> {
    let (heading, mut players) = (game.scenario().heading(), Vec::new());
    for seat in Seat::BOTH {
        let chosen = game.state.seats[seat].name();
        let member = match member_id(game.player(seat)).filter(|_| chosen.is_none()) {
            Some(id) => {
                attempt(bot, Request::get(format!("/guilds/{}/members/{id}", game.scope))).await?
            }
            None => None,
        };
        let (member, side) = (member.unwrap_or_default(), &heading.sides[seat]);
        let names = [&member["nick"], &member["user"]["global_name"], &member["user"]["username"]];
        let name = chosen.or(names.into_iter().find_map(Value::as_str)).unwrap_or(&side.name);
        players.push(json!({ "side": side.id, "name": clip(&one_line(name), 24) }));
    }
    let facts = json!({
        "title": heading.title,
        "players": players,
        "started": game.state.has_started(),
        "ending": game.state.game.progress.ending,
    });
    let name = one_line(&bot.referee.templates.render("discord/thread_name.txt", facts)?);
    let ending = name_ending(game);
    Ok(clip(&name, 100 - length(&ending)) + &ending)
}
