//! Users' files as text, within their limits.

use super::output::Output;
use crate::game::Scenario;
use crate::registry;
use crate::render::Picture;
use crate::report::{Templates, decoded};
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
pub fn within(path: &Path, limit: usize) -> anyhow::Result<Vec<u8>> {
    let bytes = bytes(path, limit)?;
    ensure!(bytes.len() <= limit, "{} is past the limit of {} MB", path.display(), limit >> 20);
    Ok(bytes)
}

pub fn text(path: &Path, limit: usize) -> anyhow::Result<String> {
    decoded(&path.display().to_string(), &within(path, limit)?)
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

/// Likewise, and double-blind if `--fog` was given.
pub fn scenario_in_fog(name: &str, fog: bool) -> anyhow::Result<Arc<dyn Scenario>> {
    registry::with_fog(scenario(name)?, fog).map_err(|why| anyhow::anyhow!("--fog: {why}"))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    std::fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// A file to draw a picture in. Making one first finds a wrong ending before anything else is done.
pub struct Canvas<'a> {
    path: &'a Path,
    svg: bool,
}

impl<'a> Canvas<'a> {
    pub fn new(path: &'a Path) -> anyhow::Result<Self> {
        let ends =
            |ending: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending));
        ensure!(ends("png") || ends("svg"), "{} must end in .png or .svg", path.display());
        Ok(Self { path, svg: ends("svg") })
    }

    pub fn write(&self, picture: &Picture) -> anyhow::Result<()> {
        write(self.path, if self.svg { picture.svg().into_bytes() } else { picture.png()? })
    }
}

/// Leaves alone any template that is already there, since it may have been reworded.
pub fn write_templates(folder: &Path) -> anyhow::Result<Output> {
    let mut written = 0;
    for (name, text) in Templates::sources() {
        let path = folder.join(name);
        if !path.exists() {
            let inner = path.parent().unwrap_or(folder);
            std::fs::create_dir_all(inner)
                .with_context(|| format!("cannot make {}", inner.display()))?;
            write(&path, text)?;
            written += 1;
        }
    }
    let told = format!(
        "Wrote {written} templates in {}. Keep only those that you change.",
        folder.display()
    );
    Ok(Output::new(told, serde_json::json!({ "written": written })))
}
