//! Whom a word to the club reaches. An empty scope takes in all.

use super::sql::{Row, Tx, params};
use crate::channel::Account;
use anyhow::Result;

/// The mail address of each member who has not opted out. Someone who has only been invited, and has
/// neither played nor given a name, is no member yet.
pub async fn members(tx: &mut Tx, scope: &str) -> Result<Vec<Account>> {
    let sql = "SELECT channel, address FROM accounts JOIN members ON members.id = accounts.member
               WHERE channel = 'mail'
               AND members.id IN (SELECT member FROM memberships WHERE $1 IN ('', scope))
               AND (name_key <> '' OR EXISTS (SELECT 1 FROM seats JOIN games ON games.id = game
                   WHERE seats.member = members.id AND turn > 0))
               AND address NOT IN (SELECT address FROM opt_outs WHERE channel = 'mail')
               ORDER BY address";
    tx.rows(sql, params![scope]).await?.iter().map(Row::account).collect()
}

/// For each server, the channel of the game that was last played there.
pub async fn venues(tx: &mut Tx, scope: &str) -> Result<Vec<Account>> {
    let sql = "SELECT channel FROM (
                   SELECT channel, ROW_NUMBER() OVER (PARTITION BY scope ORDER BY updated_at DESC) AS place
                   FROM venues JOIN games ON id = game WHERE scope <> '' AND $1 IN ('', scope)
               ) AS ranked WHERE place = 1";
    Ok(tx.texts(sql, params![scope]).await?.into_iter().map(Account::discord).collect())
}
