//! Random play on one core. A decision is: list the legal ones, pick one, apply it.

use crate::club::scenarios;
use crate::figures::heading;
use risorgimento::internals::Seeded;
use std::time::{Duration, Instant};

const EACH: Duration = Duration::from_millis(500);

pub fn run() -> anyhow::Result<()> {
    heading("Scenario | Rules | Decisions a second");
    for (id, scenario) in scenarios()? {
        let (began, mut decisions) = (Instant::now(), 0);
        for game in (0..).take_while(|_| began.elapsed() < EACH) {
            let playout = scenario.play_out(&mut Seeded::new(1, game));
            decisions += playout.map_err(anyhow::Error::msg)?.decisions;
        }
        let rate = decisions as f64 / began.elapsed().as_secs_f64();
        println!("| {id} | {} | {rate:.0} |", scenario.rules());
    }
    Ok(())
}
