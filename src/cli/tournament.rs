//! `tournament`: running one from the host's command line, where a player is their address.

use super::files;
use super::games::Conditions;
use super::output::Output;
use super::standings::member;
use crate::channel::{Account, Channel};
use crate::club::roster::Naming;
use crate::club::tournament::{self, Listed, NewTournament, Tournament};
use crate::referee::Referee;
use crate::store::tournaments::Phase;
use crate::store::{Tx, members};
use anyhow::{Result, ensure};
use serde_json::json;
use std::num::NonZeroU64;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a round robin in which each pair plays both sides, or open one for entries
    New(New),
    /// List the tournaments
    List,
    /// Show a tournament's table and its games
    Show(Named),
    /// Enter players in a tournament that has not started
    Add {
        #[command(flatten)]
        named: Named,
        #[arg(required = true)]
        players: Vec<String>,
    },
    /// Close the entries, and invite the players to their games
    Start(Named),
    /// Take a player out; they lose every game that is not decided
    Withdraw {
        #[command(flatten)]
        named: Named,
        player: String,
    },
    /// Remove a tournament that has not ended, and adjourn its games
    Cancel(Named),
    /// Write a finished tournament's archive, which `verify` checks
    Archive {
        #[command(flatten)]
        named: Named,
        /// [default: tournament-NAME.tar.gz]
        file: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct Named {
    name: String,
    /// The Discord server whose tournament it is, if several have that name
    #[arg(long, value_name = "ID")]
    server: Option<NonZeroU64>,
}

impl Named {
    async fn id(&self, tx: &mut Tx) -> Result<String> {
        let server = self.server.map(|id| id.to_string());
        tournament::named(tx, server.as_deref(), &self.name).await
    }

    async fn lock(&self, tx: &mut Tx) -> Result<Tournament> {
        let id = self.id(tx).await?;
        Tournament::lock(tx, &id).await
    }
}

#[derive(clap::Args)]
pub struct New {
    name: String,
    /// A built-in id (see `scenario list`) or a file
    #[arg(long, value_name = "ID")]
    scenario: String,
    /// Mail addresses or `discord:USER_ID`s. With none, it is opened for members to sign up
    #[arg(long, value_name = "ADDRESS", num_args = 1..)]
    player: Vec<String>,
    /// Leave it open for more entries, until `tournament start`
    #[arg(long)]
    open: bool,
    /// Play in rounds, and not all the games at once
    #[arg(long)]
    rounds: bool,
    #[command(flatten)]
    conditions: Conditions,
}

async fn enter(
    referee: &Referee,
    tx: &mut Tx,
    it: &mut Tournament,
    typed: &[String],
) -> Result<()> {
    // A list is often pasted with its commas, but one in quotes is part of a name.
    let listed = typed.iter().flat_map(|list| match Account::parse(list) {
        Ok(_) => vec![list.as_str()],
        Err(_) => list.split([',', ';']).filter(|it| !it.trim().is_empty()).collect(),
    });
    for player in listed.collect::<Vec<_>>() {
        let account = Account::parse(player).map_err(anyhow::Error::msg)?;
        ensure!(
            account.channel != Channel::Discord || it.format.venue.is_some(),
            "a player on Discord needs --server and --channel, to say where the games are posted"
        );
        let member = members::enrol(tx, &account).await?;
        it.enter(referee, tx, member.id, &account.to_string()).await?;
    }
    Ok(())
}

async fn new(referee: &Referee, args: &New) -> Result<String> {
    let conditions = &args.conditions;
    let scenario = conditions.scenario(&args.scenario)?;
    // It is met again for each round. This is to say at once if it cannot be.
    referee.witness_for(&*scenario, None).await?;
    let new = NewTournament {
        name: args.name.clone(),
        scenario,
        terms: conditions.terms(referee)?,
        in_rounds: args.rounds,
        scope: conditions.scope(),
        venue: conditions.venue(),
        noticeboard: None,
    };
    let mut tx = referee.store.begin().await?;
    let mut made = Tournament::create(referee, &mut tx, new).await?;
    enter(referee, &mut tx, &mut made, &args.player).await?;
    if !args.open && !args.player.is_empty() {
        made.start(&mut tx).await?;
    }
    tx.commit().await.map(|()| made.row.id)
}

pub async fn tournament(referee: &Referee, command: &Command) -> Result<Output> {
    tournament::keep_up(referee).await?;
    let store = &referee.store;
    let id = match command {
        Command::New(args) => new(referee, args).await?,
        Command::List => return list(referee).await,
        Command::Show(named) => named.id(&mut store.read().await?).await?,
        Command::Archive { named, file } => return archive(referee, named, file.clone()).await,
        Command::Add { named, .. }
        | Command::Start(named)
        | Command::Withdraw { named, .. }
        | Command::Cancel(named) => {
            let mut tx = store.begin().await?;
            let mut it = named.lock(&mut tx).await?;
            match command {
                Command::Add { players, .. } => enter(referee, &mut tx, &mut it, players).await?,
                Command::Withdraw { player, .. } => {
                    let member = member(&mut tx, player).await?;
                    it.withdraw(&mut tx, member, player).await?
                }
                Command::Cancel(_) => it.cancel(&mut tx).await?,
                _ => it.start(&mut tx).await?,
            }
            tx.commit().await?;
            if it.row.phase == Phase::Cancelled {
                let told = format!("{} is cancelled.", it.row.name);
                return Ok(Output::new(
                    told,
                    json!({ "name": it.row.name, "state": it.row.phase }),
                ));
            }
            it.row.id
        }
    };
    tournament::keep_up(referee).await?;
    let sheet = tournament::sheet(&mut store.read().await?, &id, Naming::Addresses).await?;
    let letter = tournament::letter(&referee.templates, &sheet, Listed::Everybodys, false)?;
    Ok(Output::letter(&letter, sheet.json()))
}

async fn list(referee: &Referee) -> Result<Output> {
    let all = tournament::list(&mut referee.store.read().await?, None).await?;
    let facts = json!({ "count": all.len(), "tournaments": all });
    let letter = referee.templates.club_letter("tournaments", false, facts)?;
    Ok(Output::letter(&letter, json!(all)))
}

async fn archive(referee: &Referee, named: &Named, file: Option<PathBuf>) -> Result<Output> {
    // The ending keeps a slip from writing it over a database or a record.
    let is_named_so = |file: &PathBuf| file.extension().is_some_and(|it| it == "gz" || it == "tgz");
    ensure!(file.as_ref().is_none_or(is_named_so), "the archive's name must end in .tar.gz");
    let id = named.id(&mut referee.store.read().await?).await?;
    let archive = tournament::archive(&referee.store, &id).await?;
    let file = file.unwrap_or(archive.file_name.into());
    files::write(&file, archive.bytes)?;
    let told = format!("Wrote {0}. Check it with `risorgimento verify {0}`.", file.display());
    Ok(Output::new(told, json!({ "file": file })))
}

/// After a command that may have ended a game. That stands, whatever fails here.
pub async fn follow_up(referee: &Referee) {
    if let Err(error) = tournament::keep_up(referee).await {
        tracing::error!("cannot bring the results up to date: {error:#}");
    }
}
