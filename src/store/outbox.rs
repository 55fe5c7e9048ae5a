//! Letters that wait to be sent.

use super::sql::{Row, Tx, params};
use crate::channel::{Account, Channel};
use anyhow::Result;

#[derive(Clone)]
pub struct Queued {
    pub id: String,
    pub to: Account,
    /// Empty if the letter is about no game.
    pub game: String,
    pub letter: String,
    pub queued_at: i64,
    pub attempts: i64,
    /// Why the last attempt failed, or empty.
    pub error: String,
}

fn read(row: &Row) -> Result<Queued> {
    Ok(Queued {
        id: row.text("id")?,
        to: row.account()?,
        game: row.text("game")?,
        letter: row.text("letter")?,
        queued_at: row.number("queued_at")?,
        attempts: row.number("attempts")?,
        error: row.text("error")?,
    })
}

pub async fn add(
    tx: &mut Tx,
    id: &str,
    to: &Account,
    game: &str,
    letter: &str,
    now: i64,
) -> Result<()> {
    tx.leaves_work = true;
    let sql = "INSERT INTO outbox (id, channel, address, game, letter, queued_at, due_at, attempts, error, place)
               SELECT $1, $2, $3, $4, $5, $6, $6, 0, '', COALESCE(MAX(place), 0) + 1
               FROM outbox WHERE channel = $2 AND address = $3 AND game = $4";
    tx.run(sql, params![id, to.channel.name(), &to.address, game, letter, now]).await
}

/// A letter that is due, and has no earlier letter to the same reader before it. One that is put off
/// for over a day was put off by a wrong clock.
pub async fn next_due(tx: &mut Tx, channel: Channel, now: i64) -> Result<Option<Queued>> {
    let sql = "SELECT * FROM outbox AS this WHERE channel = $1 AND due_at NOT BETWEEN $2 + 1 AND $2 + 86400000
               AND NOT EXISTS (SELECT 1 FROM outbox AS earlier WHERE earlier.channel = this.channel
                   AND earlier.address = this.address AND earlier.game = this.game AND earlier.place < this.place)
               ORDER BY due_at LIMIT 1";
    tx.rows(sql, params![channel.name(), now]).await?.first().map(read).transpose()
}

/// Takes a letter until `until`, unless another sender has since it was read.
pub async fn claim(tx: &mut Tx, letter: &Queued, until: i64) -> Result<bool> {
    let sql =
        "UPDATE outbox SET due_at = $3, attempts = attempts + 1 WHERE id = $1 AND attempts = $2";
    Ok(tx.count(sql, params![&letter.id, letter.attempts, until]).await? == 1)
}

pub async fn postpone(tx: &mut Tx, id: &str, until: i64, error: &str) -> Result<()> {
    tx.run("UPDATE outbox SET due_at = $2, error = $3 WHERE id = $1", params![id, until, error])
        .await
}

/// Ends the back-off of every letter whose last attempt failed.
pub async fn hasten(tx: &mut Tx, channel: Channel) -> Result<()> {
    tx.leaves_work = true;
    let sql = "UPDATE outbox SET due_at = queued_at WHERE channel = $1 AND error <> ''";
    tx.run(sql, params![channel.name()]).await
}

/// Takes back every letter that a sender holds and that has never failed, and counts them.
pub async fn release(tx: &mut Tx) -> Result<u64> {
    let sql = "UPDATE outbox SET due_at = queued_at WHERE error = '' AND attempts > 0 AND due_at > queued_at";
    tx.count(sql, params![]).await
}

pub async fn remove(tx: &mut Tx, id: &str) -> Result<()> {
    tx.run("DELETE FROM outbox WHERE id = $1", params![id]).await
}

pub async fn clear(tx: &mut Tx) -> Result<()> {
    tx.run("DELETE FROM outbox", params![]).await
}

/// Every waiting letter, oldest first, without its text.
pub async fn waiting(tx: &mut Tx) -> Result<Vec<Queued>> {
    let sql = "SELECT id, channel, address, game, '' AS letter, queued_at, attempts, error
               FROM outbox ORDER BY queued_at, place";
    tx.rows(sql, params![]).await?.iter().map(read).collect()
}
