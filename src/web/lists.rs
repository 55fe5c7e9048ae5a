//! My games, and the moderator's desk.

use crate::channel::Player;
use crate::referee::{
    ActionDetails, Link, Moderator, ModeratorAction, OpenGame, Referee, Ruling, denied,
};
use crate::report::Part;
use crate::store::games::{Filter, Stage};
use crate::store::members;
use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_LISTED: usize = 100;

/// A moderator's form, as it was filled in.
#[derive(Deserialize)]
pub struct Act {
    game: String,
    verb: String,
    reason: String,
    side: Option<String>,
    time: Option<String>,
    player: Option<String>,
    line: Option<String>,
}

/// Those that wait for the holder come first, the soonest due at the top.
pub async fn games(referee: &Referee, link: &Link) -> Result<Value> {
    let (holder, scope) = link.member(referee)?;
    let mut games = referee.games(Filter::PlayedBy(holder)).await?;
    games.retain(|game| is_seen_from(scope, &game.scope));
    games.sort_by_key(|game| game.stage == Stage::Ended);
    let mut listed = Vec::new();
    for summary in games.into_iter().take(MOST_LISTED) {
        let state = OpenGame::read(referee, &summary.game).await?.state;
        let Ok(seat) = state.seat_of(holder) else { continue };
        let due = state.deadline().filter(|_| !state.clock_stands()).map(|it| it.due);
        let mut facts = json!(summary);
        facts["side"] = state.side_name(seat).into();
        facts["against"] = state.seats[seat.other()].name().into();
        (facts["awaited"], facts["due"]) = (state.awaits(seat).into(), json!(due));
        listed.push(((!state.awaits(seat), state.is_over(), due.is_none(), due), facts));
    }
    listed.sort_by_key(|(rank, _)| *rank);
    let games: Vec<_> = listed.into_iter().map(|(_, facts)| facts).collect();
    let member = members::find(&mut referee.store.read().await?, holder).await?;
    let name = member.map(|member| member.shown_name());
    Ok(json!({ "page": "games", "games": games, "name": name, "by_mail": holder.gets_letters() }))
}

/// A server is shown no other server's games.
fn is_seen_from(scope: Option<&str>, games_scope: &str) -> bool {
    games_scope.is_empty() || scope.is_none_or(|scope| scope == games_scope)
}

/// The secret of a link to the holder's seat.
pub async fn open(referee: &Referee, link: &Link, game: &str) -> Result<Value> {
    let (holder, scope) = link.member(referee)?;
    let OpenGame { row, state, .. } = OpenGame::read(referee, game).await?;
    ensure!(is_seen_from(scope, &row.scope), denied("that game is not on your server"));
    let grant = state.grant(state.seat_of(holder)?);
    Ok(json!({ "secret": referee.mint(Some(holder), &grant).await? }))
}

/// Fails with `Denied` unless the desk may see this game.
async fn moderator_of(referee: &Referee, link: &Link, game: &str) -> Result<Moderator> {
    let (moderator, scope) = link.moderator(referee)?;
    let OpenGame { row, state, .. } = OpenGame::read(referee, game).await?;
    ensure!(scope.is_none_or(|it| it == row.scope), denied("that game is not on your server"));
    let why = "you cannot moderate a game that you play in";
    ensure!(!moderator.plays_in(&state.seats), denied(why));
    Ok(moderator)
}

/// The running games that the moderator does not play in, those in trouble first.
pub async fn desk(referee: &Referee, link: &Link) -> Result<Value> {
    let ((moderator, scope), troubles) = (link.moderator(referee)?, referee.troubles().await?);
    let is_own = |(_, it): &(String, Player)| moderator.accounts.iter().any(|own| it.is(own));
    let games = referee.games(scope.map_or(Filter::All, Filter::InScope)).await?.into_iter();
    let games = games.filter(|game| !game.players.iter().any(is_own));
    let mut games: Vec<_> = games.filter_map(|it| Some((troubles.get(&it.game)?, it))).collect();
    games.sort_by_key(|(troubles, _)| troubles.is_empty());
    let listed = games.iter().take(MOST_LISTED).map(|(troubles, summary)| {
        let mut facts = json!(summary);
        facts["troubles"] = json!(troubles);
        facts["sides"] = summary.players.iter().map(|(side, _)| side.as_str()).collect();
        facts
    });
    let listed: Vec<_> = listed.collect();
    Ok(json!({ "page": "desk", "name": moderator.name, "games": listed, "count": games.len() }))
}

pub async fn review(referee: &Referee, link: &Link, game: &str) -> Result<Value> {
    moderator_of(referee, link, game).await?;
    let letter = referee.review(game).await?;
    let words = letter.body.only(&[Part::News, Part::Messages, Part::Seal]);
    Ok(json!({ "headline": letter.headline, "words": words }))
}

pub async fn rule(referee: &Referee, link: &Link, id: &str, act: Act) -> Result<Value> {
    let moderator = moderator_of(referee, link, &act.game).await?;
    let details = ActionDetails {
        side: act.side.as_deref(),
        time: act.time.as_deref(),
        player: act.player.as_deref().map(Player::parse).transpose().map_err(denied)?,
        line: act.line.as_deref().filter(|line| !line.is_empty()),
    };
    let action = ModeratorAction::read(&act.verb, details).map_err(denied)?;
    let ruling = Ruling { game: act.game, action, reason: act.reason };
    let report = referee.moderate(&format!("desk {id}"), &moderator, &ruling).await?;
    Ok(json!({ "headline": report.map(|letter| letter.headline) }))
}
