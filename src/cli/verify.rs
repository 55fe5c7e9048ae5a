//! `verify`: checks records with no database, and with no network unless it is told to ask a witness.

use super::files;
use super::output::Output;
use super::witness;
use crate::club::tournament;
use crate::game::record::{self, Quoted};
use crate::game::{Record, Replay};
use crate::registry;
use crate::report::{self, Copy, Exhibit, Inquiry, Templates};
use anyhow::{Context, ensure};
use std::path::{Path, PathBuf};

/// Of all the records together, in bytes: two copies of the largest.
const MOST_BYTES: usize = 2 * record::MOST_BYTES;

#[derive(clap::Args)]
pub struct Args {
    /// A record, a report saved as .eml, or a replay page; `-` for standard input. Give several to compare them, or one tournament's archive
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Require this seal, from a report that you hold, to be in the record. Its first 16 digits will do
    #[arg(long, value_name = "HASH")]
    pub seal: Vec<String>,
    /// Also write the record's replay page to this file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also compare the record with the list that its witness keeps; this uses the network
    #[arg(long)]
    pub ask_witness: bool,
}

pub fn verify(templates: &Templates, args: &Args) -> anyhow::Result<Output> {
    args.html.as_deref().map(check_page_name).transpose()?;
    let is_given = |page: &Path| args.files.iter().any(|file| is_same_file(file, page));
    ensure!(
        !args.html.as_deref().is_some_and(is_given),
        "--html would write over a page that is being checked; give it another name"
    );
    let mut seals = Vec::new();
    for typed in &args.seal {
        seals.extend(Quoted::typed(typed).map_err(anyhow::Error::msg)?);
    }
    let exhibits = match &args.files[..] {
        [path] => {
            let (bytes, file) =
                (files::within(path, record::MOST_BYTES)?, path.display().to_string());
            if tournament::is_archive(&bytes) {
                return verify_archive(templates, args, &bytes).context(file);
            }
            Exhibit::read(&file, &bytes)?
        }
        paths => open_all(paths)?,
    };
    let with_records = Exhibit::with_records(&exhibits, &mut seals)?;

    let texts = with_records.iter().filter_map(|exhibit| exhibit.record.as_deref());
    let records: Vec<_> = texts.clone().map(Record::read).collect();
    let copies = with_records.iter().zip(&records);
    let copies = copies.map(|(it, record)| Copy { file: &it.file, record, seal: it.seal.as_ref() });
    let inquiry = Inquiry::new(copies.collect(), &seals);
    let chief = inquiry.chiefs().next().context("no record was given")?;
    let mut verdict = inquiry.verdict(templates)?;
    if let Some(verified) = chief.verdict.as_ref().ok().filter(|_| args.ask_witness) {
        let games = inquiry.chiefs().filter(|chief| chief.verdict.is_ok()).count();
        ensure!(games == 1, "--ask-witness takes the files of one game at a time");
        witness::compare(templates, chief.record, verified)?.add_to(&mut verdict);
    }

    let has_page =
        args.html.is_some() && Replay::new(chief.record, registry::recorded, None).is_ok();
    let mut paged = texts.zip(&records).filter(|(_, record)| std::ptr::eq(*record, chief.record));
    let text = paged.next().map(|(text, _)| text).filter(|_| has_page);
    // A record that is wrong in itself says so on its page.
    let objection =
        (!verdict.is_valid() && chief.verdict.is_ok()).then_some(&*verdict.letter.headline);
    drop(inquiry);
    drop(records);
    if let Some((path, text)) = args.html.as_ref().zip(text) {
        files::write(path, report::objecting_page(templates, text, objection)?)?;
    }
    let failed = !verdict.is_valid();
    Ok(Output::letter(&verdict.letter, verdict.json).failed_if(failed))
}

fn verify_archive(templates: &Templates, args: &Args, bytes: &[u8]) -> anyhow::Result<Output> {
    ensure!(
        args.seal.is_empty() && args.html.is_none() && !args.ask_witness,
        "an archive is checked by itself. For --seal, --html or --ask-witness, unpack it and give one record"
    );
    let verdict = tournament::audit(templates, bytes)?;
    let failed = !verdict.is_valid();
    Ok(Output::letter(&verdict.letter, verdict.json).failed_if(failed))
}

/// Every file that cannot be read is named, and not only the first.
fn open_all(paths: &[PathBuf]) -> anyhow::Result<Vec<Exhibit>> {
    let (mut exhibits, mut faults) = (Vec::new(), Vec::new());
    for path in paths {
        let bytes = files::within(path, record::MOST_BYTES);
        match bytes.and_then(|bytes| Exhibit::read(&path.display().to_string(), &bytes)) {
            Ok(found) => exhibits.extend(found),
            Err(error) => faults.push(format!("{error:#}")),
        }
        let bytes: usize = exhibits.iter().flat_map(|it| &it.record).map(String::len).sum();
        ensure!(
            bytes <= MOST_BYTES,
            "these records come to over {} MB; give fewer",
            MOST_BYTES >> 20
        );
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(exhibits)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The ending keeps a slip from writing the page over the record, and lets a browser open it.
fn check_page_name(path: &Path) -> anyhow::Result<()> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(ending == "html" || ending == "htm", "{} must end in .html", path.display());
    Ok(())
}

pub fn write_page(templates: &Templates, record: &str, path: &Path) -> anyhow::Result<()> {
    check_page_name(path)?;
    files::write(path, report::replay_page(templates, record)?)
}
