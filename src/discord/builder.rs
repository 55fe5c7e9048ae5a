//! The private builder, in which a turn needs no typing, and typed orders that lead to it.

use super::bot::Bot;
use super::call::Call;
use super::controls::{Action, Control};
use super::markdown::escape;
use super::menus::{Screen, lay_out};
use super::orders::{done, receipt, request};
use super::post::Post;
use super::venue::PostedGame;
use super::views::report;
use crate::referee::{Answer, Content, DraftView, Edit, Request, Shown, Verdict, drafts};
use crate::report::{Block, Kind, Part};
use anyhow::Result;
use serde_json::json;

/// Makes the edit, and shows the draft with that page of its menu.
pub async fn build(
    bot: &Bot,
    call: &Call,
    game: &PostedGame,
    shown: Shown,
    edit: Edit,
    page: usize,
) -> Result<Post> {
    let view = drafts::edit(&bot.referee, &game.id, &call.visitor.account, shown, edit).await?;
    let draft = json!({ "orders": view.draft.lines, "log": !view.log.is_empty(), "midway": view.draft.is_midway() });
    let mut post = Post::new(prompt(bot, &view)?).blocks(&bot.blocks("draft", draft)?);
    // In the fog the thread has not told the player what their own troops saw.
    if game.scenario().is_foggy() && shown.revision.is_none() {
        post = post.blocks(&report(bot, call, game)?.body.part(Part::Summary));
    }
    post = post.blocks(&view.log);
    // Under a draft, the question at the top is a long way from its answers.
    if let Some(menu) = view.menu.as_ref().filter(|_| !view.draft.lines.is_empty()) {
        post = post.blocks(&[Block::Subheading(menu.prompt.clone())]);
    }
    // A phone need not fetch the same picture again.
    post.keeps_picture = shown.revision.is_some() && !view.stale && !view.redrawn;
    if !post.keeps_picture {
        post = post.map(bot.app.outbox.packer.map(&view.preview).await?);
    }
    Ok(with_controls(bot, post, &game.id, &view, page))
}

fn prompt(bot: &Bot, view: &DraftView) -> Result<String> {
    let facts = json!({
        "stale": view.stale,
        "prompt": view.menu.as_ref().map(|menu| escape(&menu.prompt)),
        "orders": view.draft.lines,
    });
    Ok(bot.remark("builder", facts)?.lead)
}

fn with_controls(bot: &Bot, post: Post, game: &str, view: &DraftView, page: usize) -> Post {
    let control = Control {
        revision: Some(view.draft.revision),
        ..Control::new(Action::Back, game, view.draft.step)
    };
    let button = |act, label: &str| Control { act, ..control.clone() }.button(label);
    let labels = &bot.labels;
    let (back, write) = (button(Action::Back, &labels.back), button(Action::Write, &labels.write));
    let foot = match view.draft.lines.is_empty() {
        _ if view.draft.is_midway() => vec![back],
        true => vec![write],
        false => vec![
            back,
            button(Action::Clear, &labels.clear),
            write,
            button(Action::Confirm, &labels.confirm),
        ],
    };
    let lists = view.menu.as_ref().map_or(&[][..], |menu| &menu.lists);
    let Screen { key, rows } = lay_out(lists, foot, page, &control, labels);
    let mut post = post.blocks(&view.hand).markup(&key);
    post.rows = rows;
    post
}

pub async fn confirm(bot: &Bot, call: &Call, game: &PostedGame, shown: Shown) -> Result<Post> {
    let (id, player) = (call.message_id(), &call.visitor.account);
    let answer = drafts::confirm(&bot.referee, &id, &game.id, player, shown).await?;
    outcome(bot, call, game, answer).await
}

/// The dice and what came of them, which are stored by now, and the menu if the player is still on move.
async fn outcome(bot: &Bot, call: &Call, before: &PostedGame, answer: Answer) -> Result<Post> {
    let letter = &answer.letter;
    if letter.kind != Kind::Report || letter.step == before.step() {
        return receipt(bot, call, before, answer).await;
    }
    let game = PostedGame::read(&bot.referee, &before.id).await?;
    let post = done(bot, call, &game, letter)?
        .blocks(&letter.body.only(&[Part::News, Part::Log, Part::Answer]))
        .map(bot.app.outbox.packer.map(letter).await?);
    let (account, seal) = (&call.visitor.account, letter.body.part(Part::Seal));
    let shown = Shown { step: Some(letter.step), revision: None };
    // It is denied if the move has passed on.
    let Ok(next) = drafts::edit(&bot.referee, &game.id, account, shown, Edit::Look).await else {
        return Ok(post.blocks(&seal));
    };
    let draft = json!({ "orders": next.draft.lines, "log": false });
    let post = post.blocks(&seal).blocks(&bot.blocks("draft", draft)?).markup(&prompt(bot, &next)?);
    Ok(with_controls(bot, post, &game.id, &next, 0))
}

/// A refused message is kept for mending, and a preview opens in the builder, ready to confirm.
pub async fn typed(
    bot: &Bot,
    call: &Call,
    game: &PostedGame,
    text: &str,
    step: Option<u32>,
    check: bool,
) -> Result<Post> {
    let post = if step.is_some_and(|step| game.state.has_moved_since(step))
        && game.is_played_by(&call.visitor)
    {
        bot.remark("overtaken", json!({}))?
    } else {
        let request =
            Request { check, ..request(call, game, Content::Text(text.to_owned()), step) };
        let answer = bot.referee.submit(&request).await?;
        // The builder holds only the game's own orders, and must not drop the rest of a message.
        let buildable =
            answer.only_orders && !answer.letter.draft.is_empty() && game.awaits(&call.visitor);
        match answer.verdict {
            Verdict::Refused => Post::letter(&answer.letter),
            Verdict::Previewed if buildable => {
                return build(
                    bot,
                    call,
                    game,
                    Shown::default(),
                    Edit::Replace(answer.letter.draft),
                    0,
                )
                .await;
            }
            _ => return outcome(bot, call, game, answer).await,
        }
    };
    drafts::amend(&bot.referee, &game.id, &call.visitor.account, |draft| {
        draft.refused = Some(text.to_owned())
    })
    .await?;
    let mend = Control::lasting(Action::Write, &game.id);
    Ok(post.buttons([mend.button(&bot.labels.mend)]))
}
