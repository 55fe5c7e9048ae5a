//! Whether the scenario in a record is a built-in one, the host's own, or a built-in one that was changed.

use crate::dice::Hash;
use crate::game::record::Created;
use crate::registry;
use crate::rules::Source;
use serde::Serialize;
use serde_json::Value;

const RELEASED: &str = include_str!("../../scenarios/released.txt");
/// In bytes of memory: several times the fullest built-in scenario.
const HEAVIEST: usize = 16 << 20;
const MOST_CHANGES: usize = 8;

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Origin {
    /// With no `release`, it is this version's.
    BuiltIn {
        id: &'static str,
        release: Option<&'static str>,
    },
    /// It has this one's title. `count` is of all its changes, and the first are listed.
    Changed {
        id: &'static str,
        count: usize,
        changes: Vec<Change>,
    },
    Own,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Change {
    at: String,
    is: String,
    built_in: String,
}

impl Origin {
    pub fn of(created: &Created) -> Self {
        let Ok(mut scenario) = created.scenario.parse_within(HEAVIEST) else { return Self::Own };
        scenario.sort_all_objects();
        let hash = Hash::of(scenario.to_string()).to_string();
        let released =
            RELEASED.lines().find_map(|line| line.strip_prefix(&hash)?.trim().split_once(' '));
        if let Some((id, release)) = released {
            return Self::BuiltIn { id, release: Some(release) };
        }
        // To read every scenario for its title would take longer than the rest of `verify`.
        let title = format!("title = {}", scenario["title"]);
        let has_title = |id: &&str| {
            let source = Source::bundled(&format!("{id}.toml"));
            source.is_some_and(|source| source.text.lines().any(|line| line == title))
        };
        let mut named = Source::bundled_ids().filter(has_title).filter_map(|id| {
            let built_in = registry::bundled(id).ok()?.to_record();
            (built_in["title"] == scenario["title"]).then_some((id, built_in))
        });
        let Some((id, built_in)) = named.next() else { return Self::Own };
        let mut changes = Vec::new();
        find_changes(&scenario, &built_in, &mut Vec::new(), &mut changes);
        let count = changes.len();
        changes.truncate(MOST_CHANGES);
        match count {
            0 => Self::BuiltIn { id, release: None },
            _ => Self::Changed { id, count, changes },
        }
    }
}

fn find_changes(is: &Value, built_in: &Value, path: &mut Vec<String>, changes: &mut Vec<Change>) {
    let parts: Vec<(String, &Value, &Value)> = match (is, built_in) {
        _ if is == built_in => return,
        (Value::Object(own), Value::Object(theirs)) => {
            let keys = theirs.keys().chain(own.keys().filter(|key| !theirs.contains_key(*key)));
            keys.map(|key| (key.clone(), &is[key], &built_in[key])).collect()
        }
        (Value::Array(own), Value::Array(theirs)) if own.len() == theirs.len() => {
            let name = |item: &Value, place: usize| {
                let name = ["name", "id", "at"].iter().find_map(|key| item[key].as_str());
                name.map_or(place.to_string(), str::to_owned)
            };
            own.iter().zip(theirs).zip(1..).map(|((a, b), place)| (name(b, place), a, b)).collect()
        }
        _ => {
            let [is, built_in] = [is, built_in].map(in_brief);
            return changes.push(Change { at: path.join(" / "), is, built_in });
        }
    };
    for (name, is, built_in) in parts {
        path.push(name);
        find_changes(is, built_in, path, changes);
        path.pop();
    }
}

fn in_brief(value: &Value) -> String {
    match value {
        Value::Null => "unset".to_owned(),
        Value::Array(items) => format!("a list of {}", items.len()),
        value => super::blocks::clipped(&value.to_string(), 60),
    }
}
