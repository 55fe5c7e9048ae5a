//! What the channel and the clocks tell each other, seen in the bot's database.

use crate::bot::Bot;
use crate::support::eventually;
use jiff::Timestamp;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

impl Bot {
    /// The first value that a statement gives.
    pub fn sql(&self, statement: &str) -> Option<String> {
        let run = async {
            let file = SqliteConnectOptions::new().filename(self.path("games.db"));
            let mut sql = file.connect().await?;
            let value = sqlx::query_scalar(AssertSqlSafe(statement)).fetch_all(&mut sql).await?;
            sql.close().await.map(|()| value.into_iter().next())
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.unwrap().block_on(run).unwrap()
    }

    pub fn mark(&self, name: &str) -> Option<String> {
        self.sql(&format!("SELECT value FROM marks WHERE name = '{name}'"))
    }

    pub fn set_mark(&self, name: &str, value: &str) {
        self.sql(&format!("REPLACE INTO marks VALUES ('{name}', '{value}')"));
    }

    pub fn await_mark(&self, name: &str) -> String {
        // The database may not have been made yet.
        self.run("games", "").ok();
        eventually(name, || self.mark(name))
    }

    /// Asks as a penalty does, beside a running `serve`, and says when.
    pub fn want_evidence(&self) -> i64 {
        self.await_mark("heartbeat");
        let now = now();
        self.set_mark("evidence wanted mail", &now.to_string());
        now
    }

    /// The time before which the bot says that it has handled all mail.
    pub fn evidence(&self) -> Option<i64> {
        self.mark("read mail").map(|time| time.parse().unwrap())
    }

    #[track_caller]
    pub fn await_evidence(&self, since: i64) -> i64 {
        eventually("evidence", || self.evidence().filter(|time| *time >= since))
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    #[track_caller]
    pub fn logged(&self, words: &str) {
        eventually(words, || self.log().contains(words).then_some(()));
    }
}

pub fn now() -> i64 {
    Timestamp::now().as_millisecond()
}
