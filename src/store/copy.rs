//! Every row of one database into another. One of the two is always a SQLite file, which names the tables.

use super::{Result, Store, Tx};
use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Column, Row, query, query_scalar};

impl Store {
    /// Copies a consistent picture of this database into an empty SQLite one, while others go on writing.
    /// Unsent letters stay behind: they hold codes and hands, and would be stale by any restore.
    pub async fn copy_to(&self, file: &Self) -> Result<()> {
        let mut from = self.read().await?;
        if self.is_shared() {
            query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                .execute(&mut *from.sql)
                .await?;
        }
        let mut to = file.begin().await?;
        for table in to.tables().await?.iter().filter(|table| *table != "outbox") {
            copy_table(table, &mut from, &mut to).await?;
        }
        to.commit().await
    }

    /// The lines of all the records together, which any move in any game adds to.
    pub async fn lines_written(&self) -> Result<u64> {
        let lines = query_scalar("SELECT COUNT(*) FROM record");
        lines.fetch_one(&mut *self.read().await?.sql).await.map(i64::unsigned_abs)
    }

    /// Replaces all that this database holds with the contents of a SQLite one. Gives false, and
    /// changes nothing, if `lines_written` is no longer `lines`.
    pub async fn replace_with(&self, file: &Self, lines: u64) -> Result<bool> {
        let (mut from, mut to) = (file.read().await?, self.begin().await?);
        let tables = from.tables().await?;
        for table in tables.iter().rev() {
            let delete = query(AssertSqlSafe(format!("DELETE FROM {}", quoted(table))));
            let deleted = delete.execute(&mut *to.sql).await?.rows_affected();
            if table == "record" && deleted != lines {
                return Ok(false);
            }
        }
        for table in &tables {
            copy_table(table, &mut from, &mut to).await?;
        }
        to.commit().await.map(|()| true)
    }
}

impl Tx {
    /// `games` comes first, since other tables refer to it.
    async fn tables(&mut self) -> Result<Vec<String>> {
        let tables = query_scalar(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'
             AND name <> '_sqlx_migrations' ORDER BY name <> 'games', rowid",
        );
        tables.fetch_all(&mut *self.sql).await
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

async fn copy_table(table: &str, from: &mut Tx, to: &mut Tx) -> Result<()> {
    let mut rows =
        query(AssertSqlSafe(format!("SELECT * FROM {}", quoted(table)))).fetch(&mut *from.sql);
    while let Some(row) = rows.try_next().await? {
        let columns: Vec<_> = row.columns().iter().map(|column| quoted(column.name())).collect();
        let places: Vec<_> = (1..=columns.len()).map(|place| format!("${place}")).collect();
        let sql = format!(
            "INSERT INTO {} ({}) VALUES ({})",
            quoted(table),
            columns.join(", "),
            places.join(", ")
        );
        let mut insert = query(AssertSqlSafe(sql));
        for index in 0..columns.len() {
            insert = match row.try_get::<i64, _>(index) {
                Ok(number) => insert.bind(number),
                Err(_) => insert.bind(row.try_get::<String, _>(index)?),
            };
        }
        insert.execute(&mut *to.sql).await?;
    }
    Ok(())
}
