//! Work that only one of the processes on a database does at a time.

use super::Referee;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// A process that dies is relieved after this long.
const TERM: Duration = Duration::from_secs(9);

impl Referee {
    /// Runs `work` whenever this process holds the claim on it, until told to stop. Two may overlap
    /// for a moment, so the work must bear being done twice.
    pub async fn while_claiming<F: Future<Output = ()>>(
        &self,
        name: &str,
        stop: &CancellationToken,
        work: impl Fn(CancellationToken) -> F,
    ) {
        if !self.store.is_shared() {
            return work(stop.clone()).await;
        }
        let rest = || tokio::time::sleep(TERM / 3);
        while !stop.is_cancelled() {
            if self.claim(name, TERM).await {
                tracing::info!("this process has the {name}");
                let lost = stop.child_token();
                let renew = async {
                    while lost.run_until_cancelled(rest()).await.is_some()
                        && self.claim(name, TERM).await
                    {}
                    lost.cancel();
                };
                tokio::join!(work(lost.clone()), renew);
                self.claim(name, Duration::ZERO).await;
            }
            stop.run_until_cancelled(rest()).await;
        }
    }

    pub(super) async fn claim(&self, name: &str, term: Duration) -> bool {
        let now = self.now().as_millisecond();
        let claimed = async {
            let mut tx = self.store.begin().await?;
            let held = tx.claim(name, &self.process, now, now + term.as_millis() as i64).await?;
            tx.commit().await.map(|()| held)
        };
        claimed
            .await
            .inspect_err(|error| tracing::error!("cannot claim the {name}: {error}"))
            .unwrap_or(false)
    }
}
