//! The posts on Discord that still have buttons.

use super::sql::{Row, Tx, params};
use anyhow::Result;

#[derive(PartialEq)]
pub struct Posted {
    /// The channel or thread that it is in.
    pub place: String,
    pub id: String,
}

pub async fn of(tx: &mut Tx, game: &str) -> Result<Vec<Posted>> {
    let read = |row: &Row| Ok(Posted { place: row.text("place")?, id: row.text("id")? });
    tx.rows("SELECT * FROM posts WHERE game = $1", params![game]).await?.iter().map(read).collect()
}

pub async fn add(tx: &mut Tx, game: &str, Posted { place, id }: &Posted) -> Result<()> {
    let sql = "INSERT INTO posts (game, place, id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    tx.run(sql, params![game, place, id]).await
}

pub async fn remove(tx: &mut Tx, game: &str, post: &Posted) -> Result<()> {
    tx.run("DELETE FROM posts WHERE game = $1 AND id = $2", params![game, &post.id]).await
}
