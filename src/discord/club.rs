//! The club's commands. A new one needs its form in `commands.rs`, and an arm in `read`.

use super::bot::Bot;
use super::call::{Call, SlashCommand};
use super::direct::send_direct;
use super::moderate::moderator;
use super::post::Post;
use super::venue::game_in_thread;
use crate::channel::{Account, Channel};
use crate::club::{self, Addressee, Asker, Change, Command, HolidayRequest, Reply, Wish};
use crate::outbox::Parcel;
use crate::referee::{Amendment, Code, denied};
use crate::report::Letter;
use anyhow::Result;

/// Discord takes so many in a row, and so many rows.
const BUTTONS_ACROSS: usize = 5;

/// Nothing if it is not one of the club's.
pub fn read(command: &SlashCommand) -> Result<Option<Command>> {
    let text = |option| command.need(option).map(str::to_owned);
    let address = || Account::mail(command.need("email")?).map_err(denied);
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
        ("club", "link") => Command::Change(Change::Link(Some(address()?))),
        ("club", "move") => Command::Change(Change::Move(address()?)),
        ("club", "tell") => {
            let by_mail = command.need("by")? == "mail";
            Command::Change(Change::Tell(if by_mail { Channel::Mail } else { Channel::Discord }))
        }
        ("club", "confirm") => {
            let why = "that is not the word from the referee's mail, which looks like K7QF-2M9X";
            Command::Confirm(Code::parse(command.need("word")?).ok_or_else(|| denied(why))?)
        }
        ("club", "forget") => Command::Forget { sure: false },
        ("club", "take") => Command::Take(command.number("offer")?.unwrap_or_default().into()),
        ("club", "withdraw") => {
            Command::Withdraw(command.number("offer")?.unwrap_or_default().into())
        }
        ("offers", _) => Command::Offers,
        ("offer", _) => Command::Offer(wish(command)?),
        ("rematch", _) => Command::Rematch(command.get("game").map(str::to_owned)),
        _ => return Ok(None),
    }))
}

fn wish(command: &SlashCommand) -> Result<Wish> {
    let terms = ["deadline", "bank", "on_expiry"].map(|name| (name, command.get(name)));
    let given = terms.iter().any(|(_, value)| value.is_some());
    Ok(Wish {
        scenario: command.need("scenario")?.to_owned(),
        side: command.get("side").map(str::to_owned),
        fog: command.is_set("fog"),
        terms: given.then(|| Amendment::of(terms)).transpose().map_err(denied)?,
    })
}

fn post(bot: &Bot, letter: &Letter) -> Post {
    let rows = letter.shortcuts.chunks(BUTTONS_ACROSS).take(BUTTONS_ACROSS);
    rows.fold(Post::letter(letter), |post, row| {
        post.buttons(row.iter().map(|shortcut| bot.labels.shortcut(shortcut)))
    })
}

pub fn asker(bot: &Bot, call: &Call) -> Asker {
    Asker {
        account: Some(call.visitor.account.clone()),
        display_name: call.member.name.clone(),
        scope: call.visitor.scope.clone(),
        moderator: moderator(bot, call),
        welcome: Some(bot.member_role.is_none_or(|role| call.member.roles.contains(&role))),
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
            Ok(post(bot, &letter).files(&bot.app.outbox.packer.files(&letter).await?))
        }
        None => bot.repeated(),
    }
}

/// A letter about no game goes to a channel if it is for all to read, and else by direct message.
pub async fn deliver(bot: &Bot, Parcel { id, to, letter, files, .. }: &Parcel) -> Result<()> {
    let mut post = post(bot, letter).files(files);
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
