//! Messages as files, which only their owner may read since they hold codes.

use anyhow::Context;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The file appears whole or not at all.
pub fn file(folder: &Path, name: &str, message: &[u8]) -> anyhow::Result<PathBuf> {
    // An address may hold a slash, and be longer than a file's name may.
    let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"@.-".contains(c), "_");
    name.drain(..name.len().saturating_sub(200));
    let path = folder.join(name);
    let write = || {
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(message)?;
        file.as_file().sync_data()?;
        anyhow::Ok(file.persist(&path)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
