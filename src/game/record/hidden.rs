//! The orders of a double-blind game, which the record holds under the deck secret until the end.

use super::{Entry, Orders, RawJson, Record, RecordLine};
use crate::dice::{self, Hash, Thrown};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// A hidden text is padded to a multiple of this, so that its length says little.
const BLOCK: usize = 1_024;
const NONCE_DIGITS: usize = 32;
/// A forged record could make a replay tell far more than the record holds.
const MOST_OPENED: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Hidden {
    pub nonce: String,
    /// In base64.
    pub text: String,
}

impl Hidden {
    pub fn new(text: &str, deck_secret: Hash) -> Result<Self, getrandom::Error> {
        Ok(Self::with_nonce(text, deck_secret, &Hash::random()?.to_string()[..NONCE_DIGITS]))
    }

    fn with_nonce(text: &str, deck_secret: Hash, nonce: &str) -> Self {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize(text.len().max(1).next_multiple_of(BLOCK), b'\n');
        dice::mask(&mut bytes, deck_secret, nonce);
        Self { nonce: nonce.to_owned(), text: BASE64_STANDARD.encode(bytes) }
    }

    /// All that can be checked of it without the secret.
    pub(super) fn bytes(&self) -> Result<Vec<u8>, String> {
        let has_nonce =
            self.nonce.len() == NONCE_DIGITS && self.nonce.bytes().all(|it| it.is_ascii_hexdigit());
        let bytes = BASE64_STANDARD.decode(&self.text).ok();
        let bytes =
            bytes.filter(|it| has_nonce && !it.is_empty() && it.len().is_multiple_of(BLOCK));
        bytes.ok_or_else(|| "its hidden orders are not in the form that a host writes".to_owned())
    }

    pub fn open(&self, deck_secret: Hash) -> Result<String, String> {
        let mut bytes = self.bytes()?;
        dice::mask(&mut bytes, deck_secret, &self.nonce);
        let text = String::from_utf8(bytes).map_err(|_| "its hidden orders were changed")?;
        Ok(text.trim_end_matches('\n').to_owned())
    }
}

impl Orders {
    /// Its text, for a reader who has no secret.
    pub fn shown_text(&self) -> &str {
        if self.hidden.is_some() { "(hidden orders)" } else { &self.text }
    }

    /// Its text, opened if it is hidden.
    pub fn text_under(&self, deck_secret: Option<Hash>) -> Result<Cow<'_, str>, String> {
        match (&self.hidden, deck_secret) {
            (None, _) => Ok(Cow::Borrowed(&self.text)),
            (Some(hidden), Some(secret)) => hidden.open(secret).map(Cow::Owned),
            (Some(_), None) => Err("its orders are hidden until the game ends".to_owned()),
        }
    }
}

/// A purpose would name a force.
pub(super) fn without_purposes(throws: &[Thrown]) -> Vec<Thrown> {
    throws.iter().map(|throw| Thrown { purpose: String::new(), ..throw.clone() }).collect()
}

/// The lines that a replay has opened, as they would stand in the record of an open game.
#[derive(Default)]
pub struct Opened {
    lines: BTreeMap<u32, RecordLine>,
    bytes: usize,
}

impl Opened {
    pub(super) fn add(
        &mut self,
        (number, line): (u32, &RecordLine),
        text: &str,
        all_events: &[Value],
        throws: Vec<Thrown>,
    ) -> Result<(), String> {
        let mut line = RecordLine { throws, ..line.clone() };
        if let Entry::Orders(orders) = &mut line.entry {
            (orders.text, orders.hidden) = (text.to_owned(), None);
        }
        if let Entry::Started { events, .. } | Entry::Orders(Orders { events, .. }) =
            &mut line.entry
        {
            *events = RawJson::of_list(all_events);
            self.bytes += events.text().len() + text.len();
        }
        self.lines.insert(number, line);
        match self.bytes > MOST_OPENED {
            true => Err("far more happens in this record than in any game".to_owned()),
            false => Ok(()),
        }
    }

    /// A line of `record`, counted from 1, and opened if it has been.
    pub fn line<'a>(&'a self, record: &'a Record<'_>, number: u32) -> &'a RecordLine {
        self.lines.get(&number).unwrap_or(&record.lines[number as usize - 1].0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manuals_example_is_hidden_as_it_says() {
        let (secret, nonce) = (Hash::of("deck"), "00112233445566778899aabbccddeeff");
        let hidden = Hidden::with_nonce("march V to Custoza", secret, nonce);
        assert!(
            include_str!("../../../docs/reference/dice.md").contains(&hidden.text[..32]),
            "{}",
            hidden.text
        );
        assert_eq!(hidden.open(secret).unwrap(), "march V to Custoza");
    }

    #[test]
    fn its_length_tells_only_the_kilobytes() {
        let length = |size: usize| {
            Hidden::new(&"x".repeat(size), Hash::of("deck")).unwrap().bytes().unwrap().len()
        };
        assert_eq!([0, 4, 1_024, 1_025].map(length), [1_024, 1_024, 1_024, 2_048]);
    }
}
