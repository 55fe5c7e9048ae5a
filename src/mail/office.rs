//! The mail channel as a whole: its desk, its servers and its share of the outbox.

use super::compose::compose;
use super::desk::sorting::{Desk, Outcome};
use super::settings::MailSettings;
use super::transport::login::Logins;
use super::transport::smtp::Smtp;
use super::transport::{checkup, folder, imap, pipe};
use crate::app::App;
use crate::channel::Channel;
use crate::outbox::{Courier, Parcel, Undelivered};
use crate::service::work;
use crate::store::service::Mark;
use anyhow::Result;
use futures_util::future::BoxFuture;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// How often a bot with no mail server asks whether a penalty waits.
const GLANCE: Duration = Duration::from_secs(1);

pub struct PostOffice {
    app: Arc<App>,
    settings: Arc<MailSettings>,
    desk: Desk,
    logins: Logins,
    smtp: Smtp,
}

impl Courier for PostOffice {
    fn channel(&self) -> Channel {
        Channel::Mail
    }

    /// One more than `Smtp` has connections, so that a letter is made ready while others go.
    fn at_once(&self) -> usize {
        3
    }

    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>> {
        Box::pin(async move {
            let message = self.compose(parcel).await;
            let message =
                message.map_err(|error| Undelivered::Later(format!("{error:#}"), None))?;
            let Some(server) = &self.settings.smtp else {
                let time = parcel.queued_at.strftime("%Y%m%dT%H%M%S%.3f");
                let name = format!("{time}-{}-{}.eml", parcel.to.address, parcel.id);
                let filed = folder::file(&self.settings.folder, &name, &message.formatted());
                return filed.map(drop).map_err(|error| Undelivered::Down(format!("{error:#}")));
            };
            self.smtp.send(&self.logins, server, &message).await
        })
    }
}

/// What came of one pass over the outbox.
#[derive(Default, serde::Serialize)]
pub struct Dispatch {
    pub sent: usize,
    /// Where the letters were written, if there is no server.
    pub folder: Option<PathBuf>,
    pub waiting: usize,
    /// Why the first of those has not gone.
    pub why: Option<String>,
}

/// The post office for one pass, in which a server that is down is not waited for twice.
struct Round<'a> {
    office: &'a PostOffice,
    sent: AtomicUsize,
    down: OnceLock<String>,
}

impl Courier for Round<'_> {
    fn channel(&self) -> Channel {
        Channel::Mail
    }

    /// `serve` may hold all the other connections that a server allows.
    fn at_once(&self) -> usize {
        if self.office.settings.smtp.is_some() { 1 } else { self.office.at_once() }
    }

    fn deliver<'a>(&'a self, parcel: &'a Parcel) -> BoxFuture<'a, Result<(), Undelivered>> {
        Box::pin(async move {
            if let Some(why) = self.down.get() {
                return Err(Undelivered::Down(why.clone()));
            }
            let outcome = self.office.deliver(parcel).await;
            self.sent.fetch_add(outcome.is_ok().into(), Ordering::Relaxed);
            if let Err(Undelivered::Down(why)) = &outcome {
                self.down.get_or_init(|| why.clone());
            }
            outcome
        })
    }
}

impl PostOffice {
    pub fn new(app: &Arc<App>, settings: MailSettings) -> Self {
        let (app, settings) = (Arc::clone(app), Arc::new(settings));
        let desk = Desk { referee: Arc::clone(&app.referee), settings: Arc::clone(&settings) };
        let logins = Logins::new(app.referee.store.clone(), Arc::clone(&settings));
        Self { app, settings, desk, logins, smtp: Smtp::default() }
    }

    /// Takes one message from a mail server's pipe.
    pub async fn receive(&self, raw: &[u8]) -> Result<Outcome> {
        self.desk.receive(raw, false).await
    }

    pub async fn compose(&self, parcel: &Parcel) -> Result<lettre::Message> {
        compose(&self.app.referee, &self.settings.address, parcel).await
    }

    /// For `doctor`: what was tried, and either what was found or what is wrong and its fix.
    pub async fn check_up(&self) -> Result<Vec<(&'static str, Result<String, String>)>> {
        checkup::check_up(&self.app.referee, &self.logins).await
    }

    /// Reads the mailbox and works the outbox until told to stop.
    pub async fn serve(self, stop: CancellationToken) -> Result<()> {
        let (by_smtp, mut tx) =
            (self.settings.smtp.is_some(), self.app.referee.store.begin().await?);
        anyhow::ensure!(
            by_smtp
                || self.settings.folder_is_named
                || Mark::SendsBySmtp.get(&mut tx).await?.is_none(),
            "this database's mail has gone by SMTP, and these settings name no server. Check \
             --config; or, to write the players' letters to a folder instead, set `folder` under [mail]"
        );
        if by_smtp {
            Mark::SendsBySmtp.set(&mut tx, "yes").await?;
        } else {
            Mark::SendsBySmtp.clear(&mut tx).await?;
            let folder = self.settings.folder.display();
            tracing::info!("no SMTP server is set, so letters are written to {folder}");
        }
        tx.commit().await?;
        // A host who restarts the bot has usually mended something.
        self.app.outbox.retry_now(Channel::Mail).await?;
        let office = Arc::new(self);
        let reader = tokio::spawn(Arc::clone(&office).keep_reading(stop.clone()));
        let sender = async {
            office.app.outbox.keep_sending(&*office, &stop).await;
            Ok(())
        };
        tokio::try_join!(reader, sender)?;
        Ok(())
    }

    /// Takes in the mail, or sees that it comes, and tells the clocks how far it has been read.
    async fn keep_reading(self: Arc<Self>, stop: CancellationToken) {
        let Self { app, settings, desk, logins, smtp } = &*self;
        // The leases differ, so that a process that cannot read the mailbox keeps it from none that can.
        match (&settings.imap, &settings.smtp) {
            (Some(server), _) => {
                let read = |stop| imap::keep_reading(desk, logins, &app.health, server, stop);
                app.leases.while_holding("mailbox", &stop, read).await;
            }
            (None, Some(server)) => {
                let probe = |stop| pipe::keep_probing(app, logins, smtp, server, stop);
                app.leases.while_holding("pipe", &stop, probe).await;
            }
            (None, None) => {
                work("let the deadlines run", GLANCE, None, &stop, || self.vouch()).await;
            }
        }
    }

    /// With no server, there is nowhere for mail to wait unread.
    async fn vouch(&self) -> Result<bool> {
        let App { referee, health, .. } = &*self.app;
        // Another process on this database may have one.
        if health.evidence_wanted(Channel::Mail).await?.is_some()
            && Mark::SendsBySmtp.get(&mut referee.store.read().await?).await?.is_none()
        {
            health.read_through(Channel::Mail, referee.now()).await?;
        }
        Ok(false)
    }

    /// Tries each letter that is due, once.
    pub async fn dispatch(&self) -> Result<Dispatch> {
        let round = Round { office: self, sent: AtomicUsize::new(0), down: OnceLock::new() };
        let folder = self.settings.smtp.is_none().then(|| self.settings.folder.clone());
        // A command that was run without the bot's settings must not divert players' mail to a folder.
        let left_to_serve = folder.is_some()
            && Mark::SendsBySmtp.get(&mut self.app.referee.store.read().await?).await?.is_some();
        if !left_to_serve {
            self.app.outbox.send_due(&round).await?;
        }
        self.smtp.close().await;
        let mut waiting = self.app.outbox.waiting().await?;
        waiting.retain(|letter| letter.to.channel == Channel::Mail);
        let failed = waiting.iter().map(|letter| &letter.error).find(|why| !why.is_empty());
        let why = match left_to_serve && !waiting.is_empty() {
            true => Some("`serve` sends this database's mail, and these settings name no server"),
            false => failed.map(String::as_str),
        };
        let why = why.map(str::to_owned);
        Ok(Dispatch { sent: round.sent.into_inner(), folder, waiting: waiting.len(), why })
    }
}
