//! Sending each call to the code that answers it, and putting a failure into words.

use super::bot::Bot;
use super::builder::{build, confirm, typed};
use super::call::{Ask, Call, SlashCommand};
use super::challenge::{accept, challenge, check_place, thread};
use super::controls::{Action, Control};
use super::direct::notify;
use super::links::{board, other_page};
use super::markdown::escape;
use super::moderate::moderate;
use super::orders::{ask_to_draw, ask_to_resign, draw, submit, turn_button};
use super::post::Post;
use super::suggest::suggest;
use super::venue::PostedGame;
use super::views::{dice, games, hand, help, log, map, record, rules, status, table, verify};
use super::{club, league};
use crate::channel::Channel;
use crate::referee::{
    Command, Content, Denied, Edit, Shown, agreement, denied, drafts, seat_on_offer, spectator,
};
use anyhow::Result;
use serde_json::json;
use serenity::all::{CreateAutocompleteResponse, CreateInteractionResponse};

/// The form that a call opens, if it opens one.
fn form(call: &Call) -> Option<Control> {
    match &call.ask {
        Ask::Press { control, .. } if [Action::Accept, Action::Write].contains(&control.act) => {
            Some(control.clone())
        }
        Ask::Command(command) if command.name == "orders" && command.get("text").is_none() => {
            let act = if command.is_set("check") { Action::Check } else { Action::Write };
            // No id is this long, and a control has no room for more.
            let game =
                command.get("game").map(|game| crate::orders::key(game).chars().take(20).collect());
            Some(Control { act, game, step: None, revision: None })
        }
        _ => None,
    }
}

fn failure(error: anyhow::Error) -> Post {
    let why = match error.downcast() {
        Ok(Denied(why)) => why,
        Err(error) => {
            tracing::error!("cannot answer a player on Discord: {error:#}");
            "the referee has met a fault, which is in the host's log. \
             Use /status to see where the game stands, then try again"
                .to_owned()
        }
    };
    Post::new(escape(&Denied(why).sentence()))
}

/// The response to a call that cannot be deferred, as far as it is known without the database.
pub fn at_once(bot: &Bot, call: &Call) -> Option<CreateInteractionResponse> {
    match call.ask {
        Ask::Suggestions(_) => {
            Some(CreateInteractionResponse::Autocomplete(CreateAutocompleteResponse::new()))
        }
        _ => form(call).map(|control| bot.labels.form(&control, call.ticket.id, "")),
    }
}

pub async fn at_once_informed(bot: &Bot, call: &Call) -> Option<CreateInteractionResponse> {
    if let Ask::Suggestions(command) = &call.ask {
        return suggest(bot, call, command).await.ok().map(CreateInteractionResponse::Autocomplete);
    }
    let filled = filled_form(bot, call, form(call)?).await;
    Some(filled.unwrap_or_else(|error| failure(error).into_response()))
}

async fn filled_form(
    bot: &Bot,
    call: &Call,
    mut control: Control,
) -> Result<CreateInteractionResponse> {
    let account = &call.visitor.account;
    let game = PostedGame::meant_by(&bot.referee, &call.visitor, control.game.as_deref()).await?;
    let text = if control.act == Action::Accept {
        seat_on_offer(&game.state, account).map(|_| String::new())?
    } else {
        let draft = drafts::read(&bot.referee, &game.id, account, control.step).await?;
        // Orders typed from a button are for the position of that moment.
        if matches!(call.ask, Ask::Press { .. }) {
            control.step = Some(draft.step);
        }
        draft.refused.unwrap_or_else(|| draft.lines.join("\n"))
    };
    Ok(bot.labels.form(&Control { game: Some(game.id), ..control }, call.ticket.id, &text))
}

pub async fn answer(bot: &Bot, call: &Call) -> Post {
    route(bot, call).await.unwrap_or_else(failure)
}

async fn route(bot: &Bot, call: &Call) -> Result<Post> {
    if let Ask::Command(command) = &call.ask
        && let Some(command) = club::read(command)?
    {
        if let crate::club::Command::Offer(_) = command {
            check_place(bot, call).await?;
        }
        return club::ask(bot, call, &command).await;
    }
    if let Ask::Command(command) = &call.ask
        && let Some(command) = league::read(bot, call, command).await?
    {
        return club::ask(bot, call, &command).await;
    }
    let named = match &call.ask {
        Ask::Command(command) => match command.name.as_str() {
            "challenge" => return challenge(bot, call, command).await,
            "games" => return games(bot, call).await,
            "help" => return help(bot, call).await,
            "board" if command.get("page").is_some() => {
                return other_page(bot, call, command).await;
            }
            "notify" => return notify(bot, call, command).await,
            "rules" => return rules(bot, call, command).await,
            "table" => return table(bot, command),
            _ => command.get("game"),
        },
        Ask::Press { control, .. } | Ask::Form { control, .. } => control.game.as_deref(),
        Ask::Shortcut(shortcut) => return club::ask(bot, call, &shortcut.clone().into()).await,
        Ask::Outside => {
            return Err(denied("games are played on a server, not by direct message"));
        }
        Ask::Unreadable => {
            return Err(denied(
                "the bot could not read what Discord sent, so nothing was done. \
                 Try again, and tell the host if it goes on",
            ));
        }
        Ask::Unknown | Ask::Suggestions(_) => {
            return Err(denied("this control is out of date, and did nothing; use /status"));
        }
    };
    let game = PostedGame::meant_by(&bot.referee, &call.visitor, named).await?;
    if game.is_played_by(&call.visitor) {
        club::greet(bot, call).await?;
    }
    let mut post = about_game(bot, call, &game).await.unwrap_or_else(|error| {
        // Whoever pressed an old button gets a live one.
        let pressed = matches!(call.ask, Ask::Press { .. });
        failure(error).buttons(turn_button(bot, call, &game).filter(|_| pressed))
    });
    if let Some(why) = &game.venue.fault {
        let facts = json!({ "game": game.id, "why": escape(why), "calls": [] });
        post.lead = format!("{}\n\n{}", post.lead, bot.remark("unposted", facts)?.lead);
        bot.app.outbox.retry_now(Channel::Discord).await?;
    }
    Ok(post)
}

async fn about_game(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    match &call.ask {
        Ask::Command(command) => slash_command(bot, call, game, command).await,
        Ask::Press { control, picked, .. } => press(bot, call, game, control, *picked).await,
        Ask::Form { control, text } if control.act == Action::Accept => {
            accept(bot, call, game, text).await
        }
        Ask::Form { control, text } => {
            typed(bot, call, game, text, control.step, control.act == Action::Check).await
        }
        _ => Err(denied("that is not about a game")),
    }
}

async fn slash_command(
    bot: &Bot,
    call: &Call,
    game: &PostedGame,
    command: &SlashCommand,
) -> Result<Post> {
    let content = match command.name.as_str() {
        "turn" => return build(bot, call, game, Shown::default(), Edit::Look, 0).await,
        "orders" => {
            let (text, check) = (command.need("text")?, command.is_set("check"));
            return typed(bot, call, game, text, None, check).await;
        }
        "status" => return status(bot, call, game).await,
        "hand" => return hand(bot, call, game),
        "board" => return board(bot, call, game).await,
        "map" => return map(bot, call, game, command).await,
        "log" => return log(bot, call, game).await,
        "record" => return record(bot, call, game).await,
        "verify" => return verify(bot, game, command).await,
        "thread" => return thread(bot, call, game).await,
        "moderate" => return moderate(bot, call, game, command).await,
        "resign" => return ask_to_resign(bot, call, game),
        "say" => Content::Command(Command::Say(command.need("text")?.to_owned())),
        "away" => Content::Command(Command::Away(command.need("until")?.to_owned())),
        "agree" => Content::Command(agreement(command.need("to")?).map_err(denied)?),
        "watch" => Content::Command(spectator(command.need("email")?).map_err(denied)?),
        "undo" => Content::Command(Command::Undo),
        "pause" => Content::Command(Command::Pause),
        "resume" => Content::Command(Command::Resume),
        // These are the game's own orders, which the record holds as text. One command is one order.
        "draw" => Content::Text("draw".to_owned()),
        "standing" => {
            Content::Text(format!("standing {}", command.need("orders")?.replace([';', '\n'], " ")))
        }
        _ => return Err(denied("this command is out of date; see /help")),
    };
    submit(bot, call, game, content, None).await
}

async fn press(
    bot: &Bot,
    call: &Call,
    game: &PostedGame,
    control: &Control,
    picked: Option<usize>,
) -> Result<Post> {
    let (edit, page) = match (control.act, picked) {
        (Action::Decline, _) => {
            return submit(bot, call, game, Content::Command(Command::Decline), None).await;
        }
        (Action::Resign, _) => {
            return submit(bot, call, game, Content::Text("resign".to_owned()), control.step).await;
        }
        (Action::Agree(topic), _) => {
            let agree = Content::Command(Command::Agree(topic));
            return submit(bot, call, game, agree, control.step).await;
        }
        (Action::Refuse(topic), _) => {
            return submit(bot, call, game, Content::Command(Command::Refuse(topic)), None).await;
        }
        (Action::Offer, _) => return ask_to_draw(bot, call, game),
        (Action::Draw, _) => return draw(bot, call, game).await,
        (Action::Dice, _) => return dice(bot, game).await,
        (Action::Status, _) => return status(bot, call, game).await,
        (Action::Confirm, _) => return confirm(bot, call, game, control.shown()).await,
        (Action::Item(index), _) => (Edit::Pick(index.into()), 0),
        (Action::List(_), Some(index)) => (Edit::Pick(index), 0),
        (Action::Pick, _) => {
            // No draft reaches this revision, so the player is told that the menu was out of date.
            let never = Shown { revision: Some(u32::MAX), ..control.shown() };
            return build(bot, call, game, never, Edit::Look, 0).await;
        }
        // It changes nothing, so it may as well show the game as it is now.
        (Action::Turn, _) => return build(bot, call, game, Shown::default(), Edit::Look, 0).await,
        (Action::Back, _) => (Edit::Back, 0),
        (Action::Clear, _) => (Edit::Replace(Vec::new()), 0),
        (Action::Page(page), _) => (Edit::Look, page),
        _ => (Edit::Look, 0),
    };
    build(bot, call, game, control.shown(), edit, page).await
}
