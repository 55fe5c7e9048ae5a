//! What a witness has answered and refused. No row is ever changed or deleted.

use super::sql::{Row, Tx, params};
use anyhow::{Context, Result};

/// One game of one host.
pub struct GameKey {
    pub host_key: String,
    pub commitment: String,
}

pub struct Answered {
    pub ask: u32,
    pub line: String,
    pub value: String,
}

fn answered(row: &Row) -> Result<Answered> {
    let (ask, line) = asked(row)?;
    Ok(Answered { ask, line, value: row.text("value")? })
}

fn asked(row: &Row) -> Result<(u32, String)> {
    Ok((row.number("ask")?.try_into()?, row.text("line")?))
}

pub async fn find(tx: &mut Tx, game: &GameKey, ask: u32) -> Result<Option<Answered>> {
    let sql = "SELECT * FROM witnessed WHERE host_key = $1 AND commitment = $2 AND ask = $3";
    let rows = tx.rows(sql, params![&game.host_key, &game.commitment, i64::from(ask)]).await?;
    rows.first().map(answered).transpose()
}

/// The game's last ask, and the size of all its lines.
pub async fn last(tx: &mut Tx, game: &GameKey) -> Result<(u32, u64)> {
    let sql = "SELECT ask, bytes FROM witnessed WHERE host_key = $1 AND commitment = $2
               ORDER BY ask DESC LIMIT 1";
    let Some(row) = tx.rows(sql, params![&game.host_key, &game.commitment]).await?.pop() else {
        return Ok((0, 0));
    };
    Ok((row.number("ask")?.try_into()?, row.number("bytes")?.try_into()?))
}

/// Does nothing if the ask has its answer already.
pub async fn add(tx: &mut Tx, game: &GameKey, new: &Answered, bytes: u64) -> Result<()> {
    let sql = "INSERT INTO witnessed VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
    let (ask, bytes) = (i64::from(new.ask), i64::try_from(bytes)?);
    tx.run(sql, params![&game.host_key, &game.commitment, ask, &new.line, &new.value, bytes]).await
}

pub async fn answers(tx: &mut Tx, game: &GameKey) -> Result<Vec<Answered>> {
    let sql = "SELECT * FROM witnessed WHERE host_key = $1 AND commitment = $2 ORDER BY ask";
    tx.rows(sql, params![&game.host_key, &game.commitment]).await?.iter().map(answered).collect()
}

/// Says whether the line is new.
pub async fn refuse(tx: &mut Tx, game: &GameKey, seal: &str, ask: u32, line: &str) -> Result<bool> {
    let sql = "INSERT INTO refused_asks VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
    let added =
        tx.count(sql, params![&game.host_key, &game.commitment, seal, i64::from(ask), line]);
    Ok(added.await? == 1)
}

/// Each line with its ask.
pub async fn refused(tx: &mut Tx, game: &GameKey) -> Result<Vec<(u32, String)>> {
    let sql =
        "SELECT * FROM refused_asks WHERE host_key = $1 AND commitment = $2 ORDER BY ask, seal";
    tx.rows(sql, params![&game.host_key, &game.commitment]).await?.iter().map(asked).collect()
}

/// The length of all the lines that are kept.
pub async fn size(tx: &mut Tx) -> Result<u64> {
    let sql = "SELECT (SELECT COALESCE(SUM(LENGTH(line)), 0) FROM witnessed)
               + (SELECT COALESCE(SUM(LENGTH(line)), 0) FROM refused_asks) AS size";
    Ok(tx.rows(sql, params![]).await?.pop().context("no sum")?.number("size")?.try_into()?)
}
