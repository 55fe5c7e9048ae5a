//! Each scenario's map in mid-game, against `rsvg-convert` on the same SVG.

use crate::club::{Clubhouse, scenarios, succeed};
use crate::figures::{Times, heading};
use risorgimento::internals::{Audience, Sketch};
use std::process::Command;

const ROUNDS: usize = 5;
/// The middle of a battle, which has no set length.
const BATTLE_MESSAGES: usize = 15;

pub async fn run() -> anyhow::Result<()> {
    let club = Clubhouse::open(None).await?;
    let [svg, png] = ["map.svg", "map.png"].map(|name| club.folder.path().join(name));
    heading(
        "Scenario | Pixels | PNG | `rsvg-convert` | Running bot | Times as fast | New ground \
         | `map`, cold | Times as fast",
    );
    for (id, scenario) in scenarios()? {
        let turns = scenario.heading().turns.filter(|_| scenario.rules() == "operational");
        let game = club.played(&scenario, turns.map_or(BATTLE_MESSAGES, |it| it as usize)).await?;
        let stored = club.referee.read_game(&game).await?;
        let sketch = Sketch::of(&stored, Audience::Public);
        let draw = || sketch.draw(&*scenario)?.png();
        let [mut first, mut warm, mut rsvg, mut command] = [(); 4].map(|()| Times::default());
        let bytes = first.time(draw)?.len();
        let picture = sketch.draw(&*scenario)?;
        std::fs::write(&svg, picture.svg())?;
        for _ in 0..ROUNDS {
            rsvg.time(|| succeed(Command::new("rsvg-convert").arg(&svg).arg("-o").arg(&png)))?;
            command.time(|| succeed(club.program().args(["map", &game, "-o"]).arg(&png)))?;
            warm.time(draw)?;
        }
        let [first, warm, rsvg, command] = [first, warm, rsvg, command].map(|it| it.median());
        println!(
            "| {id} | {} × {} | {} KB | {rsvg:.0} ms | {warm:.1} ms | {:.1} | {first:.0} ms \
             | {command:.0} ms | {:.1} |",
            picture.width,
            picture.height,
            bytes.div_ceil(1000),
            rsvg / warm,
            rsvg / command,
        );
    }
    Ok(())
}
