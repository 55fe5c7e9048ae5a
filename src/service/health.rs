//! Whether the bot and its channels work. Time in which they do not counts against nobody.

use crate::channel::Channel;
use crate::referee::Referee;
use crate::store::evidence::{self, BRIEF};
use crate::store::service::Mark;
use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How long another process's word of a dead link stands, in milliseconds, if it says no more.
const STILL_AILING: i64 = 75 * 1000;
/// Evidence that takes longer than this to come shows that its channel was not being read.
const SLOW_EVIDENCE: i64 = 15 * 60 * 1000;

pub struct Health {
    referee: Arc<Referee>,
    /// Tells this process from others on the same database.
    process: String,
    /// Each link that is down.
    down: Mutex<BTreeMap<String, Fault>>,
}

#[derive(Clone)]
struct Fault {
    why: String,
    since: i64,
    /// The channel whose players cannot be heard meanwhile.
    deafens: Option<Channel>,
}

/// What a `serve` last said of itself.
#[derive(Serialize, Deserialize)]
pub struct Heartbeat {
    pub at: Timestamp,
    /// Each link that is down, and why.
    pub down: BTreeMap<String, String>,
    process: String,
}

impl Health {
    pub fn new(referee: Arc<Referee>, process: String) -> Self {
        Self { referee, process, down: Mutex::default() }
    }

    fn down(&self) -> MutexGuard<'_, BTreeMap<String, Fault>> {
        self.down.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes whether a link by which a channel's messages come in, such as "imap", works.
    /// While it does not, the clocks of that channel's players stand still.
    pub fn set_incoming(&self, channel: Channel, link: &str, state: Result<(), String>) {
        self.set_link(Some(channel), link, state);
    }

    /// Notes whether letters can leave. That stops no clock: a letter that waits stops its own reader's.
    pub fn set_outgoing(&self, link: &str, state: Result<(), String>) {
        self.set_link(None, link, state);
    }

    fn set_link(&self, deafens: Option<Channel>, link: &str, state: Result<(), String>) {
        let mut down = self.down();
        match (state, down.remove(link)) {
            (Ok(()), None) => {}
            (Ok(()), Some(_)) => tracing::info!("{link} is working again"),
            (Err(why), earlier) => {
                if earlier.is_none() {
                    tracing::warn!("{link} is down: {why}");
                }
                let now = self.referee.now().as_millisecond();
                let since = earlier.map_or(now, |fault| fault.since.min(now));
                down.insert(link.to_owned(), Fault { why, since, deafens });
            }
        }
    }

    pub fn is_down(&self, link: &str) -> bool {
        self.down().contains_key(link)
    }

    /// Since when a pass or a forfeit has waited for `read_through` on this channel, if one does.
    pub async fn evidence_wanted(&self, channel: Channel) -> Result<Option<Timestamp>> {
        let wanted =
            Mark::EvidenceWanted(channel).number(&mut self.referee.store.read().await?).await?;
        Ok(wanted.map(Timestamp::from_millisecond).transpose()?)
    }

    /// Says that every message which reached the channel before this time has been handled.
    pub async fn read_through(&self, channel: Channel, time: Timestamp) -> Result<()> {
        let (now, time) = (self.referee.now().as_millisecond(), time.as_millisecond());
        let mut tx = self.referee.store.begin().await?;
        let last = Mark::ReadThrough(channel).number(&mut tx).await?.filter(|last| *last <= now);
        let wanted = Mark::EvidenceWanted(channel).number(&mut tx).await?;
        if let Some(wanted) = wanted {
            // Nobody can say when it broke, so all the time since it last worked is given back.
            if now - wanted > SLOW_EVIDENCE {
                evidence::add_downtime(&mut tx, Some(channel), last.unwrap_or(0), now).await?;
            }
            if wanted <= time || wanted > now {
                Mark::EvidenceWanted(channel).clear(&mut tx).await?;
            }
        }
        Mark::ReadThrough(channel)
            .set(&mut tx, &time.min(now).max(last.unwrap_or(0)).to_string())
            .await?;
        tx.commit().await
    }

    pub async fn last_heartbeat(&self) -> Result<Option<Heartbeat>> {
        let mark = Mark::Health.get(&mut self.referee.store.read().await?).await?;
        Ok(mark.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// To be called about once a minute: notes any downtime, then has the referee act on the clocks.
    pub async fn beat(&self) -> Result<()> {
        let (at, down) = (self.referee.now(), self.down().clone());
        let now = at.as_millisecond();
        // `doctor` should hear of a link that is down for any process.
        let ailing = self.last_heartbeat().await?.is_some_and(|other| {
            let recent = (0..STILL_AILING).contains(&(now - other.at.as_millisecond()));
            other.process != self.process && !other.down.is_empty() && recent
        });
        let mut tx = self.referee.store.begin().await?;
        let last = Mark::Heartbeat.number(&mut tx).await?.unwrap_or(0);
        if now - last > BRIEF {
            evidence::add_downtime(&mut tx, None, last, now).await?;
        } else if last - now > BRIEF {
            tracing::warn!("the system clock has gone back, and the deadlines follow it");
            evidence::forget_after(&mut tx, now).await?;
        }
        Mark::Heartbeat.set(&mut tx, &now.to_string()).await?;
        for fault in
            down.values().filter(|fault| fault.deafens.is_some() && now - fault.since > BRIEF)
        {
            evidence::add_downtime(&mut tx, fault.deafens, fault.since, now).await?;
        }
        if !ailing {
            let down = down.into_iter().map(|(link, fault)| (link, fault.why)).collect();
            let beat = Heartbeat { at, down, process: self.process.clone() };
            Mark::Health.set(&mut tx, &serde_json::to_string(&beat)?).await?;
        }
        tx.commit().await?;
        self.referee.check_clocks().await
    }
}
