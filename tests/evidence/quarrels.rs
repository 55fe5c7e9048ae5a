//! `verify` in the hands of a moderator who is settling a quarrel.

use crate::club::Club;
use crate::support::{Home, Ran, fixture};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const FREE_UNDO: &str = "They took back their last message, which threw no die and drew no card.";

fn seal(record: &str, line: usize) -> String {
    hex::encode(Sha256::digest(record.lines().nth(line - 1).unwrap()))
}

/// Changed as a forger would, with its signatures stripped and its hashes redone.
fn forged(record: &str, forge: impl FnOnce(&mut Vec<Value>)) -> String {
    let mut lines: Vec<Value> =
        record.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    forge(&mut lines);
    let mut text = String::new();
    for (number, mut line) in lines.into_iter().enumerate() {
        line.as_object_mut().unwrap().retain(|key, _| key != "sig" && key != "host_key");
        if number > 0 {
            line["prev"] = json!(seal(&text, number));
        }
        text += &format!("{line}\n");
    }
    text
}

fn rollback(by: &str, why: &str, to: u32) -> Value {
    json!({ "type": "rollback", "by": by, "why": why, "to": to, "agreed": [], "at": "2030-01-01T00:00:00Z" })
}

impl Club {
    fn save(&self, file: &str) -> String {
        let record = self.run(&["export", &self.game]);
        self.home.write(file, &record);
        record
    }

    fn verify(&self, args: &[&str]) -> Ran {
        self.home.run(&[&["verify"], args].concat())
    }

    fn judge(&self, record: &str) -> Ran {
        self.home.pipe(&["verify", "-"], record)
    }
}

/// Line 3 has a throw of the Austrians, and line 4 a note of the Italians.
fn under_way() -> (Club, String) {
    let club = Club::playing("tabletop-1848");
    club.order("austrian", "roll 2d6 for Goito; done");
    club.order("italian", "note we hold");
    let record = club.save("record.jsonl");
    (club, record)
}

#[test]
fn a_slip_with_the_seal_is_named_and_no_sound_line_is_blamed() {
    let (club, record) = under_way();
    let (own, game) = (seal(&record, 3), &club.game);
    let labelled = format!("> Seal of game {game}, line 3:\n> {own}\nCheers");
    for good in [&own[..16], &labelled, &format!("{} and {own}", seal(&record, 2))] {
        club.verify(&["record.jsonl", "--seal", good]).expect(0, "that of line 3");
    }
    let (link, other) = (club.export()[0]["link"].as_str().unwrap().to_owned(), "e".repeat(64));
    let slipped = |at: usize| {
        format!("{}{}{}", &own[..at], if &own[at..=at] == "0" { 1 } else { 0 }, &own[at + 1..])
    };
    for (given, told) in [
        (link, "as the link of throw 1"),
        (slipped(0), "nearly the seal of line 3"),
        (slipped(13)[..16].to_owned(), "nearly the seal of line 3"),
        (own[1..].to_owned(), "nearly the seal of line 3"),
        (format!("Seal of game abcdef, line 3: {other}"), "another game's"),
        (format!("Seal of game {game}, line 9: {other}"), "ends before the seal"),
        (format!("Seal of game {game}, line 3: {other}"), "rewritten at that line or before"),
        (format!("{other} {own}"), "does NOT have the seal"),
    ] {
        let ran = club.verify(&["record.jsonl", "--seal", &given]);
        assert!(!ran.expect(1, told).out.contains("relied on"), "{}", ran.out);
    }
    let json = club.verify(&["record.jsonl", "--seal", &other, "--json"]).json();
    assert!(json["valid"] == false && json["line"] == 4 && json["why"].is_string());
    club.verify(&["record.jsonl", "--seal", &own[..15]]).expect(2, "first 16");
}

#[test]
fn a_slip_with_the_file_is_named_or_overlooked() {
    let (club, record) = under_way();
    club.judge(&record.replace('\n', " \t\r\n  ")).expect(0, "This record verifies");
    club.judge("Dear moderator,\nhe cheats.").expect(1, "so nothing was checked");
    club.judge(&record[..record.len() - 30]).expect(1, "no sign of cheating");
    club.judge(&record.replace("\":\"", "\": \""))
        .expect(1, "written out again by another program");
    club.run(&["map", &club.game, "-o", "map.png"]);
    club.verify(&["map.png"]).expect(2, "map.png is a picture");
    club.judge("From: anna@game.test\n\nHe cheats.").expect(2, "no record and no seal");
    club.judge(&record.replace("we hold", "we fold")).expect(1, "The first wrong line is line 4");
}

#[test]
fn saved_and_forwarded_reports_and_pages_are_read_and_compared() {
    let home = Home::new();
    let game = home.new_game("tabletop-1848", &["--player", "austrian=anna@game.test"]);
    let letters = || {
        let folder = home.run(&["mail", "send", "--json"]).json()["folder"].take();
        let folder = std::fs::read_dir(home.path(folder.as_str().unwrap())).unwrap();
        let mut paths: Vec<_> = folder.map(|it| it.unwrap().path().display().to_string()).collect();
        paths.sort();
        paths
    };
    home.order(&game, "austrian", "join Radetzky").ok();
    home.order(&game, "austrian", "roll d6; done").ok();
    home.order(&game, "italian", "roll d6; done").ok();
    let (letters, lines) = (letters(), home.verified(&game).lines().count());
    let (first, last) = (&letters[0], letters.last().unwrap());
    home.run(&["verify", last]).expect(0, &format!("that of line {lines}"));
    home.run(&["export", &game, "--html", "page.html"]).ok();
    let ran = home.run(&["verify", first, "page.html", last]);
    ran.expect(0, "These copies agree")
        .expect(0, "page.html continues it")
        .expect(0, "is the same");
    home.run(&["verify", "page.html", "--html", "page.html"]).expect(2, "would write over");

    let report = std::fs::read_to_string(last).unwrap();
    let forward = format!(
        "From: anna@game.test\nContent-Type: multipart/mixed; boundary=fwd\n\n--fwd\n\nLook!\n--fwd\nContent-Type: message/rfc822\n\n{report}\n--fwd--\n"
    );
    home.pipe(&["verify", "-"], forward).expect(0, &format!("that of line {lines}"));
    let text_only =
        format!("From: bot@game.test\n\nSeal of game {game}, line 3:\n{}", "e".repeat(64));
    home.pipe(&["verify", "-"], &text_only).expect(2, "no record is attached");
    home.pipe(&["verify", "-", last], &text_only).expect(1, "does NOT have the seal");
}

#[test]
fn copies_that_part_are_told_with_the_line_and_who_signed() {
    let (club, early) = under_way();
    club.run(&["backup", "backup.db"]);
    club.order("italian", "roll d6 for the true history");
    let record = club.save("true.jsonl");

    std::fs::copy(club.path("backup.db"), club.path("second.db")).unwrap();
    let second = |args: &[&str], input: &str| {
        club.home.pipe(&[&["--db", "second.db"], args].concat(), input).ok().out
    };
    second(&["order", &club.game, "--as", "italian"], "roll d6 for another");
    club.home.write("other.jsonl", second(&["export", &club.game], ""));
    let ran = club.verify(&["true.jsonl", "other.jsonl", "--html", "page.html"]);
    ran.expect(1, "the host has signed both").expect(1, "at line 5").expect(1, "for another");
    let json = club.verify(&["true.jsonl", "other.jsonl", "--json"]).json();
    assert!(json["valid"] == false && json["line"] == 5, "{json}");

    let reworded = |text: &str| text.replace("we hold", "we fold");
    club.home.write("changed.jsonl", reworded(&record));
    club.verify(&["changed.jsonl", "record.jsonl"]).expect(1, "believe record.jsonl");
    club.home.write("stripped.jsonl", forged(&reworded(&record), |_| ()));
    club.verify(&["stripped.jsonl", "true.jsonl"]).expect(1, "at line 4, and is unsigned");
    club.home.write("bare.jsonl", forged(&early, |_| ()));
    club.verify(&["stripped.jsonl", "bare.jsonl"]).expect(1, "Neither is signed");
    let another = fixture("released/0.1.0/tabletop-running.jsonl");
    club.verify(&["true.jsonl", &another]).expect(0, "2 different games");

    // A restore excuses a parting only if it passes over the dice that the other copy shows.
    let throws = club.export();
    for (throw, status, told) in [(1, 0, "explains it"), (0, 1, "could be thrown again")] {
        let (n, link) = (&throws[throw]["n"], &throws[throw]["link"]);
        let restored =
            json!({ "type": "restored", "n": n, "link": link, "at": "2030-01-01T00:00:00Z" });
        club.home.write("restored.jsonl", forged(&early, |lines| lines.push(restored)));
        club.home.write("lost.jsonl", forged(&record, |_| ()));
        club.verify(&["lost.jsonl", "restored.jsonl"]).expect(status, told);
    }
}

#[test]
fn what_a_referee_would_not_have_done_heads_the_verdict() {
    let (club, record) = under_way();
    let pause = json!({ "type": "moderation", "act": "pause", "by": "Carla", "why": "Wait.", "at": "2030-01-01T00:00:00Z" });
    for (forgery, told) in [
        (
            forged(&record, |it| it[3] = rollback("the Austrians", FREE_UNDO, 2)),
            "goes back over line 3, which threw dice",
        ),
        (
            forged(&record, |it| it.push(rollback("the Austrians", "Sorry.", 3))),
            "which holds the opponent's orders",
        ),
        (
            forged(&record, |it| it.extend([2, 3].map(|to| rollback("Carla", "A slip.", to)))),
            "Line 6 returns to line 3, which had been undone",
        ),
        (forged(&record, |it| it.insert(3, pause)), "was paused on line 4"),
        (
            forged(&record, |it| it[0]["sides"] = json!(["italian", "austrian"])),
            "lists the sides wrongly",
        ),
    ] {
        let ran = club.judge(&forgery);
        assert!(ran.expect(0, told).out.starts_with("This record verifies, but"), "{}", ran.out);
        let json = club.home.pipe(&["verify", "-", "--json"], &forgery).json();
        assert_eq!(json["questions"].as_array().unwrap().len(), 1, "{json}");
    }
}

#[test]
fn an_undo_with_no_consent_is_questioned_if_a_card_was_drawn() {
    let club = Club::playing("calatafimi");
    let hand = club.json(&["show", &club.game, "--as", "bourbon"])["hand"].take();
    let mut cards = hand.as_array().unwrap().iter().filter_map(Value::as_str);
    let card = cards.find(|card| !["battle cry", "rally", "forced march"].contains(card)).unwrap();
    club.order("bourbon", &format!("play {card}; done"));
    let undo = rollback("the Bourbons", FREE_UNDO, 2);
    club.judge(&forged(&club.save("record.jsonl"), |it| it.push(undo)))
        .expect(0, "which drew a card");
}

#[test]
fn honest_undos_and_pauses_raise_no_question_and_a_rollback_says_whom_it_favoured() {
    let (club, _) = under_way();
    club.order("italian", "undo");
    let told = club.judge(&club.save("record.jsonl"));
    told.expect(0, "The Italians took back their own \"note we hold\"");
    assert!(
        !told.out.contains("outside its rules") && !told.out.contains("rolled back"),
        "{}",
        told.out
    );

    club.run(&["moderate", &club.game, "pause", "--reason", "Holidays."]);
    club.order("italian", "draw");
    club.run(&["moderate", &club.game, "resume", "--reason", "Back."]);
    club.order("italian", "will -5 for Milan");
    club.run(&["moderate", &club.game, "rollback", "--reason", "Milan stands."]);
    club.order("italian", "roll d6 for Volta");
    club.run(&["moderate", &club.game, "rollback", "--reason", "The wrong die."]);
    let die = club.export()[1]["values"][0].as_u64().unwrap();
    let gainer = if die <= 3 { "Italians" } else { "Austrians" };
    let told = club.verify(&["record.jsonl"]);
    assert!(told.out.starts_with("This record verifies: "), "{}", told.out);
    let flat = told.out.replace("  | ", "").replace('\n', " ");
    for words in [
        "That favoured the Italians. National Will: Austrians from 0 to 0, Italians from -5 to 0.",
        &format!("\"roll d6 for Volta\", with the dice: {die} for"),
    ] {
        assert!(flat.contains(words), "{words} in {flat}");
    }
    let by_dice =
        if (3..=4).contains(&die) { "neither side".into() } else { format!("the {gainer}, since") };
    assert!(flat.contains(&format!("favoured {by_dice}")), "{die}: {flat}");
}

#[test]
fn the_scenario_is_named_as_released_built_in_changed_or_the_hosts_own() {
    let home = Home::new();
    let told =
        |scenario: &str| home.pipe(&["verify", "-"], home.verified(&home.new_game(scenario, &[])));
    home.run(&["verify", &fixture("released/0.1.0/operational-running.jsonl")])
        .expect(0, "built-in custoza-1866, exactly as released in 0.1.0");
    told("custoza-1866").expect(0, "built-in custoza-1866, exactly as this version has it");
    told("garibaldi-1860").expect(0, "built-in garibaldi-1860, exactly as");
    told(&fixture("goito.toml")).expect(0, "the host's own, and not a built-in one");
    let built_in = include_str!("../../scenarios/custoza-1866.toml");
    let bauer = built_in.lines().find(|line| line.contains(r#"id = "Bauer""#)).unwrap();
    home.write("stronger.toml", built_in.replace(bauer, &bauer.replace("cf = ", "cf = 1")));
    told("stronger.toml").expect(
        0,
        "differs from it in 1 place: forces / V Corps / units / Bauer's Brigade / cf is 1",
    );
}
