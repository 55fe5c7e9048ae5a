//! Check a record: `verify`'s verdict, for anyone.

use super::refusal::Refusal;
use crate::game::Record;
use crate::game::record::Quoted;
use crate::referee::denied;
use crate::report::{Copy, Exhibit, Inquiry, Templates, one_line};
use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_FILES: usize = 4;

/// The first line of what is sent. The files follow it, byte for byte.
#[derive(Deserialize)]
struct Contents {
    /// Each one's name and length.
    files: Vec<(String, usize)>,
    seal: String,
}

pub fn check(templates: &Templates, sent: &[u8]) -> Result<Value> {
    let mut parts = sent.splitn(2, |byte| *byte == b'\n');
    let (first, mut rest) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let Contents { files, seal } =
        serde_json::from_slice(first).map_err(|_| Refusal::Unreadable)?;
    let why = format!("give from 1 to {MOST_FILES} files");
    ensure!((1..=MOST_FILES).contains(&files.len()), denied(why));
    let mut seals = match seal.trim() {
        "" => Vec::new(),
        typed => Quoted::typed(typed).map_err(denied)?,
    };
    let (mut exhibits, refused) = (Vec::new(), |error| denied(format!("{error:#}")));
    for (name, length) in files {
        let bytes = rest.split_off(..length).ok_or(Refusal::Unreadable)?;
        exhibits.extend(Exhibit::read(&one_line(&name), bytes).map_err(refused)?);
    }
    let exhibits = Exhibit::with_records(&exhibits, &mut seals).map_err(refused)?;
    let texts = exhibits.iter().filter_map(|it| it.record.as_deref());
    let records: Vec<_> = texts.map(Record::read).collect();
    let copies = exhibits.iter().zip(&records);
    let copies = copies.map(|(it, record)| Copy { file: &it.file, record, seal: it.seal.as_ref() });
    let verdict = Inquiry::new(copies.collect(), &seals).verdict(templates)?;
    let (valid, letter) = (verdict.is_valid(), verdict.letter);
    Ok(json!({ "valid": valid, "headline": letter.headline, "words": letter.body.blocks() }))
}
