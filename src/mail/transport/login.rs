//! What it takes to be let into a server: trust in its certificate, and a password or an OAuth2 token.

use crate::dice::Hash;
use crate::mail::settings::{Login, MailSettings, OAuth, Server, is_loopback};
use crate::report::one_line;
use crate::store::{Store, service};
use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;

/// How long a server has to let us in.
pub const PATIENCE: Duration = Duration::from_secs(20);

pub struct Logins {
    store: Store,
    pub settings: Arc<MailSettings>,
    /// The access token, and when it goes stale.
    token: Mutex<Option<(String, Instant)>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Grant {
    access_token: Option<String>,
    expires_in: Option<u64>,
    refresh_token: Option<String>,
    error: String,
    error_description: String,
}

impl Logins {
    pub fn new(store: Store, settings: Arc<MailSettings>) -> Self {
        Self { store, settings, token: Mutex::default() }
    }

    /// A token may be revoked before its time.
    pub async fn forget_token(&self) {
        *self.token.lock().await = None;
    }

    pub(super) fn private_roots(&self) -> anyhow::Result<Vec<CertificateDer<'static>>> {
        let Some(path) = &self.settings.ca else { return Ok(Vec::new()) };
        let unread =
            || format!("`ca` must name a PEM certificate, and {} is not one", path.display());
        let roots =
            CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let roots = roots.with_context(unread)?;
        ensure!(!roots.is_empty(), unread());
        Ok(roots)
    }

    pub(super) async fn access_token(&self, oauth: &OAuth) -> anyhow::Result<String> {
        let mut kept = self.token.lock().await;
        if let Some((token, _)) = kept.as_ref().filter(|(_, stale)| Instant::now() < *stale) {
            return Ok(token.clone());
        }
        ensure!(
            !oauth.refresh_token.is_empty(),
            "there is no refresh token. Set `refresh_token` under [mail.oauth], or RISORGIMENTO_OAUTH_REFRESH_TOKEN"
        );
        // Microsoft replaces a refresh token as it is used, and the one in the settings expires.
        let replaces = Hash::of(&oauth.refresh_token).to_string();
        let newest = service::token(&mut self.store.read().await?, &replaces).await?;
        let grant = self.refresh(oauth, newest.as_ref().unwrap_or(&oauth.refresh_token)).await?;
        let token = grant.access_token.with_context(|| {
            let why = one_line(&format!("{} {}", grant.error, grant.error_description));
            format!(
                "{} gave no token ({why}). Check [mail.oauth], or get a new refresh token",
                oauth.token_url
            )
        })?;
        if let Some(next) = grant.refresh_token {
            let mut tx = self.store.begin().await?;
            service::save_token(&mut tx, &replaces, &next).await?;
            tx.commit().await?;
        }
        let life = Duration::from_secs(grant.expires_in.unwrap_or(600).min(86_400));
        *kept =
            Some((token.clone(), Instant::now() + life.saturating_sub(Duration::from_secs(120))));
        Ok(token)
    }

    async fn refresh(&self, oauth: &OAuth, refresh_token: &str) -> anyhow::Result<Grant> {
        let url = reqwest::Url::parse(&oauth.token_url)?;
        let mut client = reqwest::Client::builder()
            .timeout(PATIENCE / 2)
            .redirect(reqwest::redirect::Policy::none());
        if url.host_str().is_some_and(is_loopback) {
            client = client.no_proxy();
        }
        for root in self.private_roots()? {
            client = client.add_root_certificate(reqwest::Certificate::from_der(&root)?);
        }
        let mut form = vec![
            ("grant_type", "refresh_token"),
            ("refresh_token", refresh_token),
            ("client_id", &oauth.client_id),
        ];
        form.extend(oauth.client_secret.as_deref().map(|secret| ("client_secret", secret)));
        form.extend(oauth.scope.as_deref().map(|scope| ("scope", scope)));
        let answer = async { client.build()?.post(url).form(&form).send().await?.json().await };
        answer.await.map_err(|error| {
            anyhow!("cannot get an OAuth2 token ({:#}). Check `token_url`", anyhow!(error))
        })
    }
}

impl Server {
    /// A failure to connect, with the setting that is most likely at fault.
    pub fn unreachable(&self, error: impl std::fmt::Display) -> anyhow::Error {
        let why = one_line(&error.to_string());
        let says = |words: &[&str]| words.iter().any(|word| why.to_lowercase().contains(word));
        let fix = if says(&["unknownissuer", "causedasendentity"]) {
            "If its certificate comes from a private authority, name that as `ca`"
        } else if says(&["certificate"]) {
            "Its certificate must be in date, and made out to the name in `host`"
        } else if says(&["corrupt message", "starttls", "no answer", "incomplete"]) {
            "Check `port` and `security`: \"tls\" goes with 465 and 993, \"starttls\" with 587 and 143"
        } else {
            "Check `host` and `port`, and that the server is running"
        };
        anyhow!("cannot connect to {self} ({why}). {fix}")
    }

    pub fn turned_away(&self, error: impl std::fmt::Display) -> anyhow::Error {
        let fix = match self.login {
            Login::OAuth(_) => "Check `user`, and that the token's scope covers this server",
            _ => {
                "Check `user` and `password`. Gmail and Yahoo need an app password, and Microsoft needs OAuth2"
            }
        };
        anyhow!(
            "{self} refused the login of {} ({}). {fix}",
            self.user,
            one_line(&error.to_string())
        )
    }
}
