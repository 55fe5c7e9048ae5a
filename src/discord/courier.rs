//! Letters from the outbox, as posts in a game's thread.

use super::bot::Bot;
use super::controls::{Action, Control};
use super::login::{BAD_TOKEN, PERMISSIONS, is_passing, refusal};
use super::markdown::{clip, escape};
use super::post::Post;
use super::venue::{PostedGame, game_in_thread, post_again, set_fault, thread_opened};
use crate::channel::{Account, Channel, Player};
use crate::outbox::{Courier, Parcel, Undelivered};
use crate::report::{Kind, Part, one_line};
use crate::rules::Seat;
use anyhow::Result;
use futures_util::future::BoxFuture;
use serde_json::json;
use serenity::all::{
    AutoArchiveDuration, ChannelId, ChannelType, CreateMessage, CreateThread, UserId,
};

const UNKNOWN_CHANNEL: isize = 10003;
/// A post reopens an archived thread, so these mean that it has been locked too.
const SHUT_THREAD: [isize; 2] = [50083, 160005];
const INVALID_BODY: isize = 50035;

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
    let error: serenity::Error = error.downcast().map_err(later)?;
    let why = match refusal(&error).map(|it| (it.status_code.as_u16(), it.error.code)) {
        None if is_passing(&error) => return Err(Undelivered::Down(error.to_string())),
        _ if is_passing(&error) => return Err(later(error.into())),
        Some((401, _)) => return Err(Undelivered::Down(BAD_TOKEN.to_owned())),
        // This post can never go, and must not hold up those behind it.
        None | Some((413, _) | (_, INVALID_BODY)) => {
            return Err(Undelivered::Never(error.to_string()));
        }
        Some((_, UNKNOWN_CHANNEL)) => "its channel has been deleted".to_owned(),
        Some((403, _)) => {
            let needed = PERMISSIONS.get_permission_names().join(", ");
            format!("the bot lacks a permission in its channel, where it needs {needed}")
        }
        Some(_) => format!("Discord says: {error}"),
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
    let mut thread = match &game.venue.thread {
        Some(thread) => thread.parse()?,
        None => open_thread(bot, game).await?,
    };
    // A challenge goes where the whole server will see it.
    let place = match parcel.letter.kind {
        Kind::Invitation => game.venue.channel.parse()?,
        _ => thread,
    };
    let sent = place.send_message(&bot.http, message(bot, game, thread, parcel)?).await;
    let code = sent.as_ref().err().and_then(refusal).map(|it| it.error.code);
    if place == thread && code.is_some_and(|it| it == UNKNOWN_CHANNEL || SHUT_THREAD.contains(&it))
    {
        thread = open_thread(bot, game).await?;
        thread.send_message(&bot.http, message(bot, game, thread, parcel)?).await?;
        return Ok(());
    }
    Ok(sent.map(drop)?)
}

async fn open_thread(bot: &Bot, game: &PostedGame) -> Result<ChannelId> {
    let title = clip(&one_line(&game.scenario().heading().title), 80);
    let thread = CreateThread::new(format!("{title} · {}", game.id))
        .kind(ChannelType::PublicThread)
        .auto_archive_duration(AutoArchiveDuration::OneWeek);
    let thread = game.venue.channel.parse::<ChannelId>()?.create_thread(&bot.http, thread).await?;
    thread_opened(&bot.referee, &game.id, thread.id.to_string()).await?;
    Ok(thread.id)
}

fn message(
    bot: &Bot,
    game: &PostedGame,
    thread: ChannelId,
    parcel: &Parcel,
) -> Result<CreateMessage> {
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
    Ok(post.into_message(&[called, moderators].concat(), role, &parcel.id))
}

/// In the game's channel, or else by direct message. Both may fail, and so every private answer says it too.
async fn warn_players(bot: &Bot, game: &PostedGame, why: &str, nonce: &str) -> Result<()> {
    let members = members(game.state.seats.iter().filter_map(|seat| seat.player.account()));
    let facts = json!({ "game": game.id, "why": escape(why), "calls": members });
    let warning = bot.remark("unposted", facts)?.lead;
    let message = |mark: usize| {
        Post::new(warning.clone()).into_message(&members, None, &format!("{nonce}!{mark}"))
    };
    if game.venue.channel.parse::<ChannelId>()?.send_message(&bot.http, message(0)).await.is_err() {
        for (mark, member) in (1..).zip(&members) {
            member.direct_message(&bot.http, message(mark)).await.ok();
        }
    }
    Ok(())
}

/// The thread held the button of whoever is on move, so it is replaced at once.
pub async fn thread_deleted(bot: &Bot, thread: ChannelId) -> Result<()> {
    let Some(game) = game_in_thread(&bot.referee, &thread.to_string()).await? else {
        return Ok(());
    };
    if PostedGame::read(&bot.referee, &game).await?.state.is_over() {
        return Ok(());
    }
    post_again(&bot.referee, &format!("discord deleted {thread}"), &game, None).await
}
