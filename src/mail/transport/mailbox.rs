//! One connection to the bot's IMAP mailbox.
//!
//! The library's own commands drop the status that ends each answer, so that a refused search looks
//! like an empty mailbox. Every command here goes through `Mailbox::ask`, which does not.

use super::login::{Logins, PATIENCE};
use crate::mail::settings::{Login, Security, Server};
use crate::report::one_line;
use anyhow::{Context, Result, anyhow, bail, ensure};
use async_imap::imap_proto::{
    AttributeValue, Capability, MailboxDatum, RequestId, Response, ResponseCode, Status,
};
use async_imap::{Authenticator, Client, Session};
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore};
use tokio_util::either::Either;

type Stream = Either<TlsStream<TcpStream>, TcpStream>;
type Listener<'a> = &'a mut (dyn FnMut(&Response<'_>) + Send);

const COMMAND: Duration = Duration::from_secs(180);
const SILENT: &str = "the server stopped answering";

pub struct Mailbox {
    session: Session<Stream>,
    /// While this stays the same, so do the UIDs.
    pub validity: u32,
    pub can_idle: bool,
    /// Mail has been announced since the last `refresh`.
    has_news: bool,
}

pub struct Fetched {
    pub raw: Vec<u8>,
    pub seen: bool,
}

/// The server has said no to a command, and the connection may be used again.
#[derive(Debug, thiserror::Error)]
#[error("the server refused {command} ({why})")]
pub struct Refused {
    command: &'static str,
    why: String,
}

/// An IDLE that the server has accepted.
pub struct Idle<'a> {
    mailbox: &'a mut Mailbox,
    tag: RequestId,
}

/// How far the answer to a command has come.
#[derive(PartialEq)]
enum Progress {
    More,
    GoAhead,
    Done,
}

impl Mailbox {
    pub async fn open(logins: &Logins, server: &Server) -> Result<Self> {
        let session = log_in(logins, server).await?;
        let mut mailbox = Self { session, validity: 0, can_idle: false, has_news: false };
        let name =
            server.mailbox.replace(['\r', '\n'], "").replace('\\', "\\\\").replace('"', "\\\"");
        mailbox.ask("SELECT", &format!("\"{name}\""), &mut |_| {}).await.map_err(|error| {
            anyhow!("cannot open \"{}\" on {server}: {error}. Check `mailbox`", server.mailbox)
        })?;
        ensure!(mailbox.validity != 0, "the server gave no UIDVALIDITY");
        let (mut can_idle, is_idle) = (
            false,
            |it: &Capability<'_>| matches!(it, Capability::Atom(name) if name.eq_ignore_ascii_case("IDLE")),
        );
        let mut note = |heard: &Response<'_>| {
            can_idle |= matches!(heard, Response::Capabilities(all) if all.iter().any(is_idle));
        };
        mailbox.ask("CAPABILITY", "", &mut note).await?;
        Ok(Self { can_idle, ..mailbox })
    }

    /// A search finds only the mail that the server has announced, which this makes it do.
    pub async fn refresh(&mut self) -> Result<()> {
        self.ask("NOOP", "", &mut |_| {}).await?;
        self.has_news = false;
        Ok(())
    }

    /// The UIDs that match, in order.
    pub async fn search(&mut self, query: &str) -> Result<Vec<u32>> {
        let (mut found, mut warning) = (None::<Vec<u32>>, None);
        let mut note = |heard: &Response<'_>| match heard {
            Response::MailboxData(MailboxDatum::Search(uids)) => {
                found.get_or_insert_default().extend(uids);
            }
            Response::Data { status: Status::No | Status::Bad, outcome } => {
                warning = Some(one_line(outcome.information.as_deref().unwrap_or_default()));
            }
            _ => {}
        };
        self.ask("UID SEARCH", query, &mut note).await?;
        // Some servers leave out an empty list, and some warn of a full mailbox at every command.
        if let (None, Some(why)) = (&found, warning) {
            bail!(Refused { command: "UID SEARCH", why });
        }
        let mut found = found.unwrap_or_default();
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// The highest UID, or 0 in an empty mailbox.
    pub async fn last_uid(&mut self) -> Result<u32> {
        Ok(self.search("UID *").await?.pop().unwrap_or(0))
    }

    /// The UIDs above this one that meet the further conditions.
    pub async fn uids_after(&mut self, last: u32, conditions: &str) -> Result<Vec<u32>> {
        let mut found =
            self.search(&format!("UID {}:*{conditions}", last.saturating_add(1))).await?;
        // `n:*` finds the last message even if its UID is below n.
        found.retain(|uid| *uid > last);
        Ok(found)
    }

    /// The first `bytes` of a message.
    pub async fn fetch(&mut self, uid: u32, bytes: usize) -> Result<Fetched> {
        let (mut raw, mut seen) = (None, false);
        let mut note = |heard: &Response<'_>| {
            let Response::Fetch(_, parts) = heard else { return };
            if parts.iter().any(|part| matches!(part, AttributeValue::Uid(other) if *other != uid))
            {
                return;
            }
            let Some(body) = parts.iter().find_map(|part| match part {
                AttributeValue::BodySection { data, .. } => data.as_ref(),
                _ => None,
            }) else {
                return;
            };
            raw = Some(body.to_vec());
            seen = parts.iter().any(|part| {
                matches!(part, AttributeValue::Flags(flags) if flags.iter().any(|it| it == "\\Seen"))
            });
        };
        self.ask("UID FETCH", &format!("{uid} (FLAGS BODY.PEEK[]<0.{bytes}>)"), &mut note).await?;
        let absent =
            || Refused { command: "UID FETCH", why: format!("message {uid} did not come") };
        Ok(Fetched { raw: raw.ok_or_else(absent)?, seen })
    }

    pub async fn mark_seen(&mut self, uids: &[u32]) -> Result<()> {
        if uids.is_empty() {
            return Ok(());
        }
        let uids = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        self.ask("UID STORE", &format!("{uids} +FLAGS.SILENT (\\Seen)"), &mut |_| {}).await
    }

    pub async fn idle(&mut self) -> Result<Idle<'_>> {
        let begin = async {
            let tag = self.session.run_command("IDLE").await?;
            loop {
                match self.hear("IDLE", &tag, &mut |_| {}).await? {
                    Progress::More => {}
                    Progress::GoAhead => return Ok(tag),
                    Progress::Done => bail!("the server ended IDLE before it began"),
                }
            }
        };
        let tag = timeout(COMMAND, begin).await.context(SILENT)??;
        Ok(Idle { mailbox: self, tag })
    }

    /// Gives `listener` each line of the answer, and fails unless that ends in OK.
    async fn ask(
        &mut self,
        command: &'static str,
        rest: &str,
        listener: Listener<'_>,
    ) -> Result<()> {
        let exchange = async {
            let tag = self.session.run_command(format!("{command} {rest}").trim_end()).await?;
            while self.hear(command, &tag, listener).await? != Progress::Done {}
            Ok(())
        };
        timeout(COMMAND, exchange).await.context(SILENT)?
    }

    /// Takes one line from the server. Nothing is lost if the wait is given up.
    async fn hear(
        &mut self,
        command: &'static str,
        own_tag: &RequestId,
        listener: Listener<'_>,
    ) -> Result<Progress> {
        // The library's words for what it cannot parse quote it, and it may be a player's mail.
        let heard = self.session.read_response().await.map_err(|error| {
            anyhow!("the answer to {command} could not be read ({})", error.kind())
        })?;
        let heard = heard.context("the server closed the connection")?;
        let words = |text: Option<&str>| one_line(text.unwrap_or("no reason was given"));
        match heard.parsed() {
            Response::Done { tag, status: Status::Ok, .. } if tag == own_tag => {
                return Ok(Progress::Done);
            }
            Response::Done { outcome, .. } => {
                bail!(Refused { command, why: words(outcome.information.as_deref()) })
            }
            Response::Data { status: Status::Bye, outcome } => {
                bail!("the server ended the session ({})", words(outcome.information.as_deref()))
            }
            Response::Data { outcome, .. } => {
                if let Some(ResponseCode::UidValidity(validity)) = outcome.code {
                    ensure!([0, validity].contains(&self.validity), "the mailbox was rebuilt");
                    self.validity = validity;
                }
            }
            Response::Continue(_) => return Ok(Progress::GoAhead),
            Response::MailboxData(MailboxDatum::Exists(_)) => self.has_news = true,
            _ => {}
        }
        listener(heard.parsed());
        Ok(Progress::More)
    }
}

impl Idle<'_> {
    /// Waits until mail is announced, unless some has been since the last `refresh`.
    pub async fn news(&mut self) -> Result<()> {
        while !self.mailbox.has_news {
            let progress = self.mailbox.hear("IDLE", &self.tag, &mut |_| {}).await?;
            ensure!(progress != Progress::Done, "the server ended IDLE");
        }
        Ok(())
    }

    pub async fn end(self) -> Result<()> {
        let end = async {
            self.mailbox.session.run_command_untagged("DONE").await?;
            while self.mailbox.hear("IDLE", &self.tag, &mut |_| {}).await? != Progress::Done {}
            Ok(())
        };
        timeout(PATIENCE, end).await.context(SILENT)?
    }
}

struct Bearer(String);

impl Authenticator for Bearer {
    type Response = String;

    /// A second challenge is the server's reason for refusing, and wants an empty answer.
    fn process(&mut self, _challenge: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

async fn in_time<T>(login: impl Future<Output = async_imap::error::Result<T>>) -> Result<T> {
    Ok(timeout(COMMAND, login).await.context(SILENT)??)
}

async fn log_in(logins: &Logins, server: &Server) -> Result<Session<Stream>> {
    let tls = tls_connector(logins)?;
    let client = timeout(PATIENCE, connect(server, tls)).await;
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
    session.map_err(|error| server.turned_away(error))
}

fn tls_connector(logins: &Logins) -> Result<TlsConnector> {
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

async fn connect(server: &Server, tls: TlsConnector) -> Result<Client<Stream>> {
    let mut socket = TcpStream::connect((server.host.as_str(), server.port)).await?;
    socket.set_nodelay(true)?;
    if server.security == Security::StartTls {
        let mut plain = Client::new(socket);
        greeting(plain.read_response().await?.context("no answer")?.parsed())?;
        plain.run_command_and_check_ok("STARTTLS", None).await.context("STARTTLS was refused")?;
        socket = plain.into_inner();
    }
    let mut client = Client::new(match server.security {
        Security::None => Either::Right(socket),
        _ => Either::Left(tls.connect(server.host.clone().try_into()?, socket).await?),
    });
    if server.security != Security::StartTls {
        greeting(client.read_response().await?.context("no answer")?.parsed())?;
    }
    Ok(client)
}

fn greeting(heard: &Response<'_>) -> Result<()> {
    if let Response::Data { status: Status::Bye, outcome } = heard {
        bail!("it answered: {}", outcome.information.as_deref().unwrap_or("BYE"));
    }
    Ok(())
}
