//! Members' names, and the scopes from which each member may be seen.

use super::sql::{Tx, params};
use crate::channel::{Account, Channel};
use anyhow::Result;
use std::collections::HashMap;

pub async fn set(tx: &mut Tx, member: i64, name: &str, key: &str) -> Result<()> {
    let sql = "UPDATE members SET name = $2, name_key = $3 WHERE id = $1";
    tx.run(sql, params![member, name, key]).await
}

/// By another member who shares a scope with this one.
pub async fn is_taken(tx: &mut Tx, key: &str, member: i64) -> Result<bool> {
    let sql = "SELECT id FROM members WHERE name_key = $1 AND id <> $2 AND EXISTS (
                   SELECT 1 FROM memberships AS theirs JOIN memberships AS ours ON ours.scope = theirs.scope
                   WHERE theirs.member = members.id AND ours.member = $2)";
    tx.exists(sql, params![key, member]).await
}

pub async fn add_to_scope(tx: &mut Tx, scope: &str, member: i64) -> Result<()> {
    let sql = "INSERT INTO memberships (scope, member) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    tx.run(sql, params![scope, member]).await
}

/// They read the scope's venues, as one who only plays its members by mail does not.
pub async fn mark_present(tx: &mut Tx, scope: &str, member: i64) -> Result<()> {
    let sql = "INSERT INTO memberships VALUES ($1, $2, 1)
               ON CONFLICT (scope, member) DO UPDATE SET present = 1";
    tx.run(sql, params![scope, member]).await
}

pub async fn is_present(tx: &mut Tx, scope: &str, member: i64) -> Result<bool> {
    let sql = "SELECT member FROM memberships WHERE scope = $1 AND member = $2 AND present = 1";
    tx.exists(sql, params![scope, member]).await
}

/// The names of those who have one.
pub async fn in_scope(tx: &mut Tx, scope: &str) -> Result<Vec<String>> {
    let sql = "SELECT name FROM memberships JOIN members ON id = member
               WHERE scope = $1 AND name_key <> ''";
    tx.texts(sql, params![scope]).await
}

/// Each member's name, or an empty one; with no scope, in any. One who has been forgotten is left out.
pub async fn by_member(tx: &mut Tx, scope: Option<&str>) -> Result<HashMap<i64, String>> {
    let sql = "SELECT COALESCE(string_agg(concat_ws(' ', id, name), $2), '') FROM members
               WHERE id IN (SELECT member FROM accounts)
               AND ($1 = '*' OR id IN (SELECT member FROM memberships WHERE scope = $1))";
    let text = tx.texts(sql, params![scope.unwrap_or("*"), "\n"]).await?.concat();
    Ok(numbered(&text).map(|(id, name)| (id, name.to_owned())).collect())
}

/// Likewise their address: the one for letters, if they have two.
pub async fn addresses_by_member(tx: &mut Tx, scope: Option<&str>) -> Result<HashMap<i64, String>> {
    let sql = "SELECT COALESCE(string_agg(concat_ws(' ', member, channel, address), $2), '') FROM accounts
               WHERE $1 = '*' OR member IN (SELECT member FROM memberships WHERE scope = $1)";
    let text = tx.texts(sql, params![scope.unwrap_or("*"), "\n"]).await?.concat();
    let mut addresses = HashMap::new();
    for (id, (channel, address)) in
        numbered(&text).filter_map(|(id, it)| Some((id, it.split_once(' ')?)))
    {
        let account = Account { channel: Channel::named(channel)?, address: address.to_owned() };
        if account.gets_letters() || !addresses.contains_key(&id) {
            addresses.insert(id, account.to_string());
        }
    }
    Ok(addresses)
}

/// A long list comes as one text, since the driver takes far longer over a row than the database does.
fn numbered(text: &str) -> impl Iterator<Item = (i64, &str)> {
    text.lines().filter_map(|line| {
        let (id, rest) = line.split_once(' ').unwrap_or((line, ""));
        Some((id.parse().ok()?, rest))
    })
}
