//! The mail channel: replies in, by IMAP or a pipe, and letters out, by SMTP or into a folder.

mod automatic;
mod block;
mod checkup;
mod compose;
mod correspondent;
mod defuse;
mod folder;
mod html;
mod imap;
mod incoming;
mod login;
mod reading;
mod settings;
mod smtp;
mod sorting;

pub use correspondent::Received;
pub use incoming::{Incoming, MOST_BYTES};
pub use reading::Reading;
pub use settings::{MailFile, MailSettings};

use crate::referee::{Channel, Courier, Parcel, Referee, Undelivered};
use login::Keyring;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use tokio_util::sync::CancellationToken;

/// Set while the database's `serve` sends by SMTP.
const SENDS_BY_SMTP: &str = "smtp";

pub struct PostOffice {
    referee: Arc<Referee>,
    settings: MailSettings,
    keyring: Keyring,
    idle_connections: smtp::Pool,
}

impl Courier for PostOffice {
    const CHANNEL: Channel = Channel::Mail;

    async fn deliver(&self, parcel: &Parcel) -> Result<(), Undelivered> {
        let message = self.compose(parcel).await;
        let message = message.map_err(|error| Undelivered::Later(format!("{error:#}"), None))?;
        let Some(server) = &self.settings.smtp else {
            let time = parcel.queued_at.strftime("%Y%m%dT%H%M%S%.3f");
            let name = format!("{time}-{}-{}.eml", parcel.to.address, parcel.id);
            let filed = folder::file(&self.settings.folder, &name, &message.formatted());
            return filed.map(drop).map_err(|error| Undelivered::Down(format!("{error:#}")));
        };
        self.send_by_smtp(server, &message).await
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
    const CHANNEL: Channel = Channel::Mail;

    async fn deliver(&self, parcel: &Parcel) -> Result<(), Undelivered> {
        if let Some(why) = self.down.get() {
            return Err(Undelivered::Down(why.clone()));
        }
        let outcome = self.office.deliver(parcel).await;
        self.sent.fetch_add(outcome.is_ok().into(), Ordering::Relaxed);
        if let Err(Undelivered::Down(why)) = &outcome {
            self.down.get_or_init(|| why.clone());
        }
        outcome
    }
}

impl PostOffice {
    pub fn new(referee: Arc<Referee>, settings: MailSettings) -> Self {
        Self {
            referee,
            settings,
            keyring: Keyring::default(),
            idle_connections: Default::default(),
        }
    }

    /// Reads the mailbox and works the outbox until told to stop.
    pub async fn serve(self, stop: CancellationToken) -> anyhow::Result<()> {
        let by_smtp = self.settings.smtp.as_ref().map(|_| "yes");
        let meant = by_smtp.is_some() || self.settings.folder_is_named;
        anyhow::ensure!(
            meant || self.referee.mail_mark(SENDS_BY_SMTP).await?.is_none(),
            "this database's mail has gone by SMTP, and these settings name no server. Check \
             --config; or, to write the players' letters to a folder instead, set `folder` under [mail]"
        );
        self.referee.set_mail_mark(SENDS_BY_SMTP, by_smtp).await?;
        if by_smtp.is_none() {
            let folder = self.settings.folder.display();
            tracing::info!("no SMTP server is set, so letters are written to {folder}");
        }
        // A host who restarts the bot has usually mended something.
        self.referee.retry_now(Channel::Mail).await?;
        let office = Arc::new(self);
        let reader = tokio::spawn({
            let (office, stop) = (Arc::clone(&office), stop.clone());
            async move {
                let read = |stop| {
                    let office = Arc::clone(&office);
                    async move { office.keep_reading(&stop).await }
                };
                // A process that cannot read the mailbox must not keep it from one that can.
                if office.settings.imap.is_some() {
                    office.referee.while_claiming("mailbox", &stop, read).await;
                }
            }
        });
        let sender = async {
            office.referee.keep_sending(&*office, &stop).await;
            Ok(())
        };
        tokio::try_join!(reader, sender)?;
        Ok(())
    }

    /// Tries each letter that is due, once.
    pub async fn dispatch(&self) -> anyhow::Result<Dispatch> {
        let round = Round { office: self, sent: AtomicUsize::new(0), down: OnceLock::new() };
        let folder = self.settings.smtp.is_none().then(|| self.settings.folder.clone());
        // A command that was run without the bot's settings must not divert players' mail to a folder.
        let left_to_serve =
            folder.is_some() && self.referee.mail_mark(SENDS_BY_SMTP).await?.is_some();
        if !left_to_serve {
            self.referee.send_due(&round).await?;
        }
        self.idle_connections.close().await;
        let mut waiting = self.referee.waiting_letters().await?;
        waiting.retain(|letter| letter.channel == Channel::Mail.name());
        let failed = waiting.iter().map(|letter| &letter.error).find(|why| !why.is_empty());
        let why = match left_to_serve && !waiting.is_empty() {
            true => Some("`serve` sends this database's mail, and these settings name no server"),
            false => failed.map(String::as_str),
        };
        let why = why.map(str::to_owned);
        Ok(Dispatch { sent: round.sent.into_inner(), folder, waiting: waiting.len(), why })
    }
}

#[cfg(test)]
mod tests;
