//! `backup` and `restore`.

use super::files;
use super::output::Output;
use crate::backup::{self, Restored};
use crate::game::record;
use crate::referee::Referee;
use crate::store::games::Filter;
use serde_json::json;
use std::path::{Path, PathBuf};

const SQLITE: &[u8] = b"SQLite format 3";

pub async fn backup(referee: &Referee, database: &str, file: &Path) -> anyhow::Result<Output> {
    let real = |path: &Path| path.canonicalize().ok();
    let own = crate::store::sqlite_path(database).ok().as_deref().and_then(real);
    anyhow::ensure!(
        own.is_none() || own != real(file),
        "{} is the database itself",
        file.display()
    );
    let beginning = if file.is_file() { files::bytes(file, SQLITE.len())? } else { Vec::new() };
    anyhow::ensure!(
        beginning.is_empty() || beginning.starts_with(SQLITE),
        "{} exists and is not an earlier backup, so it is left alone",
        file.display()
    );
    backup::write(&referee.store, file).await?;
    let told = format!(
        "Wrote {}. It holds the coming dice and the hands, so keep it private.",
        file.display()
    );
    Ok(Output::new(told, json!({ "backup": file })))
}

#[derive(clap::Args)]
pub struct Restore {
    /// A file that `backup` wrote
    file: PathBuf,
    /// A player's copy of a record, from which that game catches up; give one for each game that you can
    #[arg(long, value_name = "FILE", num_args = 1..)]
    record: Vec<PathBuf>,
}

pub async fn restore(referee: &Referee, args: &Restore) -> anyhow::Result<Output> {
    let read =
        |path: &PathBuf| Ok((path.display().to_string(), files::text(path, record::MOST_BYTES)?));
    let records = args.record.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
    anyhow::ensure!(args.file.is_file(), "there is no file {}", args.file.display());
    let mut text = String::new();
    let mut replaced = None;
    if !referee.games(Filter::All).await?.is_empty() {
        let aside =
            args.file.with_added_extension(format!("replaced-{}", referee.now().as_millisecond()));
        backup::write(&referee.store, &aside).await?;
        text += &format!("What the database held until now is kept in {}.\n", aside.display());
        replaced = Some(aside);
    }
    let games = backup::restore(referee, &args.file, &records).await.inspect_err(|_| {
        // Nothing was replaced, so the copy would only be one more file of secrets.
        replaced.as_ref().map(std::fs::remove_file);
    })?;
    for Restored { game, caught_up, links_passed_over, unseated } in &games {
        let lines = caught_up
            .map_or("no record to catch up from".to_owned(), |n| format!("caught up {n} lines"));
        text += &format!("Game {game}: {lines}; {links_passed_over} links passed over.\n");
        for side in unseated {
            text += &format!(
                "  The {side} side had a new player. Seat them with `moderate {game} replace`.\n"
            );
        }
    }
    text += "Restored. Every code is replaced, and the players are told. Take a new backup now: \
             this one does not know which links have been passed over.";
    Ok(Output::new(text, json!({ "games": games, "replaced": replaced })))
}
