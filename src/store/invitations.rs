//! Games that wait for a player: unanswered invitations, rematches, and seats whose time has run out.

use super::sql::{Tx, params};
use anyhow::Result;

/// The games that were made before this time and have not begun, and whose reminder, if any, was sent before it too.
pub async fn idle_since(tx: &mut Tx, time: i64) -> Result<Vec<String>> {
    let sql = "SELECT id FROM games WHERE state = 'inviting' AND updated_at <= $1
               AND id NOT IN (SELECT game FROM reminders WHERE reminded_at > $1)";
    tx.texts(sql, params![time]).await
}

/// 0 if it has had no reminder.
pub async fn reminded_at(tx: &mut Tx, game: &str) -> Result<i64> {
    let rows = tx.rows("SELECT * FROM reminders WHERE game = $1", params![game]).await?;
    rows.first().map_or(Ok(0), |row| row.number("reminded_at"))
}

pub async fn mark_reminded(tx: &mut Tx, game: &str, now: i64) -> Result<()> {
    let sql = "INSERT INTO reminders VALUES ($1, $2)
               ON CONFLICT (game) DO UPDATE SET reminded_at = $2";
    tx.run(sql, params![game, now]).await
}

pub async fn rematch_of(tx: &mut Tx, game: &str) -> Result<Option<String>> {
    Ok(tx.texts("SELECT rematch FROM rematches WHERE game = $1", params![game]).await?.pop())
}

pub async fn add_rematch(tx: &mut Tx, game: &str, rematch: &str) -> Result<()> {
    tx.run("INSERT INTO rematches VALUES ($1, $2)", params![game, rematch]).await
}

/// The running games of two people, in no tournament, that have a deadline, and whose clock has nothing left to ring.
pub async fn run_down(tx: &mut Tx, scope: &str, most: i64) -> Result<Vec<String>> {
    let sql = "SELECT id FROM games WHERE state = 'playing' AND wake_at = $2 AND scope = $1
               AND conduct NOT LIKE '%\"per_turn\":null%'
               AND NOT EXISTS (SELECT 1 FROM seats WHERE game = games.id AND address = '')
               AND NOT EXISTS (SELECT 1 FROM pairings WHERE game = games.id)
               ORDER BY updated_at LIMIT $3";
    tx.texts(sql, params![scope, i64::MAX, most]).await
}

pub async fn is_in_a_tournament(tx: &mut Tx, game: &str) -> Result<bool> {
    tx.exists("SELECT game FROM pairings WHERE game = $1", params![game]).await
}
