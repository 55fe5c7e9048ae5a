//! A record's text as numbered lines.

use super::{Created, Entry, FORMAT, RecordLine};
use serde_json::Value;

/// The first line of a record that is not as it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {why}")]
pub struct RecordError {
    pub line: u32,
    pub why: String,
}

/// The lines that could be read, and the fault in the next if there is one. That fault waits its
/// turn, since an earlier line may be wrong too.
pub struct Record<'a> {
    pub lines: Vec<(RecordLine, &'a str)>,
    pub unreadable: Option<RecordError>,
}

impl<'a> Record<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut lines = Vec::new();
        for (text, line) in text.lines().filter(|text| !text.trim().is_empty()).zip(1..) {
            match read_line(text) {
                Ok(read) => lines.push((read, text)),
                Err(why) => return Self { lines, unreadable: Some(RecordError { line, why }) },
            }
        }
        Self { lines, unreadable: None }
    }

    pub fn created(&self) -> Result<&Created, RecordError> {
        let wrong = |why: &str| RecordError { line: 1, why: why.to_owned() };
        match self.lines.first().map(|(line, _)| &line.entry) {
            Some(Entry::Created(created)) if created.format == FORMAT => Ok(created),
            Some(Entry::Created(created)) => Err(wrong(&newer(created.format.into()))),
            Some(_) => Err(wrong("a record starts with its `created` line, and this one does not")),
            None => Err(self.unreadable.clone().unwrap_or_else(|| wrong("the record is empty"))),
        }
    }
}

fn newer(format: u64) -> String {
    format!("this record is in format {format}, and this program reads format {FORMAT}; upgrade it")
}

fn read_line(text: &str) -> Result<RecordLine, String> {
    serde_json::from_str(text).map_err(|error| match serde_json::from_str::<Value>(text) {
        Ok(line) => match line["format"].as_u64() {
            Some(format) if format != u64::from(FORMAT) => newer(format),
            _ => {
                format!("this is not a line of a game record, or is from a newer version ({error})")
            }
        },
        Err(error) if error.is_eof() => {
            "the line breaks off, so the file was cut short or re-wrapped; fetch a whole copy"
                .into()
        }
        Err(error) => format!("this is not JSON (column {}); is it a game record?", error.column()),
    })
}
