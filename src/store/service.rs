//! What the running bot keeps about itself: marks, leases, outages and its mailbox's token.

use super::sql::{Tx, params};
use anyhow::Result;

/// A small value that is kept between runs.
#[derive(Clone, Copy)]
pub enum Mark<'a> {
    Health,
    Heartbeat,
    /// Left behind only by a `serve` that dies.
    Serving,
    /// How many shards Discord is parted into, and when each was last run.
    Shards,
    Shard(u32),
    /// Set while the database's `serve` sends by SMTP.
    SendsBySmtp,
    LastMailFailure,
    /// How far this mailbox has been read.
    MailboxPlace(&'a str),
}

impl Mark<'_> {
    fn name(self) -> String {
        match self {
            Self::Health => "health".into(),
            Self::Heartbeat => "heartbeat".into(),
            Self::Serving => "serving".into(),
            Self::Shards => "shards".into(),
            Self::Shard(shard) => format!("shard {shard}"),
            Self::SendsBySmtp => "mail smtp".into(),
            Self::LastMailFailure => "mail last failure".into(),
            Self::MailboxPlace(mailbox) => format!("mail place in {mailbox}"),
        }
    }

    pub async fn get(self, tx: &mut Tx) -> Result<Option<String>> {
        Ok(tx.texts("SELECT value FROM marks WHERE name = $1", params![&self.name()]).await?.pop())
    }

    pub async fn number(self, tx: &mut Tx) -> Result<Option<i64>> {
        Ok(self.get(tx).await?.and_then(|value| value.parse().ok()))
    }

    pub async fn set(self, tx: &mut Tx, value: &str) -> Result<()> {
        let sql = "INSERT INTO marks VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        tx.run(sql, params![&self.name(), value]).await
    }

    pub async fn clear(self, tx: &mut Tx) -> Result<()> {
        tx.run("DELETE FROM marks WHERE name = $1", params![&self.name()]).await
    }
}

pub async fn forget_mailbox_places(tx: &mut Tx) -> Result<()> {
    let sql = "DELETE FROM marks WHERE name LIKE $1";
    tx.run(sql, params![&Mark::MailboxPlace("%").name()]).await
}

/// Takes or renews a lease, unless another holds it now.
pub async fn lease(tx: &mut Tx, name: &str, holder: &str, now: i64, until: i64) -> Result<bool> {
    let sql = "INSERT INTO claims VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET holder = $2, held_until = $3
               WHERE claims.holder = $2 OR claims.held_until <= $4";
    Ok(tx.count(sql, params![name, holder, until, now]).await? == 1)
}

pub async fn add_outage(tx: &mut Tx, began: i64, ended: i64) -> Result<()> {
    let sql = "INSERT INTO outages (began_at, ended_at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    tx.run(sql, params![began, ended]).await
}

/// The beginning and end of each outage that ended after this time, in order.
pub async fn outages_since(tx: &mut Tx, time: i64) -> Result<Vec<(i64, i64)>> {
    let sql = "SELECT * FROM outages WHERE ended_at > $1 ORDER BY ended_at";
    let rows = tx.rows(sql, params![time]).await?;
    rows.iter().map(|row| Ok((row.number("began_at")?, row.number("ended_at")?))).collect()
}

/// The refresh token that has taken the place of the one with this hash.
pub async fn token(tx: &mut Tx, replaces: &str) -> Result<Option<String>> {
    Ok(tx.texts("SELECT token FROM tokens WHERE replaces = $1", params![replaces]).await?.pop())
}

pub async fn save_token(tx: &mut Tx, replaces: &str, token: &str) -> Result<()> {
    let sql = "INSERT INTO tokens VALUES ($1, $2) ON CONFLICT (replaces) DO UPDATE SET token = $2";
    tx.run(sql, params![replaces, token]).await
}
