//! Order codes, and the messages already seen.

use super::{Result, Tx};
use sqlx::{FromRow, query, query_as};

#[derive(FromRow)]
pub struct CodeRow {
    pub code: String,
    pub address: String,
    pub purpose: String,
    pub live: i64,
}

impl Tx {
    /// Marks a message as seen, and says whether it was new.
    pub async fn first_sight(&mut self, message: &str, now: i64) -> Result<bool> {
        let seen = query("INSERT INTO inbox (id, seen_at) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        Ok(seen.bind(message).bind(now).execute(&mut *self.sql).await?.rows_affected() == 1)
    }

    /// Adds a live code, unless it was ever issued before.
    pub async fn add_code(&mut self, code: &str, address: &str, purpose: &str) -> Result<bool> {
        let added = query("INSERT INTO codes VALUES ($1, $2, $3, 1) ON CONFLICT DO NOTHING");
        let added = added.bind(code).bind(address).bind(purpose).execute(&mut *self.sql).await?;
        Ok(added.rows_affected() == 1)
    }

    pub async fn code(&mut self, code: &str) -> Result<Option<CodeRow>> {
        query_as("SELECT * FROM codes WHERE code = $1")
            .bind(code)
            .fetch_optional(&mut *self.sql)
            .await
    }

    pub async fn live_codes(&mut self, address: &str) -> Result<Vec<CodeRow>> {
        let live = query_as("SELECT * FROM codes WHERE address = $1 AND live = 1");
        live.bind(address).fetch_all(&mut *self.sql).await
    }

    /// After a restore, nobody can tell which codes have been seen or which letters have gone.
    pub async fn forget_codes_and_letters(&mut self) -> Result<()> {
        query("UPDATE codes SET live = 0").execute(&mut *self.sql).await?;
        query("DELETE FROM outbox").execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Says whether the code was live until now.
    pub async fn retire_code(&mut self, code: &str) -> Result<bool> {
        let retired = query("UPDATE codes SET live = 0 WHERE code = $1 AND live = 1");
        Ok(retired.bind(code).execute(&mut *self.sql).await?.rows_affected() == 1)
    }
}
