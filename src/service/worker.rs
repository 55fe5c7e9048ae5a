//! The one loop of all background work.

use std::time::Duration;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

/// Runs `step` until told to stop, and lets a step in hand finish. A step says whether it found
/// work. If it found none, or failed, the loop rests for `rest`, or until `news` changes.
pub async fn work<F: Future<Output = anyhow::Result<bool>>>(
    what: &str,
    rest: Duration,
    mut news: Option<watch::Receiver<()>>,
    stop: &CancellationToken,
    mut step: impl FnMut() -> F,
) {
    while !stop.is_cancelled() {
        match step().await {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => tracing::error!("cannot {what}: {error:#}"),
        }
        let woken = async {
            match &mut news {
                Some(news) => drop(news.changed().await),
                None => std::future::pending().await,
            }
        };
        stop.run_until_cancelled(tokio::time::timeout(rest, woken)).await;
    }
}
