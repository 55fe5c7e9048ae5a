//! The `[mail]` table of the host's settings.

use crate::channel::{Account, Channel, with_ascii_domain};
use crate::referee::Addresses;
use crate::rules::KeyError;
use lettre::message::Mailbox;
use serde::Deserialize;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

/// For letters that go to a folder, when the host has named no address.
const NO_ADDRESS: &str = "referee@risorgimento.invalid";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MailFile {
    address: Option<String>,
    user: Option<String>,
    password: Option<String>,
    ca: Option<PathBuf>,
    folder: Option<PathBuf>,
    may_start: Vec<String>,
    smtp: Option<ServerFile>,
    imap: Option<ServerFile>,
    oauth: Option<OAuth>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ServerFile {
    host: String,
    port: Option<u16>,
    security: Option<Security>,
    user: Option<String>,
    password: Option<String>,
    mailbox: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    Tls,
    StartTls,
    None,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OAuth {
    pub token_url: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    #[serde(default)]
    pub refresh_token: String,
    pub scope: Option<String>,
}

#[derive(Clone)]
pub enum Login {
    Anonymous,
    Password(String),
    OAuth(OAuth),
}

#[derive(Clone)]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub user: String,
    pub login: Login,
    /// For IMAP.
    pub mailbox: String,
}

#[derive(Clone)]
pub struct MailSettings {
    pub address: Mailbox,
    pub smtp: Option<Server>,
    pub imap: Option<Server>,
    /// A private certificate authority, trusted beside the public ones.
    pub ca: Option<PathBuf>,
    /// Where letters go when there is no SMTP server.
    pub folder: PathBuf,
    pub(super) folder_is_named: bool,
    /// Where messages that cannot be handled are kept.
    pub set_aside: PathBuf,
    /// Where `mail deliver` notes the messages that it has left with the mail server.
    pub(super) deferred: PathBuf,
    pub(super) may_start: Addresses,
}

/// The environment overrules the file.
fn secret(variable: &str, written: Option<&String>) -> Option<String> {
    let set = std::env::var(format!("RISORGIMENTO_{variable}")).ok();
    set.into_iter().chain(written.cloned()).find(|secret| !secret.is_empty())
}

pub(super) fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

impl MailFile {
    /// Relative paths are taken from `settings_folder`; unnamed folders are put in `data_folder`.
    pub fn settle(
        &self,
        settings_folder: &Path,
        data_folder: &Path,
    ) -> Result<MailSettings, KeyError> {
        let typed = match (&self.address, &self.smtp, &self.imap) {
            (Some(address), ..) => address,
            (None, None, None) => NO_ADDRESS,
            _ => {
                return Err(KeyError::new(
                    "mail",
                    "`address` is missing: the bot needs one of its own",
                ));
            }
        };
        let mut address: Mailbox = typed.trim().parse().map_err(|_| {
            KeyError::new("mail.address", format!("\"{typed}\" is not a mail address"))
        })?;
        address.name.get_or_insert_with(|| "Risorgimento".to_owned());
        let server = |name: &str, file: &Option<ServerFile>| {
            file.as_ref().map(|file| self.server(name, file, &address)).transpose()
        };
        let folder = self.folder.as_ref().map(|folder| settings_folder.join(folder));
        Ok(MailSettings {
            smtp: server("smtp", &self.smtp)?,
            imap: server("imap", &self.imap)?,
            ca: self.ca.as_ref().map(|ca| settings_folder.join(ca)),
            folder_is_named: folder.is_some(),
            folder: folder.unwrap_or_else(|| data_folder.join("outbox")),
            set_aside: data_folder.join("set-aside"),
            deferred: data_folder.join("deferred"),
            may_start: Addresses::read(&self.may_start)
                .map_err(|why| KeyError::new("mail.may_start", why))?,
            address: Mailbox {
                email: with_ascii_domain(address.email.as_ref()).parse().unwrap_or(address.email),
                name: address.name,
            },
        })
    }

    fn server(&self, name: &str, file: &ServerFile, own: &Mailbox) -> Result<Server, KeyError> {
        let flaw = |key: &str, why: &str| KeyError::new(format!("mail.{name}.{key}"), why);
        let host = file.host.trim().to_owned();
        if host.is_empty() || (host.contains([':', '/', ' ']) && host.parse::<IpAddr>().is_err()) {
            return Err(flaw("host", "write only the server's name here, and its port as `port`"));
        }
        let security = file.security.unwrap_or(match file.port {
            Some(25 | 143 | 587) => Security::StartTls,
            _ => Security::Tls,
        });
        if security == Security::None && !is_loopback(&host) {
            return Err(flaw(
                "security",
                "only a server on this machine may be reached with no TLS",
            ));
        }
        if name == "smtp" && file.mailbox.is_some() {
            return Err(flaw("mailbox", "`mailbox` belongs under [mail.imap]"));
        }
        let usual_port = match (name, security) {
            ("imap", Security::Tls) => 993,
            ("imap", _) => 143,
            (_, Security::Tls) => 465,
            (_, Security::StartTls) => 587,
            (_, Security::None) => 25,
        };
        let own_password =
            secret(&format!("{}_PASSWORD", name.to_uppercase()), file.password.as_ref());
        let login = match (own_password, &self.oauth) {
            (Some(password), _) => Login::Password(password),
            (None, Some(oauth)) => Login::OAuth(oauth.settle()?),
            // A relay on this machine takes mail from it with no login.
            (None, None) if name == "smtp" && security == Security::None => Login::Anonymous,
            (None, None) => secret("MAIL_PASSWORD", self.password.as_ref())
                .map_or(Login::Anonymous, Login::Password),
        };
        Ok(Server {
            host,
            port: file.port.unwrap_or(usual_port),
            security,
            user: file.user.clone().or(self.user.clone()).unwrap_or_else(|| own.email.to_string()),
            login,
            mailbox: file.mailbox.clone().unwrap_or_else(|| "INBOX".to_owned()),
        })
    }
}

impl OAuth {
    fn settle(&self) -> Result<Self, KeyError> {
        let private = reqwest::Url::parse(&self.token_url)
            .is_ok_and(|url| url.scheme() == "https" || url.host_str().is_some_and(is_loopback));
        if !private {
            return Err(KeyError::new("mail.oauth.token_url", "this must be an https:// address"));
        }
        Ok(Self {
            client_secret: secret("OAUTH_CLIENT_SECRET", self.client_secret.as_ref()),
            refresh_token: secret("OAUTH_REFRESH_TOKEN", Some(&self.refresh_token))
                .unwrap_or_default(),
            ..self.clone()
        })
    }
}

impl MailSettings {
    /// No server: letters are written to a folder.
    pub fn offline(data_folder: &Path) -> Self {
        MailFile::default().settle(data_folder, data_folder).expect("the default settings")
    }

    /// The bot's own.
    pub fn account(&self) -> Account {
        Account { channel: Channel::Mail, address: self.address.email.to_string().to_lowercase() }
    }
}

impl std::fmt::Display for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}
