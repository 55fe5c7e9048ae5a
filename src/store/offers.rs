//! Games that anyone may take.

use super::sql::{Row, Tx, params};
use anyhow::Result;

pub struct OfferRow {
    pub id: i64,
    pub scope: String,
    pub member: i64,
    pub details: String,
    pub made_at: i64,
    /// 0 until its maker has been reminded.
    pub reminded_at: i64,
}

fn read(row: &Row) -> Result<OfferRow> {
    Ok(OfferRow {
        id: row.number("id")?,
        scope: row.text("scope")?,
        member: row.number("member")?,
        details: row.text("details")?,
        made_at: row.number("made_at")?,
        reminded_at: row.number("reminded_at")?,
    })
}

/// Unless another has its id.
pub async fn add(tx: &mut Tx, offer: &OfferRow) -> Result<bool> {
    let sql = "INSERT INTO offers VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
    let OfferRow { id, scope, member, details, made_at, reminded_at } = offer;
    Ok(tx.count(sql, params![*id, scope, *member, details, *made_at, *reminded_at]).await? == 1)
}

/// Of two who race for an offer, only one is given it.
pub async fn remove(tx: &mut Tx, id: i64) -> Result<Option<OfferRow>> {
    let rows = tx.rows("DELETE FROM offers WHERE id = $1 RETURNING *", params![id]).await?;
    rows.first().map(read).transpose()
}

/// The newest first.
pub async fn in_scope(tx: &mut Tx, scope: &str, most: i64) -> Result<Vec<OfferRow>> {
    let sql = "SELECT * FROM offers WHERE scope = $1 ORDER BY made_at DESC, id LIMIT $2";
    tx.rows(sql, params![scope, most]).await?.iter().map(read).collect()
}

pub async fn of_member(tx: &mut Tx, member: i64) -> Result<Vec<OfferRow>> {
    let sql = "SELECT * FROM offers WHERE member = $1 ORDER BY made_at DESC, id";
    tx.rows(sql, params![member]).await?.iter().map(read).collect()
}

/// Those that were made before this time, and whose reminder, if any, was sent before it too.
pub async fn idle_since(tx: &mut Tx, time: i64) -> Result<Vec<OfferRow>> {
    let sql = "SELECT * FROM offers WHERE made_at <= $1 AND reminded_at <= $1";
    tx.rows(sql, params![time]).await?.iter().map(read).collect()
}

/// Says whether this is its first reminder.
pub async fn mark_reminded(tx: &mut Tx, id: i64, now: i64) -> Result<bool> {
    let sql = "UPDATE offers SET reminded_at = $2 WHERE id = $1 AND reminded_at = 0";
    Ok(tx.count(sql, params![id, now]).await? == 1)
}
