//! What passes between a host and its witness.

use crate::dice::Hash;
use crate::game::Record;
use crate::game::record::{Entry, RecordLine, Sealed};
use crate::signing::{PublicKey, Signature};
use serde::{Deserialize, Serialize};

pub const ROOT: &str = "/witness/v1";

/// More than the longest message can come to as a sealed line.
pub const LONGEST_LINE: usize = 2 << 20;

#[derive(Serialize, Deserialize)]
pub struct Introduction {
    pub key: PublicKey,
}

/// All that a witness has of one game.
#[derive(Serialize, Deserialize)]
pub struct List {
    pub answers: Vec<Listed>,
    pub refused: Vec<Refused>,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub ask: u32,
    pub line: String,
    pub value: Hash,
    pub sig: Signature,
}

#[derive(Serialize, Deserialize)]
pub struct Refused {
    pub ask: u32,
    pub line: String,
}

/// A sealed line, whose signature is yet to be checked.
pub struct SealedLine {
    pub sealed: Sealed,
    pub prev: Option<Hash>,
    pub text: String,
}

impl SealedLine {
    pub fn read(text: &str) -> Option<Self> {
        let record = (!text.contains(['\r', '\n'])).then(|| Record::read(text))?;
        match record.lines.into_iter().next()? {
            (RecordLine { entry: Entry::Sealed(sealed), prev, .. }, _) => {
                Some(Self { sealed: *sealed, prev, text: text.to_owned() })
            }
            _ => None,
        }
    }
}
