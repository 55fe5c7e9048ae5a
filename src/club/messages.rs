//! Words from a moderator to a game or to the club, and from a player to the moderators.
//!
//! They are shown as a quotation under their writer's name. None goes into a record.

use super::visit::{Reply, Visit};
use crate::channel::{Account, Channel};
use crate::orders::Words;
use crate::referee::{Code, Moderator, Note, OpenGame, codes, denied, public_text};
use crate::report::{Letter, one_line, without_links};
use crate::store::appeals::{self, Appeal};
use crate::store::{Tx, audience, members, seats};
use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::json;
use std::sync::LazyLock;

/// In characters. With its heading it still fits one post on Discord.
const LONGEST_MESSAGE: usize = 1_000;
const TO_GAMES_A_DAY: i64 = 50;
const TO_THE_CLUB_A_DAY: i64 = 3;
const TO_MODERATORS_A_DAY: i64 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Addressee {
    /// With no id, the game in whose thread they speak.
    Game(Option<String>),
    Club,
    Moderators,
}

impl Addressee {
    /// What follows `tell`. Nothing if it names none of these, as in "tell my opponent".
    pub fn read(words: &mut Words) -> Option<Self> {
        words.eat("to");
        let _ = words.eat("the") || words.eat("a");
        let addressee = match words.next()?.key.as_str() {
            "game" => Self::Game(Some(words.next()?.key.clone())),
            "club" => Self::Club,
            "moderator" | "moderators" => Self::Moderators,
            _ => return None,
        };
        Some(addressee)
    }
}

pub async fn tell(
    visit: &Visit<'_>,
    mut tx: Tx,
    to: &Addressee,
    typed: &str,
) -> Result<(Tx, Reply)> {
    let text = passable(&mut tx, typed).await?;
    let reply = match to {
        Addressee::Game(game) => return tell_game(visit, tx, game.as_ref(), text).await,
        Addressee::Club => tell_club(visit, &mut tx, text).await?,
        Addressee::Moderators => tell_moderators(visit, &mut tx, text).await?,
    };
    Ok((tx, reply))
}

/// One paragraph, with no link to the board and no code that the referee has issued.
async fn passable(tx: &mut Tx, typed: &str) -> Result<String> {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b[[:alnum:]]{4}[\W_]{0,3}[[:alnum:]]{4}\b").expect("a fixed pattern")
    });
    let typed = one_line(typed.trim_start_matches([':', ',', ' ']));
    ensure!(!typed.is_empty(), denied("there is no message after that. Write it on the same line"));
    let length = typed.chars().count();
    let why = format!("that message has {length} characters, and {LONGEST_MESSAGE} is the most");
    ensure!(length <= LONGEST_MESSAGE, denied(why));
    let (mut text, mut from) = (without_links(&typed).into_owned(), 0);
    while let Some(found) = SIGNS.find_at(&text, from).map(|it| it.range()) {
        let code = Code::parse(&text[found.clone()]).filter(Code::is_issuable);
        if let Some(code) = code
            && codes::look_up(tx, &code).await?.is_some()
        {
            text.replace_range(found.clone(), "(code removed)");
        }
        // The second half of these words may be the first half of a code.
        from = found.start + 1;
    }
    Ok(text)
}

/// The moderator who writes, and the name under which players read it.
fn signed<'a>(visit: &'a Visit<'_>, text: &str) -> Result<(&'a Moderator, String)> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\w.+'=-]+@[\w-]+(?:\.[\w-]+)+").expect("a fixed pattern"));
    let moderator = visit.moderator()?;
    let is_theirs = |address: &str| {
        let is_known =
            |it: Account| moderator.accounts.contains(&it) || visit.referee.club.is_own(&it);
        Account::mail(address).is_ok_and(is_known)
    };
    let why = "players' addresses are private, so a message may hold none but your own";
    ensure!(ADDRESS.find_iter(text).all(|it| is_theirs(it.as_str())), denied(why));
    Ok((moderator, public_text(&moderator.name).unwrap_or_else(|_| "a moderator".to_owned())))
}

async fn tell_game(
    visit: &Visit<'_>,
    mut tx: Tx,
    game: Option<&String>,
    text: String,
) -> Result<(Tx, Reply)> {
    let (asker, (moderator, by)) = (visit.asker, signed(visit, &text)?);
    let game = game.or(asker.game.as_ref());
    let game = game.ok_or_else(|| denied("name the game, or use this in its thread"))?;
    visit.count(&mut tx, "messages to games", TO_GAMES_A_DAY).await?;
    let mut open = OpenGame::lock(visit.referee, tx, game).await?;
    let unseen = format!("there is no game \"{}\"", one_line(game));
    ensure!(asker.scope.is_empty() || asker.scope == open.row.scope, denied(unseen));
    let why = "you cannot moderate a game that you play in; use \"say\" there";
    ensure!(!moderator.plays_in(&open.state.seats), denied(why));
    let why = "that game has not started, and someone who is only invited is sent nothing more";
    ensure!(open.state.has_started(), denied(why));
    let reply = visit.reply("told", json!({ "to": "game", "game": open.row.id, "text": text }))?;
    open.state.effects.notes.push(Note::FromModerator { by, text });
    Ok((open.save().await?, reply))
}

/// Each member who reads letters gets one. A server gets one post, which calls nobody.
async fn tell_club(visit: &Visit<'_>, tx: &mut Tx, text: String) -> Result<Reply> {
    let (referee, asker, (_, by)) = (visit.referee, visit.asker, signed(visit, &text)?);
    visit.count(tx, "messages to the club", TO_THE_CLUB_A_DAY).await?;
    let letter = |at_venue| {
        referee.templates.club_letter("announcement", at_venue, json!({ "by": by, "text": text }))
    };
    let (private, public) = (letter(false)?, Letter { public: true, ..letter(true)? });
    let readers = audience::members(tx, &asker.scope).await?;
    for reader in &readers {
        referee.send(tx, reader, &private).await?;
    }
    let venues = match &asker.venue {
        Some(venue) => vec![venue.clone()],
        None => audience::venues(tx, &asker.scope).await?,
    };
    for venue in &venues {
        referee.send(tx, venue, &public).await?;
    }
    let (letters, posts) = (readers.len(), venues.len());
    visit.reply("told", json!({ "to": "club", "letters": letters, "posts": posts, "text": text }))
}

async fn tell_moderators(visit: &Visit<'_>, tx: &mut Tx, text: String) -> Result<Reply> {
    let (referee, asker, account) = (visit.referee, visit.asker, visit.account()?);
    visit.count(tx, "messages to the moderators", TO_MODERATORS_A_DAY).await?;
    let member = visit.member(tx).await?;
    let seats = seats::of(tx, asker.game.as_deref().unwrap_or_default()).await?;
    let holds_seat =
        |who: &[Account]| seats.iter().any(|it| who.iter().any(|who| it.player.is(who)));
    let (game, scope) = match asker.game.as_ref().filter(|_| holds_seat(&member.accounts)) {
        Some(game) => referee.find_game(tx, game).await.map(|row| (row.id, row.scope))?,
        None => (String::new(), asker.scope.clone()),
    };
    let facts = json!({ "player": member.shown_name(), "game": game, "text": text });
    let letter =
        |to: &Account| referee.templates.club_letter("appeal", !to.gets_letters(), facts.clone());

    let mut reached = 0;
    for Moderator { accounts, .. } in &referee.club.moderators {
        if accounts.contains(account) || holds_seat(accounts) {
            continue;
        }
        let Some(to) = first_willing(tx, accounts).await? else { continue };
        match to.gets_letters() {
            true => referee.send_to_moderator(tx, to, letter(to)?).await?,
            false => referee.send(tx, to, &letter(to)?).await?,
        }
        reached += 1;
    }
    if reached == 0 {
        let host = Vec::from_iter(referee.club.host.clone().filter(|host| host != account));
        if let Some(host) = first_willing(tx, &host).await?.filter(|_| !holds_seat(&host)) {
            referee.send(tx, host, &letter(host)?).await?;
            reached += 1;
        }
        // Those who moderate by a role can be called only in the open, so the call tells nothing.
        if let Some(venue) = &asker.venue {
            let call = referee.templates.club_letter("appeal_waits", true, json!({}))?;
            referee.send(tx, venue, &Letter { public: true, summons: true, ..call }).await?;
        }
    }
    let reply = json!({ "to": "moderators", "letters": reached, "text": text });
    let at = referee.now().as_millisecond();
    appeals::add(tx, &scope, &Appeal { member: member.id, game, text, at }).await?;
    visit.reply("told", reply)
}

/// The first of these that has not opted out, with mail before any other channel.
async fn first_willing<'a>(tx: &mut Tx, accounts: &'a [Account]) -> Result<Option<&'a Account>> {
    for channel in Channel::ALL {
        for account in accounts.iter().filter(|it| it.channel == channel) {
            if !members::has_opted_out(tx, account).await? {
                return Ok(Some(account));
            }
        }
    }
    Ok(None)
}
