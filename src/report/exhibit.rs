//! What a player hands a moderator: a record, a saved report or a replay page.

use super::decoded;
use crate::game::record::Quoted;
use anyhow::{Context, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use mail_parser::{Message, MessageParser, MimeHeaders};

/// A part or a header takes far more memory than its bytes, so a mail is limited in these too.
const MOST_MAIL_LINES: usize = 1_000_000;
const MOST_ENCLOSED: usize = 50;

const IN_PAGE: &str = r#"<script id="record" type="text/plain">"#;
const WANTED: &str = "Give the file record-GAME.jsonl that is attached to a report, the report saved as .eml, or a replay page";

/// How files that are handed over by mistake begin.
const MISTAKES: [(&[u8], &str); 6] = [
    (
        b"\x1f\x8b",
        "compressed (a tournament's archive is checked by itself, with `risorgimento verify`)",
    ),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"%PDF", "a PDF"),
    (b"PK\x03\x04", "a zip archive or an office document"),
    (b"\xd0\xcf\x11\xe0", "in the .msg format of Outlook"),
];

#[derive(Default)]
pub struct Exhibit {
    pub file: String,
    /// Nothing for a mail with no record attached.
    pub record: Option<String>,
    /// The one at the foot of a report.
    pub seal: Option<Quoted>,
}

impl Exhibit {
    /// A mail gives one for each report in it, since a player may forward several.
    pub fn read(file: &str, bytes: &[u8]) -> anyhow::Result<Vec<Self>> {
        if let Some((_, what)) = MISTAKES.iter().find(|(start, _)| bytes.starts_with(start)) {
            bail!("{file} is {what}, so nothing was checked. {WANTED}");
        }
        if !is_mail(bytes) {
            let record = Some(record_in(decoded(file, bytes)?).context(file.to_owned())?);
            return Ok(vec![Self { file: file.to_owned(), record, seal: None }]);
        }
        let lines = bytes.split(|byte| *byte == b'\n');
        let encloses =
            |line: &&[u8]| line.windows(8).any(|it| it.eq_ignore_ascii_case(b"message/"));
        ensure!(
            lines.clone().count() <= MOST_MAIL_LINES
                && lines.filter(encloses).count() <= MOST_ENCLOSED,
            "{file} has too many parts. Save the record that is attached to it, and give that"
        );
        let mail =
            MessageParser::default().parse(bytes).with_context(|| format!("{file} is not mail"))?;
        let mut found = Vec::new();
        Self::take_from(&mail, file, &mut found)?;
        let several = found.len() > 1;
        for (exhibit, number) in found.iter_mut().zip(1..) {
            exhibit.file =
                if several { format!("{file}, report {number}") } else { file.to_owned() };
        }
        ensure!(
            !found.is_empty(),
            "{file} is a mail with no record and no seal, so nothing was checked. {WANTED}"
        );
        Ok(found)
    }

    /// Those that hold a record. The others' seals are added to `seals`.
    pub fn with_records<'a>(
        all: &'a [Self],
        seals: &mut Vec<Quoted>,
    ) -> anyhow::Result<Vec<&'a Self>> {
        let (with_records, bare): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.record.is_some());
        seals.extend(bare.iter().filter_map(|exhibit| exhibit.seal.clone()));
        ensure!(
            !with_records.is_empty(),
            "no record is attached to that report, so nothing was checked. Give a record beside it: \
             a player gets one by sending \"record\""
        );
        Ok(with_records)
    }

    fn take_from(mail: &Message<'_>, file: &str, found: &mut Vec<Self>) -> anyhow::Result<()> {
        let named = |ending: &str| {
            let ends = |name: &str| name.to_lowercase().contains(ending);
            let parts =
                mail.attachments().filter(move |part| part.attachment_name().is_some_and(ends));
            parts.collect::<Vec<_>>()
        };
        let mut attached = named(".jsonl");
        if attached.is_empty() {
            attached = named("replay-");
        }
        // Players' talk stands above a report's own seal, and may imitate one.
        let text = mail.body_text(0).unwrap_or_default();
        let foot = text.rfind("Seal of game").map_or("", |at| &text[at..]);
        let foot = &foot[..foot.floor_char_boundary(200)];
        let mut seal = Quoted::all_in(foot).into_iter().find(|it| it.label.is_some());
        if attached.len() != 1 {
            found.extend(seal.take().map(|seal| Self { seal: Some(seal), ..Self::default() }));
        }
        for part in attached {
            let record = Some(record_in(decoded(file, part.contents())?)?);
            found.push(Self { record, seal: seal.take(), ..Self::default() });
        }
        let mut enclosed = mail.attachments().filter_map(|part| part.message());
        enclosed.try_for_each(|mail| Self::take_from(mail, file, found))
    }
}

/// Whether it begins with headers, among which is a sender.
fn is_mail(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(64 << 10)]).to_lowercase();
    let mut headers = head.lines().take_while(|line| !line.is_empty());
    head.starts_with(|sign: char| sign.is_ascii_alphabetic())
        && headers.any(|line| line.starts_with("from:"))
}

/// The record of a replay page; or the text itself, less the spaces that copying leaves around lines.
fn record_in(text: String) -> anyhow::Result<String> {
    if let Some((_, rest)) = text.split_once(IN_PAGE).filter(|_| text.trim_start().starts_with('<'))
    {
        let packed = rest.split('<').next().unwrap_or_default().replace(char::is_whitespace, "");
        let record = BASE64_STANDARD.decode(packed).ok().and_then(|it| String::from_utf8(it).ok());
        return record.context("the record in this page is damaged; fetch a whole copy");
    }
    if text.lines().all(|line| line.trim() == line) {
        return Ok(text);
    }
    Ok(text.lines().flat_map(|line| [line.trim(), "\n"]).collect())
}

#[cfg(test)]
mod tests;
