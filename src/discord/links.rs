//! `/board`: a link that only its asker sees.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::direct::send_direct;
use super::post::Post;
use super::venue::PostedGame;
use crate::outbox::Parcel;
use crate::referee::denied;
use crate::report::{Grant, Letter};
use anyhow::{Result, ensure};
use serde_json::json;

pub async fn board(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    let seat = game.state.seat_of(&call.visitor.account)?;
    give(bot, call, game.state.grant(seat)).await
}

pub async fn other_page(bot: &Bot, call: &Call, command: &SlashCommand) -> Result<Post> {
    if command.get("page") != Some("desk") {
        return give(bot, call, Grant::Games).await;
    }
    let why = "the desk is for the moderators who are named in the host's settings";
    ensure!(bot.referee.club.moderator(&call.visitor.account).is_some(), denied(why));
    give(bot, call, Grant::Desk).await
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
