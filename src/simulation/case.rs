//! A case: a scenario with scripted dice and messages, and what is expected of them.

use crate::dice::Scripted;
use crate::game::{Scenario, Table};
use crate::orders::RefusedLine;
use crate::rules::{Audience, CaseOpening, FileError, KeyError, Seat, Source};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Deserialize)]
struct File {
    case: Script,
    #[serde(default)]
    expect: Expected,
}

#[derive(Default, Deserialize)]
struct Expected {
    /// By a side, or by the `public`.
    #[serde(default)]
    seen: BTreeMap<String, Map<String, Value>>,
    #[serde(flatten)]
    whole: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Script {
    to_move: Option<String>,
    turn: Option<u32>,
    fog: bool,
    dice: Vec<u32>,
    hands: BTreeMap<String, Vec<String>>,
    steps: Vec<Message>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    side: String,
    orders: String,
}

pub struct Step {
    pub seat: Seat,
    pub orders: String,
    pub faults: Vec<RefusedLine>,
    pub skipped: usize,
    pub events: Vec<Value>,
}

pub struct Ruling {
    pub table: Table,
    pub steps: Vec<Step>,
    throws: Vec<Vec<u32>>,
    expect: Vec<(Audience, Map<String, Value>)>,
}

pub fn adjudicate(scenario: &Arc<dyn Scenario>, source: &Source) -> Result<Ruling, FileError> {
    let File { case, expect: Expected { seen, whole } } = source.parse()?;
    let scenario = &match case.fog {
        true => scenario.in_fog().map_err(|why| source.locate(KeyError::new("case.fog", why)))?,
        false => Arc::clone(scenario),
    };
    let seat = |key: &str, side: &str| {
        scenario.seat(side).map_err(|why| source.locate(KeyError::new(key, why)))
    };
    let mut expect = vec![(reader(&**scenario), whole)];
    for (side, wanted) in seen {
        let seat =
            (side != "public").then(|| seat(&format!("expect.seen.{side}"), &side)).transpose()?;
        expect.push((seat.map_or(Audience::Public, Audience::Side), wanted));
    }
    let to_move = case.to_move.map(|side| seat("case.to_move", &side)).transpose()?;
    let opening = CaseOpening { to_move, turn: case.turn, hands: case.hands };
    let board = scenario.open_case(&opening).map_err(|error| source.locate(error))?;
    let mut table = Table::new(scenario, board);
    let mut dice = Scripted::new(case.dice);
    let mut steps = Vec::new();
    for (index, Message { side, orders }) in case.steps.into_iter().enumerate() {
        let seat = seat(&format!("case.steps.{index}.side"), &side)?;
        let ((events, skipped), faults) = match table.play(seat, &orders, &mut dice) {
            Ok(played) => (played, Vec::new()),
            Err(faults) => (Default::default(), faults),
        };
        if let Some(fault) = dice.fault {
            return Err(source.locate(KeyError::new("case.dice", fault)));
        }
        steps.push(Step { seat, orders, faults, skipped, events });
    }
    Ok(Ruling { table, steps, throws: dice.throws, expect })
}

/// Whose view a case is told from.
pub fn reader(scenario: &dyn Scenario) -> Audience {
    if scenario.is_foggy() { Audience::Umpire } else { Audience::Public }
}

impl Ruling {
    /// The final position, with `steps` and `throws`.
    pub fn to_json(&self) -> Value {
        self.result(reader(&*self.table.scenario))
    }

    fn result(&self, audience: Audience) -> Value {
        let step = |step: &Step| {
            let mut told = json!({ "accepted": step.faults.is_empty(), "skipped": step.skipped });
            if !step.faults.is_empty() {
                let refusal =
                    |fault: &RefusedLine| format!("{} ({})", fault.refusal, fault.refusal.rule);
                told["refusal"] =
                    step.faults.iter().map(refusal).collect::<Vec<_>>().join("\n").into();
            }
            told
        };
        let mut result = self.table.position(audience);
        result["steps"] = self.steps.iter().map(step).collect();
        result["throws"] = json!(self.throws);
        result
    }

    pub fn expects_anything(&self) -> bool {
        self.expect.iter().any(|(_, wanted)| !wanted.is_empty())
    }

    /// Each expectation that was not met, in words.
    pub fn unmet(&self, log: impl Fn(&[Value]) -> String) -> Vec<String> {
        let scenario = &*self.table.scenario;
        let events: Vec<_> = self.steps.iter().flat_map(|step| step.events.clone()).collect();
        let mut unmet = Vec::new();
        for (index, &(audience, ref wanted)) in self.expect.iter().enumerate() {
            let who = audience.seat().map_or("public", |seat| scenario.side(seat));
            let table = if index == 0 { String::new() } else { format!("seen.{who}: ") };
            let faults =
                self.faults(audience, wanted, &log(&scenario.events_for(&events, audience)));
            unmet.extend(faults.into_iter().map(|fault| format!("{table}{fault}")));
        }
        unmet
    }

    fn faults(&self, audience: Audience, expect: &Map<String, Value>, log: &str) -> Vec<String> {
        let result = self.result(audience);
        let pieces = result["pieces"].as_array().map_or(&[][..], Vec::as_slice);
        let present = |wanted: &Value| pieces.iter().any(|piece| meets(piece, wanted));
        let mut unmet = Vec::new();
        for (key, wanted) in expect {
            let each = wanted.as_array().map_or(std::slice::from_ref(wanted), Vec::as_slice).iter();
            match key.as_str() {
                "pieces" => unmet.extend(
                    each.filter(|piece| !present(piece))
                        .map(|piece| format!("no piece is {piece}")),
                ),
                "absent" => unmet.extend(
                    each.filter(|piece| present(piece))
                        .map(|piece| format!("{piece} is still there")),
                ),
                "log" => unmet.extend(
                    each.filter(|words| !words.as_str().is_some_and(|words| log.contains(words)))
                        .map(|words| format!("the log does not say {words}")),
                ),
                "untold" => unmet.extend(
                    each.filter(|words| words.as_str().is_none_or(|words| log.contains(words)))
                        .map(|words| format!("the log says {words}")),
                ),
                _ => match result.get(key) {
                    Some(found) if meets(found, wanted) => {}
                    Some(found) => unmet.push(format!("{key} is {found}, not {wanted}")),
                    None => unmet.push(format!("a result has no `{key}`")),
                },
            }
        }
        unmet
    }
}

/// A table is met by any that has its keys, and a refusal by any that holds its words.
fn meets(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| match (key.as_str(), found.get(key), wanted) {
                ("refusal", Some(Value::String(found)), Value::String(words)) => {
                    found.contains(words)
                }
                (_, found, wanted) => found.is_some_and(|found| meets(found, wanted)),
            })
        }
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| meets(a, b))
        }
        // TOML has no null.
        (Value::Null, wanted) => wanted == "none",
        _ => found == wanted,
    }
}
