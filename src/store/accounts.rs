//! Changes to who a member is: a new account, two members who prove to be one, and one who is forgotten.

use super::members::{self, Member};
use super::sql::{Tx, params};
use super::{league, names, offers};
use crate::channel::{Account, Channel};
use anyhow::{Context, Result};

/// What stands for a forgotten member in the results that others had against them.
pub const FORMER_MEMBER: &str = "A former member";

pub struct ChangeRow {
    pub member: i64,
    pub details: String,
    pub asked_at: i64,
}

/// It takes the place of any other change that the member has asked for.
pub async fn ask_change(tx: &mut Tx, token: &str, change: &ChangeRow) -> Result<()> {
    let sql = "INSERT INTO changes VALUES ($1, $2, $3, $4)
               ON CONFLICT (member) DO UPDATE SET token = $2, details = $3, asked_at = $4";
    tx.run(sql, params![change.member, token, &change.details, change.asked_at]).await
}

pub async fn take_change(tx: &mut Tx, token: &str) -> Result<Option<ChangeRow>> {
    let sql = "DELETE FROM changes WHERE token = $1 RETURNING *";
    let Some(row) = tx.rows(sql, params![token]).await?.pop() else { return Ok(None) };
    let (member, asked_at) = (row.number("member")?, row.number("asked_at")?);
    Ok(Some(ChangeRow { member, details: row.text("details")?, asked_at }))
}

/// Gives a member an account, whoever had it before.
pub async fn add(tx: &mut Tx, member: i64, Account { channel, address }: &Account) -> Result<()> {
    let sql = "INSERT INTO accounts VALUES ($1, $2, $3)
               ON CONFLICT (channel, address) DO UPDATE SET member = $3";
    tx.run(sql, params![channel.name(), address, member]).await
}

pub async fn set_told_by(tx: &mut Tx, member: i64, channel: Option<Channel>) -> Result<()> {
    let sql = "UPDATE members SET told_by = $2 WHERE id = $1";
    tx.run(sql, params![member, channel.map_or("", Channel::name)]).await
}

/// Gives a new address the games that an old one watches, and the evidence that its clocks go by.
pub async fn forward(tx: &mut Tx, old: &Account, new: &Account) -> Result<()> {
    for sql in [
        "UPDATE deliveries SET address = $3 WHERE channel = $1 AND address = $2",
        "UPDATE watchers SET address = $3 WHERE channel = $1 AND address = $2
         AND game NOT IN (SELECT game FROM watchers WHERE channel = $1 AND address = $3)",
    ] {
        tx.run(sql, params![old.channel.name(), &old.address, &new.address]).await?;
    }
    // An invitation that led nowhere must still bar the next.
    let sql = "UPDATE invitations SET inviter = $2 WHERE inviter = $1
               AND invited NOT IN (SELECT invited FROM invitations WHERE inviter = $2)";
    tx.run(sql, params![&old.address, &new.address]).await
}

/// Wipes an address from every table but the seats, and the list of those who want no mail.
pub async fn remove(tx: &mut Tx, Account { channel, address }: &Account) -> Result<()> {
    for sql in [
        "DELETE FROM accounts WHERE channel = $1 AND address = $2",
        "DELETE FROM aliases WHERE channel = $1 AND (address = $2 OR alias = $2)",
        "DELETE FROM watchers WHERE channel = $1 AND address = $2",
        "DELETE FROM links WHERE channel = $1 AND address = $2",
        "DELETE FROM deliveries WHERE channel = $1 AND address = $2",
        "DELETE FROM outbox WHERE channel = $1 AND address = $2",
    ] {
        tx.run(sql, params![channel.name(), address]).await?;
    }
    tx.run("DELETE FROM codes WHERE address = $1", params![address]).await?;
    tx.run("DELETE FROM invitations WHERE inviter = $1 OR invited = $1", params![address]).await
}

/// Every table that names a member is here.
async fn hand_over(tx: &mut Tx, from: i64, to: i64) -> Result<()> {
    for sql in [
        "UPDATE accounts SET member = $2 WHERE member = $1",
        "UPDATE seats SET member = $2 WHERE member = $1",
        "UPDATE appeals SET member = $2 WHERE member = $1",
        "UPDATE offers SET member = $2 WHERE member = $1",
        "UPDATE memberships SET present = 1 WHERE member = $2
         AND scope IN (SELECT scope FROM memberships WHERE member = $1 AND present = 1)",
        "UPDATE memberships SET member = $2 WHERE member = $1
         AND scope NOT IN (SELECT scope FROM memberships WHERE member = $2)",
    ] {
        tx.run(sql, params![from, to]).await?;
    }
    league::hand_over(tx, from, to).await?;
    for sql in [
        "DELETE FROM memberships WHERE member = $1",
        "DELETE FROM changes WHERE member = $1",
        "DELETE FROM members WHERE id = $1",
    ] {
        tx.run(sql, params![from]).await?;
    }
    Ok(())
}

/// Whether both are in a tournament that has not ended.
pub async fn are_rivals(tx: &mut Tx, one: i64, other: i64) -> Result<bool> {
    let sql = "SELECT id FROM tournaments WHERE state <> 'ended'
               AND id IN (SELECT tournament FROM entrants WHERE member = $1)
               AND id IN (SELECT tournament FROM entrants WHERE member = $2)";
    tx.exists(sql, params![one, other]).await
}

/// Makes two members one, with the name and the zone of `kept` if it has them.
pub async fn merge(tx: &mut Tx, kept: &Member, other: &Member) -> Result<()> {
    let sql = "UPDATE members SET name = (SELECT name FROM members WHERE id = $2),
               name_key = (SELECT name_key FROM members WHERE id = $2) WHERE id = $1 AND name = ''";
    tx.run(sql, params![kept.id, other.id]).await?;
    members::save(tx, &kept.with_preferences_of(other)).await?;
    hand_over(tx, other.id, kept.id).await
}

/// Their finished games pass to a member with no account, so that their opponents' results stand.
pub async fn forget(tx: &mut Tx, member: &Member) -> Result<()> {
    for account in &member.accounts {
        remove(tx, account).await?;
    }
    tx.run("DELETE FROM offers WHERE member = $1", params![member.id]).await?;
    tx.run("DELETE FROM appeals WHERE member = $1", params![member.id]).await?;
    league::forget(tx, member.id).await?;
    let sql = "UPDATE seats SET address = '', details = '{}' WHERE member = $1";
    tx.run(sql, params![member.id]).await?;
    let former = members::add(tx, FORMER_MEMBER).await?;
    hand_over(tx, member.id, former).await
}

/// Brings in another database's members, whose ids may be different, and gives each seat its own again.
/// Only a later copy of the same database can take anything away.
pub(super) async fn bring_in(from: &mut Tx, to: &mut Tx, is_later: bool) -> Result<()> {
    to.run("DELETE FROM changes", params![]).await?;
    if is_later {
        to.run("DELETE FROM offers", params![]).await?;
        drop_departed(from, to).await?;
    }
    for row in from.rows("SELECT * FROM members", params![]).await? {
        let theirs = members::with_id(from, row.number("id")?).await?.context("a lost member")?;
        let Some(ours) = counterpart(to, &theirs).await? else { continue };
        if is_later || ours.name.is_none() {
            let sql = "UPDATE members SET name = $2, name_key = $3, told_by = $4 WHERE id = $1";
            let [name, key, told_by] = ["name", "name_key", "told_by"].map(|it| row.text(it));
            to.run(sql, params![ours.id, &name?, &key?, &told_by?]).await?;
        }
        let merged = theirs.with_preferences_of(&ours);
        let merged = if is_later { Member { zone: merged.zone, ..theirs.clone() } } else { merged };
        members::save(to, &Member { id: ours.id, ..merged }).await?;
        let scopes = "SELECT scope FROM memberships WHERE member = $1";
        for scope in from.texts(scopes, params![theirs.id]).await? {
            match names::is_present(from, &scope, theirs.id).await? {
                true => names::mark_present(to, &scope, ours.id).await?,
                false => names::add_to_scope(to, &scope, ours.id).await?,
            }
        }
        for offer in offers::of_member(from, theirs.id).await? {
            offers::add(to, &offers::OfferRow { member: ours.id, ..offer }).await?;
        }
    }
    let sql = "UPDATE seats SET member = COALESCE((SELECT member FROM accounts
               WHERE accounts.channel = seats.channel AND accounts.address = seats.address), 0)
               WHERE address <> ''";
    to.run(sql, params![]).await
}

/// Those who have since moved or been forgotten, unless a game that could not be kept still seats them.
async fn drop_departed(later: &mut Tx, to: &mut Tx) -> Result<()> {
    let sql = "SELECT * FROM accounts WHERE NOT EXISTS (SELECT 1 FROM seats
               WHERE seats.channel = accounts.channel AND seats.address = accounts.address)";
    for row in to.rows(sql, params![]).await? {
        let account = row.account()?;
        if members::find(later, &account).await?.is_none() {
            remove(to, &account).await?;
            let nameless = "UPDATE members SET name = '', name_key = '', zone = ''
                            WHERE id = $1 AND id NOT IN (SELECT member FROM accounts)";
            to.run(nameless, params![row.number("member")?]).await?;
        }
    }
    Ok(())
}

/// This database's member for one of another's, with all their accounts.
async fn counterpart(tx: &mut Tx, theirs: &Member) -> Result<Option<Member>> {
    let Some((first, others)) = theirs.accounts.split_first() else {
        // A former member's id was drawn at random, so it means the same in any database.
        if theirs.name.as_deref() != Some(FORMER_MEMBER) {
            return Ok(None);
        }
        let sql = "INSERT INTO members (id, zone) VALUES ($1, '') ON CONFLICT DO NOTHING";
        tx.run(sql, params![theirs.id]).await?;
        return members::with_id(tx, theirs.id).await;
    };
    let ours = members::enrol(tx, first).await?;
    for account in others {
        match members::find(tx, account).await?.filter(|other| other.id != ours.id) {
            Some(other) => merge(tx, &ours, &other).await?,
            None => add(tx, ours.id, account).await?,
        }
    }
    members::with_id(tx, ours.id).await
}
