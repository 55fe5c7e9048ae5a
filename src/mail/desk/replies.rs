//! Answers to mail that brings no orders. Whatever is private goes to the registered address alone.

use super::envelope::{Envelope, games_of, holder};
use super::limits::{Limit, count, send_to_seat_within, send_within};
use super::moderators::overview;
use crate::channel::Account;
use crate::game::Game;
use crate::mail::parse::parsed::Codeless;
use crate::orders::{COMMON_VERBS, Line, MOST_LINES, key};
use crate::referee::{Issued, OpenGame, Purpose, Referee};
use crate::report::{Block, Kind, Letter, Part};
use crate::rules::{Seat, Source};
use crate::store::games::Stage;
use crate::store::{Tx, members};
use anyhow::Result;
use serde_json::json;

const CONFIRM: &str = "confirm";

/// Whether a code was mailed to the sender, or to an address that has approved them.
pub async fn speaks_for(mail: Envelope<'_>, issued: &Issued) -> Result<bool> {
    let (holder, store) = (holder(issued), &mail.referee.store);
    Ok(*mail.from == holder
        || members::has_alias(&mut store.read().await?, &holder, &mail.from.address).await?)
}

/// Lets `alias` use the codes that are mailed to `holder`.
pub async fn approve(
    referee: &Referee,
    tx: &mut Tx,
    holder: &Account,
    alias: &Account,
) -> Result<()> {
    members::add_alias(tx, holder, &alias.address).await?;
    let facts = json!({ "alias": alias.address });
    referee.send(tx, holder, &referee.templates.letter(Kind::Notice, "mail/approved", facts)?).await
}

/// Tells the holder of a live code that another address has used it. That address is told nothing.
pub async fn ask_approval(mail: Envelope<'_>, issued: &Issued, lines: &[String]) -> Result<()> {
    let (referee, Some(tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let seated = matches!(issued.purpose, Purpose::Seat { .. });
    let facts = json!({ "alias": mail.from.address, "lines": lines, "seated": seated });
    let Purpose::Seat { game, seat } = &issued.purpose else {
        let letter = referee.templates.letter(Kind::Notice, "mail/alias", facts)?;
        return send_with_code(referee, tx, issued, Limit::Approvals, letter).await;
    };
    let mut open = OpenGame::lock(referee, tx, game).await?;
    let letter = open.reporter().letter(Kind::Notice, "mail/alias", (*seat).into(), facts)?;
    let draft = [&[format!("approve {}", mail.from.address)], lines].concat();
    send_to_seat_within(referee, open, *seat, Limit::Approvals, Letter { draft, ..letter }).await
}

async fn send_with_code(
    referee: &Referee,
    mut tx: Tx,
    issued: &Issued,
    limit: Limit,
    letter: Letter,
) -> Result<()> {
    let letter = Letter { code: Some(issued.code.to_string()), ..letter };
    send_within(referee, &mut tx, &holder(issued), limit, letter).await?;
    tx.commit().await
}

/// Tells the holder of a live code why their block could not be read.
pub async fn answer_unreadable(
    mail: Envelope<'_>,
    issued: &Issued,
    why: &str,
    lines: &[String],
) -> Result<()> {
    let (referee, Some(tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let Purpose::Seat { game, seat } = &issued.purpose else {
        return send_with_code(referee, tx, issued, Limit::Refusals, unread(referee, why)?).await;
    };
    let mut open = OpenGame::lock(referee, tx, game).await?;
    let letter = unread_in_game(&mut open, *seat, why, lines)?;
    send_to_seat_within(referee, open, *seat, Limit::Refusals, letter).await
}

/// Answers a block that was not carried out before, and has come again in what may be a quote.
pub async fn ask_if_meant(mail: Envelope<'_>, issued: &Issued, lines: &[String]) -> Result<()> {
    let (referee, Some(tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let facts = json!({ "lines": without_confirmation(lines) });
    // The added line makes it another block, which passes even under a banner that a server adds.
    let draft = [&[CONFIRM.to_owned()], lines].concat();
    let Purpose::Seat { game, seat } = &issued.purpose else {
        let letter = referee.templates.letter(Kind::Refusal, "mail/again", facts)?;
        let letter = Letter { draft, ..letter };
        return send_with_code(referee, tx, issued, Limit::Refusals, letter).await;
    };
    let mut open = OpenGame::lock(referee, tx, game).await?;
    let letter = open.reporter().letter(Kind::Refusal, "mail/again", (*seat).into(), facts)?;
    send_to_seat_within(referee, open, *seat, Limit::Refusals, Letter { draft, ..letter }).await
}

/// A block's lines, less those at its head that only say that the rest is meant.
pub fn without_confirmation(mut lines: &[String]) -> &[String] {
    while let [first, rest @ ..] = lines
        && !rest.is_empty()
        && key(first) == CONFIRM
    {
        lines = rest;
    }
    lines
}

/// Sends the current report, if the code's holder still has the seat.
pub async fn answer_spent(mail: Envelope<'_>, issued: &Issued, why: &str) -> Result<()> {
    let (referee, holder, theirs) = (mail.referee, holder(issued), speaks_for(mail, issued).await?);
    match &issued.purpose {
        Purpose::Seat { game, seat } if theirs => {
            let Some(tx) = mail.begin().await? else { return Ok(()) };
            let mut open = OpenGame::lock(referee, tx, game).await?;
            if !open.state.seats[*seat].player.is(&holder) {
                let letter = referee.templates.letter(Kind::Notice, "mail/replaced", json!({}))?;
                send_within(referee, &mut open.tx, &holder, Limit::SpentCodes, letter).await?;
                return open.tx.commit().await;
            }
            let mut letter = open.reporter().report((*seat).into())?;
            let spent = referee.templates.letter(Kind::Notice, "mail/spent", json!({}))?;
            let standing = Block::Text(std::mem::replace(&mut letter.headline, spent.headline));
            letter.body.prepend(Part::News, [spent.body.blocks(), vec![standing]].concat());
            send_to_seat_within(referee, open, *seat, Limit::SpentCodes, letter).await
        }
        Purpose::Moderator if theirs && referee.club.moderator(&holder).is_some() => {
            let Some(mut tx) = mail.begin().await? else { return Ok(()) };
            if count(referee, &mut tx, &holder.address, Limit::SpentCodes).await?.is_some() {
                referee.send_to_moderator(&mut tx, &holder, unread(referee, why)?).await?;
            }
            tx.commit().await
        }
        _ => answer_codeless(mail, why, &[]).await,
    }
}

/// Answers faulty mail that shows no live code. A player gets a ready reply that holds their lines.
pub async fn answer_codeless(mail: Envelope<'_>, why: &str, lines: &[String]) -> Result<()> {
    let (referee, Some(mut tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let games = games_of(&mut tx, mail.from).await?;
    let running: Vec<_> = games.iter().filter(|game| game.stage != Stage::Ended).collect();
    let threaded = games.iter().find(|game| Some(game.game.as_str()) == mail.game);
    let joins = lines.iter().any(|line| Line::new(1, line).verb() == "join");
    let invited: Vec<_> =
        running.iter().copied().filter(|game| joins && game.stage == Stage::Inviting).collect();
    let sole = [&invited, &running].into_iter().find(|games| games.len() == 1).map(|it| it[0]);
    // A seat's code would not serve for `new`.
    let challenge = challenge_among(lines);
    let Some(game) = threaded.or(sole).filter(|_| challenge.is_none()) else {
        let known = !running.is_empty() || referee.club.moderator(mail.from).is_some();
        let mut requests = lines.iter().cloned().filter_map(Codeless::of);
        let asked = challenge.or_else(|| requests.find(|request| *request != Codeless::Stop));
        let games = if asked.is_some() { &[] } else { &running[..] };
        let facts = json!({ "why": why, "known": known, "games": games });
        let letter = referee.templates.letter(Kind::Refusal, "mail/stranger", facts)?;
        let asked = asked.unwrap_or(if known { Codeless::Status } else { Codeless::Help });
        let draft = vec![asked.text().to_owned()];
        let limit = if known { Limit::Codeless } else { Limit::Stranger };
        send_within(referee, &mut tx, mail.from, limit, Letter { draft, ..letter }).await?;
        return tx.commit().await;
    };
    let mut open = OpenGame::lock(referee, tx, &game.game).await?;
    let seat = open.state.seat_of(mail.from)?;
    let letter = unread_in_game(&mut open, seat, why, lines)?;
    send_to_seat_within(referee, open, seat, Limit::Codeless, letter).await
}

/// A line that asks for a game, with the next if it has been wrapped before the opponent.
fn challenge_among(lines: &[String]) -> Option<Codeless> {
    let first = lines.iter().position(|line| Line::new(1, line).verb() == "new")?;
    let whole =
        |text: &String| Line::new(1, text).words().skip_while(|it| it.key != "against").count() > 1;
    let mut texts = (first..=first + 1).filter_map(|last| Some(lines.get(first..=last)?.join(" ")));
    texts.find(whole).map(Codeless::New)
}

pub async fn send_help(mail: Envelope<'_>, may_start: bool) -> Result<()> {
    let (referee, Some(mut tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let mut letter = referee.templates.help(None)?;
    let facts =
        json!({ "may_start": may_start, "scenarios": Vec::from_iter(Source::bundled_ids()) });
    letter.body.append(Part::Answer, referee.templates.blocks("mail/help.txt", facts)?);
    let known = !games_of(&mut tx, mail.from).await?.is_empty();
    send_within(referee, &mut tx, mail.from, Limit::for_requests(known), letter).await?;
    tx.commit().await
}

/// Sends the report of each game that an address is playing, and a moderator the running games.
pub async fn send_status(mail: Envelope<'_>) -> Result<()> {
    let overview = match mail.referee.club.moderator(mail.from) {
        Some(_) => Some(overview(mail.referee, mail.from).await?),
        None => None,
    };
    let (referee, Some(mut tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let mut games = games_of(&mut tx, mail.from).await?;
    match games.iter().all(|game| game.stage == Stage::Ended) {
        true => games.truncate(1),
        false => games.retain(|game| game.stage != Stage::Ended),
    }
    if games.is_empty() && overview.is_none() {
        let letter = referee.templates.letter(Kind::Notice, "mail/no-games", json!({}))?;
        send_within(referee, &mut tx, mail.from, Limit::Stranger, letter).await?;
    } else if count(referee, &mut tx, &mail.from.address, Limit::Requests).await?.is_some() {
        if let Some(overview) = overview {
            referee.send_to_moderator(&mut tx, mail.from, overview).await?;
        }
        // Every reader of several games locks them in the same order.
        games.sort_by(|a, b| a.game.cmp(&b.game));
        for game in games {
            let mut open = OpenGame::lock(referee, tx, &game.game).await?;
            for seat in Seat::BOTH {
                if open.state.seats[seat].player.is(mail.from) {
                    let letter = open.reporter().report(seat.into())?;
                    open.send(seat, letter);
                }
            }
            tx = open.save().await?;
        }
    }
    tx.commit().await
}

fn unread(referee: &Referee, why: &str) -> Result<Letter> {
    referee.templates.letter(Kind::Refusal, "mail/unread", json!({ "why": why, "lines": [] }))
}

fn unread_in_game(open: &mut OpenGame, seat: Seat, why: &str, lines: &[String]) -> Result<Letter> {
    let lines = orders_among(&open.state.game, seat, lines);
    let facts = json!({ "why": why, "lines": lines });
    let letter = open.reporter().letter(Kind::Refusal, "mail/unread", seat.into(), facts)?;
    Ok(if lines.is_empty() { letter } else { Letter { draft: lines.to_vec(), ..letter } })
}

/// The run of lines that look like orders, with any single line between them, which may be a slip.
/// They are only offered back to their writer.
fn orders_among<'a>(game: &Game, seat: Seat, lines: &'a [String]) -> &'a [String] {
    let is_order = |text: &String| {
        let line = Line::new(1, text);
        let known =
            COMMON_VERBS.contains(&line.verb()) || game.scenario.verbs().contains(&line.verb());
        let is_loose =
            || game.table.as_ref().is_some_and(|it| it.board.sounds_like_an_order(seat, &line));
        (known && !["orders", "end"].contains(&line.verb())) || is_loose()
    };
    let Some(first) = lines.iter().take(MOST_LINES).position(is_order) else { return &[] };
    let mut last = first;
    for (index, _) in lines.iter().enumerate().take(MOST_LINES).filter(|(_, line)| is_order(line)) {
        last = if index <= last + 2 { index } else { last };
    }
    &lines[first..=last]
}
