//! The club's commands. A new one needs its form in `commands.rs`, and an arm in `read`.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::direct::send_direct;
use super::moderate::moderator;
use super::post::Post;
use super::venue::game_in_thread;
use crate::channel::Account;
use crate::club::{self, Addressee, Asker, Command, HolidayRequest, Reply};
use crate::outbox::Parcel;
use anyhow::Result;

/// Nothing if it is not one of the club's.
pub fn read(command: &SlashCommand) -> Result<Option<Command>> {
    let text = |option| command.need(option).map(str::to_owned);
    Ok(Some(match (command.name.as_str(), command.subcommand.as_str()) {
        ("club", "help") => Command::Help,
        ("club", "profile") => Command::Profile,
        ("club", "members") => Command::Members,
        ("club", "name") => Command::Name(text("name")?),
        ("club", "holiday") => Command::Holiday(HolidayRequest::Show),
        ("club", "moderator") => Command::Tell(Addressee::Moderators, text("text")?),
        ("moderate", "list") => Command::Docket,
        ("moderate", "holiday") => Command::Holiday(HolidayRequest::read(&text("when")?)),
        ("moderate", "announce") => Command::Tell(Addressee::Club, text("text")?),
        ("moderate", "tell") => {
            Command::Tell(Addressee::Game(command.get("game").map(str::to_owned)), text("text")?)
        }
        _ => return Ok(None),
    }))
}

fn asker(bot: &Bot, call: &Call) -> Asker {
    Asker {
        account: Some(call.visitor.account.clone()),
        display_name: call.member.name.clone(),
        scope: call.visitor.scope.clone(),
        moderator: moderator(bot, call),
        welcome: Some(true),
        venue: Some(Account::discord(call.channel())),
        game: None,
    }
}

/// For a member who plays, or is about to.
pub async fn greet(bot: &Bot, call: &Call) -> Result<()> {
    club::greet(&bot.referee, &asker(bot, call)).await
}

pub async fn ask(bot: &Bot, call: &Call, command: &Command) -> Result<Post> {
    let game = game_in_thread(&bot.referee, &call.visitor.place).await?;
    let asker = Asker { game, ..asker(bot, call) };
    match club::run(&bot.referee, &call.message_id(), &asker, command).await? {
        Some(Reply { letter, .. }) => {
 Ok(Post::letter(&letter).files(&bot.app.outbox.packer.files(&letter).await?))
}
        None => bot.repeated(),
    }
}

/// A letter about no game goes to a channel if it is for all to read, and else by direct message.
pub async fn deliver(bot: &Bot, Parcel { id, to, letter, files, .. }: &Parcel) -> Result<()> {
    let mut post = Post::letter(letter).files(files);
    if !letter.public {
        return send_direct(bot, to.address.parse()?, post, id).await;
    }
    let role = bot.moderator_role.filter(|_| letter.summons);
    match role {
        Some(role) => post.lead = format!("<@&{role}> {}", post.lead),
        // There is nobody to call.
        None if letter.summons => return Ok(()),
        None => {}
    }
    bot.api.send(&post.into_message(to.address.parse()?, &[], role, id)).await?;
    Ok(())
}
