//! Where a witness is.

use crate::game::record::LONGEST_URL;
use reqwest::Url;
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

/// A URL that is fit to call, and to stand in a public record.
#[derive(Clone)]
pub struct Address {
    /// With no slash at its end.
    url: String,
    pub(super) is_local: bool,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let url = Url::parse(typed.trim()).ok().filter(Url::has_host);
        let url = url.ok_or("a witness's address is a URL, such as https://witness.example.org")?;
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let has_login = !url.username().is_empty() || url.password().is_some();
        let why = if url.scheme() != "https" && !(url.scheme() == "http" && is_local) {
            "must begin with https://, unless it is on this machine"
        } else if has_login || url.query().is_some() || url.fragment().is_some() {
            "goes into public records, so it can have no password, \"?\" or \"#\""
        } else if url.as_str().len() > LONGEST_URL {
            "is too long"
        } else {
            let url = url.as_str().trim_end_matches('/');
            // People paste the address at which they have seen its key.
            let url = url.strip_suffix(super::protocol::ROOT).unwrap_or(url).to_owned();
            return Ok(Self { url, is_local });
        };
        Err(format!("a witness's address {why}"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url)
    }
}
