//! Opening a database, and bringing its tables up to date.

use super::domains;
use super::sql::Tx;
use anyhow::{Context, anyhow, bail};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor, SqlSafeStr};
use std::fs::{DirBuilder, File, OpenOptions};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, watch};

/// In order. A released one is never edited.
const MIGRATIONS: &[(&str, &str)] = &[
    ("games", include_str!("../../migrations/0001_games.sql")),
    ("mail", include_str!("../../migrations/0002_mail.sql")),
    ("discord", include_str!("../../migrations/0003_discord.sql")),
    ("members", include_str!("../../migrations/0004_members.sql")),
    ("evidence", include_str!("../../migrations/0005_evidence.sql")),
    ("unheeded", include_str!("../../migrations/0006_unheeded.sql")),
    ("proof", include_str!("../../migrations/0007_proof.sql")),
    ("preferences", include_str!("../../migrations/0008_preferences.sql")),
    ("threads", include_str!("../../migrations/0009_threads.sql")),
    ("links", include_str!("../../migrations/0010_links.sql")),
    ("club", include_str!("../../migrations/0011_club.sql")),
    ("holidays", include_str!("../../migrations/0012_holidays.sql")),
    ("league", include_str!("../../migrations/0013_league.sql")),
];

/// A commit reaches the disk before any die is shown, and what is deleted is wiped. The system keeps
/// the file's pages too, so each connection needs few of its own.
const PRAGMAS: &str = "PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; \
                       PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -512";

const PATIENCE: Duration = Duration::from_secs(20);

pub fn sqlite_url(path: &Path) -> std::io::Result<String> {
    const RESERVED: &AsciiSet = &CONTROLS.add(b'%').add(b'?').add(b'#').add(b' ');
    let path = std::path::absolute(path)?;
    Ok(format!("sqlite://{}", utf8_percent_encode(&path.to_string_lossy(), RESERVED)))
}

/// The file that a `sqlite:` URL or a plain path names.
pub fn sqlite_path(url: &str) -> anyhow::Result<PathBuf> {
    match url.split_once(':') {
        Some(("sqlite", rest)) if rest.contains(":memory:") || rest.contains("mode=memory") => {
            bail!("a database in memory would forget its games; name a file")
        }
        Some(("sqlite", _)) => {
            let named: SqliteConnectOptions = url.parse().context("the database URL is faulty")?;
            Ok(named.get_filename().to_owned())
        }
        Some((scheme, rest)) if rest.starts_with("//") => {
            bail!("\"{scheme}\" is not a kind of database that can be used; use sqlite or postgres")
        }
        _ => Ok(url.into()),
    }
}

#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    /// SQLite has one writer at a time. Queueing here is fair, and its own busy loop is not.
    writer: Option<Arc<Mutex<()>>>,
    new_work: watch::Sender<()>,
}

impl Store {
    /// `url` is a `sqlite:` or `postgres:` URL, or the path of a SQLite file, which is made if need be.
    pub async fn open(url: &str) -> anyhow::Result<Self> {
        if !url.starts_with("postgres:") && !url.starts_with("postgresql:") {
            return Self::open_file(&sqlite_path(url)?).await;
        }
        // The URL may hold a password, so no error repeats it.
        migrate(url, "").await.context("cannot open the PostgreSQL database")?.close().await?;
        let pool = pool_options().max_connections(10).connect_lazy(url)?;
        Self { pool, writer: None, new_work: Default::default() }.converted().await
    }

    pub async fn open_file(path: &Path) -> anyhow::Result<Self> {
        let unopened = || format!("cannot open the database {}", path.display());
        let (owned, url) = (path.to_owned(), sqlite_url(path)?);
        let _only_opener =
            tokio::task::spawn_blocking(|| prepare(owned)).await?.with_context(unopened)?;
        let first = migrate(&url, PRAGMAS).await.with_context(unopened)?;
        let pool = pool_options()
            .max_connections(4)
            // A file cannot hang up.
            .test_before_acquire(false)
            .after_connect(|sql, _| Box::pin(async { sql.execute(PRAGMAS).await.map(drop) }))
            .connect(&url)
            .await
            .with_context(unopened)?;
        // Closed last, it would make SQLite fold its log into the file and start another.
        first.close().await?;
        Self { pool, writer: Some(Arc::default()), new_work: Default::default() }.converted().await
    }

    /// Does what a migration has left for the program to do.
    async fn converted(self) -> anyhow::Result<Self> {
        let mut tx = self.read().await?;
        let unconverted = domains::are_unconverted(&mut tx).await?;
        tx.commit().await?;
        if unconverted {
            domains::convert(self.begin().await?).await?;
        }
        Ok(self)
    }

    /// For writing. Never begin one while holding another.
    pub async fn begin(&self) -> anyhow::Result<Tx> {
        let Some(writer) = &self.writer else { return self.read().await };
        let _writer = Some(Arc::clone(writer).lock_owned().await);
        // A transaction that starts by reading could not wait its turn to write.
        let sql = self.pool.begin_with("BEGIN IMMEDIATE").await?;
        Ok(Tx { sql, _writer, new_work: self.new_work.clone(), leaves_work: false })
    }

    pub async fn read(&self) -> anyhow::Result<Tx> {
        let sql = self.pool.begin().await?;
        Ok(Tx { sql, _writer: None, new_work: self.new_work.clone(), leaves_work: false })
    }

    /// Changes whenever this process commits a letter to send or a move to make.
    pub fn new_work(&self) -> watch::Receiver<()> {
        self.new_work.subscribe()
    }

    /// Whether bots on other machines may be using it too.
    pub fn is_shared(&self) -> bool {
        self.writer.is_none()
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

fn pool_options() -> AnyPoolOptions {
    AnyPoolOptions::new().acquire_timeout(PATIENCE)
}

/// Makes the file for its owner alone, and locks out other openers: SQLite's migrations take no lock.
fn prepare(path: PathBuf) -> std::io::Result<File> {
    let (mut folders, mut files) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        files.mode(0o600);
    }
    folders.recursive(true).create(path.parent().unwrap_or(Path::new("")))?;
    files.create(true).append(true);
    let lock = files.open(path.with_added_extension("lock"))?;
    lock.lock()?;
    // Closing a database file would drop the locks that this process holds on it.
    if !path.exists() {
        files.open(path)?;
    }
    Ok(lock)
}

/// On a connection of its own, which fails at once where a pool would keep trying.
async fn migrate(url: &str, first: &'static str) -> anyhow::Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    let sql = tokio::time::timeout(PATIENCE, AnyConnection::connect(url)).await;
    let mut sql = sql.context("its server does not answer")??;
    sql.execute(first).await?;
    // The `migrate!` macro would have sqlx and SQLite compiled a second time.
    let migrations = (1..).zip(MIGRATIONS).map(|(version, &(name, sql))| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect()).run(&mut sql).await.map_err(
        |error| match error {
            MigrateError::VersionMissing(_) => {
                anyhow!("it was written by a newer version of this program; upgrade it")
            }
            error => anyhow!(error).context("cannot bring its tables up to date"),
        },
    )?;
    Ok(sql)
}
