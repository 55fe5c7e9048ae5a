//! Forgetting what is no longer of use, so that the database grows only with its games.

use super::sql::{Tx, params};
use anyhow::Result;

/// Longer than any mail server keeps a message, or a mailbox is read back.
const KEPT_DAYS: i64 = 90;

pub async fn prune(tx: &mut Tx, now: i64) -> Result<()> {
    let long_ago = now - KEPT_DAYS * 86_400_000;
    tx.run("DELETE FROM inbox WHERE seen_at < $1", params![long_ago]).await?;
    tx.run("DELETE FROM links WHERE good_until < $1", params![long_ago]).await?;
    // The code of a game that was asked for and never confirmed, or one for the club, goes the same way as a spent one.
    let found = "UPDATE codes SET spent_at = $1 WHERE spent_at = 0 AND (live = 0
                 OR purpose LIKE '%\"new_game\"%' OR purpose LIKE '%\"club\"%')";
    tx.run(found, params![now]).await?;
    tx.run("DELETE FROM codes WHERE spent_at BETWEEN 1 AND $1", params![long_ago]).await?;
    super::appeals::prune(tx, now).await?;
    for ended in [
        "DELETE FROM drafts WHERE (SELECT state FROM games WHERE id = game) = 'ended'",
        "DELETE FROM deliveries WHERE (SELECT state FROM games WHERE id = game) = 'ended'",
    ] {
        tx.run(ended, params![]).await?;
    }
    Ok(())
}
