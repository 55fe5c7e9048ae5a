//! Each seat's unfinished orders.

use super::sql::{Tx, params};
use anyhow::Result;

pub async fn find(tx: &mut Tx, game: &str, side: &str) -> Result<Option<String>> {
    let sql = "SELECT draft FROM drafts WHERE game = $1 AND side = $2";
    Ok(tx.texts(sql, params![game, side]).await?.pop())
}

pub async fn remove(tx: &mut Tx, game: &str, side: &str) -> Result<()> {
    tx.run("DELETE FROM drafts WHERE game = $1 AND side = $2", params![game, side]).await
}

pub async fn save(tx: &mut Tx, game: &str, side: &str, draft: &str) -> Result<()> {
    let sql = "INSERT INTO drafts (game, side, draft) VALUES ($1, $2, $3)
               ON CONFLICT (game, side) DO UPDATE SET draft = $3";
    tx.run(sql, params![game, side, draft]).await
}
