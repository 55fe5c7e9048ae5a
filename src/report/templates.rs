//! The wording of every message: built in, and replaceable from a club's own folder.

use super::{Block, one_line};
use anyhow::{Context, bail};
use include_dir::{Dir, DirEntry, include_dir};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use std::path::Path;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

#[derive(Clone)]
pub struct Templates {
    environment: Environment<'static>,
    /// The built-in wording, behind a club's own: a slip in that must not cost a player their turn.
    fallback: Option<Box<Self>>,
}

impl Templates {
    pub fn bundled() -> Self {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
        environment.set_syntax(syntax.expect("the default delimiters"));
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.add_filter("one_line", |text: &str| one_line(text));
        environment.set_loader(|name| Ok(source(name).map(str::to_owned)));
        Self { environment, fallback: None }
    }

    /// Each file in `folder` replaces the built-in template of the same path.
    pub fn overridden(folder: &Path) -> anyhow::Result<Self> {
        let mut templates = Self { fallback: Some(Box::new(Self::bundled())), ..Self::bundled() };
        templates.take_from(folder, "")?;
        Ok(templates)
    }

    /// The built-in wording, if this is a club's own.
    pub fn fallback(&self) -> Option<&Self> {
        self.fallback.as_deref()
    }

    fn take_from(&mut self, folder: &Path, prefix: &str) -> anyhow::Result<()> {
        let unread = || format!("cannot read the templates in {}", folder.display());
        for entry in std::fs::read_dir(folder).with_context(unread)? {
            let entry = entry.with_context(unread)?;
            let (path, file) = (entry.path(), entry.file_name());
            let name = format!("{prefix}{}", file.to_string_lossy());
            if file.as_encoded_bytes().starts_with(b".") || name.ends_with('~') {
                continue;
            } else if path.is_dir() {
                self.take_from(&path, &format!("{name}/"))?;
            } else if source(&name).is_none() {
                bail!("{} replaces nothing: no built-in template is called {name}", path.display());
            } else {
                let broken = || format!("the template {} is broken", path.display());
                let text = std::fs::read_to_string(&path).with_context(broken)?;
                let text = text.trim_start_matches('\u{feff}').to_owned();
                self.environment.add_template_owned(name, text).with_context(broken)?;
            }
        }
        Ok(())
    }

    /// The path and text of every built-in template.
    pub fn sources() -> Vec<(&'static Path, &'static [u8])> {
        let mut files = Vec::new();
        let mut entries: Vec<_> = BUNDLED.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            match entry {
                DirEntry::Dir(folder) => entries.extend(folder.entries()),
                DirEntry::File(file) => files.push((file.path(), file.contents())),
            }
        }
        files
    }

    /// A template whose name ends in `.html` escapes what it is given.
    pub fn render(&self, name: &str, context: impl Serialize) -> anyhow::Result<String> {
        self.render_value(name, Serde(context).into())
    }

    fn render_value(&self, name: &str, context: minijinja::Value) -> anyhow::Result<String> {
        let text = self
            .environment
            .get_template(name)
            .and_then(|template| template.render(context.clone()));
        match (text, &self.fallback) {
            (Err(error), Some(bundled)) => {
                tracing::error!("the template {name} failed, so the built-in one is used: {error}");
                bundled.render_value(name, context)
            }
            (text, _) => text.with_context(|| format!("the template {name} failed")),
        }
    }

    pub fn blocks(&self, name: &str, context: impl Serialize) -> anyhow::Result<Vec<Block>> {
        Ok(Block::read(&self.render(name, context)?))
    }
}

fn source(name: &str) -> Option<&'static str> {
    BUNDLED.get_file(name)?.contents_utf8()
}
