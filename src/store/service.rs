//! What the running bot keeps about itself: marks, leases and its mailbox's token.

use super::sql::{Tx, params};
use crate::channel::Channel;
use anyhow::Result;

/// A small value that is kept between runs.
#[derive(Clone, Copy)]
pub enum Mark<'a> {
    Health,
    Heartbeat,
    /// Every message that reached the channel before this time has been handled.
    ReadThrough(Channel),
    /// Since when a penalty has waited for `ReadThrough`.
    EvidenceWanted(Channel),
    /// Left behind only by a `serve` that dies.
    Serving,
    /// How many shards Discord is parted into, and when each was last run.
    Shards,
    Shard(u32),
    /// How far this shard, of so many, is known to have heard its players.
    ShardHeard(u32, u32),
    /// Set while the database's `serve` sends by SMTP.
    SendsBySmtp,
    LastMailFailure,
    /// The probes sent through a mail server's pipe, and what they have shown.
    PipeProbes,
    /// When `doctor` last found that it could write.
    Examined,
    /// How far this mailbox has been read.
    MailboxPlace(&'a str),
}

impl Mark<'_> {
    fn name(self) -> String {
        match self {
            Self::Health => "health".into(),
            Self::Heartbeat => "heartbeat".into(),
            Self::ReadThrough(channel) => format!("read {}", channel.name()),
            Self::EvidenceWanted(channel) => format!("evidence wanted {}", channel.name()),
            Self::Serving => "serving".into(),
            Self::Shards => "shards".into(),
            Self::Shard(shard) => format!("shard {shard}"),
            Self::ShardHeard(shard, shards) => format!("heard shard {shard} of {shards}"),
            Self::SendsBySmtp => "mail smtp".into(),
            Self::LastMailFailure => "mail last failure".into(),
            Self::PipeProbes => "mail probes".into(),
            Self::Examined => "examined".into(),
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

/// Takes or renews a lease, unless another holds it now. One that runs for over an hour was taken by a wrong clock.
pub async fn lease(tx: &mut Tx, name: &str, holder: &str, now: i64, until: i64) -> Result<bool> {
    let sql = "INSERT INTO claims VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET holder = $2, held_until = $3
               WHERE claims.holder = $2 OR claims.held_until NOT BETWEEN $4 + 1 AND $4 + 3600000";
    Ok(tx.count(sql, params![name, holder, until, now]).await? == 1)
}

/// The refresh token that has taken the place of the one with this hash.
pub async fn token(tx: &mut Tx, replaces: &str) -> Result<Option<String>> {
    Ok(tx.texts("SELECT token FROM tokens WHERE replaces = $1", params![replaces]).await?.pop())
}

pub async fn save_token(tx: &mut Tx, replaces: &str, token: &str) -> Result<()> {
    let sql = "INSERT INTO tokens VALUES ($1, $2) ON CONFLICT (replaces) DO UPDATE SET token = $2";
    tx.run(sql, params![replaces, token]).await
}
