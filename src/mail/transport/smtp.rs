//! Sending by SMTP.

use super::login::{Logins, PATIENCE};
use super::refusal::{Step, judge};
use crate::mail::settings::{Login, Security, Server};
use crate::outbox::Undelivered;
use crate::report::one_line;
use lettre::Message;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, Certificate, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt, Rset};
use lettre::transport::smtp::extension::{ClientId, Extension, MailParameter};
use std::time::Duration;
use tokio::sync::{Mutex, Semaphore};
use tokio::time::timeout;

/// How long a server has to take one message.
const TRANSFER: Duration = Duration::from_secs(180);
const BRIEFLY: Duration = Duration::from_secs(3);
/// Exchange allows a mailbox three. `serve` leaves one of them for a command that runs beside it.
const CONNECTIONS: usize = 2;

/// Connections kept between letters, since providers limit how often one may log in.
pub struct Smtp {
    idle: Mutex<Vec<AsyncSmtpConnection>>,
    turns: Semaphore,
}

impl Default for Smtp {
    fn default() -> Self {
        Self { idle: Mutex::default(), turns: Semaphore::new(CONNECTIONS) }
    }
}

impl Smtp {
    async fn take(&self) -> Option<AsyncSmtpConnection> {
        let mut connection = self.idle.lock().await.pop()?;
        (timeout(BRIEFLY, connection.test_connected()).await == Ok(true)).then_some(connection)
    }

    pub async fn close(&self) {
        for mut connection in std::mem::take(&mut *self.idle.lock().await) {
            timeout(BRIEFLY, connection.abort()).await.ok();
        }
    }

    pub async fn send(
        &self,
        logins: &Logins,
        server: &Server,
        message: &Message,
    ) -> Result<(), Undelivered> {
        let _turn = self.turns.acquire().await;
        let mut connection = match self.take().await {
            Some(connection) => connection,
            None => connect(logins, server)
                .await
                .map_err(|why| Undelivered::Down(format!("{why:#}")))?,
        };
        let stalled = |_| Undelivered::Down(format!("{server} stopped answering"));
        let sent = timeout(TRANSFER, transfer(server, &mut connection, message)).await;
        let sent = sent.map_err(stalled)?;
        let is_fit = match sent {
            Ok(()) => true,
            // A new login may be what it takes.
            Err(Undelivered::Down(_) | Undelivered::Held(_)) => false,
            Err(_) => matches!(timeout(BRIEFLY, connection.command(Rset)).await, Ok(Ok(_))),
        };
        if is_fit {
            self.idle.lock().await.push(connection);
        } else {
            timeout(BRIEFLY, connection.abort()).await.ok();
        }
        sent
    }
}

async fn connect(logins: &Logins, server: &Server) -> anyhow::Result<AsyncSmtpConnection> {
    let mut tls = TlsParameters::builder(server.host.clone());
    for root in logins.private_roots()? {
        tls = tls.add_root_certificate(Certificate::from_der(root.to_vec())?);
    }
    let tls = tls.build_rustls()?;
    let hello = ClientId::Domain(logins.settings.address.email.domain().to_owned());
    let connect = async {
        let at_once = (server.security == Security::Tls).then(|| tls.clone());
        let address = (server.host.as_str(), server.port);
        let mut connection =
            AsyncSmtpConnection::connect_tokio1(address, None, &hello, at_once, None).await?;
        if server.security == Security::StartTls {
            connection.starttls(tls, &hello).await?;
        }
        Ok::<_, Error>(connection)
    };
    let connected =
        timeout(PATIENCE, connect).await.map_err(|_| server.unreachable("no answer"))?;
    let mut connection = connected.map_err(|error| server.unreachable(error))?;
    let (mechanisms, secret) = match &server.login {
        Login::Anonymous => return Ok(connection),
        Login::Password(password) => (&[Mechanism::Plain, Mechanism::Login][..], password.clone()),
        Login::OAuth(oauth) => (&[Mechanism::Xoauth2][..], logins.access_token(oauth).await?),
    };
    let credentials = Credentials::new(server.user.clone(), secret);
    let login = timeout(PATIENCE, connection.auth(mechanisms, &credentials)).await;
    if let Err(error) = login.map_err(|_| server.turned_away("no answer"))? {
        logins.forget_token().await;
        return Err(server.turned_away(error));
    }
    Ok(connection)
}

async fn transfer(
    server: &Server,
    connection: &mut AsyncSmtpConnection,
    message: &Message,
) -> Result<(), Undelivered> {
    let (envelope, bytes) = (message.envelope(), message.formatted());
    let refused = |step| {
        move |error: Error| {
            let why = one_line(&format!("{server} answered: {error}"));
            judge(step, error.status().map(u16::from), why)
        }
    };
    let is_wide = envelope.to().iter().any(|to| !AsRef::<str>::as_ref(to).is_ascii());
    if is_wide && !connection.server_info().supports_feature(Extension::SmtpUtfEight) {
        return Err(Undelivered::Never(format!("{server} takes only addresses in plain ASCII")));
    }
    let wide = Vec::from_iter((!bytes.is_ascii()).then_some(MailParameter::SmtpUtfEight));
    let begun = connection.command(Mail::new(envelope.from().cloned(), wide)).await;
    begun.map_err(|error| match refused(Step::Sender)(error) {
        // What is said of an unusual letter need not hold for the others.
        Undelivered::Down(why) if is_wide => Undelivered::Held(why),
        refusal => refusal,
    })?;
    for to in envelope.to() {
        let named = connection.command(Rcpt::new(to.clone(), Vec::new())).await;
        named.map_err(refused(Step::Recipient))?;
    }
    connection.command(Data).await.map_err(refused(Step::Message))?;
    connection.message(&bytes).await.map(drop).map_err(refused(Step::Message))
}
