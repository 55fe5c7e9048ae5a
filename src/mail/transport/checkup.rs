//! The mail part of `doctor`: log in to each server, and send the bot a message from itself.

use super::imap::{in_time, open_imap};
use super::login::Logins;
use super::smtp::Smtp;
use crate::dice::Hash;
use crate::mail::compose::automatic_mail;
use crate::mail::settings::Server;
use crate::outbox::Undelivered;
use anyhow::bail;
use std::time::Duration;

/// How many seconds the message has to come round.
const ROUND_TRIP: u32 = 45;

pub async fn check_up(
    logins: &Logins,
) -> anyhow::Result<Vec<(&'static str, Result<String, String>)>> {
    let probe = Hash::random()?.to_string();
    let sent = match &logins.settings.smtp {
        Some(server) => send_probe(logins, server, &probe).await,
        None => Ok(format!(
            "no server is set; letters are written to {}",
            logins.settings.folder.display()
        )),
    };
    let awaited = (logins.settings.smtp.is_some() && sent.is_ok()).then_some(probe.as_str());
    let read = match &logins.settings.imap {
        Some(server) => find_probe(logins, server, awaited).await,
        None => Ok("no server is set; mail comes in only through `mail deliver`".to_owned()),
    };
    let told = |found: anyhow::Result<String>| found.map_err(|error| format!("{error:#}."));
    Ok(vec![("smtp", told(sent)), ("imap", told(read))])
}

async fn send_probe(logins: &Logins, server: &Server, probe: &str) -> anyhow::Result<String> {
    let own = &logins.settings.address;
    let message = automatic_mail(own, own.clone(), probe).subject("A test by risorgimento doctor");
    let message = message.body("The bot sent this to itself. It may be deleted.\n".to_owned())?;
    let smtp = Smtp::default();
    let sent = smtp.send(logins, server, &message).await;
    smtp.close().await;
    match sent {
        Ok(()) => Ok(format!("{server} took a message to {}", own.email)),
        Err(Undelivered::Down(why) | Undelivered::Held(why)) => bail!(why),
        Err(Undelivered::Later(why, _) | Undelivered::Never(why)) => {
            bail!("{why}. Check that `address` is a mailbox that exists")
        }
    }
}

async fn find_probe(
    logins: &Logins,
    server: &Server,
    probe: Option<&str>,
) -> anyhow::Result<String> {
    let (mut session, _) = open_imap(logins, server).await?;
    let opened = format!("logged in to {server} and opened {}", server.mailbox);
    let Some(probe) = probe else { return Ok(opened) };
    let search =
        format!("HEADER Message-ID \"{probe}@{}\"", logins.settings.address.email.domain());
    for _ in 0..ROUND_TRIP {
        in_time(session.noop()).await?;
        if !in_time(session.uid_search(&search)).await?.is_empty() {
            return Ok(format!("{opened}, where that message arrived"));
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    bail!(
        "{opened}, but that message had not arrived after {ROUND_TRIP} seconds. \
             Check that `address` delivers to this mailbox, and look in its spam folder"
    )
}
