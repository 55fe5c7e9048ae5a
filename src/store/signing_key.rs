//! The database's own signing key.

use super::sql::{Tx, params};
use crate::signing::PrivateKey;
use anyhow::{Context, Result};

/// It is made on first use, so the transaction must be one that writes.
pub async fn get(tx: &mut Tx) -> Result<PrivateKey> {
    let fresh = String::from(PrivateKey::random()?);
    let sql = "INSERT INTO signing_key VALUES (1, $1) ON CONFLICT DO NOTHING";
    tx.run(sql, params![&fresh]).await?;
    let seed = tx.texts("SELECT seed FROM signing_key", params![]).await?.pop();
    seed.context("the signing key is lost")?.try_into().map_err(anyhow::Error::msg)
}
