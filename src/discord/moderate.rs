//! `/moderate`, for those whom the settings name or whose role they name.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::challenge::named_player;
use super::markdown::escape;
use super::orders::news;
use super::post::Post;
use super::venue::PostedGame;
use crate::referee::{ActionDetails, Amendment, Moderator, ModeratorAction, Ruling, denied};
use crate::report::Part;
use anyhow::Result;

pub fn moderator(bot: &Bot, call: &Call) -> Option<Moderator> {
    let (member, account) = (&call.member, &call.visitor.account);
    bot.referee.club.moderator(account).cloned().or_else(|| {
        member.roles.contains(&bot.moderator_role?).then(|| Moderator {
            name: format!("the moderator {}", member.name),
            accounts: vec![account.clone()],
        })
    })
}

pub async fn moderate(
    bot: &Bot,
    call: &Call,
    game: &PostedGame,
    command: &SlashCommand,
) -> Result<Post> {
    let moderator = moderator(bot, call).ok_or_else(|| denied("only a moderator may do that"))?;
    if command.subcommand == "review" {
        let review = bot.referee.review(&game.id).await?;
        // The latest messages are what a moderator came for.
        let post = Post::new(escape(&review.headline)).blocks(&review.body.part(Part::Messages));
        let post = post.blocks(&review.body.without(&[Part::Messages]));
        return Ok(post.map(bot.app.outbox.packer.map(&review).await?));
    }
    let reason = command.need("reason")?.to_owned();
    let ([side, time, line], player) =
        (["side", "time", "line"].map(|it| command.get(it)), named_player(command, "member")?);
    if command.subcommand == "replace" && player.is_none() {
        return Err(denied("give one of member, email and computer"));
    }
    let action = match command.subcommand.as_str() {
        "terms" => Amendment::of(Amendment::NAMES.map(|name| (name, command.get(name))))
            .map(ModeratorAction::Terms),
        verb => ModeratorAction::read(verb, ActionDetails { side, time, player, line }),
    };
    let ruling = Ruling { game: game.id.clone(), action: action.map_err(denied)?, reason };
    match bot.referee.moderate(&call.message_id(), &moderator, &ruling).await? {
        Some(letter) => news(bot, call, game, letter).await,
        None => bot.repeated(),
    }
}
