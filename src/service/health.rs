//! Whether the bot and its links to the outside work. Time in which they do not counts against nobody.

use crate::referee::Referee;
use crate::store::service::{Mark, add_outage};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A gap between heartbeats longer than this, in milliseconds, is an outage.
const SILENCE: i64 = 5 * 60 * 1000;

/// How long another process's word of a dead link stands, if it says no more.
const STILL_AILING: i64 = 75 * 1000;

pub struct Health {
    referee: Arc<Referee>,
    /// Tells this process from others on the same database.
    process: String,
    /// Each link that is down, and why.
    down: Mutex<BTreeMap<String, String>>,
}

/// What a `serve` last said of itself.
#[derive(Serialize, Deserialize)]
pub struct Heartbeat {
    pub at: Timestamp,
    pub down: BTreeMap<String, String>,
    process: String,
}

impl Health {
    pub fn new(referee: Arc<Referee>, process: String) -> Self {
        Self { referee, process, down: Mutex::default() }
    }

    fn down(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.down.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes whether a link, such as "imap", works.
    pub fn set_link(&self, link: &str, state: Result<(), String>) {
        match state {
            Ok(()) if self.down().remove(link).is_some() => {
                tracing::info!("{link} is working again")
            }
            Err(why) if self.down().insert(link.to_owned(), why.clone()).is_none() => {
                tracing::warn!("{link} is down: {why}");
            }
            _ => {}
        }
    }

    pub fn is_down(&self, link: &str) -> bool {
        self.down().contains_key(link)
    }

    pub async fn last_heartbeat(&self) -> anyhow::Result<Option<Heartbeat>> {
        let mark = Mark::Health.get(&mut self.referee.store.read().await?).await?;
        Ok(mark.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// To be called about once a minute: notes any outage, then has the referee act on the clocks.
    pub async fn beat(&self) -> anyhow::Result<()> {
        let beat = Heartbeat {
            at: self.referee.now(),
            down: self.down().clone(),
            process: self.process.clone(),
        };
        let now = beat.at.as_millisecond();
        // A link that is down for another process is down for the players.
        let ailing = |other: Heartbeat| {
            other.process != self.process
                && !other.down.is_empty()
                && now - other.at.as_millisecond() < STILL_AILING
        };
        if self.last_heartbeat().await?.is_some_and(ailing) {
            return Ok(());
        }
        let mut tx = self.referee.store.begin().await?;
        Mark::Health.set(&mut tx, &serde_json::to_string(&beat)?).await?;
        if !beat.down.is_empty() {
            return tx.commit().await;
        }
        let last = Mark::Heartbeat.number(&mut tx).await?.unwrap_or(0);
        if now - last > SILENCE {
            add_outage(&mut tx, last, now).await?;
        }
        Mark::Heartbeat.set(&mut tx, &now.to_string()).await?;
        tx.commit().await?;
        self.referee.check_clocks().await
    }
}
