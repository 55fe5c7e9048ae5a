//! Scenario files as text, and faults in them by line and column.

use super::mistyped::{self, BACKSLASH};
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use toml::de::{DeTable, DeValue, Deserializer};

/// The largest scenario or map file, in bytes.
pub const MOST_BYTES: usize = 1 << 20;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// Reads a file that lies beside a user's scenario, or finds that there is none.
pub type Beside = Arc<dyn Fn(&str) -> Result<Option<String>, String> + Send + Sync>;

/// A fault in a scenario, by the path of its key: `forces.2.at`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct KeyError {
    pub key: String,
    pub message: String,
}

impl KeyError {
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }
}

/// A fault in a scenario, by its place in the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}, line {line}, column {column}: {message}")]
pub struct FileError {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub text: String,
    beside: Option<Beside>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), beside: None }
    }

    pub fn with_files(self, beside: Beside) -> Self {
        Self { beside: Some(beside), ..self }
    }

    /// A file built into the program, by its path under `scenarios`.
    pub fn bundled(path: &str) -> Option<Self> {
        Some(Self::new(path, BUNDLED.get_file(path)?.contents_utf8()?))
    }

    /// The ids of the bundled scenarios.
    pub fn bundled_ids() -> impl Iterator<Item = &'static str> {
        BUNDLED.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml"))
    }

    /// The file that `key` names: the one beside this file, or else the bundled one.
    pub fn open(&self, key: &str, path: &str) -> Result<Self, FileError> {
        let error = |message: String| self.locate(KeyError::new(key, message));
        if path.contains(char::is_control) {
            return Err(error(BACKSLASH.to_owned()));
        }
        let own = self.beside.as_ref().map(|read| read(path)).transpose().map_err(error)?;
        match own.flatten() {
            Some(text) => Ok(Self { name: path.to_owned(), text, beside: self.beside.clone() }),
            None => Self::bundled(path).ok_or_else(|| {
                error(format!("there is no file \"{path}\" beside this one or built in"))
            }),
        }
    }

    /// The scenario in the file, without a case's tables.
    pub fn scenario<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        let mut table = DeTable::parse(&self.text).map_err(|error| self.unparsed(&error))?;
        table.get_mut().remove("case");
        table.get_mut().remove("expect");
        T::deserialize(Deserializer::from(table)).map_err(|error| self.unparsed(&error))
    }

    /// The whole file.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        toml::from_str(&self.text).map_err(|error| self.unparsed(&error))
    }

    /// The numbers in the bundled file `defaults`, with this file's `[house]` table laid over them.
    pub fn house_rules<T: DeserializeOwned>(&self, defaults: &str) -> Result<T, FileError> {
        let missing = || self.locate(KeyError::new("rules", format!("{defaults} is not built in")));
        let mut numbers: toml::Table = Self::bundled(defaults).ok_or_else(missing)?.parse()?;
        match self.parse::<toml::Table>()?.remove("house") {
            Some(toml::Value::Table(overrides)) => lay_over(&mut numbers, overrides),
            Some(_) => return Err(self.locate(KeyError::new("house", "`house` must be a table"))),
            None => {}
        }
        serde_path_to_error::deserialize(numbers).map_err(|error| {
            let key = format!("house.{}", error.path()).replace('[', ".").replace(']', "");
            self.locate(KeyError::new(key, mistyped::in_plain_words(error.inner().message())))
        })
    }

    /// Each text with a control character, such as `"C:\temp"` has in place of its backslash.
    pub fn unmeant_escapes(&self) -> Vec<FileError> {
        let root = DeTable::parse_recoverable(&self.text).0;
        let (mut left, mut found) = (Vec::from_iter(root.get_ref().values()), Vec::new());
        while let Some(value) = left.pop() {
            let typed = self.text.get(value.span()).unwrap_or_default();
            match value.get_ref() {
                DeValue::Table(table) => left.extend(table.values()),
                DeValue::Array(items) => left.extend(items.iter()),
                DeValue::String(text)
                    if text.contains(char::is_control) && typed.contains('\\') =>
                {
                    found.push(self.at(value.span(), BACKSLASH.to_owned()));
                }
                _ => {}
            }
        }
        found
    }

    /// Points at as much of the error's key as the file has.
    pub fn locate(&self, error: KeyError) -> FileError {
        let root = DeValue::Table(DeTable::parse_recoverable(&self.text).0.into_inner());
        let (mut value, mut span) = (&root, 0..0);
        for part in error.key.split('.') {
            let Some(inner) = value.get(part).or_else(|| value.get(part.parse::<usize>().ok()?))
            else {
                break;
            };
            (value, span) = (inner.get_ref(), inner.span());
        }
        self.at(span, error.message)
    }

    fn unparsed(&self, error: &toml::de::Error) -> FileError {
        let span = error.span().unwrap_or_default();
        match mistyped::cause(&self.text, span.start) {
            Some((at, cause)) => self.at(at..at, cause.to_owned()),
            None => self.at(span, mistyped::in_plain_words(error.message())),
        }
    }

    fn at(&self, span: Range<usize>, message: String) -> FileError {
        let before = self.text.get(..span.start).unwrap_or_default();
        FileError {
            file: self.name.clone(),
            line: before.split('\n').count(),
            column: before.chars().rev().take_while(|c| *c != '\n').count() + 1,
            message,
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

fn lay_over(numbers: &mut toml::Table, overrides: toml::Table) {
    for (key, value) in overrides {
        match (numbers.get_mut(&key), value) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(value)) => lay_over(inner, value),
            (_, value) => drop(numbers.insert(key, value)),
        }
    }
}
