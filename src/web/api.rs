//! What a page may ask with its link. Only `draft`, `give`, `open`, `share`, `club`, `rule`, `renew` and
//! `send_games` change anything, and the page makes those calls only at a tap.

use super::board::{self, Overlay};
use super::lists::{self, Act};
use super::{choices, club};
use crate::referee::{Given, Link, Look, Referee, Sending, Shown, denied, sitting};
use crate::report::{Grant, Part};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    /// The page that the link opens.
    Page,
    Stamp,
    /// The map as it was after this line.
    Ground {
        line: Option<u32>,
    },
    Overlay {
        overlay: Overlay,
    },
    /// The forecast for the last of these lines.
    Forecast {
        lines: Vec<String>,
    },
    /// The menu to which these choices lead, after those lines.
    Menu {
        lines: Vec<String>,
        path: Vec<usize>,
    },
    Past {
        line: u32,
    },
    Papers,
    Draft {
        step: u32,
        revision: u32,
        text: String,
    },
    /// `id` is the same on every attempt.
    Give {
        id: String,
        step: u32,
        sending: Sending,
    },
    Renew,
    SendGames,
    /// The address by which anyone may watch.
    Share,
    Open {
        game: String,
    },
    /// A request to the club, in its own words.
    Club {
        id: String,
        text: String,
    },
    Scenarios,
    Review {
        game: String,
    },
    Rule {
        id: String,
        act: Act,
    },
}

impl Call {
    /// What it costs beyond the least, in twentieths of a second of the caller's allowance.
    pub fn weight(&self) -> u32 {
        match self {
            Self::Stamp => 0,
            Self::Past { .. } | Self::Papers | Self::Review { .. } | Self::Ground { .. } => 8,
            Self::Menu { path, .. } => path.len().min(choices::LONGEST_PATH) as u32,
            Self::Renew | Self::SendGames | Self::Share | Self::Open { .. } => 20,
            Self::Club { .. } => 8,
            _ => 1,
        }
    }
}

/// Works on a game off the threads that serve other players.
async fn shown(
    referee: &Arc<Referee>,
    look: Look,
    show: impl FnOnce(&Referee, &Look) -> Result<Value> + Send + 'static,
) -> Result<Value> {
    let referee = Arc::clone(referee);
    tokio::task::spawn_blocking(move || show(&referee, &look)).await?
}

pub async fn answer(referee: &Arc<Referee>, link: Link, call: Call) -> Result<Value> {
    let (look, whole_look) = (Look::of(referee, &link), Look::with_record(referee, &link));
    let hotseat = matches!(link.grant, Grant::Hotseat { .. });
    let is_local = link.holder.is_none();
    let page = move |referee: &Referee, look: &Look| {
        let mut page = board::page(referee, look)?;
        (page["hotseat"], page["local"]) = (hotseat.into(), is_local.into());
        Ok(page)
    };
    match call {
        Call::Page => match link.grant {
            Grant::Games | Grant::ServerGames { .. } => lists::games(referee, &link).await,
            Grant::Desk | Grant::ServerDesk { .. } => lists::desk(referee, &link).await,
            _ => shown(referee, look.await?, page).await,
        },
        Call::Stamp => {
            look.await.map(|it| json!({ "stamp": it.stamp, "revision": it.draft.revision }))
        }
        Call::Ground { line } => {
            let look = if line.is_some() { whole_look.await? } else { look.await? };
            shown(referee, look, move |_, look| board::ground(look, line)).await
        }
        Call::Overlay { overlay } => {
            shown(referee, look.await?, move |_, look| board::overlay(look, overlay)).await
        }
        Call::Forecast { lines } => {
            let tell =
                move |it: &Referee, look: &Look| Ok(json!(board::forecast(it, look, &lines)?));
            shown(referee, look.await?, tell).await
        }
        Call::Menu { lines, path } => {
            shown(referee, look.await?, move |_, look| choices::along(look, &lines, &path)).await
        }
        Call::Past { line } => {
            shown(referee, whole_look.await?, move |it, look| board::past(it, look, line)).await
        }
        Call::Papers => shown(referee, whole_look.await?, board::papers).await,
        Call::Draft { step, revision, text } => {
            let seen = Shown { step: Some(step), revision: Some(revision) };
            sitting::redraft(referee, &link, seen, &text).await?;
            shown(referee, look.await?, board::redrafted).await
        }
        Call::Give { id, step, sending } => {
            Ok(match sitting::give(referee, &link, &id, step, sending).await? {
                Given::Repeated => json!({}),
                Given::Returned(letter) => json!({ "returned": letter.whole() }),
                Given::Accepted { receipt, look, successor } => json!({
                    "headline": receipt.headline,
                    "answer": receipt.body.part(Part::Answer),
                    "successor": successor,
                    "page": shown(referee, *look, page).await?,
                }),
            })
        }
        Call::Renew => link.renew(referee).await.map(|()| sent_to(&link)),
        Call::SendGames => {
            let plays = look.await?.audience.seat().is_some();
            let holder = link.holder.as_ref().filter(|_| plays);
            let holder = holder.ok_or_else(|| denied("this link is no member's seat"))?;
            let grant = match link.home_scope(referee).await? {
                _ if holder.gets_letters() => Grant::Games,
                scope if scope.is_empty() => return Err(denied("use /board page:games for that")),
                scope => Grant::ServerGames { scope, place: None, welcome: None },
            };
            referee.send_link(holder, grant).await.map(|()| sent_to(&link))
        }
        Call::Share => Ok(json!({ "url": link.for_spectators(referee).await? })),
        Call::Club { id, text } => club::ask(referee, &link, &id, &text).await,
        Call::Scenarios => Ok(tokio::task::spawn_blocking(|| club::SCENARIOS.clone()).await?),
        Call::Open { game } => lists::open(referee, &link, &game).await,
        Call::Review { game } => lists::review(referee, &link, &game).await,
        Call::Rule { id, act } => lists::rule(referee, &link, &id, act).await,
    }
}

/// It names the channel and not the address, since the asker may be anyone.
fn sent_to(link: &Link) -> Value {
    json!({ "by": link.holder.as_ref().map(|it| it.channel) })
}
