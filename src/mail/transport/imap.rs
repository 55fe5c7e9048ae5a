//! Reading the bot's mailbox.
//!
//! Our place in it is a UID, and never the "seen" flag, which a host who looks at the mailbox would
//! set. The place may lag or be lost, since a message that is read twice acts once.

use super::login::{Logins, PATIENCE};
use crate::channel::Channel;
use crate::mail::desk::sorting::Desk;
use crate::mail::parse::incoming::MOST_BYTES;
use crate::mail::settings::{Login, Security, Server};
use crate::service::Health;
use crate::store::service::Mark;
use anyhow::{Context, anyhow, bail};
use async_imap::types::{Flag, UnsolicitedResponse};
use async_imap::{Authenticator, Client};
use futures_util::TryStreamExt;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore};
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

type Stream = Either<TlsStream<TcpStream>, TcpStream>;
pub(super) type Session = async_imap::Session<Stream>;

const LINK: &str = "imap";
/// Short enough to notice a connection that a router has forgotten.
const IDLE: Duration = Duration::from_secs(4 * 60);
/// For a server with no IDLE.
const POLL: Duration = Duration::from_secs(30);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(2 * 60);
const COMMAND: Duration = Duration::from_secs(180);
/// A session that lasts longer than any one command may take has been working.
const SETTLED: Duration = Duration::from_secs(240);
const BATCH: usize = 50;
const LEAST_FETCHES: u32 = 3;
/// Long enough for a server's bad moment to pass. No deadline runs meanwhile.
const LONGEST_WITHHELD: Duration = Duration::from_secs(10 * 60);

pub(super) async fn in_time<T>(
    command: impl Future<Output = async_imap::error::Result<T>>,
) -> anyhow::Result<T> {
    Ok(tokio::time::timeout(COMMAND, command).await.context("the server stopped answering")??)
}

struct Bearer(String);

impl Authenticator for Bearer {
    type Response = String;

    /// A second challenge is the server's reason for refusing, and wants an empty answer.
    fn process(&mut self, _challenge: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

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
    health.set_incoming(Channel::Mail, LINK, Ok(()));
}

/// Logs in and selects the mailbox, whose UIDVALIDITY is returned.
pub(super) async fn open_imap(logins: &Logins, server: &Server) -> anyhow::Result<(Session, u32)> {
    let tls = tls_connector(logins)?;
    let client = tokio::time::timeout(PATIENCE, connect(server, tls)).await;
    let client = client.unwrap_or_else(|_| Err(anyhow!("no answer")));
    let client = client.map_err(|error| server.unreachable(format!("{error:#}")))?;
    let session = match &server.login {
        Login::Anonymous => bail!(
            "there is no password for {server}. Set `password` under [mail], or RISORGIMENTO_MAIL_PASSWORD"
        ),
        Login::Password(password) => {
            in_time(async { client.login(&server.user, password).await.map_err(|(why, _)| why) })
                .await
        }
        Login::OAuth(oauth) => {
            let token = logins.access_token(oauth).await?;
            let bearer = Bearer(format!("user={}\x01auth=Bearer {token}\x01\x01", server.user));
            in_time(async { client.authenticate("XOAUTH2", bearer).await.map_err(|(why, _)| why) })
                .await
        }
    };
    if session.is_err() {
        logins.forget_token().await;
    }
    let mut session = session.map_err(|error| server.turned_away(error))?;
    let mailbox = in_time(session.select(&server.mailbox)).await.map_err(|error| {
        anyhow!("cannot open \"{}\" on {server} ({error}). Check `mailbox`", server.mailbox)
    })?;
    Ok((session, mailbox.uid_validity.context("the server gave no UIDVALIDITY")?))
}

fn tls_connector(logins: &Logins) -> anyhow::Result<TlsConnector> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    for root in logins.private_roots()? {
        roots.add(root)?;
    }
    #[expect(deprecated, reason = "ring is the one provider that every dependency shares")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions()?.with_root_certificates(roots);
    Ok(Arc::new(config.with_no_client_auth()).into())
}

async fn connect(server: &Server, tls: TlsConnector) -> anyhow::Result<Client<Stream>> {
    let mut socket = TcpStream::connect((server.host.as_str(), server.port)).await?;
    socket.set_nodelay(true)?;
    if server.security == Security::StartTls {
        let mut plain = Client::new(socket);
        plain.read_response().await?.context("no answer")?;
        plain.run_command_and_check_ok("STARTTLS", None).await.context("STARTTLS was refused")?;
        socket = plain.into_inner();
    }
    let mut client = Client::new(match server.security {
        Security::None => Either::Right(socket),
        _ => Either::Left(tls.connect(server.host.clone().try_into()?, socket).await?),
    });
    if server.security != Security::StartTls {
        client.read_response().await?.context("no answer")?;
    }
    Ok(client)
}

impl Reader<'_> {
    /// One connection's life. It ends well only when told to stop.
    async fn session(&mut self) -> anyhow::Result<()> {
        let Some(opened) = self.stop.run_until_cancelled(open_imap(self.logins, self.server)).await
        else {
            return Ok(());
        };
        let (mut session, validity) = opened?;
        let can_idle = in_time(session.capabilities()).await?.has_str("IDLE");
        let news = session.unsolicited_responses.clone();
        let has_news = || {
            let heard = std::iter::from_fn(|| news.try_recv().ok());
            heard.filter(|heard| matches!(heard, UnsolicitedResponse::Exists(_))).count() > 0
        };
        tracing::info!("reading {} on {}", self.server.mailbox, self.server);
        while !self.stop.is_cancelled() {
            has_news();
            if self.catch_up(&mut session, validity).await? {
                continue;
            }
            self.health.set_incoming(Channel::Mail, LINK, Ok(()));
            if can_idle {
                let mut idle = session.idle();
                in_time(idle.init()).await?;
                // Mail that came during the search has been announced already.
                if !has_news() {
                    let (wait, _uninterrupted) = idle.wait();
                    match self.stop.run_until_cancelled(tokio::time::timeout(IDLE, wait)).await {
                        None => return Ok(()),
                        Some(Ok(Err(error))) => return Err(error.into()),
                        Some(_) => {}
                    }
                }
                let done = tokio::time::timeout(PATIENCE, idle.done()).await;
                session = done.context("the server stopped answering")??;
            } else {
                self.stop.run_until_cancelled(tokio::time::sleep(POLL)).await;
                in_time(session.noop()).await?;
            }
        }
        Ok(())
    }

    /// Handles the messages past our place, and says whether there were any.
    async fn catch_up(&mut self, session: &mut Session, validity: u32) -> anyhow::Result<bool> {
        let Server { host, user, mailbox, .. } = self.server;
        let referee = &self.desk.referee;
        let name = format!("{mailbox} of {user} at {host}");
        let mark = Mark::MailboxPlace(&name);
        let place = mark
            .get(&mut referee.store.read().await?)
            .await?
            .and_then(|place| serde_json::from_str(&place).ok());
        let mut place =
            place.filter(|place: &Place| place.validity == validity).unwrap_or_default();
        if place.validity != validity {
            let found = in_time(session.uid_search("UID *")).await?;
            place = Place {
                validity,
                found_through: found.into_iter().max().unwrap_or(0),
                read_through: 0,
            };
        }
        // Of what was there before us, mail that is both old and read is nobody's orders.
        let mut search = format!("UID {}:*", place.read_through.saturating_add(1));
        if place.read_through < place.found_through {
            let month_ago = referee.now() - jiff::SignedDuration::from_hours(30 * 24);
            search += &format!(" OR UNSEEN SINCE {}", month_ago.strftime("%d-%b-%Y"));
        }
        // `n:*` finds the last message even if its UID is below n.
        let found = in_time(session.uid_search(search)).await?.into_iter();
        let mut uids: Vec<u32> = found.filter(|uid| *uid > place.read_through).collect();
        uids.sort_unstable();
        for batch in uids.chunks(BATCH) {
            let mut handled = Vec::new();
            for &uid in batch.iter().take_while(|_| !self.stop.is_cancelled()) {
                if self.take(session, uid, uid <= place.found_through).await? {
                    handled.push(uid.to_string());
                }
                place.read_through = uid;
            }
            let mut tx = referee.store.begin().await?;
            mark.set(&mut tx, &serde_json::to_string(&place)?).await?;
            tx.commit().await?;
            if !handled.is_empty() {
                let mark = format!("UID STORE {} +FLAGS.SILENT (\\Seen)", handled.join(","));
                in_time(session.run_command_and_check_ok(mark)).await?;
            }
        }
        Ok(!uids.is_empty())
    }

    /// Says whether the message was handled. One that the server will not give is in the end left unread.
    async fn take(
        &mut self,
        session: &mut Session,
        uid: u32,
        found_there: bool,
    ) -> anyhow::Result<bool> {
        if self.withheld.as_ref().is_some_and(|it| it.is_lost(uid, Instant::now())) {
            let place = format!("{} on {}, as UID {uid}", self.server.mailbox, self.server);
            self.desk.report_withheld(&place).await?;
            return Ok(false);
        }
        let wanted = format!("(FLAGS BODY.PEEK[]<0.{}>)", MOST_BYTES + 1);
        let fetch = async {
            session.uid_fetch(uid.to_string(), wanted).await?.try_collect::<Vec<_>>().await
        };
        let fetched = in_time(fetch).await;
        let message = fetched.iter().flatten().find_map(|message| Some((message, message.body()?)));
        let Some((message, raw)) = message else {
            self.withheld = Some(Withheld::again(self.withheld.take(), uid, Instant::now()));
            return Err(fetched
                .err()
                .unwrap_or_else(|| anyhow!("the server did not give message {uid}")));
        };
        let old = found_there && message.flags().any(|flag| flag == Flag::Seen);
        self.desk.receive(raw, old).await?;
        Ok(true)
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Place {
    validity: u32,
    /// The last UID that the mailbox held when we first saw it with this validity.
    found_through: u32,
    read_through: u32,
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
