//! Order codes: the credential of whoever plays by letter.

use crate::channel::Player;
use crate::game::Scenario;
use crate::referee::time::terms::Terms;
use crate::registry;
use crate::rules::Seat;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// 32 signs, so eight of them hold 40 bits. I, L, O and U are left out as look-alikes.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub fn random_signs<const N: usize>() -> anyhow::Result<String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
}

/// Signs as they were issued, however they were typed or misread.
pub fn as_issued(typed: &str) -> String {
    crate::orders::key(typed).to_uppercase().replace('O', "0").replace(['I', 'L'], "1")
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code(pub(in crate::referee) String);

impl Code {
    /// Case, the dash and spaces do not matter.
    pub fn parse(typed: &str) -> Option<Self> {
        let signs = as_issued(typed);
        (signs.len() == 8 && signs.bytes().all(|sign| ALPHABET.contains(&sign)))
            .then_some(Self(signs))
    }

    pub fn random() -> anyhow::Result<Self> {
        loop {
            let code = Self(random_signs::<8>()?);
            if code.is_issuable() {
                return Ok(code);
            }
        }
    }

    /// One with no digit might be read into a word of prose.
    pub fn is_issuable(&self) -> bool {
        self.0.contains(|sign| ('2'..='9').contains(&sign))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) = self.0.split_at_checked(4).unwrap_or_default();
        write!(f, "{first}-{last}")
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(a code)")
    }
}

/// What a code lets its holder do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "for", rename_all = "snake_case")]
pub enum Purpose {
    Seat {
        game: String,
        seat: Seat,
    },
    Moderator,
    NewGame(Challenge),
    /// To undo an opt-out.
    Resume,
    /// To ask things of the club; and to confirm these words, which came with no code in this game's thread.
    Club {
        request: Option<(String, Option<String>)>,
    },
}

/// A game that someone has asked for, and has yet to confirm.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Challenge {
    pub scenario: String,
    pub seat: Seat,
    pub opponent: Player,
    pub terms: Terms,
    #[serde(default)]
    pub fog: bool,
}

impl Challenge {
    pub fn scenario(&self) -> Result<Arc<dyn Scenario>, String> {
        registry::with_fog(
            registry::bundled(&self.scenario).map_err(|why| why.to_string())?,
            self.fog,
        )
    }
}
