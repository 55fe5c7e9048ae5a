//! An IMAP server that fails in each way it can, and the evidence that the clocks are given.

use crate::bot::{Bot, mail};
use crate::marks::now;
use crate::scripted::Servers;
use crate::support::eventually;

const UNAVAILABLE: &str = "TAG NO [UNAVAILABLE] Come back later";

fn bot_with(names: &[&str]) -> (Bot, Servers) {
    let (mut bot, servers) = (Bot::new(), Servers::default());
    bot.set(&servers.settings(names));
    servers.script().mailbox.push(mail("anna@club.test", "ORDERS\nhelp\nEND"));
    (bot, servers)
}

#[test]
fn a_failed_command_is_a_link_that_is_down_and_no_evidence_until_it_is_mended() {
    let fails = |command, answer| {
        let (bot, servers) = bot_with(&["imap"]);
        servers.script().answers.push((command, answer));
        bot.run("doctor", "").expect(2, "FAILED imap");
        let _serving = bot.home.serve();
        bot.logged("imap is down");
        assert!(!bot.log().contains("K7F3"), "{}", bot.log());
        // IDLE comes after a whole reading.
        assert!(command == "IDLE" || bot.evidence().is_none(), "{command}: {answer}");

        servers.script().answers.clear();
        bot.logged("imap is working again");
        assert!(bot.evidence().is_some() && bot.log().contains("asked for \"help\""));
    };
    std::thread::scope(|tests| {
        for command in ["SELECT", "CAPABILITY", "NOOP", "UID SEARCH", "UID FETCH", "IDLE"] {
            tests.spawn(move || fails(command, UNAVAILABLE));
        }
        for (command, answer) in [
            ("UID SEARCH", "* SEARCH\r\nTAG BAD What?"),
            ("UID SEARCH", "* BYE Closing\r\n* SEARCH\r\nTAG OK done"),
            ("UID SEARCH", "* NO Index is missing\r\nTAG OK done"),
            ("UID FETCH", "TAG OK done"),
            ("UID FETCH", "* 1 FETCH (UID 1 BODY[] \"Half\")\r\nTAG NO Read error"),
            ("UID FETCH", "ORDERS K7F3-9QXM\r\nTAG OK done"),
        ] {
            tests.spawn(move || fails(command, answer));
        }
    });
}

#[test]
fn a_refused_store_is_a_failure_too_and_repeats_nothing() {
    let (bot, servers) = bot_with(&["imap", "smtp"]);
    servers.script().answers.push(("UID STORE", UNAVAILABLE));
    bot.run("doctor", "").expect(2, "refused UID STORE ([UNAVAILABLE] Come back later)");
    let _serving = bot.home.serve();
    bot.logged("refused UID STORE");
    bot.await_evidence(0);
    assert_eq!(bot.log().matches("asked for \"help\"").count(), 1);
}

#[test]
fn evidence_that_is_wanted_comes_from_a_new_reading_and_dates_from_its_start() {
    let (bot, servers) = bot_with(&["imap"]);
    let _serving = bot.home.serve();
    eventually("IDLE", || (servers.heard("IDLE") > 0).then_some(()));
    servers.script().mailbox.push(mail("ivo@club.test", "ORDERS\nstatus\nEND"));
    let asked = bot.want_evidence();
    let evidence = bot.await_evidence(asked);
    assert!(bot.log().contains("asked for \"status\"") && evidence <= now());
    let handled = bot.sql("SELECT CAST(MAX(seen_at) AS TEXT) FROM inbox").unwrap();
    assert!(evidence <= handled.parse().unwrap());
}

#[test]
fn a_message_that_was_passed_over_withholds_evidence_until_it_is_read_or_removed() {
    for removed in [false, true] {
        let (bot, servers) = bot_with(&["imap"]);
        servers.script().mailbox.push(mail("ivo@club.test", "ORDERS\nstatus\nEND"));
        servers.script().answers.push(("UID FETCH 1", UNAVAILABLE));
        bot.run("games", "").ok();
        bot.set_mark(
            "mail place in INBOX of bot@club.test at 127.0.0.1",
            r#"{"validity":1,"found_through":0,"read_through":1,"passed_over":[1]}"#,
        );
        let serving = bot.home.serve();
        bot.logged("will not give a message in INBOX");
        assert!(bot.log().contains("asked for \"status\"") && bot.evidence().is_none());
        drop(serving);

        match removed {
            true => servers.script().mailbox[0].clear(),
            false => servers.script().answers.clear(),
        }
        let _serving = bot.home.serve();
        bot.await_evidence(0);
        assert_eq!(bot.log().contains("asked for \"help\""), !removed);
    }
}

#[test]
fn doctor_finds_its_message_under_another_message_id() {
    let (bot, servers) = bot_with(&["imap", "smtp"]);
    bot.run("doctor", "").expect(0, "where that message arrived");
    assert!(servers.script().mailbox[1].contains("<new@provider.test>"));
}
