//! Reading the arguments, and handing them to their command.

use super::output::{Log, Output, tell};
use super::settings::{self, Settings};
use super::{
    backup, club, demo, doctor, files, games, mail, moderate, play, scenarios, serve, simulate,
    standings, table, tournament, verify, views, witness,
};
use crate::report::Templates;
use clap::{CommandFactory, Parser};
use futures_util::FutureExt;
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// A referee for wargames played by mail and chat, with dice that anyone can check.
#[derive(Parser)]
#[command(name = "risorgimento", version)]
pub(super) struct Cli {
    #[command(flatten)]
    places: settings::Places,
    /// Print one JSON value
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Play short games by mail, with no set-up, and verify them
    Demo(demo::Args),
    /// Write a commented settings file
    Init,
    /// Test the settings, and name the fix for each failure
    Doctor {
        /// Only ask whether `serve` is alive and its channels are up, as a health check does
        #[arg(long)]
        health: bool,
    },
    #[command(flatten)]
    Stored(Stored),
    /// Play against the computer, in the terminal or with --web in a browser
    Play(play::Args),
    /// Take in a message, see how one would be read, or retry the outbox
    #[command(subcommand)]
    Mail(mail::Command),
    /// List, show and check scenarios
    #[command(subcommand)]
    Scenario(scenarios::Command),
    /// Check every die and every result in a game's record, or in a tournament's archive
    Verify(verify::Args),
    /// Look up one of the errata's tables
    #[command(subcommand)]
    Table(table::Command),
    /// Adjudicate a case: a scenario with scripted dice and orders
    Rule { case: PathBuf },
    /// Play games in memory and count the wins
    Simulate(simulate::Args),
    /// Write the built-in templates into a folder, to reword or translate
    Templates { folder: PathBuf },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// The commands that use the database.
#[derive(clap::Subcommand)]
enum Stored {
    /// Run the bot: every configured channel, the deadlines and the outbox
    Serve,
    /// Be the witness of other hosts' dice, on a database of its own
    Witness(witness::Args),
    /// Print the public key with which this database signs
    Key,
    /// Start a game
    New(games::New),
    /// Give orders
    Order(games::Order),
    /// Show the position and what may be ordered
    Show(views::Show),
    /// Draw the map
    Map(views::Map),
    /// Tell the story of a game so far
    Log(views::Show),
    /// List the games, and whom each waits for
    Games,
    /// Print a game's record
    Export(views::Export),
    /// Pause, resume, extend, change terms, replace, roll back, forfeit or adjourn
    Moderate(moderate::Args),
    /// Ask the club for its members or its offers, or ask on a member's behalf
    Club(club::Args),
    /// Show the members' ratings, or one member's results
    Standings(standings::Args),
    /// Hold a round-robin tournament
    #[command(subcommand)]
    Tournament(tournament::Command),
    /// Copy the database, even while the bot runs
    Backup { file: PathBuf },
    /// Return to a backup without using any die twice
    Restore(backup::Restore),
}

/// Runs the `risorgimento` program with this process's arguments.
pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // It may quote an argument.
        Err(misuse) if misuse.use_stderr() => {
            tell(misuse.to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let as_json = cli.json;
    let serving = matches!(cli.command, Command::Stored(Stored::Serve | Stored::Witness(_)));
    start_log(if serving { Level::INFO } else { Level::WARN }, as_json);
    let output = dispatch(cli).unwrap_or_else(|error| {
        let error = crate::store::explain(&error);
        tell(&format!("error: {error}"));
        Output::new("", json!({ "error": error })).faulty_if(true)
    });
    output.print(as_json)
}

/// Only this program's own lines: a library's might hold a password or a message.
fn start_log(level: Level, as_json: bool) {
    let lines =
        tracing_subscriber::fmt::layer().with_writer(|| Log).with_ansi(false).with_target(false);
    let lines = match as_json {
        true => lines.json().flatten_event(true).boxed(),
        false => lines.boxed(),
    };
    let own = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    // It fails only if the caller has set up a log already.
    tracing_subscriber::registry().with(lines).with(own).try_init().ok();
}

fn dispatch(Cli { places, json, command }: Cli) -> anyhow::Result<Output> {
    match command {
        Command::Demo(args) => block_on(demo::demo(&args)),
        Command::Mail(command) => block_on(mail::mail(command, &places)),
        Command::Init => places.init(),
        Command::Doctor { health: true } => block_on(doctor::health(&places.settings()?)),
        Command::Doctor { health: false } => block_on(doctor::doctor(&places.settings()?)),
        Command::Stored(command) => block_on(stored(command, &places.settings()?, json)),
        Command::Play(args) => block_on(play::play(&places, &args, json)),
        Command::Scenario(command) => scenarios::scenario(command),
        Command::Verify(args) => verify::verify(&places.settings()?.templates()?, &args),
        Command::Table(command) => table::table(command),
        Command::Rule { case } => scenarios::rule(&Templates::bundled(), &case),
        Command::Completions { shell } => Ok(completions(shell)),
        Command::Simulate(args) => simulate::simulate(&args),
        Command::Templates { folder } => files::write_templates(&folder),
    }
}

async fn stored(command: Stored, settings: &Settings, as_json: bool) -> anyhow::Result<Output> {
    let app = settings.open().await?;
    let referee = &*app.referee;
    let writes_letters = matches!(
        command,
        Stored::New(_)
            | Stored::Order(_)
            | Stored::Show(_)
            | Stored::Moderate(_)
            | Stored::Club(_)
            | Stored::Restore(_)
            | Stored::Tournament(_)
    );
    let output = match command {
        Stored::Serve => serve::serve(&app, settings).await,
        Stored::Witness(args) => witness::witness(&referee.store, &args).await,
        Stored::Key => witness::key(referee).await,
        Stored::New(args) => games::new(referee, &args).await,
        Stored::Order(args) => games::order(referee, args).await,
        Stored::Show(args) => views::show(referee, &args).await,
        Stored::Map(args) => views::map(referee, &args).await,
        Stored::Log(args) => views::log(referee, &args).await,
        Stored::Backup { file } => backup::backup(referee, &settings.database, &file).await,
        Stored::Restore(args) => backup::restore(referee, &args).await,
        Stored::Club(args) => club::club(referee, args).await,
        Stored::Standings(args) => standings::standings(referee, &args).await,
        Stored::Tournament(command) => tournament::tournament(referee, &command).await,
        Stored::Games => views::games(referee).await,
        Stored::Export(args) => views::export(referee, &args, as_json).await,
        Stored::Moderate(args) => moderate::moderate(referee, args).await,
    };
    if writes_letters {
        tournament::follow_up(referee).await;
        mail::send_queued(&app, settings).await;
    }
    app.close().await;
    output
}

fn completions(shell: clap_complete::Shell) -> Output {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    let script = String::from_utf8_lossy(&script);
    Output::new(script.clone(), json!({ "script": script }))
}

/// Boxed, so that the runtime is compiled for one type of future.
fn block_on(command: impl Future<Output = anyhow::Result<Output>>) -> anyhow::Result<Output> {
    tokio::runtime::Runtime::new()?.block_on(command.boxed_local())
}
