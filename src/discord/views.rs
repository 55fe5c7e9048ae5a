//! The commands that change nothing.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::markdown::escape;
use super::orders::turn_button;
use super::post::Post;
use super::venue::{PostedGame, games_for, member_id};
use crate::channel::Player;
use crate::game::record::Quoted;
use crate::game::{Record, Scenario};
use crate::orders::Line;
use crate::referee::{Denied, denied};
use crate::registry;
use crate::report::{Block, Examination, Letter, Lookup, Part, topic};
use crate::rules::{Audience, View};
use crate::store::accounts::FORMER_MEMBER;
use crate::store::games::Summary;
use crate::store::venues;
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::sync::Arc;

const MOST_LISTED: usize = 25;
const MOST_THROWS: usize = 30;

/// A player's own side, and for anyone else the public.
fn audience(call: &Call, game: &PostedGame) -> Audience {
    game.state.seat_of(&call.visitor.account).map_or(Audience::Public, Audience::Side)
}

pub fn report(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Letter> {
    bot.referee.reporter(&game.state).for_venue().report(audience(call, game))
}

pub async fn status(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    let letter = report(bot, call, game)?;
    // The thread has the dice, and but for the fog the log and the map.
    let is_private = game.scenario().is_foggy();
    let left_out: &[Part] = match (game.state.has_started(), is_private) {
        (false, _) => &[],
        (true, false) => &[Part::Log, Part::Crib, Part::Dice],
        (true, true) => &[Part::Reply, Part::Crib, Part::Dice],
    };
    let map = if is_private { bot.app.outbox.packer.map(&letter).await? } else { None };
    let due = letter.due.map(|due| due.as_second());
    let post = bot.remark("status", json!({ "headline": escape(&letter.headline), "due": due }))?;
    let post = post.blocks(&letter.body.without(left_out)).map(map);
    Ok(post.buttons(turn_button(bot, call, game)))
}

pub fn hand(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    let hand = bot.referee.reporter(&game.state).hand(game.state.seat_of(&call.visitor.account)?);
    let post = bot.remark("hand", json!({ "cards": !hand.is_empty() }))?;
    Ok(post.blocks(&hand).buttons(turn_button(bot, call, game)))
}

pub async fn map(
    bot: &Bot,
    call: &Call,
    game: &PostedGame,
    command: &SlashCommand,
) -> Result<Post> {
    let (mut letter, view) = (report(bot, call, game)?, view_meant(call, game, command)?);
    let mut post = Post::new(escape(&letter.headline));
    if view != View::Report {
        let words =
            bot.referee.templates.view(game.state.game.table.as_ref(), &view, audience(call, game));
        post = post.blocks(&words.map_err(denied)?);
        letter.sketch = letter.sketch.map(|sketch| sketch.showing(view));
    }
    Ok(post.map(bot.app.outbox.packer.map(&letter).await?).buttons(turn_button(bot, call, game)))
}

/// A spectator who names no side gets that of the side on move.
fn view_meant(call: &Call, game: &PostedGame, command: &SlashCommand) -> Result<View> {
    let state = &game.state;
    let seat = match command.get("side") {
        Some(side) => state.seat_named(side)?,
        None => state.seat_of(&call.visitor.account).unwrap_or(state.game.side_on_move()),
    };
    let force = command.get("force");
    let view = command.get("view").or(force.map(|_| "reach")).unwrap_or_default();
    let line = Line::new(1, &format!("{view} {}", force.unwrap_or_default()));
    View::read(&mut line.words(), seat).map_err(denied)
}

/// The latest turn comes first, since a long story is cut short.
pub async fn log(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    let log = bot.referee.log(&game.id, audience(call, game)).await?;
    let turns = log.chunk_by(|_, next| !matches!(next, Block::Subheading(_)));
    let post = bot.remark("log", json!({ "game": game.id, "begun": !log.is_empty() }))?;
    Ok(turns.rev().fold(post, Post::blocks))
}

pub async fn dice(bot: &Bot, game: &PostedGame) -> Result<Post> {
    let text = bot.referee.record(&game.id).await?;
    let record = Record::read(&text);
    let all: Vec<_> = record.lines.iter().flat_map(|(line, _)| &line.throws).collect();
    let facts = json!({
        "throws": all.iter().rev().take(MOST_THROWS).collect::<Vec<_>>(),
        "earlier": all.len().saturating_sub(MOST_THROWS),
        "commitment": game.state.game.progress.commitment,
    });
    let post = bot.remark("dice", json!({ "thrown": !all.is_empty() }))?;
    Ok(post.blocks(&bot.blocks("dice", facts)?))
}

pub async fn record(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    let letter = Letter { page: true, ..report(bot, call, game)? };
    let post = bot.remark("record", json!({ "game": game.id, "lines": letter.step }))?;
    Ok(post.files(&bot.app.outbox.packer.files(&letter).await?))
}

pub async fn verify(bot: &Bot, game: &PostedGame, command: &SlashCommand) -> Result<Post> {
    let seals = command.get("seal").map(Quoted::typed).transpose().map_err(denied)?;
    let text = bot.referee.record(&game.id).await?;
    let referee = Arc::clone(&bot.referee);
    let check = move || {
        let record = Record::read(&text);
        Examination::of(&record).verdict(&referee.templates, &seals.unwrap_or_default())
    };
    let verdict = tokio::task::spawn_blocking(check).await??;
    Ok(Post::letter(&verdict.letter).blocks(&bot.blocks("verified", json!({}))?))
}

pub async fn games(bot: &Bot, call: &Call) -> Result<Post> {
    let games = games_for(&bot.referee, &call.visitor).await?;
    let threads =
        venues::threads(&mut bot.referee.store.read().await?, &call.visitor.scope).await?;
    let listed = |game: &Summary| {
        let seat = |(side, player): &(String, Player)| {
            let awaited = game.waiting_for.contains(side);
            let has_left = matches!(player, Player::Open(_)) && game.turn > 0;
            let name = has_left.then_some(FORMER_MEMBER);
            json!({ "side": side, "name": name, "channel": player.kind(), "member": member_id(player), "awaited": awaited })
        };
        json!({
            "game": game.game,
            "title": escape(&game.title),
            "state": game.stage,
            "turn": game.turn,
            "thread": threads.get(&game.game),
            "seats": game.players.iter().map(seat).collect::<Vec<_>>(),
        })
    };
    let shown: Vec<_> = games.iter().take(MOST_LISTED).map(listed).collect();
    let post = bot.remark("games", json!({ "count": games.len(), "shown": shown.len() }))?;
    Ok(post.markup(&bot.markup("games", json!({ "games": shown }))?))
}

pub async fn help(bot: &Bot, call: &Call) -> Result<Post> {
    let game = PostedGame::meant_by(&bot.referee, &call.visitor, None).await.ok();
    let crib = game.map(|game| bot.referee.templates.crib(game.scenario()));
    let post = bot.remark("help", json!({}))?;
    Ok(post.blocks(&bot.blocks("help", json!({ "crib": crib }))?))
}

/// The scenario that a command names, or else that of the game at hand.
pub async fn scenario_meant(
    bot: &Bot,
    call: &Call,
    command: &SlashCommand,
) -> Result<Arc<dyn Scenario>> {
    match command.get("scenario") {
        Some(id) => registry::bundled(id).map_err(denied),
        None => Ok(PostedGame::meant_by(&bot.referee, &call.visitor, command.get("game"))
            .await?
            .state
            .game
            .scenario),
    }
}

pub async fn rules(bot: &Bot, call: &Call, command: &SlashCommand) -> Result<Post> {
    let scenario = scenario_meant(bot, call, command).await.map_err(|error| {
        match command.get("scenario").is_none() && error.is::<Denied>() {
            true => denied("use this in a game's thread, or name a scenario whose rules you mean"),
            false => error,
        }
    })?;
    let section = topic(&scenario.manual(), command.get("topic").unwrap_or_default());
    let section = section.map_err(denied)?;
    Ok(Post::default().blocks(&section))
}

pub fn table(bot: &Bot, command: &SlashCommand) -> Result<Post> {
    fn chosen<T: DeserializeOwned>(command: &SlashCommand, option: &str) -> Result<T> {
        let word = command.get(option).unwrap_or("normal");
        serde_json::from_value(word.into())
            .map_err(|_| denied(format!("no {option} is \"{word}\"")))
    }
    let die = || match command.number("die")? {
        Some(die @ 1..=6) => Ok(die),
        _ => Err(denied("a die shows 1 to 6")),
    };
    let number = |option: &str, usual: u32| command.number(option).map(|it| it.unwrap_or(usual));
    let lookup = match command.subcommand.as_str() {
        "march" => Lookup::March {
            mode: chosen(command, "mode")?,
            die: die()?,
            units: number("units", 1)?,
            staff: command.is_set("staff"),
        },
        "supply" => Lookup::Supply { die: die()?, besieged: command.is_set("besieged") },
        "rally" => Lookup::Rally { die: die()?, will: chosen(command, "will")? },
        "will" => Lookup::Will { die: die()? },
        _ => Lookup::Loss { cf: number("cf", 0)?, percent: number("percent", 0)? },
    };
    let (_, told) = lookup.answer(&bot.referee.templates).map_err(denied)?;
    Ok(Post::new(escape(&told)))
}
