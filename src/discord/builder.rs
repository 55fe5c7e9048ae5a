//! The private builder, in which a turn needs no typing, and typed orders that lead to it.

use super::bot::Bot;
use super::call::Call;
use super::controls::{Action, Control};
use super::markdown::{clip, escape};
use super::orders::{receipt, request};
use super::post::Post;
use super::venue::PostedGame;
use crate::referee::{Content, DraftView, Edit, Request, Shown, Verdict, drafts};
use anyhow::Result;
use serde_json::json;
use serenity::all::{
    CreateActionRow, CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption,
};

const PAGE: usize = 25;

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
    let facts = json!({
        "stale": view.stale,
        "prompt": view.menu.as_ref().map(|menu| escape(&menu.prompt)),
        "orders": view.draft.lines,
    });
    let mut post =
        bot.remark("builder", facts)?
            .blocks(&bot.blocks(
                "draft",
                json!({ "orders": view.draft.lines, "log": !view.log.is_empty() }),
            )?)
            .blocks(&view.log)
            .blocks(&view.hand);
    // Going down a menu changes no piece, and a phone need not fetch the picture again.
    post.keeps_picture = shown.revision.is_some() && !view.stale && !view.lines_changed;
    if !post.keeps_picture {
        post = post.map(bot.app.outbox.packer.map(&view.preview).await?);
    }
    Ok(with_controls(bot, post, &game.id, &view, page))
}

fn with_controls(bot: &Bot, mut post: Post, game: &str, view: &DraftView, page: usize) -> Post {
    let control = |act| Control {
        revision: Some(view.draft.revision),
        ..Control::new(act, game, view.draft.step)
    };
    let labels = &bot.labels;
    if let Some(menu) = &view.menu {
        let last = menu.items.len().saturating_sub(1) / PAGE;
        let page = page.min(last);
        let shown = menu.items.iter().enumerate().skip(page * PAGE).take(PAGE);
        let options = shown.map(|(index, item)| {
            CreateSelectMenuOption::new(clip(&item.caption, 100), index.to_string())
        });
        let options = CreateSelectMenuKind::String { options: options.collect() };
        let of = if last > 0 { format!(" ({}/{})", page + 1, last + 1) } else { String::new() };
        let select = CreateSelectMenu::new(control(Action::Pick).id(), options)
            .placeholder(clip(&menu.prompt, 130) + &of);
        post.rows.push(CreateActionRow::SelectMenu(select));
        let turn_to = |page: usize, label: &str| control(Action::Page(page)).button(label);
        let previous = page.checked_sub(1).map(|page| turn_to(page, &labels.previous));
        let next = (page < last).then(|| turn_to(page + 1, &labels.next));
        post = post.buttons(previous.into_iter().chain(next));
    }
    let midway = !view.draft.path.is_empty();
    let (empty, blank) = (view.draft.lines.is_empty(), view.draft.lines.is_empty() && !midway);
    post.buttons([
        control(Action::Back).button(&labels.back).disabled(blank),
        control(Action::Clear).button(&labels.clear).disabled(blank),
        control(Action::Write).button(&labels.write),
        control(Action::Confirm).button(&labels.confirm).disabled(empty || midway),
    ])
}

pub async fn confirm(bot: &Bot, call: &Call, game: &PostedGame, shown: Shown) -> Result<Post> {
    let (id, player) = (call.message_id(), &call.visitor.account);
    let answer = drafts::confirm(&bot.referee, &id, &game.id, player, shown).await?;
    receipt(bot, call, game, answer).await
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
        let lines = crate::orders::lines(text).unwrap_or_default();
        let given = lines.iter().filter(|line| line.verb() != "check").count();
        let buildable =
            given > 0 && given == answer.letter.draft.len() && game.awaits(&call.visitor);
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
            _ => return receipt(bot, call, game, answer).await,
        }
    };
    drafts::amend(&bot.referee, &game.id, &call.visitor.account, |draft| {
        draft.refused = Some(text.to_owned())
    })
    .await?;
    let mend = Control { step: None, ..Control::new(Action::Write, &game.id, 0) };
    Ok(post.buttons([mend.button(&bot.labels.mend)]))
}
