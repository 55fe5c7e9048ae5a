//! Starting a game by mail, in such a way that the bot cannot be used to pester anyone.

use super::envelope::{Envelope, games_of};
use super::limits::{Limit, count, send_within};
use super::replies::answer_unreadable;
use crate::channel::{Account, Channel, Player};
use crate::club::split_fog;
use crate::dice::Secrets;
use crate::game::record::Witness;
use crate::orders::{Line, Name};
use crate::referee::{
    Challenge, Club, Denied, Issued, NewGame, OpenGame, Purpose, Referee, Terms, codes, denied,
};
use crate::registry;
use crate::report::{Kind, Letter, one_line};
use crate::store::games::Stage;
use crate::store::{Tx, members, seats};
use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::json;
use std::sync::LazyLock;

static TERM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i),?\s(deadline|bank|on[ _-]expiry)(:|\s)").expect("a fixed pattern")
});

/// Splits `deadline TIME`, `bank TIME` and `on expiry ACT` from the opponent whom they follow.
fn read_terms(text: &str, mut terms: Terms) -> Result<(&str, Terms), String> {
    let mut parts = TERM.split(text);
    let opponent = parts.next().unwrap_or_default();
    for (name, value) in TERM.captures_iter(text).zip(parts) {
        let value = value.trim_matches([' ', ',']);
        terms = match name[1].to_lowercase().as_str() {
            "deadline" => terms.with(Some(value), None)?,
            "bank" => terms.with_bank(Some(value))?,
            _ => terms.with(None, Some(value.parse()?))?,
        };
    }
    Ok((opponent, terms))
}

/// `new SCENARIO as SIDE against ADDRESS`, and any terms that are not to be the club's.
fn read_challenge(text: &str, from: &Account, club: &Club) -> Result<Challenge, String> {
    let (text, fog) = split_fog(text);
    let line = Line::new(1, &text);
    let mut words = line.words();
    words.next();
    words.eat("game");
    let scenario = Name::of(words.until(&["as", "against"])).typed;
    words.eat("as");
    words.eat("the");
    let side = Name::of(words.until(&["against"])).typed;
    if scenario.is_empty() || side.is_empty() || !words.eat("against") {
        return Err("write it as \"new SCENARIO as SIDE against ADDRESS\"".to_owned());
    }
    let (opponent, terms) = read_terms(words.free_text(), club.terms)?;
    let opponent = Player::parse(opponent.trim_start_matches("the "))?;
    if opponent.is(from) || (!opponent.is_computer() && opponent.channel() != Some(Channel::Mail)) {
        return Err("the opponent must be someone else's mail address, or \"computer\"".to_owned());
    }
    if opponent.account().is_some_and(|account| club.is_own(account)) {
        return Err("that is the referee's own address. To play against the referee, write \"against computer\"".to_owned());
    }
    let bundled = registry::bundled(&scenario).map_err(|why| why.to_string())?;
    let bundled = registry::with_fog(bundled, fog)?;
    if opponent.is_computer() {
        registry::computer(&*bundled).map_err(|why| why.to_string())?;
    }
    Ok(Challenge { seat: bundled.seat(&side)?, scenario, opponent, terms, fog })
}

const NOT_ALLOWED: &str =
    "the host does not let this address start games by mail; ask them to start one for you";

/// Anyone can forge a sender, so nothing is begun until a code has come back from that address.
pub async fn ask_to_confirm(mail: Envelope<'_>, request: &str, allowed: bool) -> Result<()> {
    let (referee, Some(mut tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    let letter = match read_challenge(request, mail.from, &referee.club) {
        _ if !allowed => not_started(referee, NOT_ALLOWED)?,
        Err(why) => not_started(referee, &why)?,
        Ok(challenge) => {
            let scenario = registry::bundled(&challenge.scenario)?;
            let facts = json!({
                           "title": one_line(&scenario.heading().title),
                           "side": scenario.heading().sides[challenge.seat].name,
                           "opponent": match &challenge.opponent {
            Player::Computer(effort) => format!("the computer, on {effort}"),
            person => person.to_string(),
            },
                           "fog": challenge.fog,
                       });
            let code = codes::issue(&mut tx, mail.from, &Purpose::NewGame(challenge)).await?;
            let letter = referee.templates.letter(Kind::Notice, "mail/confirm", facts)?;
            Letter { code: Some(code.to_string()), draft: vec!["confirm".to_owned()], ..letter }
        }
    };
    let known = !games_of(&mut tx, mail.from).await?.is_empty()
        && !members::has_opted_out(&mut tx, mail.from).await?;
    let limit = match letter.code {
        Some(_) if !known => Limit::Newcomer,
        _ => Limit::for_requests(known),
    };
    send_within(referee, &mut tx, mail.from, limit, letter).await?;
    tx.commit().await
}

fn not_started(referee: &Referee, why: &str) -> Result<Letter> {
    referee.templates.letter(Kind::Refusal, "mail/not-started", json!({ "why": why }))
}

/// A block with the code of a challenge, or with the one that undoes `stop`.
pub async fn confirm(mail: Envelope<'_>, issued: &Issued, text: &str, allowed: bool) -> Result<()> {
    let agreed = match Line::new(1, text).verb() {
        "confirm" | "yes" | "approve" | "join" | "new" | "resume" => true,
        "decline" | "no" => false,
        "stop" => return stop(mail).await,
        _ => {
            let why = "This code takes only \"confirm\" or \"decline\".";
            return answer_unreadable(mail, issued, why, &[]).await;
        }
    };
    let witness = match &issued.purpose {
        Purpose::NewGame(challenge) if agreed && allowed => {
            mail.referee.witness_for(&*challenge.scenario().map_err(denied)?, None).await
        }
        _ => Ok(None),
    };
    let witness = match witness {
        Err(why) if why.is::<Denied>() => {
            let why = format!(
                "The game cannot start yet, since {why}. Send \"confirm\" again later, or tell the host."
            );
            return answer_unreadable(mail, issued, &why, &[]).await;
        }
        witness => witness?,
    };
    let (referee, Some(mut tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    ensure!(codes::retire(&mut tx, &issued.code).await?, denied("that code is spent"));
    let letter = match &issued.purpose {
        _ if !agreed => return tx.commit().await,
        Purpose::NewGame(_) if !allowed => not_started(referee, NOT_ALLOWED)?,
        Purpose::NewGame(challenge) => match objection(mail, &mut tx, &challenge.opponent).await? {
            Some(why) => not_started(referee, why)?,
            None => return invite(mail, tx, challenge, witness).await,
        },
        _ => {
            members::opt_in(&mut tx, mail.from).await?;
            referee.templates.letter(Kind::Notice, "mail/resumed", json!({}))?
        }
    };
    referee.send(&mut tx, mail.from, &letter).await?;
    tx.commit().await
}

async fn objection(
    mail: Envelope<'_>,
    tx: &mut Tx,
    opponent: &Player,
) -> Result<Option<&'static str>> {
    let (referee, from, to) = (mail.referee, &mail.from.address, opponent.account());
    for account in to.into_iter().chain([mail.from]) {
        if members::has_opted_out(tx, account).await? {
            return Ok(Some("one of the two addresses has asked for no mail from this referee"));
        }
    }
    Ok(if to.is_some() && members::invited_in_vain(tx, from, opponent.address()).await? {
        Some(
            "your last invitation to that address has not led to a game, so no other is sent. They may invite you, or the host may start the game",
        )
    } else if count(referee, tx, from, Limit::NewGames).await?.is_none() {
        Some("you have started as many games today as one address may")
    } else if to.is_some()
        && count(referee, tx, opponent.address(), Limit::Invitations).await?.is_none()
    {
        Some("that address has had as many invitations today as one may")
    } else {
        None
    })
}

async fn invite(
    mail: Envelope<'_>,
    tx: Tx,
    challenge: &Challenge,
    witness: Option<Witness>,
) -> Result<()> {
    let Challenge { seat, opponent, terms, .. } = challenge;
    let mut players = [opponent.clone(), opponent.clone()];
    players[*seat] = Player::Person(mail.from.clone());
    let new =
        NewGame { witness, ..NewGame::new(challenge.scenario().map_err(denied)?, players, *terms) };
    let mut open = OpenGame::create(mail.referee, tx, new, Secrets::random()?).await?;
    members::add_invitation(&mut open.tx, &mail.from.address, opponent.address(), &open.row.id)
        .await?;
    open.commit().await
}

/// Ends invitations and spectators' reports to an address. The games that it plays go on.
/// It needs no code, so its one answer brings a code that undoes it.
pub async fn stop(mail: Envelope<'_>) -> Result<()> {
    let (referee, Some(mut tx)) = (mail.referee, mail.begin().await?) else { return Ok(()) };
    if !members::has_opted_out(&mut tx, mail.from).await? {
        let games = games_of(&mut tx, mail.from).await?;
        let playing = games.iter().any(|game| game.turn > 0 && game.stage != Stage::Ended);
        let code = Some(codes::issue(&mut tx, mail.from, &Purpose::Resume).await?.to_string());
        let letter = referee.templates.letter(
            Kind::Notice,
            "mail/stopped",
            json!({ "playing": playing }),
        )?;
        let letter = Letter { code, draft: vec!["resume".to_owned()], ..letter };
        send_within(referee, &mut tx, mail.from, Limit::for_requests(playing), letter).await?;
        members::opt_out(&mut tx, mail.from).await?;
        seats::drop_watcher(&mut tx, mail.from).await?;
    }
    tx.commit().await
}

/// Whether a code is for a seat in a game that has not started.
pub async fn is_invitation(referee: &Referee, issued: &Issued) -> Result<bool> {
    let Purpose::Seat { game, .. } = &issued.purpose else { return Ok(false) };
    Ok(referee.find_game(&mut referee.store.read().await?, game).await?.stage == Stage::Inviting)
}
