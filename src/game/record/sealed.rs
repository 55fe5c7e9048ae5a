//! What a witnessed game adds to the record: orders that are sealed before their dice, and the answers.

use super::Via;
use crate::dice::Hash;
use crate::orders::Line;
use crate::signing::{PrivateKey, PublicKey, Signature};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub const LONGEST_URL: usize = 200;

/// Someone other than the host, who adds a random value to every throw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    pub url: String,
    pub key: PublicKey,
}

/// The witness's answer to one sealed line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witnessed {
    pub value: Hash,
    pub sig: Signature,
}

impl Witnessed {
    pub fn new(key: &PrivateKey, seal: Hash, value: Hash) -> Self {
        Self { value, sig: key.sign(&signed_text(seal, value)) }
    }

    pub fn is_from(&self, witness: PublicKey, seal: Hash) -> bool {
        witness.has_signed(&signed_text(seal, self.value), self.sig)
    }
}

fn signed_text(seal: Hash, value: Hash) -> String {
    format!("risorgimento/2/witness\n{seal}\n{value}")
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "SealedFields")]
pub struct Sealed {
    /// It counts the game's sealed lines, from 1.
    pub ask: u32,
    pub commitment: Hash,
    pub host_key: PublicKey,
    #[serde(flatten)]
    pub step: SealedStep,
}

/// All that fixes the line which follows.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum SealedStep {
    Start { phrases: [String; 2] },
    Orders { side: String, via: Via, text: String },
}

impl SealedStep {
    pub fn side(&self) -> Option<&str> {
        if let Self::Orders { side, .. } = self { Some(side) } else { None }
    }
}

/// Read flat, since serde would otherwise hold the whole line in memory, junk and all.
#[derive(Deserialize)]
struct SealedFields {
    ask: u32,
    commitment: Hash,
    host_key: PublicKey,
    phrases: Option<[String; 2]>,
    side: Option<String>,
    via: Option<Via>,
    text: Option<String>,
}

impl TryFrom<SealedFields> for Sealed {
    type Error = &'static str;

    fn try_from(fields: SealedFields) -> Result<Self, Self::Error> {
        let SealedFields { ask, commitment, host_key, phrases, side, via, text } = fields;
        let step = match (phrases, side, via, text) {
            (Some(phrases), None, None, None) => SealedStep::Start { phrases },
            (None, Some(side), Some(via), Some(text)) => SealedStep::Orders { side, via, text },
            _ => return Err("a sealed line has either `phrases`, or `side`, `via` and `text`"),
        };
        Ok(Self { ask, commitment, host_key, step })
    }
}

/// A sealed line that has not been carried out.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    pub sealed: Sealed,
    /// Its exact text, which is what the witness is sent.
    pub line: String,
    pub at: Timestamp,
}

impl Pending {
    pub fn seal(&self) -> Hash {
        Hash::of(&self.line)
    }
}

/// Whether this order may be given while the witness's answer is awaited.
pub fn may_interrupt(line: &Line) -> bool {
    matches!(line.verb(), "draw" | "resign")
}
