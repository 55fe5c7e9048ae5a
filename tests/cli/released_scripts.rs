//! Scripts that 0.1.0 played on its club, each step with what came of it.

use crate::released_club::{agrees, move_in, onto_postgres, path, stored, strings};
use crate::support::Home;
use mail_parser::MessageParser;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

fn club(reworded: bool) -> Home {
    let mut home = Home::new();
    move_in(&mut home, reworded);
    home
}

fn club_on_postgres() -> Home {
    let mut home = club(true);
    tokio::runtime::Runtime::new().unwrap().block_on(onto_postgres(&mut home));
    home
}

/// Empties the outbox. Gives, by address, each letter's number of attachments, and all the text.
fn take_post(home: &Home, reworded: bool) -> BTreeMap<String, (Vec<usize>, String)> {
    let mut post = BTreeMap::<_, (Vec<_>, String)>::new();
    for file in home.path("post").read_dir().into_iter().flatten() {
        let file = file.unwrap().path();
        let raw = std::fs::read(&file).unwrap();
        std::fs::remove_file(file).unwrap();
        let letter = MessageParser::new().parse(&raw).unwrap();
        assert_eq!(letter.body_html(0).unwrap().contains("Circolo Cavour"), reworded);
        let to = letter.to().unwrap().first().unwrap().address().unwrap();
        let (files, text) = post.entry(to.to_owned()).or_default();
        files.push(letter.attachment_count());
        files.sort();
        text.extend(letter.body_text(0).unwrap().split_whitespace().flat_map(|word| [word, " "]));
    }
    post
}

/// The path and type of everything in a value.
fn keys(value: &Value, at: &str, found: &mut BTreeSet<String>) {
    found.insert(at.to_owned());
    match value {
        Value::Object(all) => all.iter().for_each(|(k, it)| keys(it, &format!("{at}.{k}"), found)),
        Value::Array(all) => all.iter().for_each(|it| keys(it, &format!("{at}[]"), found)),
        Value::String(_) => _ = found.insert(format!("{at}: string")),
        Value::Number(_) => _ = found.insert(format!("{at}: number")),
        Value::Bool(_) => _ = found.insert(format!("{at}: boolean")),
        Value::Null => {}
    }
}

fn play(home: &Home, script: &str, reworded: bool) {
    let code = regex::Regex::new(r" is (\w{4}-\w{4})\.").unwrap();
    let mut codes = BTreeMap::<String, String>::new();
    for (n, step) in stored(script).as_array().unwrap().iter().enumerate() {
        let text = |key: &str| step[key].as_str().unwrap_or_default();
        let at = format!("{script}, step {n} ({})", text("what"));
        let mut input = text("input").to_owned();
        if let Some(from) = step["from"].as_str() {
            let block = input.replace("LATEST", codes.get(from).map_or("", |code| code));
            input = format!("From: {from}\nMessage-ID: <{n}@game.test>\n\nORDERS {block}\nEND\n");
        }
        let ran = home.pipe(&text("run").split(' ').chain(["--json"]).collect::<Vec<_>>(), input);
        assert!(step["status"] == ran.status, "{at}: {} {}", ran.out, ran.err);
        // A template that fails gives way to the built-in one, and only the log says so.
        assert!(!ran.err.contains("ERROR") && !ran.err.contains("built-in"), "{at}: {}", ran.err);
        if let Some(out) = step.get("out") {
            agrees(&ran.json(), out, &at);
        }
        let mut found = BTreeSet::new();
        keys(&ran.json(), "", &mut found);
        strings(&step["keys"]).for_each(|key| assert!(found.contains(key), "{at}: no {key}"));
        if let Some(game) = step["verify"].as_str() {
            home.verified(game);
        }

        let post = take_post(home, reworded);
        if let Some(letters) = step["letters"].as_object() {
            assert!(post.keys().eq(letters.keys()), "{at}: {post:#?}");
        }
        for (to, (files, text)) in post {
            let then = &step["letters"][&to];
            assert!(then["files"].is_null() || then["files"] == json!(files), "{at}: {files:?}");
            let wording = strings(&then["wording"]).filter(|_| reworded);
            for words in strings(&then["says"]).chain(wording) {
                assert!(text.contains(words), "{at}: \"{words}\" is not in, to {to}: {text}");
            }
            for words in strings(&then["lacks"]) {
                assert!(!text.contains(words), "{at}: \"{words}\" is in, to {to}: {text}");
            }
            codes.extend(code.captures(&text).map(|found| (to, found[1].to_owned())));
        }
    }
}

/// The script has none of the letters that were waiting, which a restore keeps and 0.1.0 dropped.
fn restore(home: &Home) {
    home.run(&["mail", "send"]).ok();
    take_post(home, true);
    play(home, "restore.json", true);
}

#[test]
fn a_released_club_plays_on_by_mail_in_its_own_wording() {
    play(&club(true), "mail.json", true);
}

#[test]
fn a_released_club_plays_on_by_mail_in_the_built_in_wording() {
    play(&club(false), "mail.json", false);
}

#[test]
#[ignore = "needs the server of .ci/with-postgres"]
fn a_released_club_plays_on_by_mail_when_upgraded_on_postgres() {
    play(&club_on_postgres(), "mail.json", true);
}

#[test]
fn a_released_backup_is_restored_and_plays_on() {
    restore(&club(true));
}

#[test]
#[ignore = "needs the server of .ci/with-postgres"]
fn a_released_backup_is_restored_and_plays_on_on_postgres() {
    restore(&club_on_postgres());
}

#[test]
fn every_released_json_key_is_still_there() {
    play(&club(false), "json-keys.json", false);
}

#[test]
fn every_released_command_and_flag_is_still_there() {
    let home = Home::new();
    let entry = regex::Regex::new(r"(?m)^ {2,6}(?:(-\w), )?([\w-]+)").unwrap();
    for (command, entries) in stored("commands.json").as_object().unwrap() {
        let args: Vec<_> = ["help"].into_iter().chain(command.split_whitespace()).collect();
        let help = home.run(&args).ok().out;
        let listed = entry.captures_iter(&help).flat_map(|found| [found.get(1), found.get(2)]);
        let listed: Vec<_> = listed.flatten().map(|found| found.as_str()).collect();
        strings(entries).for_each(|it| assert!(listed.contains(&it), "no {it} in: {help}"));
    }
}

#[test]
fn released_settings_for_mail_servers_are_still_read() {
    let home = Home::new();
    home.run(&["games", "--config", &path("servers.toml"), "--db", "new.db", "--json"])
        .expect(0, "[]");
}
