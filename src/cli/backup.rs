//! `backup` and `restore`.

use super::files;
use super::output::Output;
use crate::backup::{self, Restoration, Restored};
use crate::game::record;
use crate::referee::Referee;
use crate::store::games;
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
        "Wrote {}. It holds the coming dice, the hands and your signing key, so keep it private.",
        file.display()
    );
    Ok(Output::new(told, json!({ "backup": file })))
}

#[derive(clap::Args)]
pub struct Restore {
    /// A file that `backup` wrote
    file: PathBuf,
    /// A player's copy of a record, from which that game catches up; give both players' if you can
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
    if !games::ids(&mut referee.store.read().await?).await?.is_empty() {
        let aside =
            args.file.with_added_extension(format!("replaced-{}", referee.now().as_millisecond()));
        backup::write(&referee.store, &aside).await?;
        text += &format!("What the database held until now is kept in {}.\n", aside.display());
        replaced = Some(aside);
    }
    let Restoration { games, lost } =
        backup::restore(referee, &args.file, &records).await.inspect_err(|_| {
            // Nothing was replaced, so the copy would only be one more file of secrets.
            replaced.as_ref().map(std::fs::remove_file);
        })?;
    for restored in &games {
        let Restored { game, newer, caught_up, links_passed_over, unseated, differing, .. } =
            restored;
        let lines = match caught_up {
            _ if *newer => "made after the backup, and kept".to_owned(),
            Some(lines) => format!("caught up {lines} lines"),
            None => "no record to catch up from".to_owned(),
        };
        text += &format!("Game {game}: {lines}; {links_passed_over} links passed over.\n");
        for copy in differing {
            let (file, shared) = (&copy.file, copy.shared);
            text += &match copy.lines > shared {
                true => format!(
                    "  {file} differs: nothing else bears out what it has after line {shared}, so that was not taken.\n"
                ),
                false => format!("  {file} stops at line {shared}, short of another copy.\n"),
            };
        }
        if restored.awaits_witness {
            text += "  Its witness has not answered. `serve` keeps asking, and the game goes on when it does.\n";
        }
        if let asks @ 1.. = restored.asks_passed_over {
            text += &format!(
                "  The witness had given dice for {asks} more of its messages. They are passed over, and every verdict on the game will say so.\n"
            );
        }
        for side in unseated {
            text += &format!(
                "  The {side} side had a new player. Seat them with `moderate {game} replace`.\n"
            );
        }
    }
    for game in &lost {
        text += &format!(
            "Game {game} is lost: the backup does not hold it, and it cannot be had whole from the database. Tell its players.\n"
        );
    }
    text += "Restored. Every code is replaced, and the players are told. Take a new backup now: \
             this one does not know which links have been passed over.";
    Ok(Output::new(text, json!({ "games": games, "lost": lost, "replaced": replaced })))
}
