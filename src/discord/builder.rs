//! The private builder, in which a turn needs no typing.

use super::Bot;
use super::call::Call;
use super::controls::{Act, Control};
use super::markdown::{clip, escape};
use super::post::Post;
use crate::referee::{Desk, Edit, Seen, Venue};
use serde_json::json;
use serenity::all::{
    CreateActionRow, CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption,
};

const PAGE: usize = 25;

impl Bot {
    /// Makes the edit, and shows the draft with that page of its menu.
    pub(super) async fn build(
        &self,
        call: &Call,
        venue: &Venue,
        seen: Seen,
        edit: Edit,
        page: usize,
    ) -> anyhow::Result<Post> {
        let desk = self.referee.edit_draft(&venue.game, &call.visitor.player, seen, edit).await?;
        let facts = json!({
            "stale": desk.stale,
            "prompt": desk.menu.as_ref().map(|menu| escape(&menu.prompt)),
            "orders": desk.lines,
        });
        let mut post = Post::new(self.remark("builder", facts)?)
            .blocks(
                &self
                    .told("draft", json!({ "orders": desk.lines, "log": !desk.log.is_empty() }))?,
            )
            .blocks(&desk.log)
            .blocks(&desk.hand);
        // Going down a menu changes no piece, and a phone need not fetch the picture again.
        post.keeps_picture = seen.revision.is_some() && !desk.stale && !desk.lines_changed;
        if !post.keeps_picture {
            post = post.map(self.picture(call, desk.preview.clone()).await?);
        }
        Ok(self.with_controls(post, &venue.game, &desk, page))
    }

    fn with_controls(&self, mut post: Post, game: &str, desk: &Desk, page: usize) -> Post {
        let control =
            |act| Control { revision: Some(desk.revision), ..Control::new(act, game, desk.step) };
        let labels = &self.labels;
        if let Some(menu) = &desk.menu {
            let last = menu.items.len().saturating_sub(1) / PAGE;
            let page = page.min(last);
            let shown = menu.items.iter().enumerate().skip(page * PAGE).take(PAGE);
            let options = shown.map(|(index, item)| {
                CreateSelectMenuOption::new(clip(&item.caption, 100), index.to_string())
            });
            let options = CreateSelectMenuKind::String { options: options.collect() };
            let of = if last > 0 { format!(" ({}/{})", page + 1, last + 1) } else { String::new() };
            let select = CreateSelectMenu::new(control(Act::Pick).id(), options)
                .placeholder(clip(&menu.prompt, 130) + &of);
            post.rows.push(CreateActionRow::SelectMenu(select));
            let turn_to = |page: usize, label: &str| control(Act::Page(page)).button(label);
            let previous = page.checked_sub(1).map(|page| turn_to(page, &labels.previous));
            let next = (page < last).then(|| turn_to(page + 1, &labels.next));
            post = post.buttons(previous.into_iter().chain(next));
        }
        let (empty, blank) = (desk.lines.is_empty(), desk.lines.is_empty() && !desk.midway);
        post.buttons([
            control(Act::Back).button(&labels.back).disabled(blank),
            control(Act::Clear).button(&labels.clear).disabled(blank),
            control(Act::Write).button(&labels.write),
            control(Act::Confirm).button(&labels.confirm).disabled(empty || desk.midway),
        ])
    }

    pub(super) async fn confirm(
        &self,
        call: &Call,
        venue: &Venue,
        seen: Seen,
    ) -> anyhow::Result<Post> {
        let (id, player) = (call.message_id(), &call.visitor.player);
        let answer = self.referee.confirm_draft(&id, &venue.game, player, seen).await?;
        self.receipt(call, venue, answer).await
    }
}
