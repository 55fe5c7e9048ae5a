//! Orders that are typed, or that a command stands for, and their private receipts.

use super::bot::Bot;
use super::call::Call;
use super::controls::{Action, Control};
use super::markdown::escape;
use super::post::Post;
use super::venue::PostedGame;
use crate::referee::{Answer, Content, Request, Sender, Verdict, denied};
use crate::report::{Kind, Letter, Part};
use crate::rules::View;
use anyhow::{Result, ensure};
use serde_json::json;
use serenity::all::CreateButton;

pub fn request(call: &Call, game: &PostedGame, content: Content, step: Option<u32>) -> Request {
    let sender =
        Sender::Account { game: game.id.clone(), account: call.visitor.account.clone(), step };
    Request { id: call.message_id(), sender, content, offset: None, check: false }
}

/// One order that the player did not type, so that a refusal need not speak of its lines.
pub async fn submit(
    bot: &Bot,
    call: &Call,
    game: &PostedGame,
    content: Content,
    step: Option<u32>,
) -> Result<Post> {
    let answer = bot.referee.submit(&request(call, game, content, step)).await?;
    match answer.refused.first() {
        Some(line) => Err(denied(&line.refusal)),
        None => receipt(bot, call, game, answer).await,
    }
}

pub async fn receipt(bot: &Bot, call: &Call, game: &PostedGame, answer: Answer) -> Result<Post> {
    match answer.verdict {
        Verdict::Repeated => bot.repeated(),
        _ => news(bot, call, game, answer.letter).await,
    }
}

/// A letter to the caller. If the game has moved, the thread has the report, and this is only its news.
pub async fn news(bot: &Bot, call: &Call, before: &PostedGame, letter: Letter) -> Result<Post> {
    let game = PostedGame::read(&bot.referee, &before.id).await?;
    let post = if letter.kind == Kind::Report && letter.step != before.step() {
        let post = done(bot, call, &game, &letter)?.blocks(&letter.body.part(Part::News));
        // The thread's report has no view that was asked for, and nothing that the fog hides.
        let is_private = game.scenario().is_foggy();
        let own: &[Part] = if is_private { &[Part::Log, Part::Answer] } else { &[Part::Answer] };
        match is_private || letter.sketch.as_ref().is_some_and(|sketch| sketch.view != View::Report)
        {
            true => {
                post.blocks(&letter.body.only(own)).map(bot.app.outbox.packer.map(&letter).await?)
            }
            false => post,
        }
    } else {
        Post::letter(&letter).map(bot.app.outbox.packer.map(&letter).await?)
    };
    Ok(post.buttons(turn_button(bot, call, &game)))
}

/// The top of the answer to a message that has moved the game.
pub fn done(bot: &Bot, call: &Call, game: &PostedGame, letter: &Letter) -> Result<Post> {
    let elsewhere = game.venue.thread.as_ref().filter(|thread| **thread != call.visitor.place);
    bot.remark("done", json!({ "headline": escape(&letter.headline), "thread": elsewhere }))
}

/// For a caller whom the game awaits: to take their turn, or before that to join.
pub fn turn_button(bot: &Bot, call: &Call, game: &PostedGame) -> Option<CreateButton> {
    let (action, label) = match game.state.has_started() {
        true => (Action::Turn, &bot.labels.turn),
        false => (Action::Accept, &bot.labels.accept),
    };
    game.awaits(&call.visitor).then(|| Control::new(action, &game.id, game.step()).button(label))
}

pub fn ask_to_resign(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    ensure!(game.is_played_by(&call.visitor), denied("you are not playing in this game"));
    let resign = Control::new(Action::Resign, &game.id, game.step()).button(&bot.labels.resign);
    let facts = json!({ "title": escape(&game.scenario().heading().title), "game": game.id });
    Ok(bot.remark("resign", facts)?.buttons([resign]))
}

/// With no offer from the opponent, the same order would make one.
fn check_offer(call: &Call, game: &PostedGame) -> Result<()> {
    let seat = game.state.seat_of(&call.visitor.account)?;
    let stands = !game.state.is_over() && game.draw_offer() == Some(seat.other());
    ensure!(stands, denied("your opponent has no offer of a draw open"));
    Ok(())
}

/// The button is beside others, and a slip of the thumb must not end a game.
pub fn ask_to_draw(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    check_offer(call, game)?;
    let draw = Control::lasting(Action::Draw, &game.id).button(&bot.labels.draw);
    let facts = json!({ "title": escape(&game.scenario().heading().title), "game": game.id });
    Ok(bot.remark("draw", facts)?.buttons([draw]))
}

pub async fn draw(bot: &Bot, call: &Call, game: &PostedGame) -> Result<Post> {
    check_offer(call, game)?;
    submit(bot, call, game, Content::Text("draw".to_owned()), Some(game.step())).await
}
