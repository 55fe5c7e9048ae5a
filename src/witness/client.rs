//! Asking a witness. Nothing that it says is believed without a signature, or passed on to a reader.

use super::Address;
use super::protocol::{Introduction, List, Listed, ROOT, SealedLine};
use crate::dice::Hash;
use crate::game::record::{Pending, Witness, Witnessed, check_line};
use crate::signing::PublicKey;
use reqwest::{RequestBuilder, StatusCode};
use serde::de::DeserializeOwned;
use std::sync::OnceLock;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(5);
/// A game's list may be long.
const LIST_PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_ANSWER: usize = 4 << 10;
const LONGEST_LIST: usize = 64 << 20;

/// Why a witness has given nothing of use. Each follows the words "the witness".
#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    #[error("cannot be called, since {0}")]
    Misaddressed(String),
    #[error("cannot be reached")]
    Unreachable,
    #[error("has a certificate that cannot be trusted")]
    Untrusted,
    #[error("does not answer in time")]
    Slow,
    #[error("answers with something that no witness would")]
    Rubbish,
    #[error("gives an answer that is not signed with the key in the invitations")]
    Unsigned,
    #[error("does not serve this host's key")]
    NotServed,
    #[error("has already answered other orders at this point of the game")]
    Used,
    #[error("has lost its earlier answers for this game")]
    Forgetful,
    #[error("is too busy")]
    Busy,
    #[error("answers with the status {0}")]
    Status(u16),
}

/// A witness's list of one game, with every signature checked.
pub struct History {
    /// In the order of their asks.
    pub answered: Vec<(SealedLine, Witnessed)>,
    pub refused: Vec<SealedLine>,
}

/// Most commands ask no witness, so each of the two is made when it is first needed.
#[derive(Default)]
pub struct Client {
    local: OnceLock<reqwest::Client>,
    distant: OnceLock<reqwest::Client>,
}

impl Client {
    /// Fetches the witness's key, and fails if it is known not to serve this host.
    pub async fn meet(&self, address: &Address, host: PublicKey) -> Result<Witness, Unanswered> {
        let request = self.http(address)?.get(format!("{address}{ROOT}"));
        let Introduction { key } = fetch(request, LONGEST_ANSWER).await?;
        let no_game = self.http(address)?.get(list_url(address, host, Hash::of("")));
        match fetch::<List>(no_game, LONGEST_ANSWER).await {
            Err(Unanswered::NotServed) => Err(Unanswered::NotServed),
            _ => Ok(Witness { url: address.to_string(), key }),
        }
    }

    pub async fn ask(&self, witness: &Witness, pending: &Pending) -> Result<Witnessed, Unanswered> {
        let address = address_of(witness)?;
        let request = self.http(&address)?.post(format!("{address}{ROOT}/answers"));
        let request = request.header("content-type", "application/json").body(pending.line.clone());
        let answer: Witnessed = fetch(request, LONGEST_ANSWER).await?;
        answer.is_from(witness.key, pending.seal()).then_some(answer).ok_or(Unanswered::Unsigned)
    }

    pub async fn history(
        &self,
        witness: &Witness,
        host: PublicKey,
        commitment: Hash,
    ) -> Result<History, Unanswered> {
        let address = address_of(witness)?;
        let request = self.http(&address)?.get(list_url(&address, host, commitment));
        let List { answers, refused } = fetch(request.timeout(LIST_PATIENCE), LONGEST_LIST).await?;
        let hosts_own = |text: &str| {
            let line = SealedLine::read(text).filter(|_| check_line(text, host).is_ok());
            line.filter(|line| line.sealed.commitment == commitment).ok_or(Unanswered::Rubbish)
        };
        let checked = |(Listed { line, value, sig, .. }, ask): (Listed, u32)| {
            let (read, answer) = (hosts_own(&line)?, Witnessed { value, sig });
            match answer.is_from(witness.key, Hash::of(line)) {
                true if read.sealed.ask == ask => Ok((read, answer)),
                true => Err(Unanswered::Rubbish),
                false => Err(Unanswered::Unsigned),
            }
        };
        Ok(History {
            answered: answers.into_iter().zip(1..).map(checked).collect::<Result<_, _>>()?,
            refused: refused.iter().map(|it| hosts_own(&it.line)).collect::<Result<_, _>>()?,
        })
    }

    fn http(&self, address: &Address) -> Result<&reqwest::Client, Unanswered> {
        let kept = if address.is_local { &self.local } else { &self.distant };
        if let Some(client) = kept.get() {
            return Ok(client);
        }
        let client = reqwest::Client::builder().timeout(PATIENCE);
        let client = client.redirect(reqwest::redirect::Policy::none());
        let client = if address.is_local { client.no_proxy() } else { client }.build()?;
        Ok(kept.get_or_init(|| client))
    }
}

fn address_of(witness: &Witness) -> Result<Address, Unanswered> {
    witness.url.parse().map_err(Unanswered::Misaddressed)
}

fn list_url(address: &Address, host: PublicKey, commitment: Hash) -> String {
    format!("{address}{ROOT}/games/{host}/{commitment}")
}

async fn fetch<T: DeserializeOwned>(request: RequestBuilder, most: usize) -> Result<T, Unanswered> {
    let again = request.try_clone();
    let mut response = request.send().await?;
    if let Some(again) = again.filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS) {
        tokio::time::sleep(Duration::from_secs(1)).await;
        response = again.send().await?;
    }
    match response.status() {
        StatusCode::OK => {}
        StatusCode::FORBIDDEN => return Err(Unanswered::NotServed),
        StatusCode::CONFLICT => return Err(Unanswered::Used),
        StatusCode::UNPROCESSABLE_ENTITY => return Err(Unanswered::Forgetful),
        StatusCode::TOO_MANY_REQUESTS => return Err(Unanswered::Busy),
        status => return Err(Unanswered::Status(status.as_u16())),
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > most {
            return Err(Unanswered::Rubbish);
        }
        body.extend_from_slice(&chunk);
    }
    serde_json::from_slice(&body).map_err(|_| Unanswered::Rubbish)
}

impl From<reqwest::Error> for Unanswered {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() {
            Self::Slow
        } else if format!("{error:?}").contains("InvalidCertificate") {
            Self::Untrusted
        } else {
            Self::Unreachable
        }
    }
}
