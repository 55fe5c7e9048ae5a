//! Whole campaigns: the computer's time over each turn, and `verify`'s over the record.

use crate::club::{Clubhouse, succeed};
use crate::figures::{Times, heading};
use anyhow::{Context, Error};
use risorgimento::internals::{Effort, Scenario, Seeded, bundled, computer};
use std::sync::Arc;

const CAMPAIGNS: [&str; 4] = ["lombardy-1848", "lombardy-1859", "venetia-1866", "garibaldi-1860"];
const GAMES: usize = 2;
const ROUNDS: usize = 9;

pub async fn run() -> anyhow::Result<()> {
    let club = Clubhouse::open(None).await?;
    heading(
        "Scenario | A turn, median | Slowest | Lines | `verify`, first line | A quarter | Half \
         | Whole",
    );
    for id in CAMPAIGNS {
        let (scenario, mut turns, mut records) = (bundled(id)?, Times::default(), Vec::new());
        for _ in 0..GAMES {
            records.push(play(&club, &scenario, &mut turns).await?);
        }
        let longest = records.iter().max_by_key(|record| record.len()).context("no record")?;
        let lines: Vec<_> = longest.split_inclusive('\n').collect();
        let (median, slowest) = (turns.median(), turns.percentile(100));
        print!("| {id} | {median:.1} ms | {slowest:.1} ms | {} |", lines.len());
        for count in [1, lines.len() / 4, lines.len() / 2, lines.len()] {
            print!(" {:.0} ms |", verifying(&club, &lines[..count].concat())?.median());
        }
        println!();
    }
    Ok(())
}

/// The record of a game with the computer's orders on both sides.
async fn play(
    club: &Clubhouse,
    scenario: &Arc<dyn Scenario>,
    turns: &mut Times,
) -> anyhow::Result<String> {
    let (game, opponent) =
        (club.begin(scenario).await?, computer(&**scenario).map_err(Error::msg)?);
    let table =
        async || club.referee.read_game(&game).await?.table.context("the game has not begun");
    let mut now = table().await?;
    while let Some(seat) = now.to_move() {
        let turn = now.board.status().turns_begun;
        let (mut mind, mut thinking) =
            (opponent.mind(Effort::NORMAL, Seeded::new(1, turn.into())), Times::default());
        while now.to_move() == Some(seat) && now.board.status().turns_begun == turn {
            let text = thinking.time(|| mind.message(now.board.view())).map_err(Error::msg)?;
            club.submit(&club.message(&game, scenario.side(seat), text).await?).await?;
            now = table().await?;
        }
        turns.0.push(thinking.0.iter().sum());
    }
    club.record(&game).await
}

fn verifying(club: &Clubhouse, record: &str) -> anyhow::Result<Times> {
    let (file, mut times) = (club.folder.path().join("record.jsonl"), Times::default());
    std::fs::write(&file, record)?;
    for _ in 0..ROUNDS {
        times.time(|| succeed(club.program().arg("verify").arg(&file)))?;
    }
    Ok(times)
}
