//! The memory of the real `serve`, on a database of 10,000 games.
//!
//! Turns are stored from here, as `mail deliver` would store them, faster than `serve` can draw their
//! maps, compose their mail and write it to a folder.

use crate::club::Clubhouse;
use crate::figures::{heading, megabytes};
use anyhow::ensure;
use std::process::Stdio;
use std::time::{Duration, Instant};

const GAMES: usize = 10_000;
const TURNS: usize = 500;
const PATIENCE: Duration = Duration::from_secs(90);

pub async fn run() -> anyhow::Result<()> {
    let club = Clubhouse::open(None).await?;
    let games = club.fill(GAMES).await?;
    let mut bot = club.program().arg("serve").stderr(Stdio::null()).spawn()?;
    let measured = measure(&club, &games, bot.id()).await;
    bot.kill()?;
    bot.wait()?;
    measured
}

async fn measure(club: &Clubhouse, games: &[String], bot: u32) -> anyhow::Result<()> {
    tokio::time::sleep(Duration::from_secs(2)).await;
    let (idle, began) = (megabytes(bot, "VmRSS")?, Instant::now());
    for game in &games[..TURNS] {
        if let Some(turn) = club.next_turn(game).await? {
            club.submit(&turn).await?;
        }
    }
    while !club.app.outbox.waiting().await?.is_empty() {
        ensure!(began.elapsed() < PATIENCE, "serve has not emptied the outbox");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    let seconds = began.elapsed().as_secs_f64();
    let letters = std::fs::read_dir(club.folder.path().join("outbox"))?.count();
    tokio::time::sleep(Duration::from_secs(2)).await;
    let (peak, after) = (megabytes(bot, "VmHWM")?, megabytes(bot, "VmRSS")?);
    let files = megabytes(bot, "RssFile")?;
    heading("Load | Idle | Peak | Idle afterwards | Of that, the program's file");
    println!(
        "| {letters} letters in {seconds:.0} s | {idle:.0} MB | {peak:.0} MB | {after:.0} MB \
         | {files:.0} MB |"
    );
    Ok(())
}
