//! Seeded mutations of all that a user can send: mail, orders, scenarios and records.
//! `FUZZ=100 cargo test fuzz` tries a hundred times as many.

use super::*;
use crate::dice::{Hash, Seeded};
use crate::game::{self, Record};
use crate::referee::{Code, Verdict};
use crate::rules::Source;
use crate::testing::{cases, mutate};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs `check` on mutations of the samples, and names the changed lines of each that panics.
fn fuzz(samples: &[String], usual: u64, check: impl Fn(&str)) {
    let mut failures = Vec::new();
    for seed in cases(usual) {
        let mut luck = Seeded::new(seed, 0);
        let sample = &samples[luck.below(samples.len())];
        let text = mutate(sample, &mut luck);
        if catch_unwind(AssertUnwindSafe(|| check(&text))).is_err() {
            let changed = text.lines().filter(|line| !sample.contains(line));
            failures.push(format!("seed {seed}: {:.300}", changed.collect::<Vec<_>>().join(" / ")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn files(folder: &str) -> Vec<String> {
    let folder = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> =
        folder.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    let texts = paths
        .iter()
        .map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned());
    texts.filter(|text| !text.is_empty()).collect()
}

#[test]
fn no_mail_breaks_the_block_reader_or_gives_orders_without_the_live_code() {
    let samples = ["orders", "problems", "automatic", "seemingly-automatic"]
        .map(|kind| files(&format!("tests/fixtures/mail/{kind}")));
    let [live, other] = ["K7F3-9QXM", "W2W2-W2W2"].map(|code| [Code::parse(code).unwrap()]);
    fuzz(&samples.concat(), 600, |raw| {
        let mail = Incoming::parse(raw.as_bytes());
        assert!(!matches!(Parsed::new(&mail, &other), Parsed::Orders { .. }));
        if let Parsed::Orders { lines, .. } = Parsed::new(&mail, &live) {
            assert!(!lines.is_empty() && crate::orders::lines(&lines.join("\n")).is_ok());
        }
    });
}

#[test]
fn no_scenario_or_case_breaks_its_reader_or_the_rules() {
    let samples = [files("tests/cases/operational"), files("tests/cases/tactical")];
    let adjudicate = |text: &str| {
        let source = Source::new("mutated.toml", text);
        let Ok(scenario) = registry::read(&source) else { return };
        crate::simulation::case::adjudicate(&scenario, &source).ok();
        let recorded = scenario.to_record();
        scenario.open(&mut Seeded::new(1, 1)).0.example();
        assert_eq!(scenario.to_record(), recorded);
    };
    fuzz(&samples.concat(), 400, adjudicate);
    fuzz(&files("scenarios"), 15, adjudicate);
}

/// Plays a few moves from the examples, and returns the game's id.
async fn under_way(room: &TestClub, scenario: &str, moves: usize) -> String {
    let game = room.begin(registry::bundled(scenario).unwrap()).await;
    for _ in 0..moves {
        let table = room.referee.read_game(&game).await.unwrap().table.unwrap();
        room.accepted(&game, table.to_move().unwrap(), &table.board.example().join("\n")).await;
    }
    game
}

const RULE_SETS: [&str; 3] = ["custoza-1848", "calatafimi", "tabletop-1848"];

#[tokio::test]
async fn no_orders_break_the_parser_or_change_a_game_by_being_refused() {
    let errands = "check\naway until 5 July 2030\nzone Rome\nrules 5\nstanding retreat cover\nwatch c@game.test\nroll 2d6+1 for luck";
    let room = TestClub::new(Club::default()).await;
    for scenario in RULE_SETS {
        let mut game = under_way(&room, scenario, 1).await;
        for seed in cases(30) {
            let before = room.referee.read_game(&game).await.unwrap();
            let Some((seat, table)) =
                before.table.as_ref().and_then(|table| Some((table.to_move()?, table)))
            else {
                game = under_way(&room, scenario, 0).await;
                continue;
            };
            let mut luck = Seeded::new(seed, 0);
            let errand = errands.lines().nth(luck.below(14)).unwrap_or_default();
            let text =
                mutate(&format!("{errand}\n{}", table.board.example().join("\n")), &mut luck);
            let answer = room.send(&game, seat, &text).await;
            let after = room.referee.read_game(&game).await.unwrap().save();
            assert!(answer.verdict == Verdict::Accepted || after == before.save(), "{text}");
            assert!(!crate::testing::words(&answer.letter).contains("The rules failed"), "{text}");
            room.letters().await;
        }
        room.verified(&game).await;
    }
}

/// The record with each `prev` made good again, as a careful forger would leave it.
fn rechained(text: &str) -> String {
    let mut previous: Option<String> = None;
    let line = |line: &str| {
        let mut line = line.to_owned();
        if let (Some(previous), Ok(serde_json::Value::Object(mut fields))) =
            (&previous, serde_json::from_str(&line))
        {
            fields.insert("prev".to_owned(), Hash::of(previous).to_string().into());
            line = serde_json::Value::Object(fields).to_string();
        }
        previous.insert(line).clone() + "\n"
    };
    text.lines().map(line).collect()
}

#[tokio::test]
async fn no_record_breaks_verify_or_passes_changed_under_the_true_seal() {
    let room = TestClub::new(Club::default()).await;
    for scenario in RULE_SETS {
        let game = under_way(&room, scenario, 2).await;
        let (record, seal) = (
            room.verified(&game).await,
            room.referee.read_game(&game).await.unwrap().progress.seal,
        );
        let check = |text: &str| {
            let text = rechained(text);
            let passes = game::verify(&Record::read(&text), registry::recorded, Some(seal)).is_ok();
            assert!(
                !passes
                    || text
                        .replace('\r', "")
                        .lines()
                        .filter(|line| !line.trim().is_empty())
                        .take(record.lines().count())
                        .eq(record.lines())
            );
        };
        // The first line, with the scenario, is most of a short record.
        let (created, rest) = record.split_once('\n').unwrap();
        fuzz(&[created.to_owned()], 10, |created| check(&format!("{created}\n{rest}")));
        fuzz(&[rest.to_owned()], 15, |rest| check(&format!("{created}\n{rest}")));
    }
}
