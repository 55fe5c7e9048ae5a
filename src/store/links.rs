//! The links that open the board, by the hashes of their secrets.

use super::Tx;
use super::sql::params;
use crate::channel::Account;
use anyhow::Result;

pub struct LinkRow {
    pub holder: Option<Account>,
    pub opens: String,
    pub good_until: i64,
}

pub async fn add(tx: &mut Tx, hash: &str, game: &str, link: &LinkRow) -> Result<()> {
    let holder = link.holder.as_ref();
    let (channel, address) = holder.map_or(("", ""), |it| (it.channel.name(), &it.address));
    let sql = "INSERT INTO links VALUES ($1, $2, $3, $4, $5, $6)";
    tx.run(sql, params![hash, channel, address, game, &link.opens, link.good_until]).await
}

pub async fn find(tx: &mut Tx, hash: &str) -> Result<Option<LinkRow>> {
    let Some(row) = tx.rows("SELECT * FROM links WHERE hash = $1", params![hash]).await?.pop()
    else {
        return Ok(None);
    };
    let holder = (!row.text("channel")?.is_empty()).then(|| row.account()).transpose()?;
    Ok(Some(LinkRow { holder, opens: row.text("opens")?, good_until: row.number("good_until")? }))
}

/// Ends every link of one holder.
pub async fn end_all_of(tx: &mut Tx, holder: &Account, now: i64) -> Result<()> {
    let sql = "UPDATE links SET good_until = $3
        WHERE channel = $1 AND address = $2 AND good_until > $3";
    tx.run(sql, params![holder.channel.name(), &holder.address, now]).await
}

pub async fn end_all(tx: &mut Tx, now: i64) -> Result<()> {
    tx.run("UPDATE links SET good_until = $1 WHERE good_until > $1", params![now]).await
}
