//! Letters from the outbox, as posts in a game's thread.

use super::api::{Failure, Request};
use super::bot::Bot;
use super::controls::{Action, Control};
use super::login::{BAD_TOKEN, lacking};
use super::markdown::escape;
use super::post::Post;
use super::threads::open_thread;
use super::venue::{PostedGame, game_in_thread, post_again, set_fault};
use crate::channel::{Account, Channel, Player};
use crate::outbox::{Courier, Parcel, Undelivered};
use crate::report::{Kind, Part};
use crate::rules::Seat;
use anyhow::Result;
use futures_util::future::BoxFuture;
use reqwest::Method;
use serde_json::json;
use serenity::all::{ChannelId, Permissions, RoleId, UserId};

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
    let id = parcel.letter.game.as_deref().unwrap_or_default();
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

/// The id by which a player can be mentioned.
pub fn member_id(player: &Player) -> Option<&str> {
    player.account().filter(|account| account.channel == Channel::Discord).map(|it| &*it.address)
}

async fn send(bot: &Bot, game: &PostedGame, parcel: &Parcel) -> Result<()> {
    let thread = match &game.venue.thread {
        Some(thread) => thread.parse()?,
        None => open_thread(bot, game).await?,
    };
    // A challenge goes where the whole server will see it.
    let place = match parcel.letter.kind {
        Kind::Invitation => game.venue.channel.parse()?,
        _ => thread,
    };
    let sent = post(bot, game, parcel, thread, place).await;
    let code = sent.as_ref().err().and_then(|error| error.downcast_ref::<Failure>()?.code());
    if place == thread && code.is_some_and(|it| it == UNKNOWN_CHANNEL || SHUT_THREAD.contains(&it))
    {
        let thread = open_thread(bot, game).await?;
        return post(bot, game, parcel, thread, thread).await;
    }
    sent
}

/// A report with no picture is still a whole report, and better than none.
async fn post(
    bot: &Bot,
    game: &PostedGame,
    parcel: &Parcel,
    thread: ChannelId,
    place: ChannelId,
) -> Result<()> {
    let (post, pinged, role) = compose(bot, game, thread, parcel)?;
    let message = |post: Post| post.into_message(place, &pinged, role, &parcel.id);
    match bot.api.send(&message(post.clone())).await {
        Err(failure) if failure.is_about_files() => {
            bot.api.send(&message(bot.without_files(post, &failure)?)).await?
        }
        sent => sent?,
    };
    Ok(())
}

/// A letter's post, and the members and the role that it pings.
fn compose(
    bot: &Bot,
    game: &PostedGame,
    thread: ChannelId,
    parcel: &Parcel,
) -> Result<(Post, Vec<UserId>, Option<RoleId>)> {
    let (letter, labels) = (&parcel.letter, &bot.labels);
    let current = letter.step == game.step() && !game.state.is_over();
    let asking = current && !game.state.controls.proposals.is_empty();
    // A request is for whoever must answer it, who may not be on move.
    let called = match letter.kind {
        Kind::Notice if asking && letter.request => members(
            game.state
                .controls
                .proposals
                .iter()
                .filter_map(|(by, _)| game.player(by.other()).account()),
        ),
        _ => users(&letter.calls),
    };
    let moderators =
        members(bot.referee.club.impartial(&game.state.seats).filter(|_| letter.summons));
    let role = bot.moderator_role.filter(|_| letter.summons);
    let seat = |seat: Seat| {
        let player = game.player(seat);
        let side = escape(&game.scenario().heading().sides[seat].name);
        json!({ "side": side, "channel": player.kind(), "member": member_id(player) })
    };
    let facts = json!({
        "headline": escape(&letter.headline),
        "calls": called,
        "moderators": moderators,
        "role": role,
        "due": letter.due.map(|due| due.as_second()),
        "challenge": letter.kind == Kind::Invitation && !game.state.is_over(),
        "asking": asking,
        "draw_offered": current && game.draw_offered(),
        "seats": Seat::BOTH.map(seat),
        "thread": thread,
    });
    let offered = if !game.state.has_started() && !game.state.is_over() {
        vec![(Action::Accept, &labels.accept), (Action::Decline, &labels.decline)]
    } else if letter.kind == Kind::Invitation {
        Vec::new()
    } else if letter.calls.is_empty() {
        vec![(Action::Status, &labels.status)]
    } else {
        vec![
            (Action::Turn, &labels.turn),
            (Action::Write, &labels.write),
            (Action::Status, &labels.status),
        ]
    };
    let button =
        |(act, label): (Action, &String)| Control::new(act, &game.id, letter.step).button(label);
    let post = Post::new(bot.markup("lead", facts)?)
        .blocks(&letter.body.without(if letter.kind == Kind::Report {
            &[Part::Forces, Part::Reply]
        } else {
            &[]
        }))
        .map(parcel.map.clone())
        .files(if letter.kind == Kind::Report { &parcel.files } else { &[] })
        .buttons(offered.into_iter().map(button));
    Ok((post, [called, moderators].concat(), role))
}

/// In the game's channel, or else by direct message. Both may fail, and so every private answer says it too.
async fn warn_players(bot: &Bot, game: &PostedGame, why: &str, nonce: &str) -> Result<()> {
    let members = members(game.state.seats.iter().filter_map(|seat| seat.player.account()));
    let facts = json!({ "game": game.id, "why": escape(why), "calls": members });
    let warning = bot.remark("unposted", facts)?.lead;
    let message = |place: ChannelId, mark: usize| {
        Post::new(warning.clone()).into_message(place, &members, None, &format!("{nonce}!{mark}"))
    };
    if bot.api.send(&message(game.venue.channel.parse()?, 0)).await.is_ok() {
        return Ok(());
    }
    for (mark, member) in (1..).zip(&members) {
        let open = json!({ "recipient_id": member });
        let open = Request::new(Method::POST, "/users/@me/channels", open);
        let direct = bot.api.send(&open).await.unwrap_or_default();
        if let Some(place) = direct["id"].as_str().and_then(|id| id.parse().ok()) {
            bot.api.send(&message(place, mark)).await.ok();
        }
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
