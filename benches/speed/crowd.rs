//! A thousand games in play, each sending its next turn. On PostgreSQL if `.ci/with-postgres` runs it.

use crate::club::{Clubhouse, Pigeonholes};
use crate::figures::{Times, heading, megabytes};
use futures_util::{StreamExt, TryStreamExt, stream};
use std::sync::Arc;
use std::time::Instant;
use tokio_util::sync::CancellationToken;

const GAMES: usize = 1000;
/// As soon as one message has both its reports, another arrives.
const IN_HAND: usize = 8;

pub async fn run() -> anyhow::Result<()> {
    let server = std::env::var("RISORGIMENTO_TEST_POSTGRES").ok();
    let database = if server.is_some() { "PostgreSQL" } else { "SQLite" };
    let club = Arc::new(Clubhouse::open(server.map(|url| format!("{url}/postgres"))).await?);
    let mut turns = Vec::new();
    for game in club.fill(GAMES).await? {
        turns.extend(club.next_turn(&game).await?.map(|turn| (game, turn)));
    }

    let (post, stop) = (Arc::new(Pigeonholes::default()), CancellationToken::new());
    let sender = tokio::spawn({
        let (club, post, stop) = (Arc::clone(&club), Arc::clone(&post), stop.clone());
        async move { club.app.outbox.keep_sending(&*post, &stop).await }
    });
    let began = Instant::now();
    let played = stream::iter(turns).map(|(game, turn)| {
        let (club, reports) = (Arc::clone(&club), post.expect(&game));
        let play = tokio::spawn(async move {
            let began = Instant::now();
            club.submit(&turn).await?;
            let stored = began.elapsed();
            reports.await.map(|()| (stored, began.elapsed()))
        });
        async { play.await? }
    });
    let (stored, reported): (Vec<_>, Vec<_>) =
        played.buffer_unordered(IN_HAND).try_collect().await?;
    let rate = stored.len() as f64 / began.elapsed().as_secs_f64();
    stop.cancel();
    sender.await?;

    heading(
        "Database | Turns a second | Stored, median | p99 | Both reports, median | p99 | Peak memory",
    );
    let (stored, reported) = (Times(stored).cells(), Times(reported).cells());
    let peak = megabytes(std::process::id(), "VmHWM")?;
    println!("| {database} | {rate:.0} | {stored} | {reported} | {peak:.0} MB |");
    Ok(())
}
