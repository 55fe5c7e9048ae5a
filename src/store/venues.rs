//! Where each game is posted on Discord.

use super::sql::{Row, Tx, params};
use anyhow::Result;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Venue {
    pub channel: String,
    /// The channel holds threads, and no messages of its own.
    pub forum: bool,
    pub thread: Option<String>,
    /// For which players and which stage of the game the thread was last named, or empty.
    pub arranged: String,
    /// Why its posts are failing.
    pub fault: Option<String>,
}

pub async fn find(tx: &mut Tx, game: &str) -> Result<Option<Venue>> {
    let read = |row: &Row| {
        let given = |column| row.text(column).map(|text| Some(text).filter(|it| !it.is_empty()));
        Ok(Venue {
            channel: row.text("channel")?,
            forum: row.number("forum")? == 1,
            arranged: row.text("arranged")?,
            thread: given("thread")?,
            fault: given("fault")?,
        })
    };
    tx.rows("SELECT * FROM venues WHERE game = $1", params![game])
        .await?
        .first()
        .map(read)
        .transpose()
}

pub async fn save(tx: &mut Tx, game: &str, venue: &Venue) -> Result<()> {
    let sql = "INSERT INTO venues (game, channel, thread, fault, forum, arranged)
               VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (game)
               DO UPDATE SET channel = $2, thread = $3, fault = $4, forum = $5, arranged = $6";
    let [thread, fault] = [&venue.thread, &venue.fault].map(|it| it.as_deref().unwrap_or_default());
    let Venue { channel, forum, arranged, .. } = venue;
    tx.run(sql, params![game, channel, thread, fault, i64::from(*forum), arranged]).await
}

/// Unless the game has left that thread meanwhile.
pub async fn set_arranged(tx: &mut Tx, game: &str, thread: &str, arranged: &str) -> Result<()> {
    let sql = "UPDATE venues SET arranged = $3 WHERE game = $1 AND thread = $2";
    tx.run(sql, params![game, thread, arranged]).await
}

pub async fn game_in_thread(tx: &mut Tx, thread: &str) -> Result<Option<String>> {
    Ok(tx.texts("SELECT game FROM venues WHERE thread = $1", params![thread]).await?.pop())
}

/// The thread of each of a server's games that has one.
pub async fn threads(tx: &mut Tx, scope: &str) -> Result<BTreeMap<String, String>> {
    let sql =
        "SELECT game, thread FROM venues JOIN games ON game = id WHERE scope = $1 AND thread <> ''";
    let rows = tx.rows(sql, params![scope]).await?;
    rows.iter().map(|row| Ok((row.text("game")?, row.text("thread")?))).collect()
}
