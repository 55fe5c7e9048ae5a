use super::toy::Toy;
use crate::dice::{Chain, Hash, Secrets};
use crate::game::record::{Rollback, Via};
use crate::game::{Game, Record, ScenarioOf, Sketch, verify};
use crate::rules::{Audience, RuleSet, Seat, Source};
use crate::{orders, registry};
use jiff::Timestamp;
use serde_json::{Value, json};

/// A game of one throw and an offer of a draw, and its record.
fn played<const RELEASE: u32>() -> (Game, Vec<Value>) {
    let secrets =
        Secrets { chain: Chain::ending_in(Hash::of("chain")), deck: Hash::of("deck"), key: None };
    let rules = Toy::<RELEASE>::read(&Source::new("", "")).unwrap();
    let (scenario, now) = (ScenarioOf::shared(rules, RELEASE, |_| None), Timestamp::UNIX_EPOCH);
    let (mut game, created) = Game::create(scenario, "toy", None, &secrets, now);
    let mut host = game.host(&secrets, now);
    host.written = created;
    host.start(["one".into(), "other".into()]).unwrap();
    assert!(host.orders(Seat::A, &orders::lines("roll; draw").unwrap(), Via::Mail).is_ok());
    let lines = host.written.lines.iter().map(|(line, _)| json!(line)).collect();
    (game, lines)
}

/// The revision that the record is verified under.
fn verified<const RELEASE: u32>(lines: &[Value]) -> Result<u32, String> {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let record = Record::read(&text);
    let verdict = verify(&record, |it| registry::from_record::<Toy<RELEASE>>(it, |_| None), None);
    verdict.map(|verified| verified.game.scenario.revision()).map_err(|error| error.why)
}

#[test]
fn a_record_replays_under_its_own_revision_unless_that_is_unknown() {
    let (mut old, new) = (played::<1>().1, played::<2>().1);
    assert_eq!([verified::<2>(&old), verified::<2>(&new)], [Ok(1), Ok(2)]);
    assert!(verified::<1>(&new).unwrap_err().contains("revision 2 of the toy rules"));
    old[0]["revision"] = json!(0);
    assert!(verified::<2>(&old[..1]).unwrap_err().contains("revision 0"));
}

#[test]
fn only_a_field_newer_than_the_record_may_be_missing_from_it() {
    let forged = |mut lines: Vec<Value>, key: &str, value: Option<Value>| {
        let die = lines[2]["events"][0]["dice"][0].as_object_mut().unwrap();
        match value {
            Some(value) => die.insert(key.to_owned(), value),
            None => die.shift_remove(key),
        };
        verified::<2>(&lines).map_err(|why| why.contains("their results were changed"))
    };
    let (old, new) = (played::<1>().1, played::<2>().1);
    let scored = old[2]["events"][0]["dice"][0]["scored"].clone();
    // An old game that goes on under the new release does record the field.
    assert_eq!(forged(old.clone(), "total", Some(scored)), Ok(1));
    for (key, value) in
        [("total", Some(99)), ("scored", Some(99)), ("extra", Some(1)), ("scored", None)]
    {
        assert_eq!(forged(old.clone(), key, value.map(Value::from)), Err(true), "{key}");
    }
    assert_eq!(forged(new, "total", None), Err(true));
}

#[test]
fn each_audience_gets_only_the_events_that_the_rules_disclose_to_it() {
    let (game, lines) = played::<2>();
    let [rolled, offer] = [0, 1].map(|n| &lines[2]["events"][n]);
    for (audience, events) in [
        (Seat::A.into(), json!([rolled, offer])),
        (Seat::B.into(), json!([{ "event": "rolled", "dice": [] }, offer])),
        (Audience::Public, json!([offer])),
    ] {
        assert_eq!(json!(Sketch::of(&game, audience))["recent"]["this_turn"], events);
    }
    assert!(game.scenario.events_for(&[json!({ "event": "odd" })], Audience::Public).is_empty());
}

#[test]
fn a_free_undo_is_known_by_its_side_or_else_by_the_released_wording() {
    let scenario = registry::bundled("custoza-1848").unwrap();
    let free = |by: &str, why: &str, side: Option<&str>, agreed: &[&str]| {
        let line = json!({ "by": by, "why": why, "to": 2, "side": side, "agreed": agreed });
        let rollback: Rollback = serde_json::from_value(line).unwrap();
        Seat::BOTH.map(|seat| rollback.is_free_undo_by(&*scenario, seat))
    };
    assert_eq!(free("the Austrians", Rollback::FREE_UNDO, None, &[]), [true, false]);
    assert_eq!(free("the Austrians", "A moderator's reason.", None, &[]), [false, false]);
    assert_eq!(free("the Austrians", "", Some("italian"), &[]), [false, true]);
    assert_eq!(free("the Italians", "", Some("italian"), &["austrian"]), [false, false]);
}
