//! Reading the bot's mailbox.
//!
//! Our place in it is a UID, and never the "seen" flag, which a host who looks at the mailbox would
//! set. The place may lag or be lost, since a message that is read twice acts once.

use super::login::Logins;
use super::mailbox::{Fetched, Mailbox, Refused};
use crate::channel::Channel;
use crate::mail::desk::sorting::Desk;
use crate::mail::parse::incoming::MOST_BYTES;
use crate::mail::settings::Server;
use crate::service::Health;
use crate::store::service::Mark;
use anyhow::Result;
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

const LINK: &str = "imap";
/// Short enough to notice a connection that a router has forgotten.
const IDLE: Duration = Duration::from_secs(4 * 60);
/// For a server with no IDLE.
const POLL: Duration = Duration::from_secs(30);
/// How often to ask whether a penalty waits for the mailbox to be read.
const GLANCE: Duration = Duration::from_secs(3);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(2 * 60);
/// A session that lasts longer than any one command may take has been working.
const SETTLED: Duration = Duration::from_secs(240);
const BATCH: usize = 50;
const LEAST_FETCHES: u32 = 3;
/// How long later mail waits behind a message: long enough for a server's bad moment to pass.
const LONGEST_WITHHELD: Duration = Duration::from_secs(10 * 60);

struct Reader<'a> {
    desk: &'a Desk,
    logins: &'a Logins,
    health: &'a Health,
    server: &'a Server,
    stop: &'a CancellationToken,
    withheld: Option<Withheld>,
}

/// The message that the server last failed to give.
struct Withheld {
    uid: u32,
    since: Instant,
    failures: u32,
}

impl Withheld {
    fn again(earlier: Option<Self>, uid: u32, now: Instant) -> Self {
        let earlier = earlier.filter(|earlier| earlier.uid == uid);
        let earlier = earlier.unwrap_or(Self { uid, since: now, failures: 0 });
        Self { failures: earlier.failures + 1, ..earlier }
    }

    fn is_lost(&self, uid: u32, now: Instant) -> bool {
        self.uid == uid && self.failures >= LEAST_FETCHES && now - self.since >= LONGEST_WITHHELD
    }
}

pub async fn keep_reading(
    desk: &Desk,
    logins: &Logins,
    health: &Health,
    server: &Server,
    stop: CancellationToken,
) {
    let mut reader = Reader { desk, logins, health, server, stop: &stop, withheld: None };
    let mut back_off = Duration::ZERO;
    while let (began, Err(error)) = (Instant::now(), reader.session().await) {
        if began.elapsed() > SETTLED {
            back_off = Duration::ZERO;
        }
        if back_off.is_zero() {
            // Providers end sessions as a matter of course, so one failure is not yet an outage.
            tracing::info!("connecting to {server} again: {error:#}");
        } else {
            health.set_incoming(Channel::Mail, LINK, Err(format!("{error:#}")));
        }
        back_off = (back_off * 2).clamp(Duration::from_millis(250), LONGEST_BACK_OFF);
        stop.run_until_cancelled(tokio::time::sleep(back_off)).await;
    }
    // Another process may be taking over the mailbox, and will speak for it.
    if desk.referee.store.is_shared() {
        health.set_incoming(Channel::Mail, LINK, Ok(()));
    }
}

impl Reader<'_> {
    /// One connection's life. It ends well only when told to stop.
    async fn session(&mut self) -> Result<()> {
        let opening = Mailbox::open(self.logins, self.server);
        let Some(opened) = self.stop.run_until_cancelled(opening).await else { return Ok(()) };
        let mut mailbox = opened?;
        tracing::info!("reading {} on {}", self.server.mailbox, self.server);
        loop {
            let began = self.desk.referee.now();
            let passed_over = self.catch_up(&mut mailbox).await?;
            if self.stop.is_cancelled() {
                return Ok(());
            }
            let state = match passed_over.first() {
                None => Ok(self.health.read_through(Channel::Mail, began).await?),
                Some(&uid) => Err(format!(
                    "the server will not give a message in {}. Read it yourself, and move it out of that mailbox",
                    self.place_of(uid)
                )),
            };
            let waiting = self.wait(&mut mailbox, state);
            let Some(waited) = self.stop.run_until_cancelled(waiting).await else { return Ok(()) };
            waited?;
        }
    }

    /// Tells how the link stands, and waits for a reason to read the mailbox again.
    async fn wait(&self, mailbox: &mut Mailbox, state: Result<(), String>) -> Result<()> {
        let (longest, is_whole) = (if mailbox.can_idle { IDLE } else { POLL }, state.is_ok());
        let idle = if mailbox.can_idle { Some(mailbox.idle().await?) } else { None };
        self.health.set_incoming(Channel::Mail, LINK, state);
        let rest = async {
            for _ in 0..longest.as_secs() / GLANCE.as_secs() {
                tokio::time::sleep(GLANCE).await;
                if is_whole && self.health.evidence_wanted(Channel::Mail).await?.is_some() {
                    break;
                }
            }
            Ok(())
        };
        let Some(mut idle) = idle else { return rest.await };
        tokio::select! { rested = rest => rested, news = idle.news() => news }?;
        idle.end().await
    }

    /// Handles every message that is in the mailbox now, unless told to stop. Returns the UIDs of
    /// those that the server still will not give.
    async fn catch_up(&mut self, mailbox: &mut Mailbox) -> Result<Vec<u32>> {
        mailbox.refresh().await?;
        let mut place = self.find_place(mailbox).await?;
        // Of what was there before us, mail that is both old and read is nobody's orders.
        let mut conditions = String::new();
        if place.read_through < place.found_through {
            let month_ago = self.desk.referee.now() - jiff::SignedDuration::from_hours(30 * 24);
            conditions = format!(" OR UNSEEN SINCE {}", month_ago.strftime("%d-%b-%Y"));
        }
        let earlier = place.passed_over.clone();
        for batch in mailbox.uids_after(place.read_through, &conditions).await?.chunks(BATCH) {
            let mut handled = Vec::new();
            for &uid in batch.iter().take_while(|_| !self.stop.is_cancelled()) {
                if self.withheld.as_ref().is_some_and(|it| it.is_lost(uid, Instant::now())) {
                    self.desk.report_withheld(&self.place_of(uid)).await?;
                    place.passed_over.push(uid);
                } else {
                    let fetched = mailbox.fetch(uid, MOST_BYTES + 1).await.inspect_err(|_| {
                        self.withheld =
                            Some(Withheld::again(self.withheld.take(), uid, Instant::now()));
                    });
                    self.take(&place, uid, fetched?).await?;
                    handled.push(uid);
                }
                place.read_through = uid;
            }
            self.save(&place).await?;
            mailbox.mark_seen(&handled).await?;
        }
        // These come last, since a server may answer for one by hanging up.
        for uid in earlier {
            let is_there = mailbox.search(&format!("UID {uid}")).await?.contains(&uid);
            if is_there {
                match mailbox.fetch(uid, MOST_BYTES + 1).await {
                    Err(error) if error.is::<Refused>() => continue,
                    fetched => self.take(&place, uid, fetched?).await?,
                }
            }
            place.passed_over.retain(|other| *other != uid);
            self.save(&place).await?;
            mailbox.mark_seen(is_there.then_some(uid).as_slice()).await?;
        }
        Ok(place.passed_over)
    }

    async fn take(&self, place: &Place, uid: u32, message: Fetched) -> Result<()> {
        let old = uid <= place.found_through && message.seen;
        self.desk.receive(&message.raw, old).await.map(drop)
    }

    fn place_of(&self, uid: u32) -> String {
        format!("{} on {}, as UID {uid}", self.server.mailbox, self.server)
    }

    fn name(&self) -> String {
        let Server { host, user, mailbox, .. } = self.server;
        format!("{mailbox} of {user} at {host}")
    }

    async fn find_place(&self, mailbox: &mut Mailbox) -> Result<Place> {
        let (store, validity) = (&self.desk.referee.store, mailbox.validity);
        let kept = Mark::MailboxPlace(&self.name()).get(&mut store.read().await?).await?;
        match kept.and_then(|place| serde_json::from_str::<Place>(&place).ok()) {
            Some(place) if place.validity == validity => Ok(place),
            _ => {
                Ok(Place { validity, found_through: mailbox.last_uid().await?, ..Place::default() })
            }
        }
    }

    async fn save(&self, place: &Place) -> Result<()> {
        let mut tx = self.desk.referee.store.begin().await?;
        Mark::MailboxPlace(&self.name()).set(&mut tx, &serde_json::to_string(place)?).await?;
        tx.commit().await
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Place {
    validity: u32,
    /// The last UID that the mailbox held when we first saw it with this validity.
    found_through: u32,
    read_through: u32,
    /// Messages up to there that the server would not give. Any of them may be a player's orders.
    #[serde(default)]
    passed_over: Vec<u32>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_passed_over_only_after_failing_both_often_and_long() {
        let began = Instant::now();
        let later = began + LONGEST_WITHHELD;
        let once = Withheld::again(None, 7, began);
        assert!(!once.is_lost(7, later));
        let often = (0..20).fold(once, |earlier, _| Withheld::again(Some(earlier), 7, began));
        assert!(!often.is_lost(7, began + Duration::from_secs(60)));
        assert!(often.is_lost(7, later) && !often.is_lost(8, later));
        assert!(!Withheld::again(Some(often), 8, later).is_lost(8, later));
    }
}
