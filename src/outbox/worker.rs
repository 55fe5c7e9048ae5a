//! Handing each queued letter to its channel, and trying again if that fails.

use super::parcel::{Packer, Parcel};
use crate::channel::Channel;
use crate::referee::Denied;
use crate::referee::{OpenGame, Referee, mark_unreachable};
use crate::report::{Letter, one_line};
use crate::service::{Health, work};
use crate::store::evidence::{self, BRIEF};
use crate::store::members;
use crate::store::outbox::{self, Queued};
use crate::store::service::Mark;
use anyhow::Result;
use futures_util::future::{BoxFuture, join_all};
use jiff::Timestamp;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

/// A sender that dies holding a letter gives it up after this long; a live one renews its hold.
const HOLD: Duration = Duration::from_secs(15);
/// How often to look for letters that another process has queued, or whose back-off is over.
const POLL: Duration = Duration::from_secs(1);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30 * 60);
/// A letter is given up only when past both: retries can be hastened, and the system clock can jump.
const MOST_ATTEMPTS: i64 = 250;
const LONGEST_WAIT: Duration = Duration::from_secs(5 * 24 * 3600);

#[derive(Debug)]
pub enum Undelivered {
    /// This letter may go later; the server may have said when. After days of that it is given up.
    Later(String, Option<Duration>),
    /// The fault is the sender's, though other letters may go. It is never given up.
    Held(String),
    /// Nothing can go at present.
    Down(String),
    Never(String),
}

/// A channel's way of sending.
pub trait Courier: Sync {
    fn channel(&self) -> Channel;
    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>>;

    /// How many letters it may have in hand. Each goes its own way, so a slow one holds up no other.
    fn at_once(&self) -> usize {
        4
    }
}

pub struct Outbox {
    referee: Arc<Referee>,
    health: Arc<Health>,
    pub packer: Packer,
    /// Keeps this process's senders from reaching for the same letter.
    taking: Mutex<()>,
}

fn link(channel: Channel) -> String {
    format!("sending by {}", channel.name())
}

impl Outbox {
    pub fn new(referee: Arc<Referee>, health: Arc<Health>) -> Self {
        Self {
            packer: Packer::new(Arc::clone(&referee)),
            referee,
            health,
            taking: Mutex::default(),
        }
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
        let sender = |_| {
            let news = Some(self.referee.store.new_work());
            work("work the outbox", POLL, news, stop, || self.send_next(courier))
        };
        join_all((0..courier.at_once()).map(sender)).await;
    }

    /// Tries every letter that is due, once.
    pub async fn send_due(&self, courier: &dyn Courier) -> Result<()> {
        let sender = |_| async {
            while self.send_next(courier).await? {}
            Ok(())
        };
        join_all((0..courier.at_once()).map(sender)).await.into_iter().collect()
    }

    fn after(&self, wait: Duration) -> i64 {
        self.referee.now().as_millisecond() + wait.as_millis() as i64
    }

    async fn take_next(&self, channel: Channel) -> Result<Option<Queued>> {
        let (_alone, store) = (self.taking.lock().await, &self.referee.store);
        loop {
            let due =
                outbox::next_due(&mut store.read().await?, channel, self.after(Duration::ZERO))
                    .await?;
            let Some(queued) = due else { return Ok(None) };
            let mut tx = store.begin().await?;
            if outbox::claim(&mut tx, &queued, self.after(HOLD)).await? {
                return tx.commit().await.map(|()| Some(queued));
            }
        }
    }

    /// Says whether there was a letter to try.
    async fn send_next(&self, courier: &dyn Courier) -> Result<bool> {
        let (store, channel) = (&self.referee.store, courier.channel());
        let Some(queued) = self.take_next(channel).await? else {
            // Another process may have sent the letter that failed here.
            if self.health.is_down(&link(channel))
                && self.waiting().await?.iter().all(|letter| letter.to.channel != channel)
            {
                self.health.set_outgoing(&link(channel), Ok(()));
            }
            return Ok(false);
        };
        let attempt = async {
            let parcel = self.pack(&queued).await?;

            anyhow::Ok(courier.deliver(&parcel).await.map(|()| parcel.letter.report_step()))
        };
        let keep_hold = async {
            loop {
                tokio::time::sleep(HOLD / 3).await;
                let mut tx = store.begin().await?;
                outbox::postpone(&mut tx, &queued.id, self.after(HOLD), &queued.error).await?;
                tx.commit().await?;
            }
        };
        let outcome = tokio::select! { outcome = attempt => outcome, failed = keep_hold => failed };
        let outcome =
            outcome.unwrap_or_else(|error| Err(Undelivered::Later(format!("{error:#}"), None)));
        let state =
            if let Err(Undelivered::Down(why)) = &outcome { Err(why.clone()) } else { Ok(()) };
        self.health.set_outgoing(&link(channel), state);
        self.settle(&queued, outcome).await.map(|()| true)
    }

    /// A report that has gone gives its step, and any other letter 0.
    async fn settle(&self, queued: &Queued, outcome: Result<u32, Undelivered>) -> Result<()> {
        let (Queued { id, to, game, attempts, .. }, now) = (queued, self.after(Duration::ZERO));
        let back_off = (Duration::from_secs(2) * 2u32.pow((*attempts).clamp(0, 16) as u32))
            .min(LONGEST_BACK_OFF);
        let hopeless =
            *attempts >= MOST_ATTEMPTS && now - queued.queued_at >= LONGEST_WAIT.as_millis() as i64;
        let mut tx = self.referee.store.begin().await?;
        let (why, wait) = match outcome {
            Ok(step) => {
                outbox::remove(&mut tx, id).await?;
                if !game.is_empty() && (step > 0 || now - queued.queued_at > BRIEF) {
                    evidence::add_delivery(&mut tx, queued, step, now).await?;
                }
                return tx.commit().await;
            }
            Err(Undelivered::Down(why) | Undelivered::Held(why)) => (why, back_off),
            Err(Undelivered::Later(why, wait)) if !hopeless => (why, wait.unwrap_or(back_off)),
            Err(Undelivered::Later(why, _) | Undelivered::Never(why)) => {
                tracing::warn!(letter = id, game, "a letter cannot be delivered: {why}");
                if game.is_empty() {
                    outbox::remove(&mut tx, id).await?;
                    return tx.commit().await;
                }
                let mut open = OpenGame::lock(&self.referee, tx, game).await?;
                outbox::remove(&mut open.tx, id).await?;
                mark_unreachable(&mut open.state, to, &why);
                return open.commit().await;
            }
        };
        tracing::warn!(letter = id, game, "not sent, and will be tried again: {why}");
        outbox::postpone(&mut tx, id, self.after(wait), &one_line(&why)).await?;
        tx.commit().await
    }

    async fn pack(&self, Queued { id, to, letter, queued_at, .. }: &Queued) -> Result<Parcel> {
        let (mut letter, queued_at): (Letter, _) =
            (serde_json::from_str(letter)?, Timestamp::from_millisecond(*queued_at)?);
        let text_only = to.gets_letters()
            && members::find(&mut self.referee.store.read().await?, to)
                .await?
                .is_some_and(|member| member.text_only);
        if text_only {
            // Whoever asks for the record by name must still get it.
            (letter.sketch, letter.record) = (None, letter.record.filter(|_| letter.page));
        }
        if let Some(grant) = letter.grant.as_ref().filter(|_| self.referee.club.board.is_some()) {
            letter.url = match self.referee.link_for(to, grant).await {
                Err(error) if error.is::<Denied>() => None,
                made => Some(made?),
            };
        }
        let (files, map) = (self.packer.files(&letter).await?, self.packer.map(&letter).await?);
        Ok(Parcel { id: id.clone(), queued_at, to: to.clone(), letter, map, files, text_only })
    }
}
