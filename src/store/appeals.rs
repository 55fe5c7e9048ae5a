//! What members have written to the moderators, for as long as the moderators' list shows it.

use super::members::shown_name;
use super::sql::{Row, Tx, params};
use anyhow::Result;

/// In milliseconds: 14 days.
const KEPT: i64 = 14 * 86_400_000;

pub struct Appeal {
    pub member: i64,
    /// Empty if it is about none.
    pub game: String,
    pub text: String,
    pub at: i64,
}

pub async fn add(tx: &mut Tx, scope: &str, appeal: &Appeal) -> Result<()> {
    let Appeal { member, game, text, at } = appeal;
    let sql = "INSERT INTO appeals VALUES ($1, $2, $3, $4, $5)";
    tx.run(sql, params![scope, *member, game, text, *at]).await
}

/// Each with its writer's name, the newest first. An empty scope takes in all.
pub async fn recent(tx: &mut Tx, scope: &str, now: i64) -> Result<Vec<(String, Appeal)>> {
    let sql = "SELECT appeals.*, name FROM appeals JOIN members ON id = member
               WHERE $1 IN ('', scope) AND written_at > $2
               AND EXISTS (SELECT 1 FROM accounts WHERE accounts.member = appeals.member)
               ORDER BY written_at DESC";
    let read = |row: &Row| {
        let (member, at) = (row.number("member")?, row.number("written_at")?);
        let appeal = Appeal { member, game: row.text("game")?, text: row.text("words")?, at };
        Ok((shown_name(member, &row.text("name")?), appeal))
    };
    tx.rows(sql, params![scope, now - KEPT]).await?.iter().map(read).collect()
}

pub(super) async fn prune(tx: &mut Tx, now: i64) -> Result<()> {
    tx.run("DELETE FROM appeals WHERE written_at <= $1", params![now - KEPT]).await
}
