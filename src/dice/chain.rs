//! The chain of links, each the hash of the next.

use crate::signing::{from_hex, written_as_hex};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

/// The links in a game's chain.
pub const LENGTH: u32 = 20_000;

/// A link is kept every so many, so that finding one never costs the whole chain.
const STRIDE: u32 = 500;

/// 64 lower-case hex digits: a link, a secret, a salt or a seal.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash([u8; 32]);

impl Hash {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(text).into())
    }

    pub fn random() -> Result<Self, getrandom::Error> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes)?;
        Ok(Self(bytes))
    }

    /// The link before this one: the hash of its hex digits.
    pub fn previous(self) -> Self {
        let mut digits = [0; 64];
        hex::encode_to_slice(self.0, &mut digits).expect("32 bytes are 64 digits");
        Self::of(digits)
    }

    /// The link `steps` before this one.
    pub fn back(self, steps: u32) -> Self {
        (0..steps).fold(self, |link, _| link.previous())
    }

    pub(super) fn bytes(self) -> [u8; 32] {
        self.0
    }
}

written_as_hex!(Hash, "a hash is 64 lower-case hex digits");

// Any hash may be a secret, so a stray `{:?}` shows too little to use.
impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}…", hex::encode(&self.0[..2]))
    }
}

/// The host's secret: links 0, `STRIDE`, twice `STRIDE` and so on to the last.
#[derive(Clone, Serialize, Deserialize)]
pub struct Chain(Vec<Hash>);

impl Chain {
    pub fn ending_in(last: Hash) -> Self {
        let kept = std::iter::successors(Some(last), |link| Some(link.back(STRIDE)));
        let mut kept: Vec<_> = kept.take((LENGTH / STRIDE + 1) as usize).collect();
        kept.reverse();
        Self(kept)
    }

    pub fn commitment(&self) -> Hash {
        self.0[0]
    }

    /// Link `n`, where link 0 is the commitment.
    pub fn link(&self, n: u32) -> Option<Hash> {
        let kept = n.div_ceil(STRIDE);
        Some(self.0.get(kept as usize)?.back(kept * STRIDE - n))
    }
}
