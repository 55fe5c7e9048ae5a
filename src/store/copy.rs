//! Every row of one database into another. One of the two is always a SQLite file, which names the tables.

use super::accounts;
use super::connect::Store;
use super::league;
use super::sql::{Tx, params, query};
use anyhow::{Context, Result};
use futures_util::TryStreamExt;
use sqlx::{Column, Row};

/// Copies a consistent picture of a database into an empty SQLite one, while others go on writing.
/// Unsent letters stay behind: they hold codes and hands, and would be stale by any restore. So does
/// the token that opens the bot's mailbox.
pub async fn to_file(store: &Store, file: &Store) -> Result<()> {
    let mut from = store.read().await?;
    if store.is_shared() {
        from.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", params![]).await?;
    }
    let mut to = file.begin().await?;
    for table in tables(&mut to)
        .await?
        .iter()
        .filter(|table| !["outbox", "tokens"].contains(&table.as_str()))
    {
        copy_rows(table, None, &mut from, &mut to, "").await?;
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
        copy_rows(table, None, &mut from, &mut to, "").await?;
    }
    to.commit().await.map(|()| true)
}

/// Puts one game in the place of a SQLite database's own copy, if it has one. `take_club` must follow.
pub async fn take_game(from: &mut Tx, to: &mut Tx, game: &str) -> Result<()> {
    copy_rows("games", Some(("id", game)), from, to, "OR REPLACE").await?;
    for table in [
        "record",
        "seats",
        "watchers",
        "venues",
        "posts",
        "drafts",
        "deliveries",
        "invitations",
        "reminders",
        "rematches",
        "outbox",
    ] {
        query(&format!("DELETE FROM {table} WHERE game = $1"), params![game])
            .execute(&mut *to.sql)
            .await?;
        copy_rows(table, Some(("game", game)), from, to, "OR REPLACE").await?;
    }
    Ok(())
}

/// Adds all that belongs to no one game to a SQLite database. If `from` is that same database at a
/// later day, an opt-out, an alias or a preference that it lacks has been taken back.
pub async fn take_club(from: &mut Tx, to: &mut Tx, is_later: bool) -> Result<()> {
    if is_later {
        to.run("DELETE FROM opt_outs", params![]).await?;
        to.run("DELETE FROM aliases", params![]).await?;
        to.run("DELETE FROM holidays", params![]).await?;
    }
    copy_rows("holidays", None, from, to, "OR REPLACE").await?;
    for table in ["opt_outs", "aliases", "codes", "links", "inbox", "downtime", "marks", "tokens"] {
        copy_rows(table, None, from, to, "OR REPLACE").await?;
    }
    // The backup's key is the one that witnesses know, and no answer of a witness may be forgotten.
    for table in ["signing_key", "witnessed", "refused_asks"] {
        copy_rows(table, None, from, to, "OR IGNORE").await?;
    }
    copy_rows("outbox", Some(("game", "")), from, to, "OR REPLACE").await?;
    accounts::bring_in(from, to, is_later).await?;
    league::merge(from, to, is_later).await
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

/// With `only`, the rows in which that column has that value. `on_conflict` goes after INSERT.
async fn copy_rows(
    table: &str,
    only: Option<(&str, &str)>,
    from: &mut Tx,
    to: &mut Tx,
    on_conflict: &str,
) -> Result<()> {
    let table = quoted(table);
    let select = match only {
        Some((column, value)) => {
            query(&format!("SELECT * FROM {table} WHERE {column} = $1"), params![value])
        }
        None => query(&format!("SELECT * FROM {table}"), params![]),
    };
    let mut rows = select.fetch(&mut *from.sql);
    while let Some(row) = rows.try_next().await? {
        let columns: Vec<_> = row.columns().iter().map(|column| quoted(column.name())).collect();
        let places: Vec<_> = (1..=columns.len()).map(|place| format!("${place}")).collect();
        let sql = format!(
            "INSERT {on_conflict} INTO {table} ({}) VALUES ({})",
            columns.join(", "),
            places.join(", ")
        );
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
