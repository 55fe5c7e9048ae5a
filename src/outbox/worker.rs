//! Handing each queued letter to its channel, and trying again if that fails.

use super::parcel::{Packer, Parcel};
use crate::channel::Channel;
use crate::referee::{OpenGame, Referee, mark_unreachable};
use crate::report::one_line;
use crate::service::{Health, work};
use crate::store::outbox::{self, Queued};
use crate::store::service::Mark;
use anyhow::Result;
use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use std::sync::Arc;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// A sender that dies holding a letter gives it up after this long; a live one renews its hold.
const HOLD: Duration = Duration::from_secs(15);
/// How often to look for letters that another process has queued, or whose back-off is over.
const POLL: Duration = Duration::from_secs(1);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30 * 60);
/// About five days of attempts.
const MOST_ATTEMPTS: i64 = 250;
const AT_ONCE: usize = 4;

#[derive(Debug)]
pub enum Undelivered {
    /// This letter may go later; the server may have said when.
    Later(String, Option<Duration>),
    /// Nothing can go at present, so no deadline runs.
    Down(String),
    Never(String),
}

/// A channel's way of sending.
pub trait Courier: Sync {
    fn channel(&self) -> Channel;
    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>>;
}

pub struct Outbox {
    referee: Arc<Referee>,
    health: Arc<Health>,
    pub packer: Packer,
}

fn link(channel: Channel) -> String {
    format!("sending by {}", channel.name())
}

impl Outbox {
    pub fn new(referee: Arc<Referee>, health: Arc<Health>) -> Self {
        Self { packer: Packer::new(Arc::clone(&referee)), referee, health }
    }

    /// The letters not yet sent, without their text.
    pub async fn waiting(&self) -> Result<Vec<Queued>> {
        outbox::waiting(&mut self.referee.store.read().await?).await
    }

    /// Makes the channel's failed letters due at once.
    pub async fn retry_now(&self, channel: Channel) -> Result<()> {
        let mut tx = self.referee.store.begin().await?;
        outbox::hasten(&mut tx, channel).await?;
        tx.commit().await
    }

    /// Spares the letters of a `serve` that died the rest of their hold, where there can be no other
    /// `serve`. One that a command is sending at this moment may then go twice, but is never lost.
    pub async fn open(&self) -> Result<()> {
        let mut tx = self.referee.store.begin().await?;
        let died = !self.referee.store.is_shared() && Mark::Serving.get(&mut tx).await?.is_some();
        let letters = if died { outbox::release(&mut tx).await? } else { 0 };
        if letters > 0 {
            tracing::info!(letters, "sending what was in hand when the bot last stopped");
        }
        Mark::Serving.set(&mut tx, "").await?;
        tx.commit().await
    }

    /// Says that `serve` has finished its letters, so that any still held are a command's.
    pub async fn close(&self) -> Result<()> {
        let mut tx = self.referee.store.begin().await?;
        Mark::Serving.clear(&mut tx).await?;
        tx.commit().await
    }

    /// Sends letters as they fall due, until told to stop. Those in hand are finished first.
    pub async fn keep_sending(&self, courier: &dyn Courier, stop: &CancellationToken) {
        let news = Some(self.referee.store.new_work());
        work("work the outbox", POLL, news, stop, || self.send_some(courier)).await;
    }

    /// Tries every letter that is due, once.
    pub async fn send_due(&self, courier: &dyn Courier) -> Result<()> {
        while self.send_some(courier).await? {}
        Ok(())
    }

    async fn send_some(&self, courier: &dyn Courier) -> Result<bool> {
        let (now, channel) = (self.referee.now().as_millisecond(), courier.channel());
        let due = outbox::due(&mut self.referee.store.read().await?, channel, now, 16).await?;
        // Another process may have sent the letter that failed here, and no clock runs while the link is down.
        if due.is_empty()
            && self.health.is_down(&link(channel))
            && self.waiting().await?.iter().all(|letter| letter.to.channel != channel)
        {
            self.health.set_link(&link(channel), Ok(()));
        }
        let sent = stream::iter(due).map(|queued| self.send(courier, queued));
        let sent: Vec<_> = sent.buffer_unordered(AT_ONCE).collect().await;
        sent.into_iter().try_fold(false, |_, sent| sent.map(|()| true))
    }

    async fn send(&self, courier: &dyn Courier, queued: Queued) -> Result<()> {
        let (store, Queued { id, to, game, .. }) = (&self.referee.store, &queued);
        let from_now =
            |wait: Duration| self.referee.now().as_millisecond() + wait.as_millis() as i64;
        let mut tx = store.begin().await?;
        if !outbox::claim(&mut tx, &queued, from_now(HOLD)).await? {
            return Ok(());
        }
        tx.commit().await?;

        let attempt = async { anyhow::Ok(courier.deliver(&self.pack(&queued).await?).await) };
        let keep_hold = async {
            loop {
                tokio::time::sleep(HOLD / 3).await;
                let mut tx = store.begin().await?;
                outbox::postpone(&mut tx, id, from_now(HOLD), &queued.error).await?;
                tx.commit().await?;
            }
        };
        let outcome = tokio::select! { outcome = attempt => outcome, failed = keep_hold => failed };
        let outcome =
            outcome.unwrap_or_else(|error| Err(Undelivered::Later(format!("{error:#}"), None)));

        let state =
            if let Err(Undelivered::Down(why)) = &outcome { Err(why.clone()) } else { Ok(()) };
        self.health.set_link(&link(to.channel), state);
        let back_off = (Duration::from_secs(2) * 2u32.pow(queued.attempts.clamp(0, 16) as u32))
            .min(LONGEST_BACK_OFF);
        let mut tx = store.begin().await?;
        let (why, wait) = match outcome {
            Err(Undelivered::Down(why)) => (why, back_off),
            Err(Undelivered::Later(why, wait)) if queued.attempts < MOST_ATTEMPTS => {
                (why, wait.unwrap_or(back_off))
            }
            Err(Undelivered::Later(why, _) | Undelivered::Never(why)) if !game.is_empty() => {
                outbox::remove(&mut tx, id).await?;
                let mut open = OpenGame::lock(&self.referee, tx, game).await?;
                mark_unreachable(&mut open.state, to, &why);
                return open.commit().await;
            }
            settled => {
                if let Err(Undelivered::Later(why, _) | Undelivered::Never(why)) = settled {
                    tracing::warn!("a letter cannot be delivered: {why}");
                }
                outbox::remove(&mut tx, id).await?;
                return tx.commit().await;
            }
        };
        tracing::warn!(letter = id, game, "not sent, and will be tried again: {why}");
        outbox::postpone(&mut tx, id, from_now(wait), &one_line(&why)).await?;
        tx.commit().await
    }

    async fn pack(&self, Queued { id, to, letter, queued_at, .. }: &Queued) -> Result<Parcel> {
        let (letter, queued_at) =
            (serde_json::from_str(letter)?, Timestamp::from_millisecond(*queued_at)?);
        let (files, map) = (self.packer.files(&letter).await?, self.packer.map(&letter).await?);
        Ok(Parcel { id: id.clone(), queued_at, to: to.clone(), letter, map, files })
    }
}
