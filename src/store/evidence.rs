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

pub struct Downtime {
    pub channel: Option<Channel>,
    pub began_at: i64,
    pub ended_at: i64,
}

pub async fn downtime_since(tx: &mut Tx, time: i64) -> Result<Vec<Downtime>> {
    let read = |row: &Row| {
        let channel = Channel::named(&row.text("channel")?).ok();
        Ok(Downtime {
            channel,
            began_at: row.number("began_at")?,
            ended_at: row.number("ended_at")?,
        })
    };
    tx.rows("SELECT * FROM downtime WHERE ended_at > $1", params![time])
        .await?
        .iter()
        .map(read)
        .collect()
}

/// Drops what was noted while the system clock was ahead.
pub async fn forget_after(tx: &mut Tx, now: i64) -> Result<()> {
    tx.run("DELETE FROM downtime WHERE began_at >= $1", params![now]).await?;
    tx.run("UPDATE downtime SET ended_at = $1 WHERE ended_at > $1", params![now]).await?;
    tx.run("UPDATE deliveries SET queued_at = $1 WHERE queued_at > $1", params![now]).await?;
    tx.run("UPDATE deliveries SET sent_at = $1 WHERE sent_at > $1", params![now]).await
}

/// A letter about a game, which has gone or still waits.
pub struct Delivery {
    pub to: Account,
    /// For a report that has gone, how many lines the record had. Otherwise 0.
    pub step: i64,
    pub queued_at: i64,
    pub sent_at: Option<i64>,
}

pub async fn add_delivery(tx: &mut Tx, letter: &Queued, step: u32, now: i64) -> Result<()> {
    let Queued { game, to, queued_at, .. } = letter;
    let sql = "INSERT INTO deliveries VALUES ($1, $2, $3, $4, $5, $6)";
    tx.run(sql, params![game, to.channel.name(), &to.address, i64::from(step), *queued_at, now])
        .await
}

/// One query, so that a letter which leaves meanwhile is in one table or the other.
pub async fn deliveries(tx: &mut Tx, game: &str, to: &Account) -> Result<Vec<Delivery>> {
    let sql = "SELECT step, queued_at, sent_at FROM deliveries WHERE game = $1 AND channel = $2 AND address = $3
               UNION ALL SELECT 0 * place, queued_at, 0 * place FROM outbox WHERE game = $1 AND channel = $2 AND address = $3";
    let read = |row: &Row| {
        let sent_at = Some(row.number("sent_at")?).filter(|at| *at != 0);
        Ok(Delivery {
            to: to.clone(),
            step: row.number("step")?,
            queued_at: row.number("queued_at")?,
            sent_at,
        })
    };
    tx.rows(sql, params![game, to.channel.name(), &to.address]).await?.iter().map(read).collect()
}

pub async fn forget_deliveries(tx: &mut Tx, game: &str, before: i64) -> Result<()> {
    tx.run("DELETE FROM deliveries WHERE game = $1 AND sent_at < $2", params![game, before]).await
}
