//! Order codes. Spent ones stay, so that a repeated block can be told from a stranger's.

use super::sql::{Row, Tx, params};
use anyhow::Result;

pub struct CodeRow {
    pub code: String,
    pub address: String,
    pub purpose: String,
    pub live: bool,
}

fn read(row: &Row) -> Result<CodeRow> {
    let (code, address, purpose) = (row.text("code")?, row.text("address")?, row.text("purpose")?);
    Ok(CodeRow { code, address, purpose, live: row.number("live")? == 1 })
}

/// Adds a live code, unless it was ever issued before.
pub async fn add(tx: &mut Tx, code: &str, address: &str, purpose: &str) -> Result<bool> {
    let sql = "INSERT INTO codes VALUES ($1, $2, $3, 1, 0) ON CONFLICT DO NOTHING";
    Ok(tx.count(sql, params![code, address, purpose]).await? == 1)
}

pub async fn find(tx: &mut Tx, code: &str) -> Result<Option<CodeRow>> {
    tx.rows("SELECT * FROM codes WHERE code = $1", params![code])
        .await?
        .first()
        .map(read)
        .transpose()
}

pub async fn live(tx: &mut Tx, address: &str) -> Result<Vec<CodeRow>> {
    let sql = "SELECT * FROM codes WHERE address = $1 AND live = 1";
    tx.rows(sql, params![address]).await?.iter().map(read).collect()
}

/// Says whether the code was live until now.
pub async fn retire(tx: &mut Tx, code: &str) -> Result<bool> {
    Ok(tx.count("UPDATE codes SET live = 0 WHERE code = $1 AND live = 1", params![code]).await?
        == 1)
}

pub async fn retire_all(tx: &mut Tx) -> Result<()> {
    tx.run("UPDATE codes SET live = 0", params![]).await
}
