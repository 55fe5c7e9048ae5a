//! A transaction, and the few ways to query in one. None is generic, which keeps the build short.

use crate::channel::{Account, Channel};
use anyhow::Result;
use futures_util::future::BoxFuture;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::{Any, AssertSqlSafe, Row as _, Transaction};
use tokio::sync::{OwnedMutexGuard, watch};

/// A transaction, undone unless it is committed.
pub struct Tx {
    pub(super) sql: Transaction<'static, Any>,
    pub(super) _writer: Option<OwnedMutexGuard<()>>,
    pub(super) new_work: watch::Sender<()>,
    /// It leaves a letter to send or a move to make.
    pub(super) leaves_work: bool,
}

/// Every column is text or a whole number, and never NULL.
pub(super) enum Param<'a> {
    Text(&'a str),
    Number(i64),
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Param<'a> {
    fn from(text: &'a T) -> Self {
        Self::Text(text.as_ref())
    }
}

impl From<i64> for Param<'_> {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

macro_rules! params {
    ($($value:expr),*) => { &[$($crate::store::sql::Param::from($value)),*] };
}
pub(super) use params;

pub(super) struct Row(AnyRow);

impl Row {
    pub fn account(&self) -> Result<Account> {
        Ok(Account {
            channel: Channel::named(&self.text("channel")?)?,
            address: self.text("address")?,
        })
    }

    pub fn text(&self, column: &str) -> Result<String> {
        Ok(self.0.try_get(column)?)
    }

    pub fn number(&self, column: &str) -> Result<i64> {
        Ok(self.0.try_get(column)?)
    }
}

pub(super) fn query(sql: &str, params: &[Param]) -> sqlx::query::Query<'static, Any, AnyArguments> {
    params.iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, param| match *param {
        Param::Text(text) => query.bind(text),
        Param::Number(number) => query.bind(number),
    })
}

type Pending<'a, T> = BoxFuture<'a, Result<T>>;

impl Tx {
    pub async fn commit(self) -> Result<()> {
        self.sql.commit().await?;
        if self.leaves_work {
            self.new_work.send_replace(());
        }
        Ok(())
    }

    /// How many rows the statement changed.
    pub(super) fn count(&mut self, sql: &'static str, params: &[Param]) -> Pending<'_, u64> {
        let done = query(sql, params).execute(&mut *self.sql);
        Box::pin(async { Ok(done.await?.rows_affected()) })
    }

    pub(super) fn run(&mut self, sql: &'static str, params: &[Param]) -> Pending<'_, ()> {
        let done = self.count(sql, params);
        Box::pin(async { done.await.map(drop) })
    }

    pub(super) fn rows(&mut self, sql: &'static str, params: &[Param]) -> Pending<'_, Vec<Row>> {
        let rows = query(sql, params).fetch_all(&mut *self.sql);
        Box::pin(async { Ok(rows.await?.into_iter().map(Row).collect()) })
    }

    /// The first column of each row.
    pub(super) fn texts(
        &mut self,
        sql: &'static str,
        params: &[Param],
    ) -> Pending<'_, Vec<String>> {
        let rows = self.rows(sql, params);
        Box::pin(async { rows.await?.iter().map(|row| Ok(row.0.try_get(0)?)).collect() })
    }

    pub(super) fn exists(&mut self, sql: &'static str, params: &[Param]) -> Pending<'_, bool> {
        let rows = self.rows(sql, params);
        Box::pin(async { Ok(!rows.await?.is_empty()) })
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

/// Whether the database or its disk has failed, and not what was asked of it.
pub fn is_outage(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref()).any(|cause| match cause {
        sqlx::Error::Database(refusal) => {
            let code = refusal.code().unwrap_or_default();
            // A value that is malformed, breaks a constraint or is too large, by PostgreSQL's
            // five-character codes and then by SQLite's numbers.
            match code.len() {
                5 => !["22", "23", "54"].iter().any(|class| code.starts_with(class)),
                _ => !code.parse::<u32>().is_ok_and(|code| (18..=20).contains(&(code & 0xff))),
            }
        }
        sqlx::Error::Decode(_) | sqlx::Error::ColumnDecode { .. } | sqlx::Error::Encode(_) => false,
        _ => true,
    })
}
