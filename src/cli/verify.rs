//! `verify`: checks a record with no database or network.

use super::files;
use super::output::Output;
use super::witness;
use crate::dice::Hash;
use crate::game::{self, Record, Replay, record};
use crate::registry;
use crate::report::{self, Templates};
use anyhow::{anyhow, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A record, as attached to every report; `-` for standard input
    pub file: PathBuf,
    /// Require this seal, from a report that you hold, to be in the record
    #[arg(long, value_name = "HASH")]
    pub seal: Option<String>,
    /// Also write the record's replay page to this file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also compare the record with the list that its witness keeps; this uses the network
    #[arg(long)]
    pub ask_witness: bool,
}

pub fn verify(templates: &Templates, args: &Args) -> anyhow::Result<Output> {
    let seal = |typed: &String| {
        crate::orders::key(typed).parse::<Hash>().map_err(|_| anyhow!("a seal is 64 hex digits"))
    };
    let seal = args.seal.as_ref().map(seal).transpose()?;
    let text = files::text(&args.file, record::MOST_BYTES)?;
    let has_page = || Replay::new(&Record::read(&text), registry::recorded, None).is_ok();
    if let Some(path) = args.html.as_ref().filter(|_| has_page()) {
        write_page(templates, &text, path)?;
    }
    let record = Record::read(&text);
    let verdict = game::verify(&record, registry::recorded, seal);
    let mut result = match &verdict {
        Ok(verified) => json!({
            "valid": true,
            "game": verified.game.progress.id,
            "lines": verified.game.progress.lines,
            "throws": verified.throws,
            "seal": verified.game.progress.seal,
            "host_key": verified.host_key,
            "witness": verified.witness,
            "passed_over_asks": verified.passed_over_asks,
            "unanswered_ask": verified.unanswered_ask,
            "sealed_at": verified.sealed_at,
            "result": verified.game.progress.ending,
            "cards_on_trust": verified.cards_on_trust,
            "luck": verified.game.scenario.by_side(|seat| &verified.luck[seat]),
            "interventions": verified.interventions.iter().map(|(line, _)| line).collect::<Vec<_>>(),
        }),
        Err(wrong) => json!({ "valid": false, "line": wrong.line, "why": wrong.why }),
    };
    let (mut letter, mut failed) = (report::verdict(templates, &verdict)?, verdict.is_err());
    if let Some(verified) = verdict.as_ref().ok().filter(|_| args.ask_witness) {
        failed = witness::compare(templates, &record, verified)?.add_to(&mut letter, &mut result);
    }
    Ok(Output::letter(&letter, result).failed_if(failed))
}

/// The ending keeps a slip from writing the page over the record, and lets a browser open it.
pub fn write_page(templates: &Templates, record: &str, path: &Path) -> anyhow::Result<()> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(ending == "html" || ending == "htm", "{} must end in .html", path.display());
    files::write(path, report::replay_page(templates, record)?)
}
