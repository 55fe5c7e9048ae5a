//! Check a record: `verify`'s verdict, for anyone.

use super::refusal::Refusal;
use crate::club::tournament;
use crate::game::Record;
use crate::game::record::Quoted;
use crate::referee::denied;
use crate::report::{Copy, Exhibit, Inquiry, Templates, Verdict, one_line};
use anyhow::{Result, ensure};
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::Read;

const MOST_FILES: usize = 4;
const MOST_UNPACKED: usize = 16 << 20;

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
    let is_alone = files.len() == 1 && seals.is_empty();
    for (name, length) in files {
        let bytes = rest.split_off(..length).ok_or(Refusal::Unreadable)?;
        if tournament::is_archive(bytes) {
            let why = "an archive is checked by itself, with no other file and no seal";
            ensure!(is_alone, denied(why));
            return Ok(told(tournament::audit(templates, &unpacked(bytes)?).map_err(refused)?));
        }
        exhibits.extend(Exhibit::read(&one_line(&name), bytes).map_err(refused)?);
    }
    let exhibits = Exhibit::with_records(&exhibits, &mut seals).map_err(refused)?;
    let texts = exhibits.iter().filter_map(|it| it.record.as_deref());
    let records: Vec<_> = texts.map(Record::read).collect();
    let copies = exhibits.iter().zip(&records);
    let copies = copies.map(|(it, record)| Copy { file: &it.file, record, seal: it.seal.as_ref() });
    Ok(told(Inquiry::new(copies.collect(), &seals).verdict(templates)?))
}

/// Anyone may send an archive, so it has far less room here than `verify` gives it.
fn unpacked(archive: &[u8]) -> Result<Vec<u8>> {
    let (mut tar, is_packed) = (Vec::new(), |bytes: &[u8]| bytes.starts_with(&[0x1f, 0x8b]));
    if !is_packed(archive) {
        return Ok(archive.to_vec());
    }
    let read = MultiGzDecoder::new(archive).take(MOST_UNPACKED as u64 + 1).read_to_end(&mut tar);
    let why = "the archive is damaged or cut short; fetch a whole copy";
    ensure!(read.is_ok() && !is_packed(&tar), denied(why));
    let why = "that archive is too large for this page; check it with the program's verify command";
    ensure!(tar.len() <= MOST_UNPACKED, denied(why));
    Ok(tar)
}

fn told(verdict: Verdict) -> Value {
    let (valid, letter) = (verdict.is_valid(), verdict.letter);
    json!({ "valid": valid, "headline": letter.headline, "words": letter.body.blocks() })
}
