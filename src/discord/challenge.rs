//! Starting a game, and finding it a place.

use super::api::Request;
use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::club::greet;
use super::login::lacking;
use super::markdown::escape;
use super::orders::news;
use super::post::Post;
use super::threads::kind;
use super::venue::{PostedGame, Visitor, post_again};
use crate::channel::{Account, Channel, Player};
use crate::computer::Effort;
use crate::dice::Secrets;
use crate::orders::key;
use crate::referee::{NewGame, OpenGame, denied};
use crate::registry;
use crate::rules::Seat;
use crate::store::games::{self, Filter, Stage};
use anyhow::Result;
use serde_json::json;
use serenity::all::{ChannelType, Permissions};

/// Each challenge opens a thread and pings someone, so one member must not fill a channel with them.
const MOST_OPEN: usize = 10;
/// In place of a side.
pub const RANDOM: &str = "random";

/// Whoever the options name for a seat: a member, a mail address or the computer.
pub fn named_player(command: &SlashCommand, member: &str) -> Result<Option<Player>> {
    if command.names_a_bot {
        return Err(denied("a bot cannot play; for the computer, set the computer option"));
    }
    let mail = command.get("email").map(Account::mail).transpose().map_err(denied)?;
    let effort = command.get("effort").map(Effort::level).transpose().map_err(denied)?;
    let computer =
        effort.or(command.is_set("computer").then_some(Effort::NORMAL)).map(Player::Computer);
    let mut named = command
        .get(member)
        .map(Account::discord)
        .into_iter()
        .chain(mail)
        .map(Player::Person)
        .chain(computer);
    match (named.next(), named.next()) {
        (only, None) => Ok(only),
        _ => Err(denied(format!("give only one of {member}, email and computer"))),
    }
}

/// Fails unless a game's thread can be opened in this channel. In a forum, a command can only come from a thread.
pub async fn check_place(bot: &Bot, call: &Call) -> Result<()> {
    let place = match &call.parent {
        Some(parent) => match bot.api.send(&Request::get(format!("/channels/{parent}"))).await {
            Ok(channel) => kind(&channel),
            Err(failure) => {
                return Err(denied(format!("the bot cannot look at this channel. {failure}")));
            }
        },
        None => call.place,
    };
    let needless = match place {
        None | Some(ChannelType::Text) => Permissions::empty(),
        Some(ChannelType::Forum) => Permissions::CREATE_PUBLIC_THREADS,
        Some(_) => {
            return Err(denied(
                "a game needs a thread of its own, so use this in a plain text channel or a forum",
            ));
        }
    };
    let allowed = call.allowed.filter(|allowed| !allowed.administrator()).map(|it| it | needless);
    match allowed.map(lacking).filter(|missing| !missing.is_empty()) {
        None => Ok(()),
        Some(missing) => Err(denied(format!(
            "in this channel the bot lacks: {missing}. Ask a manager of the server, or use another channel"
        ))),
    }
}

pub async fn challenge(bot: &Bot, call: &Call, command: &SlashCommand) -> Result<Post> {
    check_place(bot, call).await?;
    let manages = call.member.permissions.manage_guild() || call.member.permissions.administrator();
    if !manages && command.get("email").or(command.get("player")).is_some() {
        return Err(denied(
            "only those who manage this server may invite by email or seat another",
        ));
    }
    let scenario = registry::bundled(command.need("scenario")?);
    let scenario =
        registry::with_fog(scenario.map_err(denied)?, command.is_set("fog")).map_err(denied)?;
    let seat = match command.need("side")? {
        side if [RANDOM, "any", "either"].contains(&&*key(side)) => {
            Seat::BOTH[getrandom::u32()? as usize % 2]
        }
        side => scenario.seat(side).map_err(denied)?,
    };
    let side = escape(&scenario.heading().sides[seat].name);
    let Visitor { account, scope, .. } = &call.visitor;
    let player = Player::Person(command.get("player").map_or(account.clone(), Account::discord));
    let opponent = named_player(command, "opponent")?.unwrap_or(Player::Open(Channel::Discord));
    if opponent == player {
        return Err(denied("one member cannot play both sides"));
    }
    let mut players = [opponent.clone(), opponent];
    players[seat] = player;
    let on_expiry = command.get("on_expiry").map(str::parse).transpose().map_err(denied)?;
    let terms = bot.referee.club.terms.with(command.get("deadline"), on_expiry).map_err(denied)?;
    let terms = terms.with_bank(command.get("bank")).map_err(denied)?;

    greet(bot, call).await?;
    let (secrets, witness) = (Secrets::random()?, bot.referee.witness_for(&*scenario, None).await?);
    let Some(mut tx) = bot.referee.begin_message(&call.message_id()).await? else {
        return bot.repeated();
    };
    let theirs = games::list(&mut tx, Filter::PlayedBy(account)).await?;
    let unanswered = theirs.iter().filter(|it| it.stage == Stage::Inviting && it.scope == *scope);
    // A manager who seats others is not limited.
    let playing = players.iter().any(|player| player.is(account));
    if playing && unanswered.count() >= MOST_OPEN {
        return Err(denied(format!(
            "you are in {MOST_OPEN} challenges here that have not begun, which is the most. \
         /games lists them; accept or decline one first"
        )));
    }
    let new = NewGame {
        scope: scope.clone(),
        witness,
        venue: Some(Account::discord(call.channel())),
        ..NewGame::new(scenario, players, terms)
    };
    let open = OpenGame::create(&bot.referee, tx, new, secrets).await?;
    let post =
        bot.remark("challenged", json!({ "game": open.row.id, "playing": playing, "side": side }))?;
    open.commit().await.map(|()| post)
}

pub async fn accept(bot: &Bot, call: &Call, game: &PostedGame, phrase: &str) -> Result<Post> {
    greet(bot, call).await?;
    let (id, player) = (call.message_id(), &call.visitor.account);
    let Some((seat, letter)) = bot.referee.accept(&id, &game.id, player, phrase).await? else {
        return bot.repeated();
    };
    // The challenge has the briefing that both sides share, and this is the side's own.
    let side = &game.scenario().heading().sides[seat];
    let briefing = bot.blocks("briefing", json!({ "side": side }))?;
    Ok(news(bot, call, game, letter).await?.blocks(&briefing))
}

pub async fn thread(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    let asker = Visitor { place: call.channel().to_owned(), ..call.visitor.clone() };
    let moves = asker.place != game.venue.channel;
    if moves {
        check_place(bot, call).await?;
    }
    post_again(&bot.referee, &call.message_id(), &game.id, Some(&asker)).await?;
    let thread = game.venue.thread.as_ref().filter(|_| !moves);
    bot.remark("reposted", json!({ "thread": thread }))
}
