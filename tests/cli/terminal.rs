//! Users' text on its way to a terminal.

use crate::support::{Home, fixture};

/// Sets the window's title, clears the screen by the one-byte escape, returns, and turns text round.
const HOSTILE: &str = "x\u{1b}]0;y\u{7}\u{9b}2J\r\u{202e}z";

#[test]
fn no_escape_from_a_file_its_name_or_an_argument_reaches_either_stream() {
    let home = Home::new();
    let spelled: String = HOSTILE.chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect();
    home.write("scenario.toml", format!("rules = \"{spelled}\""));
    home.write("settings.toml", format!("\"{spelled}\" = 1"));
    let record = std::fs::read_to_string(fixture("released/0.1.0/tabletop-running.jsonl")).unwrap();
    home.write("record.jsonl", record.replacen("\"tabletop\"", &format!("\"{spelled}\""), 1));
    // The warning about these settings goes to the log, with the file's name.
    let named = format!("{HOSTILE}.toml");
    home.write(&named, r#"templates = "C:\temp""#);
    for args in [
        &["scenario", "check", "scenario.toml"][..],
        &["games", "--config", "settings.toml"],
        &["games", "--config", &named],
        &["verify", "record.jsonl"],
        &["verify", HOSTILE],
        &["log", HOSTILE],
        &["verify", "a", HOSTILE],
    ] {
        for json in [&[][..], &["--json"]] {
            let ran = home.run(&[args, json].concat());
            let said = ran.out + &ran.err;
            let is_raw = |c: char| (c.is_control() && !"\n\t".contains(c)) || c == '\u{202e}';
            assert!(!said.contains(is_raw) && said.contains("\\u202ez"), "{args:?}: {said:?}");
        }
    }
    let error = &home.run(&["verify", HOSTILE, "--json"]).json()["error"];
    assert!(error.as_str().unwrap().contains(HOSTILE));
}

#[test]
fn a_record_is_exported_to_a_pipe_unchanged() {
    let home = Home::new();
    let game = home.new_game("tabletop-1866", &[]);
    home.run(&["moderate", &game, "pause", "--reason", "\u{202b}חופשה\u{202c}"]).ok();
    home.run(&["moderate", &game, "resume", "--reason", "Back."]).ok();
    let record = home.run(&["export", &game]).out;
    assert!(record.contains('\u{202b}'));
    home.pipe(&["verify", "-"], record).expect(0, "\\u202b");
    let listed = home.run(&["export", &game, "--json"]).out;
    home.pipe(&["verify", "-"], listed).expect(1, "export it without --json");
}
