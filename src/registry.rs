//! The one list of rule sets. Nothing above it knows one game from another.

use crate::computer::{Computer, Opponent, OpponentOf};
use crate::game::record::Created;
use crate::game::{MakeOpponent, Scenario, ScenarioLoader, ScenarioOf};
use crate::orders::{key, nearest};
use crate::render::Draw;
use crate::rules::operational::Operational;
use crate::rules::tabletop::Tabletop;
use crate::rules::tactical::Tactical;
use crate::rules::{FileError, KeyError, RuleSet, Source};
use anyhow::Context;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use crate::game::Sketch;

const RULE_SETS: &[Entry] =
    &[with_computer::<Operational>(), with_computer::<Tactical>(), entry::<Tabletop>()];

struct Entry {
    name: &'static str,
    read: fn(&Source) -> Result<Arc<dyn Scenario>, FileError>,
    recorded: ScenarioLoader,
    /// The sides that the computer can play, and its baselines.
    sides: &'static [&'static str],
    baselines: &'static [&'static str],
}

const fn entry<R: RuleSet + Draw>() -> Entry {
    Entry {
        name: R::NAME,
        read: |source| Ok(ScenarioOf::shared(R::read(source)?, R::REVISION, |_| None)),
        recorded: |created| from_record::<R>(created, |_| None),
        sides: &[],
        baselines: &[],
    }
}

const fn with_computer<R: RuleSet + Draw + Computer>() -> Entry {
    Entry {
        name: R::NAME,
        read: |source| Ok(ScenarioOf::shared(R::read(source)?, R::REVISION, OpponentOf::boxed)),
        recorded: |created| from_record::<R>(created, OpponentOf::boxed),
        sides: &R::SIDES,
        baselines: R::BASELINES,
    }
}

/// The computer for this scenario, or why there is none.
pub fn computer(scenario: &dyn Scenario) -> Result<Box<dyn Opponent>, String> {
    scenario.computer().ok_or_else(|| {
        format!("the computer cannot play {} games; each side needs a person", scenario.rules())
    })
}

/// Each side that the computer can play, with its game's baselines.
pub fn computer_sides() -> BTreeMap<&'static str, &'static [&'static str]> {
    RULE_SETS
        .iter()
        .flat_map(|entry| entry.sides.iter().map(|side| (*side, entry.baselines)))
        .collect()
}

fn find(rules: &str) -> Result<&'static Entry, String> {
    RULE_SETS.iter().find(|entry| entry.name == rules).ok_or_else(|| {
        let known: Vec<_> = RULE_SETS.iter().map(|entry| entry.name).collect();
        format!("there are no rules called \"{rules}\"; this version has {}", known.join(", "))
    })
}

pub fn read(source: &Source) -> Result<Arc<dyn Scenario>, FileError> {
    #[derive(Deserialize)]
    struct Named {
        rules: String,
    }
    let Named { rules } = source.parse()?;
    let entry = find(&rules).map_err(|why| source.locate(KeyError::new("rules", why)))?;
    (entry.read)(source)
}

pub fn bundled(id: &str) -> anyhow::Result<Arc<dyn Scenario>> {
    Ok(read(&bundled_source(id)?)?)
}

/// A bundled scenario's file, by its id as a person would type it.
pub fn bundled_source(id: &str) -> anyhow::Result<Source> {
    let found = Source::bundled_ids().find(|known| key(known) == key(id));
    found.and_then(|id| Source::bundled(&format!("{id}.toml"))).with_context(|| {
        match nearest(id, Source::bundled_ids()) {
            Some(meant) => format!("there is no scenario \"{id}\"; did you mean {meant}?"),
            None => {
                let known = Source::bundled_ids().collect::<Vec<_>>().join(", ");
                format!("there is no scenario \"{id}\"; the scenarios are {known}")
            }
        }
    })
}

/// A scenario as it is, or double-blind.
pub fn with_fog(scenario: Arc<dyn Scenario>, fog: bool) -> Result<Arc<dyn Scenario>, String> {
    if fog { scenario.in_fog() } else { Ok(scenario) }
}

/// The scenario in a record's first line.
pub fn recorded(created: &Created) -> Result<Arc<dyn Scenario>, String> {
    with_fog((find(&created.rules)?.recorded)(created)?, created.fog)
}

pub fn from_record<R: RuleSet + Draw>(
    created: &Created,
    computer: MakeOpponent<R>,
) -> Result<Arc<dyn Scenario>, String> {
    let revision = created.revision;
    if !(1..=R::REVISION).contains(&revision) {
        return Err(format!(
            "the game follows revision {revision} of the {} rules, and this version has revision {}; upgrade it",
            R::NAME,
            R::REVISION
        ));
    }
    let read = |scenario| R::from_record(scenario, revision).map_err(|error| error.to_string());
    let rules = created.scenario().and_then(read);
    let rules = rules.map_err(|error| format!("its scenario is faulty: {error}"))?;
    Ok(ScenarioOf::shared(rules, revision, computer))
}
