//! Check a record: `verify`'s verdict, for anyone.

use super::refusal::Refusal;
use crate::game::Record;
use crate::game::record::Quoted;
use crate::referee::denied;
use crate::report::{Copy, Inquiry, Templates, one_line};
use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_FILES: usize = 4;

#[derive(Deserialize)]
struct Exhibits {
    /// Each with its name.
    files: Vec<(String, String)>,
    seal: String,
}

pub fn check(templates: &Templates, sent: &[u8]) -> Result<Value> {
    let Exhibits { files, seal } = serde_json::from_slice(sent).map_err(|_| Refusal::Unreadable)?;
    let why = format!("give from 1 to {MOST_FILES} records");
    ensure!((1..=MOST_FILES).contains(&files.len()), denied(why));
    for (name, text) in &files {
        let why = format!(
            "{} is not a record, so nothing was checked. Give the file record-GAME.jsonl that is attached to a report",
            one_line(name)
        );
        ensure!(text.trim_start_matches('\u{feff}').trim_start().starts_with('{'), denied(why));
    }
    let seals = match seal.trim() {
        "" => Vec::new(),
        typed => Quoted::typed(typed).map_err(denied)?,
    };
    let records: Vec<_> = files.iter().map(|(_, text)| Record::read(text)).collect();
    let copies =
        files.iter().zip(&records).map(|((file, _), record)| Copy { file, record, seal: None });
    let verdict = Inquiry::new(copies.collect(), &seals).verdict(templates)?;
    let (valid, letter) = (verdict.is_valid(), verdict.letter);
    Ok(json!({ "valid": valid, "headline": letter.headline, "words": letter.body.blocks() }))
}
