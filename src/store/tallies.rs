//! Daily counts of the letters that an address has drawn.

use super::{Result, Tx};
use sqlx::{query, query_scalar};

impl Tx {
    /// Counts one more, and returns the day's count. Earlier days are forgotten.
    pub async fn tally(&mut self, day: i64, address: &str, kind: &str) -> Result<i64> {
        query("DELETE FROM tallies WHERE day < $1").bind(day).execute(&mut *self.sql).await?;
        let counted = query_scalar(
            "INSERT INTO tallies VALUES ($1, $2, $3, 1)
             ON CONFLICT (day, address, kind) DO UPDATE SET letters = tallies.letters + 1 RETURNING letters",
        );
        counted.bind(day).bind(address).bind(kind).fetch_one(&mut *self.sql).await
    }

    /// Whether a message has been marked as seen.
    pub async fn has_seen(&mut self, message: &str) -> Result<bool> {
        let seen = query("SELECT id FROM inbox WHERE id = $1").bind(message);
        Ok(seen.fetch_optional(&mut *self.sql).await?.is_some())
    }
}
