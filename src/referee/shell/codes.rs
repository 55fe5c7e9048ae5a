//! Issuing codes, and looking them up.

use crate::channel::Account;
use crate::referee::people::code::{Code, Purpose};
use crate::store::Tx;
use crate::store::codes::{self, CodeRow};

#[derive(Clone, Debug)]
pub struct Issued {
    pub code: Code,
    /// Where it was sent.
    pub address: String,
    pub purpose: Purpose,
    pub live: bool,
}

fn issued(CodeRow { code, address, purpose, live }: CodeRow) -> anyhow::Result<Issued> {
    Ok(Issued { code: Code(code), address, purpose: serde_json::from_str(&purpose)?, live })
}

pub async fn issue(tx: &mut Tx, to: &Account, purpose: &Purpose) -> anyhow::Result<Code> {
    loop {
        let code = Code::random()?;
        if codes::add(tx, &code.0, &to.address, &serde_json::to_string(purpose)?).await? {
            return Ok(code);
        }
    }
}

/// Says whether it was live until now.
pub async fn retire(tx: &mut Tx, code: &Code) -> anyhow::Result<bool> {
    codes::retire(tx, &code.0).await
}

pub async fn look_up(tx: &mut Tx, code: &Code) -> anyhow::Result<Option<Issued>> {
    codes::find(tx, &code.0).await?.map(issued).transpose()
}

/// The account's live code for this purpose, which is issued if it has none.
pub async fn standing(tx: &mut Tx, to: &Account, purpose: &Purpose) -> anyhow::Result<Code> {
    let mut live = codes::live(tx, &to.address).await?.into_iter().flat_map(issued);
    match live.find(|issued| issued.purpose == *purpose) {
        Some(issued) => Ok(issued.code),
        None => issue(tx, to, purpose).await,
    }
}
