//! `club`: the club's requests, in the words that mail takes.

use super::output::Output;
use crate::channel::Account;
use crate::club::{self, Asker, Command};
use crate::dice::Hash;
use crate::referee::Referee;
use anyhow::{Context, anyhow};
use std::num::NonZeroU64;

#[derive(clap::Args)]
pub struct Args {
    /// Such as: members, offers, or name Anna [default: a list of the requests]
    words: Vec<String>,
    /// The member for whom you ask: a mail address or `discord:USER_ID`
    #[arg(long = "as", value_name = "MEMBER", value_parser = Account::parse)]
    member: Option<Account>,
    /// The Discord server that is meant [default: the club by mail]
    #[arg(long, value_name = "ID")]
    server: Option<NonZeroU64>,
    /// The text channel of that server in which games are posted
    #[arg(long, value_name = "ID", requires = "server")]
    channel: Option<NonZeroU64>,
}

pub async fn club(referee: &Referee, args: Args) -> anyhow::Result<Output> {
    let text = if args.words.is_empty() { "club".to_owned() } else { args.words.join(" ") };
    let unknown =
        || format!("\"{text}\" is no request to the club; `risorgimento club` lists them");
    let command = Command::read(&text).with_context(unknown)?.map_err(|why| anyhow!(why))?;
    let asker = Asker {
        account: args.member,
        scope: args.server.map(|id| id.to_string()).unwrap_or_default(),
        venue: args.channel.map(Account::discord),
        ..Asker::host()
    };
    let reply = club::run(referee, &Hash::random()?.to_string(), &asker, &command).await?;
    let reply = reply.context("that request has been handled before")?;
    Ok(Output::letter(&reply.letter, reply.data))
}
