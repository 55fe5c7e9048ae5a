//! People: their accounts, preferences, aliases, opt-outs and invitations.

use super::sql::{Row, Tx, params};
use crate::channel::{Account, Channel};
use anyhow::Result;

/// A person, with their preferences. They hold seats through their accounts.
#[derive(Clone)]
pub struct Member {
    pub id: i64,
    pub name: Option<String>,
    /// At most one on each channel.
    pub accounts: Vec<Account>,
    /// Where they would be told of their games, if they have several accounts.
    pub told_by: Option<Channel>,
    /// The time zone that they named.
    pub zone: Option<String>,
    /// Their mail has no picture, and no attachment that they did not ask for.
    pub text_only: bool,
    /// On Discord they are told by direct message, and not by a ping in the game's thread.
    pub direct_messages: bool,
    /// They are given no link to the board.
    pub no_links: bool,
}

/// What other players call a member. It is never an address.
pub fn shown_name(id: i64, name: &str) -> String {
    if name.is_empty() { format!("Player #{:04}", id % 10_000) } else { name.to_owned() }
}

impl Member {
    pub fn shown_name(&self) -> String {
        shown_name(self.id, self.name.as_deref().unwrap_or_default())
    }

    pub fn account(&self, channel: Channel) -> Option<&Account> {
        self.accounts.iter().find(|account| account.channel == channel)
    }

    /// With whatever the other has asked for, and they have not.
    pub(super) fn with_preferences_of(&self, other: &Self) -> Self {
        Self {
            zone: self.zone.clone().or(other.zone.clone()),
            text_only: self.text_only || other.text_only,
            direct_messages: self.direct_messages || other.direct_messages,
            no_links: self.no_links || other.no_links,
            ..self.clone()
        }
    }

    /// From a row for each of their accounts. One who has been forgotten has a row with none.
    pub(super) fn of(rows: &[Row]) -> Result<Option<Self>> {
        let Some(row) = rows.first() else { return Ok(None) };
        let given = |column| row.text(column).map(|text| Some(text).filter(|it| !it.is_empty()));
        let accounts = rows.iter().filter(|row| row.text("channel").is_ok_and(|it| !it.is_empty()));
        Ok(Some(Self {
            id: row.number("id")?,
            name: given("name")?,
            accounts: accounts.map(Row::account).collect::<Result<_>>()?,
            told_by: given("told_by")?.as_deref().map(Channel::named).transpose()?,
            zone: given("zone")?,
            text_only: row.number("text_only")? == 1,
            direct_messages: row.number("direct_messages")? == 1,
            no_links: row.number("no_links")? == 1,
        }))
    }
}

pub async fn with_id(tx: &mut Tx, id: i64) -> Result<Option<Member>> {
    let sql = "SELECT members.*, COALESCE(channel, '') AS channel, COALESCE(address, '') AS address
               FROM members LEFT JOIN accounts ON member = id WHERE id = $1";
    Member::of(&tx.rows(sql, params![id]).await?)
}

/// The member whose account this is, if it is anyone's.
pub async fn find(tx: &mut Tx, Account { channel, address }: &Account) -> Result<Option<Member>> {
    let sql = "SELECT * FROM accounts JOIN members ON id = member
               WHERE member IN (SELECT member FROM accounts WHERE channel = $1 AND address = $2)";
    Member::of(&tx.rows(sql, params![channel.name(), address]).await?)
}

/// Whether this account's member has had a seat in a game that began.
pub async fn has_played(tx: &mut Tx, Account { channel, address }: &Account) -> Result<bool> {
    let sql = "SELECT game FROM seats JOIN games ON id = game WHERE turn > 0 AND member IN (
                   SELECT member FROM accounts WHERE channel = $1 AND address = $2) LIMIT 1";
    tx.exists(sql, params![channel.name(), address]).await
}

/// Whether they have had a seat in a game that began, against another member.
pub async fn has_met_anyone(tx: &mut Tx, member: i64) -> Result<bool> {
    let sql = "SELECT id FROM seats AS own JOIN games ON id = own.game JOIN seats AS other ON other.game = id
               WHERE own.member = $1 AND turn > 0 AND other.member NOT IN (0, $1) LIMIT 1";
    tx.exists(sql, params![member]).await
}

/// One with no account yet.
pub(super) async fn add(tx: &mut Tx, name: &str) -> Result<i64> {
    let id = (getrandom::u64()? >> 1).max(1) as i64;
    tx.run("INSERT INTO members (id, zone, name) VALUES ($1, '', $2)", params![id, name]).await?;
    Ok(id)
}

/// The member whose account this is, who is made if need be.
pub async fn enrol(tx: &mut Tx, account: &Account) -> Result<Member> {
    loop {
        if let Some(member) = find(tx, account).await? {
            return Ok(member);
        }
        let id = self::add(tx, "").await?;
        let add = "INSERT INTO accounts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        // Another process may have enrolled them at the same moment.
        if tx.count(add, params![account.channel.name(), &account.address, id]).await? == 0 {
            tx.run("DELETE FROM members WHERE id = $1", params![id]).await?;
        }
    }
}

pub async fn save(tx: &mut Tx, member: &Member) -> Result<()> {
    let sql = "UPDATE members SET zone = $2, text_only = $3, direct_messages = $4, no_links = $5
        WHERE id = $1";
    let zone = member.zone.as_deref().unwrap_or_default();
    let [text_only, direct_messages] = [member.text_only, member.direct_messages].map(i64::from);
    tx.run(sql, params![member.id, zone, text_only, direct_messages, i64::from(member.no_links)])
        .await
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
