//! The club on the board. A page writes a request as a letter would, and its link settles what it may ask.

use crate::channel::Account;
use crate::club::tournament::{self, Request};
use crate::club::{self, Addressee, Asker, Command, HolidayRequest, Reply};
use crate::referee::{Link, Look, Referee, denied};
use crate::registry;
use crate::report::{Block, Grant};
use crate::rules::Seat;
use crate::rules::source::Source;
use crate::store::inbox;
use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::sync::LazyLock;

/// Letters that ask a member to confirm a change to their account.
const MOST_A_DAY: i64 = 5;

/// The scenarios that a form may offer.
pub static SCENARIOS: LazyLock<Value> = LazyLock::new(|| {
    let listed = |id: &str| {
        let scenario = registry::bundled(id).ok()?;
        let heading = scenario.heading();
        let sides = Seat::BOTH.map(|seat| (scenario.side(seat), &heading.sides[seat].name));
        let fog = scenario.in_fog().is_ok();
        Some(json!({ "id": id, "title": heading.title, "sides": sides, "fog": fog }))
    };
    Source::bundled_ids().filter_map(listed).collect()
});

/// A seat's link travels in every report, so it speaks only of its own game.
fn seat_may(command: &Command) -> bool {
    matches!(command, Command::Rematch(None) | Command::Tell(Addressee::Moderators, _))
}

fn member_may(command: &Command) -> bool {
    match command {
        Command::Help | Command::Profile | Command::Members | Command::Name(_) => true,
        Command::Offers | Command::Offer(_) | Command::Withdraw(_) => true,
        Command::Take(_) | Command::TakeSeat(_) | Command::Rematch(_) => true,
        Command::Standings(_) | Command::Tournament(_) => true,
        Command::Change(_) | Command::Forget { .. } => true,
        Command::Holiday(request) => *request == HolidayRequest::Show,
        Command::Tell(to, _) => *to == Addressee::Moderators,
        // It would let whoever has found the link join this account to their own.
        Command::Confirm(_) => false,
        Command::Docket => false,
    }
}

/// The desk acts for the club, and never for its holder as a member.
fn desk_may(command: &Command) -> bool {
    match command {
        Command::Docket | Command::Holiday(_) => true,
        Command::Tell(to, _) => *to != Addressee::Moderators,
        Command::Tournament(request) => {
            !matches!(request, Request::Enter(_) | Request::Withdraw(_))
        }
        _ => false,
    }
}

async fn asker(referee: &Referee, link: &Link, command: &Command) -> Result<Asker> {
    let elsewhere = || denied("this link cannot ask for that");
    let holder = link.holder.as_ref().ok_or_else(elsewhere)?;
    let member = Asker { account: Some(holder.clone()), ..Asker::default() };
    let venue = |place: &String| Account { channel: holder.channel, address: place.clone() };
    match &link.grant {
        Grant::Seat { game, .. } if seat_may(command) => {
            Look::of(referee, link).await?;
            let scope = link.home_scope(referee).await?;
            Ok(Asker { game: Some(game.clone()), scope, ..member })
        }
        Grant::Games if member_may(command) => link.member(referee).map(|_| member),
        Grant::ServerGames { scope, place, welcome } if member_may(command) => {
            link.member(referee)?;
            let (scope, venue) = (scope.clone(), place.as_ref().map(venue));
            Ok(Asker { scope, venue, welcome: *welcome, ..member })
        }
        Grant::Desk if desk_may(command) => {
            Ok(Asker { moderator: Some(link.moderator(referee)?.0), ..member })
        }
        Grant::ServerDesk { scope, place, .. } if desk_may(command) => {
            let moderator = Some(link.moderator(referee)?.0);
            Ok(Asker { moderator, scope: scope.clone(), venue: Some(venue(place)), ..member })
        }
        _ => Err(elsewhere()),
    }
}

pub async fn ask(referee: &Referee, link: &Link, id: &str, text: &str) -> Result<Value> {
    let command = Command::read(text).ok_or_else(|| denied("the club has no such request"))?;
    let command = command.map_err(denied)?;
    let (asker, id) = (asker(referee, link, &command).await?, format!("web club {id}"));
    let reply = match command.is_grave() {
        true => ask_its_holder(referee, &id, &asker, text).await?,
        false => club::run(referee, &id, &asker, &command).await?,
    };
    let Some(Reply { letter, data }) = reply else { return Ok(Value::Null) };
    let mut words = letter.body.blocks();
    // The page has buttons in place of lines to send.
    words.retain(|block| !matches!(block, Block::Order(_)));
    let mut answer = json!({ "headline": letter.headline, "words": words, "data": data });
    if let Some(tournament) = &letter.archive {
        let archive = tournament::archive(&referee.store, tournament).await?;
        answer["file"] = json!([archive.file_name, BASE64_STANDARD.encode(archive.bytes)]);
    }
    Ok(answer)
}

/// No link is enough to move, link or forget an account: the account itself must say so.
async fn ask_its_holder(
    referee: &Referee,
    id: &str,
    asker: &Asker,
    text: &str,
) -> Result<Option<Reply>> {
    let holder = asker.account.as_ref().filter(|it| it.gets_letters());
    let holder = holder.ok_or_else(|| denied("ask for that with /club, on Discord itself"))?;
    let Some(mut tx) = referee.begin_message(id).await? else { return Ok(None) };
    let day = referee.now().as_second() / 86_400;
    let asked = inbox::tally(&mut tx, day, &holder.address, "Board changes").await?;
    ensure!(asked <= MOST_A_DAY, denied("you have asked that often enough today; see your mail"));
    let question = club::question(referee, &mut tx, holder, text, None).await?;
    referee.send(&mut tx, holder, &question).await?;
    let letter = referee.templates.club_letter("asked_by_mail", false, json!({}))?;
    tx.commit().await.map(|()| Some(Reply { letter, data: Value::Null }))
}
