//! The messages already handled, and daily counts of the answers that an address has drawn.

use super::sql::{Tx, params};
use anyhow::{Context, Result};

/// Marks a message as seen, and says whether it was new.
pub async fn add(tx: &mut Tx, message: &str, now: i64) -> Result<bool> {
    let sql = "INSERT INTO inbox (id, seen_at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    Ok(tx.count(sql, params![message, now]).await? == 1)
}

pub async fn has(tx: &mut Tx, message: &str) -> Result<bool> {
    tx.exists("SELECT id FROM inbox WHERE id = $1", params![message]).await
}

/// Counts one more, and returns the day's count. Earlier days are forgotten.
pub async fn tally(tx: &mut Tx, day: i64, address: &str, kind: &str) -> Result<i64> {
    tx.run("DELETE FROM tallies WHERE day < $1", params![day]).await?;
    let sql = "INSERT INTO tallies VALUES ($1, $2, $3, 1) ON CONFLICT (day, address, kind)
               DO UPDATE SET letters = tallies.letters + 1 RETURNING letters";
    tx.rows(sql, params![day, address, kind]).await?.first().context("no tally")?.number("letters")
}
