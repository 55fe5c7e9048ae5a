//! Who plays each game, and who else is sent its reports.

use super::members::{self, Member};
use super::sql::{Row, Tx, params};
use crate::channel::{Account, Channel, Player};
use anyhow::Result;

#[derive(Clone)]
pub struct SeatRow {
    pub side: String,
    pub player: Player,
    pub member: Option<Member>,
    pub awaited: bool,
    pub details: String,
}

/// In the order of their sides' ids.
pub async fn of(tx: &mut Tx, game: &str) -> Result<Vec<SeatRow>> {
    let mut seats = Vec::new();
    for row in tx.rows("SELECT * FROM seats WHERE game = $1 ORDER BY side", params![game]).await? {
        seats.push(SeatRow {
            side: row.text("side")?,
            player: Player::stored(&row.text("channel")?, row.text("address")?)?,
            member: match row.number("member")? {
                0 => None,
                id => members::with_id(tx, id).await?,
            },
            awaited: row.number("awaited")? == 1,
            details: row.text("details")?,
        });
    }
    Ok(seats)
}

pub async fn save(tx: &mut Tx, game: &str, seat: &SeatRow) -> Result<()> {
    let sql = "INSERT INTO seats (game, side, channel, address, awaited, details, member)
               VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (game, side)
               DO UPDATE SET channel = $3, address = $4, awaited = $5, details = $6, member = $7";
    let SeatRow { side, player, details, .. } = seat;
    let (awaited, member) = (i64::from(seat.awaited), seat.member.as_ref().map_or(0, |it| it.id));
    tx.run(
        sql,
        params![game, side, player.kind(), player.stored_address(), awaited, details, member],
    )
    .await
}

pub async fn games_awaiting_the_computer(tx: &mut Tx) -> Result<Vec<String>> {
    let sql = "SELECT game FROM seats WHERE channel = 'computer' AND awaited = 1";
    tx.texts(sql, params![]).await
}

/// Whether any running game waits for a move from this channel.
pub async fn any_on_move(tx: &mut Tx, channel: Channel) -> Result<bool> {
    let sql = "SELECT game FROM seats JOIN games ON id = game
               WHERE channel = $1 AND awaited = 1 AND state = 'playing' LIMIT 1";
    tx.exists(sql, params![channel.name()]).await
}

pub async fn watchers(tx: &mut Tx, game: &str) -> Result<Vec<Account>> {
    let rows = tx.rows("SELECT * FROM watchers WHERE game = $1", params![game]).await?;
    rows.iter().map(Row::account).collect()
}

pub async fn add_watcher(tx: &mut Tx, game: &str, watcher: &Account) -> Result<()> {
    let sql = "INSERT INTO watchers VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    tx.run(sql, params![game, watcher.channel.name(), &watcher.address]).await
}

/// Takes an account off every game that it watches.
pub async fn drop_watcher(tx: &mut Tx, watcher: &Account) -> Result<()> {
    let sql = "DELETE FROM watchers WHERE channel = $1 AND address = $2";
    tx.run(sql, params![watcher.channel.name(), &watcher.address]).await
}
