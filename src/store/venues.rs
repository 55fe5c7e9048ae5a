//! Where each game is posted on Discord.

use super::sql::{Row, Tx, params};
use anyhow::Result;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Venue {
    pub channel: String,
    pub thread: Option<String>,
    /// Why its posts are failing.
    pub fault: Option<String>,
}

pub async fn find(tx: &mut Tx, game: &str) -> Result<Option<Venue>> {
    let read = |row: &Row| {
        let given = |column| row.text(column).map(|text| Some(text).filter(|it| !it.is_empty()));
        Ok(Venue {
            channel: row.text("channel")?,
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
    let sql = "INSERT INTO venues (game, channel, thread, fault) VALUES ($1, $2, $3, $4)
               ON CONFLICT (game) DO UPDATE SET channel = $2, thread = $3, fault = $4";
    let [thread, fault] = [&venue.thread, &venue.fault].map(|it| it.as_deref().unwrap_or_default());
    tx.run(sql, params![game, &venue.channel, thread, fault]).await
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
