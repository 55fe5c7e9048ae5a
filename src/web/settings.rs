//! `[web]` in the settings, and `doctor`'s test of it.

use crate::referee::Referee;
use crate::rules::KeyError;
use reqwest::Url;
use serde::Deserialize;
use serde_json::{Value, json};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SettingsFile {
    listen: String,
    url: String,
}

pub struct Settings {
    pub listen: SocketAddr,
    /// With no slash at its end.
    pub url: String,
}

impl SettingsFile {
    pub fn settle(self) -> Result<Settings, KeyError> {
        let listen = self.listen.trim().replace("localhost", "127.0.0.1").parse();
        let why = "it must be an address and a port, such as 127.0.0.1:8186";
        let listen = listen.map_err(|_| KeyError::new("web.listen", why))?;
        let is_bare = |url: &Url| url.query().is_none() && url.fragment().is_none();
        let url = Url::parse(self.url.trim()).ok().filter(is_bare);
        let why = "it must be the board's public address, such as https://board.example.org";
        let url = url.ok_or_else(|| KeyError::new("web.url", why))?;
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_here = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        if url.scheme() != "https" && !(url.scheme() == "http" && is_here) {
            let why =
                "it must begin with https://, or anyone on the way could read the players' links";
            return Err(KeyError::new("web.url", why));
        }
        Ok(Settings { listen, url: url.as_str().trim_end_matches('/').to_owned() })
    }
}

/// Fetches the public address, and sees that this host's own board answers there.
pub async fn check_up(
    referee: &Referee,
    Settings { url, listen }: &Settings,
) -> Result<String, String> {
    let fetch = async {
        let client = reqwest::Client::builder().timeout(Duration::from_secs(10)).build()?;
        let answer = client.get(format!("{url}/api/host")).send().await?.error_for_status()?;
        anyhow::Ok(answer.json::<Value>().await?["key"] == json!(referee.host_key().await?))
    };
    let fix =
        format!("Check that `serve` is running, and that the proxy passes {url} to {listen}.");
    match fetch.await {
        Ok(true) => Ok(format!("{url} shows this host's board")),
        Ok(false) => Err(format!("{url} is not this host's board. {fix}")),
        Err(error) => Err(format!("{url} cannot be fetched: {}. {fix}", error.root_cause())),
    }
}
