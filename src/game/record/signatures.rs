//! The host's signature at the end of each line, and the witness's on each of its answers.

use super::{Record, RecordError, RecordLine};
use crate::signing::{PrivateKey, PublicKey, Signature};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

/// The bytes of `,"sig":"…"}`.
const TAIL: usize = 138;

fn signed_text(open_line: &str) -> String {
    format!("risorgimento/1/line\n{open_line}}}")
}

/// A JSON object with `sig` added as its last field.
pub fn sign_line(line: &str, key: &PrivateKey) -> String {
    let open_line = line.strip_suffix('}').unwrap_or(line);
    format!("{open_line},\"sig\":\"{}\"}}", key.sign(&signed_text(open_line)))
}

fn split_signature(line: &str) -> Option<(&str, Signature)> {
    let (open_line, tail) = line.split_at_checked(line.len().checked_sub(TAIL)?)?;
    Some((open_line, tail.strip_prefix(",\"sig\":\"")?.strip_suffix("\"}")?.parse().ok()?))
}

/// Whether the holder of `key` wrote this line, and it can be read in only one way.
pub fn check_line(line: &str, key: PublicKey) -> Result<(), String> {
    let (open_line, signature) = split_signature(line)
        .ok_or("it does not end with the host's signature, as every line of this game must")?;
    if !key.has_signed(&signed_text(open_line), signature) {
        return Err(
            "its signature is not the host's, so someone else has changed or added it".into()
        );
    }
    check_keys(line)
}

/// Readers differ on which of two values counts.
fn check_keys(line: &str) -> Result<(), String> {
    serde_json::from_str::<NoKeyTwice>(line)
        .map(drop)
        .map_err(|error| format!("it cannot be read in just one way ({error})"))
}

impl Record<'_> {
    /// The first line with a signature that is missing or false. An unsigned record needs none.
    pub fn first_unsigned(&self) -> Option<RecordError> {
        self.first_unsigned_through(&AtomicU32::new(u32::MAX))
    }

    /// Another thread may lower `last` once it has found a fault of its own.
    pub(super) fn first_unsigned_through(&self, last: &AtomicU32) -> Option<RecordError> {
        let created = self.created().ok()?;
        let check = |(line, text): &(RecordLine, &str)| {
            created.host_key.map_or_else(|| check_keys(text), |key| check_line(text, key))?;
            match (&created.witness, &line.witnessed, line.prev) {
                (Some(witness), Some(answer), Some(seal)) if !answer.is_from(witness.key, seal) => {
                    Err("the witness has not signed that value for the line before it".to_owned())
                }
                _ => Ok(()),
            }
        };
        let mut lines = (1..)
            .zip(&self.lines)
            .take_while(|(number, _)| *number <= last.load(Ordering::Relaxed));
        lines.find_map(|(number, line)| check(line).err().map(|why| RecordError::new(number, &why)))
    }
}

/// Any JSON in which no object has a key twice.
struct NoKeyTwice;

impl<'de> Deserialize<'de> for NoKeyTwice {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for NoKeyTwice {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_str(&str));
    accept!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        #[derive(serde::Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
        let mut keys = Vec::new();
        while let Some((Key(key), Self)) = fields.next_entry()? {
            keys.push(key);
        }
        keys.sort_unstable();
        match keys.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Error::custom(format!("it has the key `{}` twice", pair[0]))),
            None => Ok(self),
        }
    }
}
