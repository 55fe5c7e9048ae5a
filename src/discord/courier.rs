//! Letters from the outbox, as posts in a game's thread.

use super::api::Failure;
use super::bot::Bot;
use super::club;
use super::direct::{prefers_direct, send_direct};
use super::links;
use super::login::{BAD_TOKEN, lacking};
use super::markdown::{clip, escape};
use super::post::Post;
use super::reports::{Pings, compose, lead};
use super::threads::open_thread;
use super::tidying::tidy;
use super::venue::{PostedGame, game_in_thread, post_again, set_fault};
use crate::channel::{Account, Channel};
use crate::outbox::{Courier, Parcel, Undelivered};
use crate::report::Kind;
use crate::store::posts::Posted;
use anyhow::{Context, Result};
use futures_util::future::BoxFuture;
use serde_json::json;
use serenity::all::{ChannelId, CreateButton, Permissions, UserId};
use std::time::Duration;

/// Then the member is pinged instead.
const TO_SEND_DIRECT: Duration = Duration::from_secs(5);
const UNKNOWN_CHANNEL: u64 = 10003;
/// A post reopens an archived thread, so these mean that it has been locked too.
const SHUT_THREAD: [u64; 2] = [50083, 160005];
const INVALID_BODY: u64 = 50035;

impl Courier for Bot {
    fn channel(&self) -> Channel {
        Channel::Discord
    }

    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>> {
        Box::pin(deliver(self, parcel))
    }
}

async fn deliver(bot: &Bot, parcel: &Parcel) -> Result<(), Undelivered> {
    let later = |error: anyhow::Error| Undelivered::Later(error.to_string(), None);
    if parcel.letter.grant.is_some() {
        return links::deliver(bot, parcel)
            .await
            .map_err(|error| Undelivered::Never(error.to_string()));
    }
    let Some(id) = parcel.letter.game.as_deref() else {
        // No clock waits for it, so a refusal that will stand is the end of it.
        return club::deliver(bot, parcel).await.map_err(|error| match error.downcast_ref() {
            Some(&Failure::Wait(wait)) => Undelivered::Later(error.to_string(), Some(wait)),
            Some(failure) if failure.is_passing() => later(error),
            _ => Undelivered::Never(error.to_string()),
        });
    };
    let game = PostedGame::read(&bot.referee, id).await.map_err(later)?;
    let Err(error) = send(bot, &game, parcel).await else {
        // The letter has gone, so a failure here must not send it again; the next one will mend the note.
        if game.venue.fault.is_some() {
            set_fault(&bot.referee, id, None).await.ok();
        }
        return Ok(());
    };
    let failure: Failure = error.downcast().map_err(later)?;
    let said = failure.to_string();
    let why = match failure {
        Failure::Wait(wait) => return Err(Undelivered::Later(said, Some(wait))),
        Failure::Unanswered(_) => return Err(Undelivered::Down(said)),
        _ if failure.is_passing() => return Err(Undelivered::Later(said, None)),
        Failure::Refused { status: 401, .. } => {
            return Err(Undelivered::Down(BAD_TOKEN.to_owned()));
        }
        // This post can never go, and must not hold up those behind it.
        Failure::Refused { status: 413, .. } | Failure::Refused { code: INVALID_BODY, .. } => {
            return Err(Undelivered::Never(said));
        }
        Failure::Refused { code: UNKNOWN_CHANNEL, .. } => "its channel has been deleted".to_owned(),
        Failure::Refused { status: 403, .. } => {
            let needed = lacking(Permissions::empty());
            format!("the bot lacks a permission in its channel, where it needs {needed}")
        }
        Failure::Refused { .. } => said,
    };
    if game.venue.fault.is_none() {
        set_fault(&bot.referee, id, Some(&why)).await.map_err(later)?;
        warn_players(bot, &game, &why, &parcel.id).await.map_err(later)?;
    }
    Err(Undelivered::Later(why, None))
}

fn users<'a>(ids: impl IntoIterator<Item = &'a String>) -> Vec<UserId> {
    let mut users: Vec<_> = ids.into_iter().filter_map(|id| id.parse().ok()).collect();
    users.sort();
    users.dedup();
    users
}

fn members<'a>(accounts: impl Iterator<Item = &'a Account>) -> Vec<UserId> {
    users(accounts.filter(|account| account.channel == Channel::Discord).map(|it| &it.address))
}

async fn send(bot: &Bot, game: &PostedGame, parcel: &Parcel) -> Result<()> {
    if game.venue.thread.is_some() {
        let sent = post(bot, game, parcel).await;
        let code = sent.as_ref().err().and_then(|error| error.downcast_ref::<Failure>()?.code());
        let is_lost = code.is_some_and(|it| it == UNKNOWN_CHANNEL || SHUT_THREAD.contains(&it));
        if !is_lost || goes_to_channel(game, parcel) {
            return sent;
        }
    }
    post(bot, &open_thread(bot, game).await?, parcel).await
}

/// A challenge goes where the whole server will see it. In a forum, that is its thread.
fn goes_to_channel(game: &PostedGame, parcel: &Parcel) -> bool {
    parcel.letter.kind == Kind::Invitation && !game.venue.forum
}

async fn post(bot: &Bot, game: &PostedGame, parcel: &Parcel) -> Result<()> {
    let letter = &parcel.letter;
    let place: ChannelId = match goes_to_channel(game, parcel) {
        true => game.venue.channel.parse()?,
        false => game.venue.thread.as_ref().context("the game has moved meanwhile")?.parse()?,
    };
    let mut pings = Pings {
        players: Vec::new(),
        moderators: members(
            bot.referee.club.impartial(&game.state.seats).filter(|_| letter.summons),
        ),
        role: bot.moderator_role.filter(|_| letter.summons),
    };
    let mut direct = Vec::new();
    for member in users(&letter.calls) {
        if prefers_direct(bot, member).await? { &mut direct } else { &mut pings.players }
            .push(member);
    }
    let (post, pinged) =
        (compose(bot, game, parcel, &pings)?, [&pings.players[..], &pings.moderators].concat());
    let message = |post: Post| post.into_message(place, &pinged, pings.role, &parcel.id);
    let sent = match bot.api.send(&message(post.clone())).await {
        // A report with no picture is still a whole report, and better than none.
        Err(failure) if failure.is_about_files() => {
            bot.api.send(&message(bot.without_files(post, &failure)?)).await?
        }
        sent => sent?,
    };
    let id = sent["id"].as_str().filter(|id| id.parse::<u64>().is_ok());
    let link =
        format!("https://discord.com/channels/{}/{place}/{}", game.scope, id.unwrap_or_default());
    for (mark, member) in direct.into_iter().enumerate() {
        tell_directly(bot, game, parcel, (member, mark), place, &link).await?;
    }
    tidy(bot, game, parcel, id.map(|id| Posted { place: place.to_string(), id: id.to_owned() }))
        .await;
    Ok(())
}

/// A member who cannot be reached so is pinged after all. If that fails too the letter has not gone,
/// and their clock does not run.
async fn tell_directly(
    bot: &Bot,
    game: &PostedGame,
    parcel: &Parcel,
    (member, mark): (UserId, usize),
    place: ChannelId,
    link: &str,
) -> Result<()> {
    let (letter, nonce) = (&parcel.letter, format!("{}@{mark}", parcel.id));
    let facts = json!({
        "title": escape(&letter.title),
        "lead": lead(bot, game, letter, &Pings::default())?,
    });
    let open = CreateButton::new_link(link).label(clip(&bot.labels.open, 80));
    let sending = send_direct(bot, member, bot.remark("direct", facts)?.buttons([open]), &nonce);
    if let Ok(Ok(())) = tokio::time::timeout(TO_SEND_DIRECT, sending).await {
        return Ok(());
    }
    let facts = json!({ "member": member, "headline": escape(&letter.headline) });
    let ping = bot.remark("not_direct", facts)?;
    bot.api.send(&ping.into_message(place, &[member], None, &format!("{nonce}!"))).await?;
    Ok(())
}

/// In the game's channel, or else by direct message. Both may fail, and so every private answer says it too.
async fn warn_players(bot: &Bot, game: &PostedGame, why: &str, nonce: &str) -> Result<()> {
    let members = members(game.state.seats.iter().filter_map(|seat| seat.player.account()));
    let facts = json!({ "game": game.id, "why": escape(why), "calls": members });
    let (warning, channel) = (bot.remark("unposted", facts)?, game.venue.channel.parse()?);
    let public = warning.clone().into_message(channel, &members, None, &format!("{nonce}!0"));
    if bot.api.send(&public).await.is_ok() {
        return Ok(());
    }
    for (mark, member) in (1..).zip(members) {
        send_direct(bot, member, warning.clone(), &format!("{nonce}!{mark}")).await.ok();
    }
    Ok(())
}

/// The thread held the button of whoever is on move, so it is replaced at once.
pub async fn thread_deleted(bot: &Bot, thread: &str) -> Result<()> {
    let Some(game) = game_in_thread(&bot.referee, thread).await? else {
        return Ok(());
    };
    if PostedGame::read(&bot.referee, &game).await?.state.is_over() {
        return Ok(());
    }
    post_again(&bot.referee, &format!("discord deleted {thread}"), &game, None).await
}
