//! The mail part of `doctor`: log in to each server, and send the bot a message from itself.

use super::deferred::Deferred;
use super::login::Logins;
use super::mailbox::Mailbox;
use super::pipe::what_to_check;
use super::probes::{LONGEST_RETRY, Pipe, Probes, Token};
use super::smtp::Smtp;
use crate::mail::settings::Server;
use crate::outbox::Undelivered;
use crate::referee::Referee;
use anyhow::{Context, Result, bail};
use jiff::SignedDuration;
use std::time::Duration;

/// How many seconds the message has to come round.
const ROUND_TRIP: u32 = 45;
const SECOND: Duration = Duration::from_secs(1);
/// Enough of a message to hold its subject.
const HEADER_BYTES: usize = 64 << 10;
const BY_PIPE: &str = "no server is set, so mail comes in only through `mail deliver`";

pub async fn check_up(
    referee: &Referee,
    logins: &Logins,
) -> Result<Vec<(&'static str, Result<String, String>)>> {
    let token = Token::random()?;
    let (sent, read) = match (&logins.settings.imap, &logins.settings.smtp) {
        (Some(server), smtp) => {
            let opened = open(logins, server).await;
            let sent = send(logins, &token).await;
            let awaited = (smtp.is_some() && sent.is_ok()).then_some(&token);
            (sent, async { find_in_mailbox(server, opened?, awaited).await }.await)
        }
        (None, Some(_)) => {
            match Probes::change(referee, &mut |probes, now| probes.expect(&token, now)).await {
                Ok(()) => {
                    let sent = send(logins, &token).await;
                    let read = find_in_pipe(referee, logins, &token, sent.is_ok()).await;
                    (sent, read.context(BY_PIPE))
                }
                Err(_) => {
                    let why = anyhow::anyhow!("{BY_PIPE}, which needs to write to the database");
                    (send(logins, &token).await, Err(why))
                }
            }
        }
        (None, None) => (send(logins, &token).await, Ok(BY_PIPE.to_owned())),
    };
    let told = |found: Result<String>| found.map_err(|error| format!("{error:#}."));
    Ok(vec![("smtp", told(sent)), ("imap", told(read))])
}

async fn send(logins: &Logins, token: &Token) -> Result<String> {
    let Some(server) = &logins.settings.smtp else {
        let folder = logins.settings.folder.display();
        return Ok(format!("no server is set; letters are written to {folder}"));
    };
    let (own, smtp) = (&logins.settings.address, Smtp::default());
    let sent = smtp.send(logins, server, &token.message(own)?).await;
    smtp.close().await;
    match sent {
        Ok(()) => Ok(format!("{server} took a message to {}", own.email)),
        Err(Undelivered::Down(why) | Undelivered::Held(why)) => bail!(why),
        Err(Undelivered::Later(why, _) | Undelivered::Never(why)) => {
            bail!("{why}. Check that `address` is a mailbox that exists")
        }
    }
}

/// Tries the commands that `serve` needs, and returns the mailbox with its last UID.
async fn open(logins: &Logins, server: &Server) -> Result<(Mailbox, u32)> {
    let mut mailbox = Mailbox::open(logins, server).await?;
    let tried = async {
        mailbox.refresh().await?;
        let last = mailbox.last_uid().await?;
        if last > 0 {
            mailbox.fetch(last, HEADER_BYTES).await?;
        }
        if mailbox.can_idle {
            mailbox.idle().await?.end().await?;
        }
        anyhow::Ok(last)
    };
    let last = tried.await.with_context(|| unreadable(server))?;
    Ok((mailbox, last))
}

fn unreadable(server: &Server) -> String {
    format!("logged in to {server}, but cannot use {}", server.mailbox)
}

/// Looks at each new message, since a provider's search of headers may lag behind its mail.
async fn find_in_mailbox(
    server: &Server,
    (mut mailbox, mut last): (Mailbox, u32),
    token: Option<&Token>,
) -> Result<String> {
    let opened = format!("logged in to {server} and opened {}", server.mailbox);
    let Some(token) = token else { return Ok(opened) };
    for _ in 0..ROUND_TRIP {
        let look = async {
            mailbox.refresh().await?;
            for uid in mailbox.uids_after(last, "").await? {
                if token.is_in(&mailbox.fetch(uid, HEADER_BYTES).await?.raw) {
                    return mailbox.mark_seen(&[uid]).await.map(|()| true);
                }
                last = uid;
            }
            Ok(false)
        };
        if look.await.with_context(|| unreadable(server))? {
            return Ok(format!("{opened}, where that message arrived"));
        }
        tokio::time::sleep(SECOND).await;
    }
    bail!(
        "{opened}, but that message had not arrived after {ROUND_TRIP} seconds. \
             Check that `address` delivers to this mailbox, and look in its spam folder"
    )
}

async fn find_in_pipe(
    referee: &Referee,
    logins: &Logins,
    token: &Token,
    was_sent: bool,
) -> Result<String> {
    if !was_sent {
        Probes::change(referee, &mut |probes, _| _ = probes.forget(token)).await?;
        bail!("that cannot be tried until a message can be sent");
    }
    let deferred = || Deferred::new(&logins.settings).check().map_err(anyhow::Error::msg);
    for _ in 0..ROUND_TRIP {
        tokio::time::sleep(SECOND).await;
        let probes = Probes::load(&mut referee.store.read().await?).await?;
        if probes.awaits(token) {
            continue;
        }
        deferred()?;
        let arrived = format!("{BY_PIPE}, where that message arrived");
        return Ok(match probes.pipe {
            Pipe::Mended(since) if referee.now() < since + LONGEST_RETRY => format!(
                "{arrived}. Mail that was put off earlier may still come, so no player by mail \
                 passes or forfeits before {:.0}",
                since + LONGEST_RETRY
            ),
            _ => arrived,
        });
    }
    // The host will now mend the pipe, and `serve` must not take the next probe at its word.
    let waited = SignedDuration::from_secs((ROUND_TRIP - 1).into());
    Probes::change(referee, &mut |probes, now| probes.give_up_after(waited, now)).await?;
    deferred()?;
    bail!("that message had not arrived after {ROUND_TRIP} seconds. {}", what_to_check())
}
