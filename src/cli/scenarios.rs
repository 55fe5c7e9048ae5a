//! `scenario` and `rule`: commands on scenario and case files.

use super::files;
use super::output::Output;
use crate::registry;
use crate::report::{Block, Templates};
use crate::rules::{Seat, Source};
use crate::simulation::case::{self, Ruling};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in scenarios
    List,
    /// Check a scenario file, and name the line and column of any fault
    Check { file: PathBuf },
    /// Print a built-in scenario's file, to start your own from
    Show { id: String },
}

pub fn scenario(command: Command) -> anyhow::Result<Output> {
    match command {
        Command::List => list(),
        Command::Check { file } => {
            let scenario = registry::read(&files::source(&file)?)?;
            let (title, warnings) = (&scenario.heading().title, scenario.warnings());
            let mut text = format!("\"{title}\" is a sound scenario.");
            text.extend(warnings.iter().map(|warning| format!("\nWarning: {warning}")));
            Ok(Output::new(text, json!({ "title": title, "warnings": warnings })))
        }
        Command::Show { id } => {
            let text = registry::bundled_source(&id)?.text;
            Ok(Output::new(text.clone(), json!({ "text": text })))
        }
    }
}

fn list() -> anyhow::Result<Output> {
    let (mut text, mut listed) = (String::new(), Vec::new());
    for id in Source::bundled_ids() {
        let scenario = registry::bundled(id)?;
        let (heading, rules) = (scenario.heading(), scenario.rules());
        let sides = Seat::BOTH.map(|seat| scenario.side(seat));
        text += &format!("{id:21} {rules:12} {:22} {}\n", sides.join(", "), heading.title);
        listed.push(json!({
            "id": id, "title": heading.title, "rules": rules, "sides": sides, "turns": heading.turns,
        }));
    }
    Ok(Output::new(text, listed.into()))
}

pub fn rule(templates: &Templates, file: &Path) -> anyhow::Result<Output> {
    let (ruling, log, unmet) = adjudicate(templates, file)?;
    let verdict = match (unmet.is_empty(), ruling.expects_anything()) {
        (true, true) => "The ruling is as the case expects.",
        (true, false) => "The case expects nothing in particular.",
        (false, _) => "The ruling is NOT as the case expects:",
    };
    let mut blocks = Block::read(&log);
    blocks.extend([Block::Heading("Result".into()), Block::Text(verdict.into())]);
    blocks.extend(unmet.iter().cloned().map(Block::Item));
    let mut result = ruling.to_json();
    result["unmet"] = json!(unmet);
    Ok(Output::blocks(&blocks, result).failed_if(!unmet.is_empty()))
}

fn adjudicate(templates: &Templates, file: &Path) -> anyhow::Result<(Ruling, String, Vec<String>)> {
    let source = files::source(file)?;
    let scenario = registry::read(&source)?;
    let ruling = case::adjudicate(&scenario, &source)?;
    let scenario = &*ruling.table.scenario;
    let reader = case::reader(scenario);
    let told = |step: &case::Step| {
        json!({
            "side": scenario.heading().sides[step.seat].name,
            "orders": step.orders.lines().collect::<Vec<_>>(),
            "faults": step.faults,
            "log": templates.log(scenario, &scenario.events_for(&step.events, reader)),
        })
    };
    let facts = json!({
        "steps": ruling.steps.iter().map(told).collect::<Vec<_>>(),
        "situation": templates.situation(&ruling.table, reader),
    });
    let unmet = ruling.unmet(|events| templates.log(scenario, events));
    Ok((ruling, templates.render("ruling.txt", facts)?, unmet))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_ruling_cases_come_out_as_they_expect() {
        let templates = Templates::bundled();
        let within =
            |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
        let cases: Vec<_> = within(cases).flat_map(within).collect();
        assert!(!cases.is_empty());
        let faults = cases.iter().filter_map(|file| {
            let fault = match adjudicate(&templates, file) {
                Ok((ruling, ..)) if !ruling.expects_anything() => "it expects nothing".to_owned(),
                Ok((.., unmet)) if unmet.is_empty() => return None,
                Ok((.., unmet)) => unmet.join("; "),
                Err(error) => format!("{error:#}"),
            };
            Some(format!("{}: {fault}\n", file.file_name()?.display()))
        });
        let faults: String = faults.collect();
        assert!(faults.is_empty(), "{faults}");
    }
}
