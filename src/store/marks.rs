//! Small named values, claims on work, and the bot's outages.

use super::{Result, Tx};
use sqlx::{query, query_as, query_scalar};

impl Tx {
    pub async fn mark(&mut self, name: &str) -> Result<Option<String>> {
        let mark = query_scalar("SELECT value FROM marks WHERE name = $1");
        mark.bind(name).fetch_optional(&mut *self.sql).await
    }

    pub async fn set_mark(&mut self, name: &str, value: &str) -> Result<()> {
        let set =
            query("INSERT INTO marks VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2");
        set.bind(name).bind(value).execute(&mut *self.sql).await?;
        Ok(())
    }

    pub async fn clear_mark(&mut self, name: &str) -> Result<()> {
        query("DELETE FROM marks WHERE name = $1").bind(name).execute(&mut *self.sql).await?;
        Ok(())
    }

    pub async fn clear_marks(&mut self, beginning: &str) -> Result<()> {
        let cleared = query("DELETE FROM marks WHERE SUBSTR(name, 1, LENGTH($1)) = $1");
        cleared.bind(beginning).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Takes or renews a claim, unless another holds it now.
    pub async fn claim(&mut self, name: &str, holder: &str, now: i64, until: i64) -> Result<bool> {
        let claimed = query(
            "INSERT INTO claims VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET holder = $2, held_until = $3
             WHERE claims.holder = $2 OR claims.held_until <= $4",
        );
        let claimed = claimed.bind(name).bind(holder).bind(until).bind(now);
        Ok(claimed.execute(&mut *self.sql).await?.rows_affected() == 1)
    }

    pub async fn add_outage(&mut self, began: i64, ended: i64) -> Result<()> {
        let added = query(
            "INSERT INTO outages (began_at, ended_at) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        );
        added.bind(began).bind(ended).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// The beginning and end of each outage that ended after this time, in order.
    pub async fn outages_since(&mut self, time: i64) -> Result<Vec<(i64, i64)>> {
        let outages = query_as(
            "SELECT began_at, ended_at FROM outages WHERE ended_at > $1 ORDER BY ended_at",
        );
        outages.bind(time).fetch_all(&mut *self.sql).await
    }
}
