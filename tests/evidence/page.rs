//! The file itself. What its script does is tested in a browser, under `tests/browser`.

use crate::club::Club;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use std::fs;

#[test]
fn the_page_holds_the_exact_record_and_is_the_same_whoever_makes_it() {
    let club = Club::playing("tabletop-1848");
    club.order("austrian", "march for Forlì </script>");
    club.export();
    club.run(&["export", &club.game, "--html", "hosts.html"]);
    club.run(&["verify", "record.jsonl", "--html", "own.html"]);
    let page = fs::read_to_string(club.path("hosts.html")).unwrap();
    assert!(page == fs::read_to_string(club.path("own.html")).unwrap());

    let (_, rest) = page.split_once(r#"<script id="record" type="text/plain">"#).unwrap();
    let embedded = BASE64_STANDARD.decode(rest.split('<').next().unwrap()).unwrap();
    assert_eq!(embedded, fs::read(club.path("record.jsonl")).unwrap());
}

#[test]
fn a_file_that_is_no_record_fails_to_verify_and_gets_no_page() {
    let club = Club::playing("tabletop-1848");
    fs::write(club.path("letter.txt"), "Dear moderator").unwrap();
    club.home.run(&["verify", "letter.txt", "--html", "page.html"]).expect(1, "");
    assert!(!club.path("page.html").exists());
}

#[test]
fn the_page_is_never_written_over_the_record() {
    let club = Club::playing("tabletop-1848");
    club.export();
    let ran = club.home.run(&["verify", "record.jsonl", "--html", "record.jsonl"]);
    assert!(ran.err.contains("must end in .html"));
    club.run(&["verify", "record.jsonl"]);
}

#[test]
fn a_forged_game_id_adds_no_line_to_the_verdict_and_no_markup_to_the_page() {
    let club = Club::playing("tabletop-1848");
    let unsigned = include_str!("../fixtures/released/0.1.0/tabletop-running.jsonl");
    let forged = unsigned.lines().next().unwrap().replace("x89nxt", r"x\n## Approved\n<b>");
    fs::write(club.path("forged.jsonl"), forged).unwrap();
    let told = club.run(&["verify", "forged.jsonl", "--html", "page.html"]);
    assert!(!told.lines().any(|line| line == "Approved"), "{told}");
    assert!(!fs::read_to_string(club.path("page.html")).unwrap().contains("<b>"));
}
