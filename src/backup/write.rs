//! Taking a backup.

use crate::store::{Store, copy};
use anyhow::Context;
use std::path::Path;

/// Writes a SQLite file, whatever kind the database is. It appears whole or not at all.
pub async fn write(store: &Store, file: &Path) -> anyhow::Result<()> {
    let folder = std::path::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
    // A temporary folder is its owner's alone.
    let scratch = tempfile::tempdir_in(&folder)
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    let draft = scratch.path().join("backup");
    let backup = Store::open_file(&draft).await?;
    copy::to_file(store, &backup).await.context("cannot copy the database")?;
    backup.close().await;
    std::fs::rename(draft, file).with_context(|| format!("cannot write {}", file.display()))
}
