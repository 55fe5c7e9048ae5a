//! What the clocks go by: when the bot could not be reached, and when each letter left.

use super::outbox::Queued;
use super::sql::{Row, Tx, params};
use crate::channel::{Account, Channel};
use anyhow::Result;

/// A delay no longer than this, in milliseconds, is part of normal working.
pub const BRIEF: i64 = 5 * 60 * 1000;

/// With no channel, the whole bot was down. A stretch that is already there is lengthened.
pub async fn add_downtime(
    tx: &mut Tx,
    channel: Option<Channel>,
    began: i64,
    ended: i64,
) -> Result<()> {
    let sql = "INSERT INTO downtime VALUES ($1, $2, $3) ON CONFLICT (channel, began_at)
               DO UPDATE SET ended_at = $3 WHERE downtime.ended_at < $3";
    tx.run(sql, params![channel.map_or("", Channel::name), began, ended]).await
}

/// The beginning and end of each stretch since then in which the bot, or this channel, was down.
pub async fn downtime(
    tx: &mut Tx,
    channel: Option<Channel>,
    since: i64,
) -> Result<Vec<(i64, i64)>> {
    let sql = "SELECT * FROM downtime WHERE ended_at > $1 AND channel IN ('', $2)";
    let rows = tx.rows(sql, params![since, channel.map_or("", Channel::name)]).await?;
    rows.iter().map(|row| Ok((row.number("began_at")?, row.number("ended_at")?))).collect()
}

/// Drops what was noted while the system clock was ahead.
pub async fn forget_after(tx: &mut Tx, now: i64) -> Result<()> {
    tx.run("DELETE FROM downtime WHERE began_at >= $1", params![now]).await?;
    tx.run("UPDATE downtime SET ended_at = $1 WHERE ended_at > $1", params![now]).await?;
    tx.run("UPDATE outbox SET queued_at = $1 WHERE queued_at > $1", params![now]).await?;
    tx.run("UPDATE deliveries SET queued_at = $1 WHERE queued_at > $1", params![now]).await?;
    tx.run("UPDATE deliveries SET sent_at = $1 WHERE sent_at > $1", params![now]).await
}

/// `step` is a report's, and 0 for any other letter.
pub async fn add_delivery(tx: &mut Tx, letter: &Queued, step: u32, now: i64) -> Result<()> {
    let Queued { game, to, queued_at, .. } = letter;
    let sql = "INSERT INTO deliveries VALUES ($1, $2, $3, $4, $5, $6)";
    tx.run(sql, params![game, to.channel.name(), &to.address, i64::from(step), *queued_at, now])
        .await
}

/// A player who changes where they read has still been told all that they were.
pub async fn share_deliveries(tx: &mut Tx, game: &str, old: &Account, new: &Account) -> Result<()> {
    let sql = "INSERT INTO deliveries SELECT game, $4, $5, step, queued_at, sent_at FROM deliveries
               WHERE game = $1 AND channel = $2 AND address = $3
               EXCEPT SELECT * FROM deliveries WHERE game = $1";
    let (from, to) = (old.channel.name(), new.channel.name());
    tx.run(sql, params![game, from, &old.address, to, &new.address]).await
}

/// The step of each letter that has gone since then, or told of `step`, or still waits, when it was queued, and when sent.
/// It is one query, so that a letter which leaves meanwhile is in one table or the other.
pub async fn deliveries(
    tx: &mut Tx,
    game: &str,
    to: &Account,
    since: i64,
    step: u32,
) -> Result<Vec<(u32, i64, Option<i64>)>> {
    let sql = "SELECT step, queued_at, sent_at FROM deliveries
               WHERE game = $1 AND channel = $2 AND address = $3 AND (sent_at >= $4 OR $5 BETWEEN 1 AND step)
               UNION ALL SELECT 0, queued_at, 0 FROM outbox WHERE game = $1 AND channel = $2 AND address = $3";
    let read = |row: &Row| {
        let sent_at = Some(row.number("sent_at")?).filter(|at| *at != 0);
        Ok((row.number("step")?.try_into()?, row.number("queued_at")?, sent_at))
    };
    tx.rows(sql, params![game, to.channel.name(), &to.address, since, i64::from(step)])
        .await?
        .iter()
        .map(read)
        .collect()
}
