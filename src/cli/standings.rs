//! `standings`: the ratings, their workings, and one member's record.

use super::output::Output;
use crate::channel::Account;
use crate::club::roster::Naming::Addresses;
use crate::club::{self, standings};
use crate::referee::Referee;
use crate::store::{Tx, members};
use anyhow::{Context, Result};
use serde_json::json;
use std::num::NonZeroU64;

#[derive(clap::Args)]
pub struct Args {
    /// Show this player's record: a mail address or `discord:USER_ID`
    player: Option<String>,
    /// Show only their games against this player
    opponent: Option<String>,
    /// List every rated game, with the ratings that it led to
    #[arg(long, conflicts_with = "player")]
    workings: bool,
    /// Only this Discord server's members and games [default: all]
    #[arg(long, value_name = "ID")]
    server: Option<NonZeroU64>,
}

pub async fn member(tx: &mut Tx, typed: &str) -> Result<i64> {
    let account = Account::parse(typed).map_err(anyhow::Error::msg)?;
    let member = members::find(tx, &account).await?;
    Ok(member.with_context(|| format!("{account} is not a member"))?.id)
}

pub async fn standings(referee: &Referee, args: &Args) -> Result<Output> {
    club::results::count_all(&referee.store).await?;
    let (tx, server) = (&mut referee.store.read().await?, args.server.map(|id| id.to_string()));
    let scope = server.as_deref();
    let (template, json) = match (&args.player, &args.opponent) {
        (Some(player), Some(opponent)) => {
            let members = [member(tx, player).await?, member(tx, opponent).await?];
            let met = standings::head_to_head(tx, members, scope, Addresses).await?;
            ("head_to_head", json!(met))
        }
        (Some(player), None) => {
            let member = member(tx, player).await?;
            ("career", json!(standings::career(tx, member, scope, Addresses).await?))
        }
        _ if args.workings => return workings(tx, scope).await,
        _ => {
            let all = standings::standings(tx, scope, Addresses).await?;
            let facts = json!({ "members": all.len(), "standings": all });
            let letter = referee.templates.club_letter("standings", false, facts)?;
            return Ok(Output::letter(&letter, json!(all)));
        }
    };
    Ok(Output::letter(&referee.templates.club_letter(template, false, json.clone())?, json))
}

async fn workings(tx: &mut Tx, scope: Option<&str>) -> Result<Output> {
    let steps = standings::workings(tx, scope, Addresses).await?;
    let line = |step: &standings::Step| {
        let standings::Step { game, players: [a, b], points: [x, y], ratings: [r, s], .. } = step;
        let day = step.ended.strftime("%F");
        format!("{day}  {game}  {a} {x} - {y} {b}  now {r:.1} and {s:.1}\n")
    };
    let text = match steps.as_slice() {
        [] => "No game has been rated yet.".to_owned(),
        steps => steps.iter().map(line).collect(),
    };
    Ok(Output::new(text, json!(steps)))
}
