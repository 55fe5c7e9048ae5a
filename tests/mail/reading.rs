//! `mail read`, on a fixture for each shape of mail. The fixtures imitate mail programs; none is a capture.

use crate::bot::{Bot, mail};
use serde_json::{Value, json};

fn read(bot: &Bot, raw: impl AsRef<[u8]>) -> Value {
    bot.run("mail read --code k7f39qxm --json", raw).ok().json()
}

/// Gives `check` each fixture's name and text, and what is read in it with either line end.
fn each_fixture(folder: &str, check: impl Fn(&str, &str, Value)) {
    let bot = Bot::new();
    let folder = format!("{}/tests/fixtures/mail/{folder}", env!("CARGO_MANIFEST_DIR"));
    let files: Vec<_> = std::fs::read_dir(folder).unwrap().flatten().collect();
    assert!(!files.is_empty());
    for file in files {
        let raw = std::fs::read(file.path()).unwrap();
        let lines: Vec<_> = raw.split(|byte| *byte == b'\n').collect();
        for end in [&b"\n"[..], b"\r\n"] {
            let name = format!("{:?} with {end:?}", file.file_name());
            check(&name, &String::from_utf8_lossy(&raw), read(&bot, lines.join(end)));
        }
    }
    assert!(!bot.path("games.db").exists());
}

#[test]
fn every_ordinary_reply_gives_the_same_orders() {
    each_fixture("orders", |name, _, read| {
        // The order language itself passes over capitals, accents and a full stop.
        let plain = |line: &Value| {
            deunicode::deunicode(line.as_str().unwrap()).to_lowercase().replace('.', "")
        };
        let orders: Vec<_> = read["orders"].as_array().unwrap().iter().map(plain).collect();
        let meant = ["march v to castel d'ario staff", "attack salo with v and vii", "done"];
        assert_eq!(orders, meant, "{name}: {read}");
        assert!(read["automatic"] == false && read["problem"].is_null(), "{name}: {read}");
    });
}

#[test]
fn an_ambiguous_reply_gives_no_orders_and_names_the_cause() {
    each_fixture("problems", |name, text, read| {
        let cause =
            text.lines().find_map(|line| line.strip_prefix("X-Expected-Problem: ")).unwrap();
        assert!(
            read["problem"].as_str().is_some_and(|told| told.contains(cause)),
            "{name}: {read}"
        );
        assert!(read["automatic"] == false && read["orders"] == json!([]), "{name}: {read}");
    });
}

#[test]
fn automatic_mail_gives_no_orders_even_with_a_live_block() {
    each_fixture("automatic", |name, _, read| {
        assert_eq!(read, json!({ "automatic": true, "orders": [], "problem": null }), "{name}");
    });
}

#[test]
fn mail_that_only_seems_automatic_is_read_if_its_code_is_live() {
    let bot = Bot::new();
    each_fixture("seemingly-automatic", |name, text, live| {
        assert!(live["automatic"] == false && live["orders"][2] == "done", "{name}: {live}");
        assert_eq!(read(&bot, text.replace("K7F3", "W2W2"))["automatic"], true, "{name}");
    });
}

#[test]
fn a_request_that_needs_no_block_is_shown() {
    let bot = Bot::new();
    let button = "From: anna@club.test\nSubject: stop\nAuto-Submitted: auto-replied\n\nNo more.";
    assert_eq!(read(&bot, button)["orders"], json!(["stop"]));
    assert_eq!(read(&bot, mail("anna@club.test", "Help!"))["orders"], json!(["help"]));
}

#[test]
fn mail_past_a_limit_is_refused_by_name() {
    let bot = Bot::new();
    let block = |lines: &str| mail("anna@club.test", &format!("ORDERS K7F3-9QXM\n{lines}\nEND"));
    assert_eq!(read(&bot, block(&"log\n".repeat(200)))["orders"].as_array().unwrap().len(), 200);
    let parts = "From: anna@club.test\nContent-Type: multipart/mixed; boundary=b\n\n".to_owned();
    for (raw, limit) in [
        (block(&"log\n".repeat(201)), "200 order lines"),
        (block(&"log;".repeat(201)), "200 order lines"),
        (block(&format!("say {}", "é".repeat(997))), "1,000 characters"),
        (block("done") + &" ".repeat(25 << 20), "25 MB"),
        ("X-Padding: x\n".repeat(30_000) + &block("done"), "too many"),
        (format!("{parts}--b\n{}", "X-Padding: x\n".repeat(30_000)), "too many"),
        (parts + &"--b\n\n".repeat(2_000), "too many"),
        (block("done") + &"ORDERS 2B4D-6F8H\nEND\n".repeat(300), "too many"),
    ] {
        let read = read(&bot, raw);
        assert!(
            read["problem"].as_str().is_some_and(|told| told.contains(limit)),
            "{limit}: {read}"
        );
    }
}

#[test]
fn no_depth_of_nesting_stops_the_reader() {
    let bot = Bot::new();
    let head = "From: anna@club.test\nContent-Type: ";
    let page =
        format!("{head}text/html\n\n{}ORDERS K7F3-9QXM<br>done<br>END", "<div>".repeat(30_000));
    assert_eq!(read(&bot, page)["orders"], json!(["done"]));
    let enclosed = format!("{head}message/rfc822\n\n").repeat(20_000);
    assert_eq!(read(&bot, enclosed)["orders"], json!([]));
}
