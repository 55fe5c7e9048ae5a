//! One message at a time: from its orders to its commit, and on to both reports with their maps.

use crate::club::{Clubhouse, Pigeonholes};
use crate::figures::{Times, heading};
use risorgimento::internals::{Request, Scenario, Source, bundled, read};
use std::sync::Arc;
use std::time::{Duration, Instant};

const MESSAGES: usize = 200;
/// A slow scenario stops short of that.
const PATIENCE: Duration = Duration::from_secs(25);
const STORED_GAMES: usize = 10_000;

/// A file's text, some words in it, and the words to put in their place.
type Edit = (&'static str, &'static str, &'static str);

/// A scenario, the messages in a usual game of it, and the change that lets it go on and on.
const SCENARIOS: [(&str, usize, Option<Edit>); 3] = [
    (
        "calatafimi",
        30,
        Some((include_str!("../../scenarios/calatafimi.toml"), "medals = ", "medals = 9")),
    ),
    (
        "custoza-1866",
        10,
        Some((include_str!("../../scenarios/custoza-1866.toml"), "\nturns = ", "\nturns = 9")),
    ),
    // Its map follows the armies, so some messages must draw new ground.
    ("lombardy-1848", 50, None),
];

pub async fn run() -> anyhow::Result<()> {
    let (quiet, busy) = (Clubhouse::open(None).await?, Clubhouse::open(None).await?);
    busy.fill(STORED_GAMES).await?;
    heading(
        "Scenario | Case | Stored, median | p99 | Both reports, median | p99 \
         | Median against usual | p99 against usual | Last reports, median",
    );
    for (id, usual, endless) in SCENARIOS {
        let mut series = vec![
            Series::new("usual", &quiet, bundled(id)?, 0, usual),
            Series::new("10,000 games stored", &busy, bundled(id)?, 0, usual),
        ];
        if let Some((text, old, new)) = endless {
            let scenario = read(&Source::new(id, text.replace(old, new)))?;
            series.push(Series::new("ten times as long", &quiet, scenario, 9 * usual, 2 * usual));
        }
        // The cases take turns, so that whatever else the machine does falls on all alike.
        let began = Instant::now();
        for _ in (0..MESSAGES).take_while(|_| began.elapsed() < PATIENCE) {
            for series in &mut series {
                series.measure().await?;
            }
        }
        for Series { case, stored, reported, closed, .. } in &series {
            let [median, p99] =
                [50, 99].map(|at| reported.percentile(at) / series[0].reported.percentile(at));
            let (stored, reported) = (stored.cells(), reported.cells());
            let closed = if closed.0.is_empty() {
                "-".to_owned()
            } else {
                format!("{:.0} ms", closed.median())
            };
            println!(
                "| {id} | {case} | {stored} | {reported} | {median:.2} | {p99:.2} | {closed} |"
            );
        }
    }
    Ok(())
}

/// Games one after another. Each is played unwatched for `skipped` messages, then timed for `timed`.
struct Series<'a> {
    case: &'static str,
    club: &'a Clubhouse,
    scenario: Arc<dyn Scenario>,
    skipped: usize,
    timed: usize,
    game: String,
    left: usize,
    stored: Times,
    reported: Times,
    /// The last reports of a game, which also bring its replay page.
    closed: Times,
}

impl<'a> Series<'a> {
    fn new(
        case: &'static str,
        club: &'a Clubhouse,
        scenario: Arc<dyn Scenario>,
        skipped: usize,
        timed: usize,
    ) -> Self {
        let (stored, reported, closed) = Default::default();
        Self {
            case,
            club,
            scenario,
            skipped,
            timed,
            game: String::new(),
            left: 0,
            stored,
            reported,
            closed,
        }
    }

    async fn next_turn(&mut self) -> anyhow::Result<Request> {
        loop {
            if self.left > 0
                && let Some(turn) = self.club.next_turn(&self.game).await?
            {
                self.left -= 1;
                return Ok(turn);
            }
            self.game = self.club.played(&self.scenario, self.skipped).await?;
            self.left = self.timed;
            // A real game's last report would have had its map drawn.
            let (report, _) = self.club.referee.show(&self.game, None, "").await?;
            self.club.app.outbox.packer.map(&report).await?;
        }
    }

    async fn measure(&mut self) -> anyhow::Result<()> {
        let (turn, post) = (self.next_turn().await?, Pigeonholes::default());
        let (reports, began) = (post.expect(&self.game), Instant::now());
        self.club.submit(&turn).await?;
        self.stored.0.push(began.elapsed());
        let ready = async { reports.await.map(|()| began.elapsed()) };
        let (ready, ()) = tokio::try_join!(ready, self.club.app.outbox.send_due(&post))?;
        let ended = self.club.referee.read_game(&self.game).await?.progress.ending.is_some();
        if ended { &mut self.closed } else { &mut self.reported }.0.push(ready);
        Ok(())
    }
}
