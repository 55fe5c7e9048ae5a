//! Users' files as text, within their limits.

use crate::game::Scenario;
use crate::registry;
use crate::rules::source::{self, Source};
use anyhow::{Context, ensure};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// At most one byte more than `limit` of a file, or of standard input for `-`.
pub fn bytes(path: &Path, limit: usize) -> anyhow::Result<Vec<u8>> {
    let unread = || format!("cannot read {}", path.display());
    let reader: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).with_context(unread)?),
    };
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes).with_context(unread)?;
    Ok(bytes)
}

/// `limit` is a whole number of megabytes.
pub fn text(path: &Path, limit: usize) -> anyhow::Result<String> {
    let bytes = bytes(path, limit)?;
    ensure!(bytes.len() <= limit, "{} is past the limit of {} MB", path.display(), limit >> 20);
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{} is not UTF-8 text; save it as UTF-8", path.display());
    Ok(text.into_owned())
}

pub fn source(path: &Path) -> anyhow::Result<Source> {
    let folder = path.parent().unwrap_or(Path::new("")).to_owned();
    let beside = move |name: &str| {
        let path = Some(folder.join(name)).filter(|path| path.is_file());
        path.map(|path| text(&path, source::MOST_BYTES).map_err(|error| format!("{error:#}")))
            .transpose()
    };
    let text = text(path, source::MOST_BYTES)?;
    Ok(Source::new(path.display().to_string(), text).with_files(Arc::new(beside)))
}

/// A bundled id, or a user's file.
pub fn scenario(named: &str) -> anyhow::Result<Arc<dyn Scenario>> {
    let path = Path::new(named);
    if path.is_file() || path.extension().is_some() {
        return Ok(registry::read(&source(path)?)?);
    }
    registry::bundled(named)
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    std::fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}
