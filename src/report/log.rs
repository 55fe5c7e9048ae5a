//! Events as a dispatch, and a position as a list of forces.

use super::{Kind, Letter, Templates, one_line};
use crate::game::record::{Entry, RecordLine, Remark, begins_turn};
use crate::game::{Game, Scenario, Table};
use crate::rules::{Audience, Seat};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize)]
struct Facts<'a, T> {
    #[serde(flatten)]
    facts: std::collections::BTreeMap<&'a str, T>,
    names: &'a minijinja::Value,
    sides: Value,
    fog: bool,
}

impl Templates {
    pub fn log<'a>(
        &self,
        scenario: &dyn Scenario,
        events: impl IntoIterator<Item = &'a Value>,
    ) -> String {
        let [own, forecast] =
            ["log", "forecast"].map(|it| format!("{}/{it}.txt", scenario.rules()));
        let mut log = String::new();
        for event in events {
            let template = match Remark::deserialize(event) {
                Ok(Remark::Forecast { .. }) => &forecast,
                Ok(_) => "remarks.txt",
                Err(_) => &own,
            };
            let mut text = self.told(template, scenario, "event", event);
            // A club's wording may be older than the event, and no die may go untold.
            if let Some(bundled) = self.fallback().filter(|_| text.trim().is_empty()) {
                text = bundled.told(template, scenario, "event", event);
            }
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
        audience: Audience,
    ) -> String {
        let told = |line: &RecordLine| match &line.entry {
            Entry::Created(_) | Entry::Sealed(_) => String::new(),
            Entry::Started { .. } | Entry::Orders(_) => {
                self.log(scenario, &scenario.events_for(&line.entry.events(), audience))
            }
            _ => self.told("acts.txt", scenario, "line", line) + "\n",
        };
        lines.into_iter().map(told).collect()
    }

    /// A sentence or two on the latest turn in which anything was done, or nothing before that.
    pub fn summary(&self, game: &Game, audience: Audience) -> String {
        let (scenario, recent) = (&*game.scenario, game.recent(audience));
        let template = format!("{}/summary.txt", scenario.rules());
        let reader = audience.seat().map(|seat| scenario.side(seat));
        let tell = |events: &Vec<Value>| {
            let side = &events.iter().find(|event| begins_turn(event))?["side"];
            let facts = json!({ "side": side, "reader": reader, "events": events });
            Some(one_line(&self.told(&template, scenario, "turn", facts)))
        };
        let turns = [&recent.this_turn, &recent.last_turn];
        turns.into_iter().filter_map(tell).find(|told| !told.is_empty()).unwrap_or_default()
    }

    pub fn situation(&self, table: &Table, audience: Audience) -> String {
        self.forces(table, table.board.situation(audience))
    }

    /// What only this side is told. It is empty in a game that hides nothing.
    pub fn hand(&self, table: &Table, seat: Seat) -> String {
        table.board.hand(seat).map(|facts| self.forces(table, facts)).unwrap_or_default()
    }

    /// A row for each card of this side's hand.
    pub fn cards(&self, table: &Table, seat: Seat) -> String {
        let (scenario, name) = (&*table.scenario, format!("{}/cards.txt", table.scenario.rules()));
        let told = |facts| self.told(&name, scenario, "situation", facts);
        table
            .board
            .hand(seat)
            .filter(|facts| facts["hand"].is_array())
            .map(told)
            .unwrap_or_default()
    }

    fn forces(&self, table: &Table, mut facts: Value) -> String {
        let scenario = &*table.scenario;
        // The rules know nothing of a resignation.
        facts["over"] = table.ending().is_some().into();
        self.told(&format!("{}/situation.txt", scenario.rules()), scenario, "situation", facts)
    }

    /// The forms of this game's orders.
    pub fn crib(&self, scenario: &dyn Scenario) -> String {
        self.told(&format!("{}/orders.txt", scenario.rules()), scenario, "crib", ())
    }

    pub fn help(&self, scenario: Option<&dyn Scenario>) -> anyhow::Result<Letter> {
        let crib = scenario.map(|scenario| self.crib(scenario));
        self.letter(Kind::Notice, "help", json!({ "crib": crib }))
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
        let context = Facts {
            facts: [(key, &facts)].into(),
            names: scenario.glossary(),
            sides,
            fog: scenario.is_foggy(),
        };
        self.render(template, context).unwrap_or_else(|error| {
            if cfg!(test) {
                panic!("{error:#}");
            }
            tracing::error!("{error:#}");
            format!("(The wording in {template} failed here. The facts: {})", json!(facts))
        })
    }
}
