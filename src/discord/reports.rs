//! A letter as a public post.

use super::bot::Bot;
use super::buttons::live_buttons;
use super::markdown::{dress, escape, length};
use super::post::Post;
use super::venue::PostedGame;
use crate::outbox::Parcel;
use crate::report::{Kind, Letter, Part};
use anyhow::Result;
use serde_json::json;
use serenity::all::{RoleId, UserId};

/// The parts that say what has happened.
const NEWS: [Part; 2] = [Part::News, Part::Summary];
/// It leaves room for the rest of the lead.
const LONGEST_NEWS: usize = 1_400;

/// Whom a post notifies.
#[derive(Default)]
pub struct Pings {
    pub players: Vec<UserId>,
    pub moderators: Vec<UserId>,
    pub role: Option<RoleId>,
}

fn is_challenge(game: &PostedGame, letter: &Letter) -> bool {
    letter.kind == Kind::Invitation && !game.state.is_over()
}

/// A challenge has a briefing in its place, and a long speech goes below.
fn news(game: &PostedGame, letter: &Letter) -> Option<String> {
    let lines: Vec<_> = letter.body.only(&NEWS).iter().filter_map(dress).collect();
    Some(lines.join("\n"))
        .filter(|news| !is_challenge(game, letter) && length(news) <= LONGEST_NEWS)
}

/// What stands above the picture, which is all that a notification shows.
pub fn lead(bot: &Bot, game: &PostedGame, letter: &Letter, pings: &Pings) -> Result<String> {
    let current = letter.step == game.step() && !game.state.is_over();
    let news = news(game, letter).unwrap_or_default();
    let facts = json!({
        "headline": escape(&letter.headline),
        "news": news,
        "calls": pings.players,
        "moderators": pings.moderators,
        "role": pings.role,
        "due": letter.due.map(|due| due.as_second()),
        "challenge": is_challenge(game, letter),
        "asking": current && !game.state.controls.proposals.is_empty(),
        "draw_offered": current && game.draw_offer().is_some(),
        "seats": game.seats(),
        "thread": game.venue.thread,
    });
    let lead = bot.markup("lead", facts)?;
    // A club's own wording may be older than `news`.
    Ok(if lead.contains(&news) { lead } else { format!("{lead}\n{news}") })
}

pub fn compose(bot: &Bot, game: &PostedGame, parcel: &Parcel, pings: &Pings) -> Result<Post> {
    let letter = &parcel.letter;
    let is_report = letter.kind == Kind::Report;
    let mut left_out = if is_report { vec![Part::Forces, Part::Reply] } else { Vec::new() };
    left_out.extend(news(game, letter).iter().flat_map(|_| NEWS));
    let post = Post::new(lead(bot, game, letter, pings)?)
        .blocks(&letter.body.without(&left_out))
        .map(parcel.map.clone())
        .files(if is_report { &parcel.files } else { &[] });
    let is_late = letter.kind == Kind::Invitation && game.state.has_started();
    let rows = if is_late { Vec::new() } else { live_buttons(&bot.labels, game) };
    Ok(rows.into_iter().fold(post, Post::buttons))
}
