//! Order codes: the credential of whoever writes by mail.

use super::Referee;
use crate::rules::Seat;
use crate::store::{CodeRow, Tx};
use serde::{Deserialize, Serialize};
use std::fmt;

/// 32 signs, so eight of them hold 40 bits. I, L, O and U are left out as look-alikes.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub(super) fn random_signs<const N: usize>() -> anyhow::Result<String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
}

/// Signs as they were issued, however they were typed or misread.
pub(super) fn as_issued(typed: &str) -> String {
    crate::orders::key(typed).to_uppercase().replace('O', "0").replace(['I', 'L'], "1")
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code(String);

impl Code {
    /// Case, the dash and spaces do not matter.
    pub fn parse(typed: &str) -> Option<Self> {
        let signs = as_issued(typed);
        (signs.len() == 8 && signs.bytes().all(|sign| ALPHABET.contains(&sign)))
            .then_some(Self(signs))
    }

    pub(super) async fn issue(
        tx: &mut Tx,
        address: &str,
        purpose: &Purpose,
    ) -> anyhow::Result<Self> {
        loop {
            let code = random_signs::<8>()?;
            // One with no digit might be read into a word of prose.
            let wordlike = !code.bytes().any(|sign| (b'2'..=b'9').contains(&sign));
            if !wordlike && tx.add_code(&code, address, &serde_json::to_string(purpose)?).await? {
                return Ok(Self(code));
            }
        }
    }

    /// Says whether it was live until now.
    pub(super) async fn retire(&self, tx: &mut Tx) -> anyhow::Result<bool> {
        Ok(tx.retire_code(&self.0).await?)
    }

    pub(super) async fn look_up(&self, tx: &mut Tx) -> anyhow::Result<Option<Issued>> {
        tx.code(&self.0).await?.map(Issued::stored).transpose()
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
    /// To confirm a game that was asked for by mail.
    NewGame(super::enrolment::Challenge),
    /// To undo a `stop`.
    Resume,
}

#[derive(Clone, Debug)]
pub struct Issued {
    pub code: Code,
    /// Where it was mailed.
    pub address: String,
    pub purpose: Purpose,
    pub live: bool,
}

impl Issued {
    pub(super) fn stored(row: CodeRow) -> anyhow::Result<Self> {
        let purpose = serde_json::from_str(&row.purpose)?;
        Ok(Self { code: Code(row.code), address: row.address, purpose, live: row.live == 1 })
    }
}

impl Referee {
    pub async fn issued(&self, code: &Code) -> anyhow::Result<Option<Issued>> {
        code.look_up(&mut self.store.read().await?).await
    }
}
