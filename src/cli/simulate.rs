//! `simulate`: many games in memory.

use super::{Output, files};
use crate::dice::Seeded;
use crate::rules::{Outcome, Seat};
use anyhow::anyhow;
use serde_json::json;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in id or a file
    scenario: String,
    #[arg(long, default_value_t = 100)]
    games: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn simulate(args: &Args) -> anyhow::Result<Output> {
    let scenario = files::scenario(&args.scenario)?;
    let (mut wins, mut draws, mut decisions) = ([0u64; 2], 0u64, 0);
    let began = Instant::now();
    for game in 0..args.games {
        let playout = scenario.play_out(&mut Seeded::new(args.seed, game));
        let playout = playout.map_err(|why| anyhow!("game {}: {why}", game + 1))?;
        decisions += playout.decisions;
        match playout.outcome {
            Outcome::Won(seat) => wins[seat] += 1,
            Outcome::Draw => draws += 1,
        }
    }
    let seconds = began.elapsed().as_secs_f64();
    let [a, b] = Seat::BOTH.map(|seat| format!("{} {}", scenario.side(seat), wins[seat]));
    let games = args.games;
    Ok(Output::new(
        format!("{games} games: {a}, {b}, drawn {draws}. {decisions} decisions in {seconds:.2} s."),
        json!({
            "games": games, "decisions": decisions, "seconds": seconds,
            "wins": scenario.by_side(|seat| wins[seat]), "draws": draws,
        }),
    ))
}
