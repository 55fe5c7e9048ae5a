//! A record's text as numbered lines.

use super::{Created, Ending, Entry, FORMAT, RawJson, RecordLine, SECOND_FORMAT, Witnessed};
use crate::dice::{Hash, Thrown};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::{Error, IgnoredAny};
use serde_json::from_str;

/// Several times the fullest message or scenario. It bounds every text that is copied from a line.
const LONGEST_LINE: usize = 8 << 20;

pub(super) const UNLINKED: &str =
    "it does not follow the line before it: that line was changed, or one was added or taken out";

/// The first line of a record that is not as it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {why}")]
pub struct RecordError {
    pub line: u32,
    pub why: String,
}

impl RecordError {
    /// The change may then be in the line before, which only a signature would show.
    pub fn is_unlinked(&self) -> bool {
        self.why == UNLINKED
    }

    /// `why` may quote the record, so a long one loses its middle.
    pub(super) fn new(line: u32, why: &str) -> Self {
        let [head, tail] = [
            why.floor_char_boundary(1_000),
            why.floor_char_boundary(why.len().saturating_sub(1_000)),
        ];
        let why = if head < tail {
            format!("{}…{}", &why[..head], &why[tail..])
        } else {
            why.to_owned()
        };
        Self { line, why }
    }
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
            // A line with no `prev` can be far shorter than the memory that it takes.
            let linked = |read: RecordLine| match (line, read.prev) {
                (2.., None) => Err(UNLINKED.to_owned()),
                _ => Ok(read),
            };
            match read_line(text).and_then(linked) {
                Ok(read) => lines.push((read, text)),
                Err(why) => return Self { lines, unreadable: Some(RecordError::new(line, &why)) },
            }
        }
        Self { lines, unreadable: None }
    }

    /// Whether this fault is only that a line cannot be read, as happens in copying.
    pub fn is_damaged_at(&self, fault: &RecordError) -> bool {
        self.unreadable.as_ref() == Some(fault) && !fault.is_unlinked()
    }

    pub fn created(&self) -> Result<&Created, RecordError> {
        let wrong = |why: &str| RecordError { line: 1, why: why.to_owned() };
        match self.lines.first().map(|(line, _)| &line.entry) {
            Some(Entry::Created(created)) => {
                match (created.format, &created.witness, created.host_key) {
                    (SECOND_FORMAT, None, _) if created.fog => Ok(created),
                    (FORMAT | SECOND_FORMAT, ..) if created.fog => {
                        Err(wrong("a double-blind game is in format 2, and has no witness"))
                    }
                    (FORMAT, None, _) | (SECOND_FORMAT, Some(_), Some(_)) => Ok(created),
                    (FORMAT | SECOND_FORMAT, Some(_), _) => {
                        Err(wrong("a game with a witness is signed, and is in format 2"))
                    }
                    (format, ..) => Err(wrong(&newer(format.into()))),
                }
            }
            Some(_) => Err(wrong("a record starts with its `created` line, and this one does not")),
            None => Err(self.unreadable.clone().unwrap_or_else(|| wrong("the record is empty"))),
        }
    }
}

fn newer(format: u64) -> String {
    format!(
        "this record is in format {format}, and this program reads format {FORMAT}, and format \
         {SECOND_FORMAT} with a witness or in the fog; upgrade it"
    )
}

fn read_line(text: &str) -> Result<RecordLine, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    if text.len() > LONGEST_LINE {
        return Err(format!("no line of a record is longer than {} MB", LONGEST_LINE >> 20));
    }
    parse_line(text).map_err(|error| match (from_str::<IgnoredAny>(text), from_str(text)) {
        _ if text.starts_with('[') => {
            "this begins a JSON list, and a record has one object on each line; export it without --json".into()
        }
        _ if text.starts_with("```") => "``` marks code in a chat; delete each such line".into(),
        (Err(_), _) if text.contains("}\r{") => {
            "its lines end in carriage returns alone; fetch the file as it was sent".into()
        }
        (Ok(_), Ok(Versioned { format })) if format > u64::from(SECOND_FORMAT) => newer(format),
        (Ok(_), _) => {
            format!("this is not a line of a game record, or is from a newer version ({error})")
        }
        (Err(error), _) if error.is_eof() => {
            "the line breaks off, so the file was cut short or re-wrapped; fetch a whole copy"
                .into()
        }
        (Err(error), _) => {
            format!("this is not JSON (column {}); is it a game record?", error.column())
        }
    })
}

/// Reads the common fields, and then those of the line's type. Serde's own way with a tag would
/// first build the whole line in memory, junk and all.
fn parse_line(text: &str) -> serde_json::Result<RecordLine> {
    #[derive(Deserialize)]
    struct Common {
        r#type: String,
        #[serde(default)]
        throws: Vec<Thrown>,
        witnessed: Option<Box<Witnessed>>,
        at: Timestamp,
        prev: Option<Hash>,
    }
    #[derive(Deserialize)]
    struct Started {
        phrases: [String; 2],
        events: RawJson,
    }
    #[derive(Deserialize)]
    struct Restored {
        n: u32,
        link: Hash,
        ask: Option<u32>,
    }
    #[derive(Deserialize)]
    struct Ended {
        deck_secret: Hash,
        result: Ending,
    }
    if !text.trim_start().starts_with('{') {
        return Err(Error::custom("it is not an object"));
    }
    let Common { r#type, mut throws, witnessed, at, prev } = from_str(text)?;
    let entry = match r#type.as_str() {
        "created" => Entry::Created(from_str(text)?),
        "started" => {
            from_str(text).map(|Started { phrases, events }| Entry::Started { phrases, events })?
        }
        "sealed" => Entry::Sealed(from_str(text)?),
        "orders" => Entry::Orders(from_str(text)?),
        "moderation" => Entry::Moderation(from_str(text)?),
        "rollback" => Entry::Rollback(from_str(text)?),
        "restored" => {
            from_str(text).map(|Restored { n, link, ask }| Entry::Restored { n, link, ask })?
        }
        "ended" => from_str(text)
            .map(|Ended { deck_secret, result }| Entry::Ended { deck_secret, result })?,
        other => return Err(Error::custom(format!("unknown type `{other}`"))),
    };
    if matches!(&entry, Entry::Rollback(rollback) if rollback.agreed.len() > 2) {
        return Err(Error::custom("more than two sides have agreed"));
    }
    throws.shrink_to_fit();
    throws.iter_mut().for_each(|throw| throw.values.shrink_to_fit());
    Ok(RecordLine { entry, throws, witnessed, at, prev })
}
