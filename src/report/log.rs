//! Events as a dispatch, and a position as a list of forces.

use super::Templates;
use crate::game::record::{Entry, RecordLine, Remark, begins_turn};
use crate::game::{Scenario, Table};
use crate::rules::Seat;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize)]
struct Facts<'a, T> {
    #[serde(flatten)]
    facts: std::collections::BTreeMap<&'a str, T>,
    names: &'a Value,
    sides: Value,
}

impl Templates {
    pub fn log<'a>(
        &self,
        scenario: &dyn Scenario,
        events: impl IntoIterator<Item = &'a Value>,
    ) -> String {
        let own = format!("{}/log.txt", scenario.rules());
        let mut log = String::new();
        for event in events {
            let template = if Remark::deserialize(event).is_ok() { "remarks.txt" } else { &own };
            let text = self.told(template, scenario, "event", event);
            let mark = if begins_turn(event) { "### " } else { "" };
            log.extend([mark, text.trim(), "\n"]);
        }
        log
    }

    /// The events of these lines, and in their places whatever was done to the game from outside.
    pub fn record_log<'a>(
        &self,
        scenario: &dyn Scenario,
        lines: impl IntoIterator<Item = &'a RecordLine>,
    ) -> String {
        let told = |line: &RecordLine| match &line.entry {
            Entry::Created(_) => String::new(),
            Entry::Started { .. } | Entry::Orders(_) => self.log(scenario, line.entry.events()),
            _ => self.told("acts.txt", scenario, "line", line) + "\n",
        };
        lines.into_iter().map(told).collect()
    }

    pub fn situation(&self, table: &Table, reader: Option<Seat>) -> String {
        let (scenario, mut facts) = (
            &*table.scenario,
            table.board.situation(reader.map_or(crate::rules::Audience::Public, Into::into)),
        );
        // The rules know nothing of a resignation.
        facts["over"] = table.ending().is_some().into();
        self.told(&format!("{}/situation.txt", scenario.rules()), scenario, "situation", facts)
    }

    /// The forms of this game's orders.
    pub fn crib(&self, scenario: &dyn Scenario) -> String {
        self.told(&format!("{}/orders.txt", scenario.rules()), scenario, "crib", ())
    }

    /// Never fails: a template that broke on one result of a die would make the die decide whether orders stand.
    pub fn told(
        &self,
        template: &str,
        scenario: &dyn Scenario,
        key: &str,
        facts: impl Serialize,
    ) -> String {
        let sides = scenario.by_side(|seat| &scenario.heading().sides[seat].name);
        let context = Facts { facts: [(key, &facts)].into(), names: scenario.glossary(), sides };
        self.render(template, context).unwrap_or_else(|error| {
            if cfg!(test) {
                panic!("{error:#}");
            }
            tracing::error!("{error:#}");
            format!(
                "(The wording in {template} failed here. The facts: {})",
                serde_json::json!(facts)
            )
        })
    }
}
