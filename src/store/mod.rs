//! The database: one set of queries for SQLite and PostgreSQL. It knows no rules.

mod codes;
mod connect;
mod copy;
mod drafts;
mod games;
mod marks;
mod outbox;
mod tallies;
mod venues;

pub use codes::CodeRow;
pub use connect::{sqlite_path, sqlite_url};
pub use games::{GameRow, Listed, SeatRow, Which};
pub use outbox::Queued;
pub use venues::VenueRow;

use sqlx::{Any, AnyPool, Transaction};
use std::sync::Arc;
use tokio::sync::{Mutex, OwnedMutexGuard};

pub type Result<T> = sqlx::Result<T>;

#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    /// SQLite has one writer at a time. Queueing here is fair, and its own busy loop is not.
    writer: Option<Arc<Mutex<()>>>,
}

/// A transaction, undone unless it is committed.
pub struct Tx {
    sql: Transaction<'static, Any>,
    _writer: Option<OwnedMutexGuard<()>>,
}

impl Store {
    /// For writing. Never begin one while holding another.
    pub async fn begin(&self) -> Result<Tx> {
        let Some(writer) = &self.writer else { return self.read().await };
        let writer = Arc::clone(writer).lock_owned().await;
        // A transaction that starts by reading could not wait its turn to write.
        Ok(Tx { sql: self.pool.begin_with("BEGIN IMMEDIATE").await?, _writer: Some(writer) })
    }

    pub async fn read(&self) -> Result<Tx> {
        Ok(Tx { sql: self.pool.begin().await?, _writer: None })
    }

    /// Whether bots on other machines may be using it too.
    pub fn is_shared(&self) -> bool {
        self.writer.is_none()
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

impl Tx {
    pub async fn commit(self) -> Result<()> {
        self.sql.commit().await
    }
}

/// An error with its causes, and where a host should look if the database is among them.
pub fn explain(error: &anyhow::Error) -> String {
    let mut told = String::new();
    for cause in error.chain() {
        told += &format!("{}{cause}", if told.is_empty() { "" } else { ": " });
        // Its own words already hold those of its causes.
        if cause.is::<sqlx::Error>() {
            return told + ". Is the disk full? Is the database there, and its server up?";
        }
    }
    told
}
