//! `/board`: a link that only its asker sees.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::club::asker;
use super::direct::send_direct;
use super::post::Post;
use super::venue::PostedGame;
use crate::club::Asker;
use crate::outbox::Parcel;
use crate::referee::{Moderator, denied};
use crate::report::{Grant, Letter};
use anyhow::{Result, ensure};
use serde_json::json;

pub async fn board(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    let seat = game.state.seat_of(&call.visitor.account)?;
    give(bot, call, game.state.grant(seat)).await
}

pub async fn other_page(bot: &Bot, call: &Call, command: &SlashCommand) -> Result<Post> {
    let Asker { scope, welcome, moderator, .. } = asker(bot, call);
    let place = call.channel().to_string();
    if command.get("page") != Some("desk") {
        return give(bot, call, Grant::ServerGames { scope, place: Some(place), welcome }).await;
    }
    let Moderator { name, .. } = moderator.ok_or_else(|| denied("the desk is for moderators"))?;
    let grant = match bot.referee.club.moderator(&call.visitor.account) {
        Some(_) => Grant::Desk,
        None => Grant::ServerDesk { scope, place, name },
    };
    give(bot, call, grant).await
}

async fn give(bot: &Bot, call: &Call, grant: Grant) -> Result<Post> {
    let url = Some(bot.referee.link_for(&call.visitor.account, &grant).await?);
    post(bot, &Letter { grant: Some(grant), url, ..Letter::default() })
}

/// A link that was asked for from a page goes by direct message, and is tried once: /board is always there.
pub async fn deliver(bot: &Bot, parcel: &Parcel) -> Result<()> {
    ensure!(parcel.letter.url.is_some(), "no link could be made");
    send_direct(bot, parcel.to.address.parse()?, post(bot, &parcel.letter)?, &parcel.id).await
}

fn post(bot: &Bot, letter: &Letter) -> Result<Post> {
    let facts = json!({ "grant": letter.grant, "url": letter.url });
    Ok(Post::new(bot.markup("link", facts)?))
}
