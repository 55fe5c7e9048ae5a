//! What a witness on loopback adds to a turn: from the orders until their dice are stored.

use crate::club::Clubhouse;
use crate::figures::{Times, heading};
use anyhow::Context;
use risorgimento::internals::bundled;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const TURNS: usize = 200;

pub async fn run() -> anyhow::Result<()> {
    let other = Clubhouse::open(None).await?;
    let mut command = other.program();
    command.args(["witness", "--listen", "127.0.0.1:0", "--host", "anyone", "--json"]);
    let mut witness = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let measured = measure(&mut witness).await;
    witness.kill()?;
    witness.wait()?;
    measured
}

async fn measure(witness: &mut Child) -> anyhow::Result<()> {
    let mut log = String::new();
    BufReader::new(witness.stderr.as_mut().context("no log")?).read_line(&mut log)?;
    let log: serde_json::Value = serde_json::from_str(&log)?;
    let url = format!("http://{}", log["address"].as_str().context("no address")?);
    let club = Clubhouse::open(None).await?;
    let witness = club.referee.meet_witness(&url.parse().map_err(anyhow::Error::msg)?).await?;
    heading("Scenario | No witness, median | p99 | Witness, median | p99 | Added, median");
    for id in ["custoza-1866", "lombardy-1848"] {
        let scenario = bundled(id)?;
        let mut series = [None, Some(&witness)].map(|it| (it, None::<String>, Times::default()));
        // The two take turns, so that whatever else the machine does falls on both alike.
        while series.iter().any(|(.., times)| times.0.len() < TURNS) {
            for (witness, game, times) in &mut series {
                let id = match game.take() {
                    Some(id) => id,
                    None => club.begin_with(&scenario, witness.cloned()).await?,
                };
                let Some(turn) = club.next_turn(&id).await? else { continue };
                let spent =
                    async || anyhow::Ok(club.referee.read_game(&id).await?.progress.dice.spent);
                let (before, began) = (spent().await?, Instant::now());
                club.submit(&turn).await?;
                if witness.is_some() {
                    club.referee.ask_witness(&id).await?;
                }
                let took = began.elapsed();
                times.0.extend((spent().await? > before).then_some(took));
                *game = Some(id);
            }
            // Well within the witness's limit on how often it is asked.
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let [(.., plain), (.., witnessed)] = &series;
        let added = witnessed.median() - plain.median();
        println!("| {id} | {} | {} | {added:.1} ms |", plain.cells(), witnessed.cells());
    }
    Ok(())
}
