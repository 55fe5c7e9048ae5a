//! Sending by SMTP. The step at which a server refuses tells whether the fault is ours or the reader's.

use super::login::{Logins, PATIENCE};
use crate::mail::settings::{Login, Security, Server};
use crate::outbox::Undelivered;
use crate::report::one_line;
use lettre::Message;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, Certificate, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::timeout;

/// How long a server has to take one message.
const TRANSFER: Duration = Duration::from_secs(180);
const BRIEFLY: Duration = Duration::from_secs(3);

/// Connections kept between letters, since providers limit how often one may log in.
#[derive(Default)]
pub struct Smtp {
    idle: Mutex<Vec<AsyncSmtpConnection>>,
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
        let mut connection = match self.take().await {
            Some(connection) => connection,
            None => connect(logins, server)
                .await
                .map_err(|why| Undelivered::Down(format!("{why:#}")))?,
        };
        let stalled = |_| Undelivered::Down(format!("{server} stopped answering"));
        timeout(TRANSFER, transfer(server, &mut connection, message)).await.map_err(stalled)??;
        self.idle.lock().await.push(connection);
        Ok(())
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
    let judge = |error| judge(server, &error);
    let wide = Vec::from_iter((!bytes.is_ascii()).then_some(MailParameter::SmtpUtfEight));
    let usual = wide.is_empty();
    connection.command(Mail::new(envelope.from().cloned(), wide)).await.map_err(|error| {
        if !usual || error.is_transient() {
            return judge(error);
        }
        let why = one_line(&error.to_string());
        Undelivered::Down(format!(
            "{server} takes no mail from the bot ({why}). Check `address` and the login"
        ))
    })?;
    for to in envelope.to() {
        connection.command(Rcpt::new(to.clone(), Vec::new())).await.map_err(judge)?;
    }
    connection.command(Data).await.map_err(judge)?;
    connection.message(&bytes).await.map(drop).map_err(judge)
}

/// Refusals of the bot's own account that come late: no login, a day's quota, a wrong sender.
fn is_our_fault(why: &str) -> bool {
    let signs = [
        "(530)",
        " 5.4.5 ",
        " 5.2.252 ",
        " 5.7.60 ",
        "sender address rejected",
        "client host rejected",
        "relay access denied",
        "relaying denied",
        "relay not permitted",
        "unable to relay",
        "authentication required",
    ];
    signs.iter().any(|sign| why.to_lowercase().contains(sign))
}

fn judge(server: &Server, error: &Error) -> Undelivered {
    let why = one_line(&format!("{server} answered: {error}"));
    match error.status().map(u16::from) {
        None | Some(421) => Undelivered::Down(why),
        _ if is_our_fault(&why) => Undelivered::Down(why),
        Some(500..) => Undelivered::Never(why),
        Some(_) => Undelivered::Later(why, None),
    }
}

#[cfg(test)]
mod tests {
    use super::is_our_fault;

    #[test]
    fn a_server_that_wants_a_login_is_no_fault_of_the_reader() {
        assert!(is_our_fault("permanent error (554): 5.7.1 <a@b.test>: Relay access denied"));
        assert!(is_our_fault("permanent error (550): relay not permitted"));
        assert!(!is_our_fault(
            "permanent error (550): 5.1.1 Recipient address rejected: User unknown"
        ));
    }
}
