//! People: their accounts, preferences, aliases, opt-outs and invitations.

use super::sql::{Row, Tx, params};
use crate::channel::Account;
use anyhow::{Context, Result};

/// A person, with their preferences. They hold seats through their accounts.
#[derive(Clone)]
pub struct Member {
    pub id: i64,
    /// The time zone that they named.
    pub zone: Option<String>,
}

impl Member {
    pub(super) fn of(row: &Row) -> Result<Option<Self>> {
        let zone = Some(row.text("zone")?).filter(|zone| !zone.is_empty());
        Ok(Some(Self { id: row.number("member")?, zone }).filter(|member| member.id != 0))
    }
}

/// The member whose account this is, who is made if need be.
pub async fn enrol(tx: &mut Tx, Account { channel, address }: &Account) -> Result<Member> {
    let find = "SELECT member, zone FROM accounts JOIN members ON id = member
                WHERE channel = $1 AND address = $2";
    loop {
        if let Some(row) = tx.rows(find, params![channel.name(), address]).await?.first() {
            return Member::of(row)?.context("an account has no member");
        }
        let id = (getrandom::u64()? >> 1) as i64;
        tx.run("INSERT INTO members VALUES ($1, '')", params![id]).await?;
        let add = "INSERT INTO accounts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        // Another process may have enrolled them at the same moment.
        if tx.count(add, params![channel.name(), address, id]).await? == 0 {
            tx.run("DELETE FROM members WHERE id = $1", params![id]).await?;
        }
    }
}

pub async fn save(tx: &mut Tx, member: &Member) -> Result<()> {
    let zone = member.zone.as_deref().unwrap_or_default();
    tx.run("UPDATE members SET zone = $2 WHERE id = $1", params![member.id, zone]).await
}

/// Brings in another database's members, whose ids may be different, and gives each seat its own again.
pub(super) async fn merge(from: &mut Tx, to: &mut Tx) -> Result<()> {
    for row in from
        .rows("SELECT accounts.*, zone FROM accounts JOIN members ON id = member", params![])
        .await?
    {
        let member = enrol(to, &row.account()?).await?;
        let zone = Member::of(&row)?.and_then(|theirs| theirs.zone).or(member.zone);
        save(to, &Member { zone, ..member }).await?;
    }
    let sql = "UPDATE seats SET member = COALESCE((SELECT member FROM accounts
               WHERE accounts.channel = seats.channel AND accounts.address = seats.address), 0)";
    to.run(sql, params![]).await
}

pub async fn has_opted_out(tx: &mut Tx, Account { channel, address }: &Account) -> Result<bool> {
    let sql = "SELECT address FROM opt_outs WHERE channel = $1 AND address = $2";
    tx.exists(sql, params![channel.name(), address]).await
}

pub async fn opt_out(tx: &mut Tx, Account { channel, address }: &Account) -> Result<()> {
    let sql = "INSERT INTO opt_outs VALUES ($1, $2) ON CONFLICT DO NOTHING";
    tx.run(sql, params![channel.name(), address]).await
}

/// Says whether they had opted out.
pub async fn opt_in(tx: &mut Tx, Account { channel, address }: &Account) -> Result<bool> {
    let sql = "DELETE FROM opt_outs WHERE channel = $1 AND address = $2";
    Ok(tx.count(sql, params![channel.name(), address]).await? == 1)
}

pub async fn has_alias(tx: &mut Tx, holder: &Account, alias: &str) -> Result<bool> {
    let sql = "SELECT alias FROM aliases WHERE channel = $1 AND address = $2 AND alias = $3";
    tx.exists(sql, params![holder.channel.name(), &holder.address, alias]).await
}

pub async fn add_alias(tx: &mut Tx, holder: &Account, alias: &str) -> Result<()> {
    let sql = "INSERT INTO aliases VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    tx.run(sql, params![holder.channel.name(), &holder.address, alias]).await
}

pub async fn drop_aliases(tx: &mut Tx, Account { channel, address }: &Account) -> Result<()> {
    let sql = "DELETE FROM aliases WHERE channel = $1 AND address = $2";
    tx.run(sql, params![channel.name(), address]).await
}

/// Whether the last invitation from one address to another has not led to a game.
pub async fn invited_in_vain(tx: &mut Tx, inviter: &str, invited: &str) -> Result<bool> {
    let sql = "SELECT game FROM invitations JOIN games ON id = game
               WHERE inviter = $1 AND invited = $2 AND turn = 0";
    tx.exists(sql, params![inviter, invited]).await
}

pub async fn add_invitation(tx: &mut Tx, inviter: &str, invited: &str, game: &str) -> Result<()> {
    let sql = "INSERT INTO invitations VALUES ($1, $2, $3)
               ON CONFLICT (inviter, invited) DO UPDATE SET game = $3";
    tx.run(sql, params![inviter, invited, game]).await
}
