//! Work that only one of the processes on a database does at a time.

use crate::referee::Referee;
use crate::store::service::lease;
use std::sync::Arc;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// A process that dies is relieved after this long.
const TERM: Duration = Duration::from_secs(9);

pub struct Leases {
    referee: Arc<Referee>,
    /// Tells this process from others on the same database.
    process: String,
}

impl Leases {
    pub fn new(referee: Arc<Referee>, process: String) -> Self {
        Self { referee, process }
    }

    /// Runs `work` whenever this process holds the lease on it, until told to stop. Two may overlap
    /// for a moment, so the work must bear being done twice.
    pub async fn while_holding<F: Future<Output = ()>>(
        &self,
        name: &str,
        stop: &CancellationToken,
        work: impl Fn(CancellationToken) -> F,
    ) {
        if !self.referee.store.is_shared() {
            return work(stop.clone()).await;
        }
        let rest = || tokio::time::sleep(TERM / 3);
        while !stop.is_cancelled() {
            if self.take(name, TERM).await {
                tracing::info!("this process has the {name}");
                let lost = stop.child_token();
                let renew = async {
                    while lost.run_until_cancelled(rest()).await.is_some()
                        && self.take(name, TERM).await
                    {}
                    lost.cancel();
                };
                tokio::join!(work(lost.clone()), renew);
                self.take(name, Duration::ZERO).await;
            }
            stop.run_until_cancelled(rest()).await;
        }
    }

    pub async fn take(&self, name: &str, term: Duration) -> bool {
        let now = self.referee.now().as_millisecond();
        let taken = async {
            let mut tx = self.referee.store.begin().await?;
            let held =
                lease(&mut tx, name, &self.process, now, now + term.as_millis() as i64).await?;
            tx.commit().await.map(|()| held)
        };
        taken
            .await
            .inspect_err(|error| tracing::error!("cannot claim the {name}: {error}"))
            .unwrap_or(false)
    }
}
