//! The command line.

mod files;
mod output;
mod scenarios;
mod simulate;
mod verify;

use crate::report::Templates;
use clap::Parser;
use output::Output;
use std::path::PathBuf;
use std::process::ExitCode;

/// A referee for wargames played by mail and chat, with dice that anyone can check.
#[derive(Parser)]
#[command(name = "risorgimento", version)]
struct Cli {
    /// Print one JSON value
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List, show and check scenarios
    #[command(subcommand)]
    Scenario(scenarios::Command),
    /// Check every die and every result in a game's record
    Verify(verify::Args),
    /// Adjudicate a case: a scenario with scripted dice and orders
    Rule { case: PathBuf },
    /// Play games in memory and count the wins
    Simulate(simulate::Args),
}

/// Runs the `risorgimento` program with this process's arguments.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let templates = Templates::bundled();
    let output = match cli.command {
        Command::Scenario(command) => scenarios::scenario(command),
        Command::Verify(args) => verify::verify(&templates, &args),
        Command::Rule { case } => scenarios::rule(&templates, &case),
        Command::Simulate(args) => simulate::simulate(&args),
    };
    output.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        },
        |output| output.print(cli.json),
    )
}
