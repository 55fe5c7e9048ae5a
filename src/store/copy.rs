//! Every row of one database into another. One of the two is always a SQLite file, which names the tables.

use super::connect::Store;
use super::sql::{Tx, params, query};
use anyhow::{Context, Result};
use futures_util::TryStreamExt;
use sqlx::{Column, Row};

/// Copies a consistent picture of a database into an empty SQLite one, while others go on writing.
/// Unsent letters stay behind: they hold codes and hands, and would be stale by any restore.
pub async fn to_file(store: &Store, file: &Store) -> Result<()> {
    let mut from = store.read().await?;
    if store.is_shared() {
        from.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", params![]).await?;
    }
    let mut to = file.begin().await?;
    for table in tables(&mut to).await?.iter().filter(|table| *table != "outbox") {
        copy_table(table, &mut from, &mut to).await?;
    }
    to.commit().await
}

/// The lines of all the records together, which any move in any game adds to.
pub async fn lines_written(store: &Store) -> Result<u64> {
    let mut tx = store.read().await?;
    let counted = tx.rows("SELECT COUNT(*) AS lines FROM record", params![]).await?.pop();
    counted.context("no count")?.number("lines").map(i64::unsigned_abs)
}

/// Replaces all that a database holds with the contents of a SQLite one. Gives false, and
/// changes nothing, if `lines_written` is no longer `lines`.
pub async fn replace(store: &Store, file: &Store, lines: u64) -> Result<bool> {
    let (mut from, mut to) = (file.read().await?, store.begin().await?);
    let tables = tables(&mut from).await?;
    for table in tables.iter().rev() {
        let delete = query(&format!("DELETE FROM {}", quoted(table)), params![]);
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

/// Those that others refer to come first.
async fn tables(tx: &mut Tx) -> Result<Vec<String>> {
    let sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'
               AND name <> '_sqlx_migrations' ORDER BY name NOT IN ('games', 'members'), rowid";
    tx.texts(sql, params![]).await
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

async fn copy_table(table: &str, from: &mut Tx, to: &mut Tx) -> Result<()> {
    let table = quoted(table);
    let mut rows = query(&format!("SELECT * FROM {table}"), params![]).fetch(&mut *from.sql);
    while let Some(row) = rows.try_next().await? {
        let columns: Vec<_> = row.columns().iter().map(|column| quoted(column.name())).collect();
        let places: Vec<_> = (1..=columns.len()).map(|place| format!("${place}")).collect();
        let sql =
            format!("INSERT INTO {table} ({}) VALUES ({})", columns.join(", "), places.join(", "));
        let mut insert = query(&sql, params![]);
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
