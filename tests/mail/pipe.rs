//! `mail deliver` and the outbox folder, with no server.

use crate::bot::{Bot, Letter, mail, take_letters};

fn invited() -> (Bot, String, Letter) {
    let bot = Bot::new();
    let made = bot.run("new custoza-1848 --json --player austrian=anna@club.test", "").ok();
    assert!(made.err.contains("1 letter went to") && made.err.contains("outbox"), "{}", made.err);
    let invitation = take_letters(&bot.path("outbox")).pop().unwrap();
    (bot, made.json()["game"].as_str().unwrap().to_owned(), invitation)
}

#[test]
fn with_no_settings_a_game_is_played_through_the_pipe_and_a_folder() {
    let (bot, game, invitation) = invited();
    let piped = format!(
        "From anna@club.test Mon Jun  3 12:00:00 2030\n{}",
        invitation.answer("join wet cats")
    );
    bot.run("mail deliver", piped).ok();
    let report = take_letters(&bot.path("outbox")).pop().unwrap();
    assert!(report.says("Your move") && report.says("wet cats"), "{}", report.text);

    let orders = report.answer(&report.example());
    for _ in 0..2 {
        bot.run("mail deliver", &orders).ok();
    }
    let receipts = take_letters(&bot.path("outbox"));
    assert_eq!(receipts.len(), 1);
    assert_eq!(receipts[0].record.as_deref(), Some(bot.record(&game).as_bytes()));

    bot.run(&format!("order {game} --as italian"), "done").ok();
    assert!(take_letters(&bot.path("outbox"))[0].says("turn 2"));
}

#[test]
fn views_of_the_map_leave_the_code_for_the_turn() {
    let (bot, game, invitation) = invited();
    bot.run("mail deliver", invitation.answer("join wet cats")).ok();
    let (report, before) = (take_letters(&bot.path("outbox")).pop().unwrap(), bot.record(&game));
    for (order, words) in [("map threats", "Threats to the"), ("map supply", "Supply of the")] {
        bot.run("mail deliver", report.answer(order)).ok();
        let answer = take_letters(&bot.path("outbox")).pop().unwrap();
        assert!(answer.says(words) && answer.says("The map in words"), "{}", answer.text);
    }
    assert_eq!(bot.record(&game), before);
    bot.run("mail deliver", report.answer("done")).ok();
    assert_ne!(bot.record(&game), before);
}

#[test]
fn the_computer_answers_before_the_pipe_closes() {
    let bot = Bot::new();
    bot.run("new custoza-1848 --player austrian=computer --player italian=ivo@club.test", "").ok();
    let invitation = take_letters(&bot.path("outbox")).pop().unwrap();
    bot.run("mail deliver", invitation.answer("join")).ok();
    assert!(take_letters(&bot.path("outbox")).iter().any(|letter| letter.says("Your move")));
}

#[test]
fn the_mail_server_is_told_to_try_again_when_the_fault_is_ours() {
    let mut bot = Bot::new();
    let message = mail("anna@club.test", "hello");
    bot.set("[mail]\nadress = 1");
    assert_eq!(bot.run("mail deliver", &message).status, 75);
    bot.set("");
    std::fs::create_dir(bot.path("games.db.lock")).unwrap();
    assert_eq!(bot.run("mail deliver", &message).status, 75);
}

#[cfg(unix)]
#[test]
fn under_any_file_size_limit_orders_are_either_carried_out_or_offered_again() {
    let (bot, game, invitation) = invited();
    let (join, before) = (invitation.answer("join wet cats"), bot.record(&game));
    // This keeps the database's log open, as on a running bot, so that small writes still fit.
    let _serving = bot.home.serve();
    bot.await_mark("heartbeat");
    let mut deferrals = 0;
    for blocks in (0..4_000).step_by(8) {
        let mut limited = bot.home.program("/bin/sh");
        limited.args(["-c", &format!("ulimit -f {blocks}; exec \"$0\" mail deliver")]);
        limited.arg(env!("CARGO_BIN_EXE_risorgimento"));
        let ran = crate::support::finish(limited, join.as_bytes());
        assert!(!bot.path("set-aside").exists(), "{blocks}: {}", ran.out);
        if ran.status == 0 {
            break;
        }
        ran.expect(75, "");
        assert_eq!(bot.path("deferred").read_dir().unwrap().count(), 1);
        deferrals += 1;
    }
    assert!(deferrals > 1 && bot.record(&game) != before);
    assert_eq!(bot.path("deferred").read_dir().unwrap().count(), 0);
}

#[test]
fn a_database_that_fails_only_for_the_orders_sets_nothing_aside() {
    let (bot, _, invitation) = invited();
    let join = invitation.answer("join");
    bot.sql("ALTER TABLE outbox RENAME TO mislaid");
    bot.run("mail deliver", &join).expect(75, "outbox");
    assert!(!bot.path("set-aside").exists());
    bot.sql("ALTER TABLE mislaid RENAME TO outbox");
    bot.run("mail deliver", &join).expect(0, "accepted");
}

#[test]
fn doctor_fails_on_a_database_that_cannot_be_written() {
    let (bot, _, invitation) = invited();
    bot.run("doctor", "").ok();
    // Permissions do not stop root. SQLite only reads a file whose "write version" is above 2.
    let mut file = std::fs::read(bot.path("games.db")).unwrap();
    file[18] = 3;
    std::fs::write(bot.path("games.db"), file).unwrap();
    bot.run("doctor", "").expect(2, "FAILED database: it can be read but not written");
    bot.run("mail deliver", invitation.answer("join")).expect(75, "");
}

#[test]
fn with_no_server_the_clocks_get_their_evidence_for_the_asking() {
    let bot = Bot::new();
    let _serving = bot.home.serve();
    let asked = bot.want_evidence();
    bot.await_evidence(asked);
}

#[test]
fn what_is_no_mail_or_too_large_is_not_offered_again_and_changes_nothing() {
    let (bot, game, invitation) = invited();
    let before = bot.record(&game);
    for junk in [&b""[..], b"\0\xff\xfe", b"no headers here"] {
        bot.run("mail deliver", junk).ok();
    }
    bot.run("mail deliver", invitation.answer("join") + &"padding\r\n".repeat(3 << 20)).ok();
    let answers = take_letters(&bot.path("outbox"));
    assert!(answers.len() == 1 && answers[0].says("the limit is 25 MB"));
    assert_eq!(bot.record(&game), before);
}

#[test]
fn a_letter_that_cannot_go_is_a_warning_and_goes_later() {
    let bot = Bot::new();
    std::fs::write(bot.path("outbox"), "a file in the folder's way").unwrap();
    let made = bot.run("new custoza-1848 --player austrian=anna@club.test", "").ok();
    assert!(made.err.contains("warning: 1 letter not sent yet"), "{}", made.err);
    assert_eq!(bot.run("mail send", "").status, 2);

    std::fs::remove_file(bot.path("outbox")).unwrap();
    bot.run("mail send", "").ok();
    assert!(take_letters(&bot.path("outbox"))[0].says("You are invited"));
}

#[test]
fn faulty_mail_settings_are_named_with_their_line() {
    let mut bot = Bot::new();
    let own = "[mail]\naddress = 'bot@club.test'\n";
    for (settings, fault) in [
        ("[mail]\naddress = 'bot'".to_owned(), "not a mail address"),
        ("[mail]\n[mail.smtp]\nhost = '127.0.0.1'".to_owned(), "`address` is missing"),
        (format!("{own}may_start = ['all']"), "\"anyone\""),
        (format!("{own}[mail.imap]\nhost = '127.0.0.1:993'"), "its port as `port`"),
        (format!("{own}[mail.smtp]\nhost = 'far.invalid'\nsecurity = 'none'"), "no TLS"),
    ] {
        bot.set(&settings);
        let ran = bot.run("games", "");
        assert!(
            ran.status == 2 && ran.err.contains(fault) && ran.err.contains("settings.toml"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn international_domains_go_out_as_punycode_and_the_bot_gets_no_seat() {
    let mut bot = Bot::new();
    bot.set("[mail]\naddress = \"bot@münchen.test\"\nmay_start = [\"@bücher.test\"]");
    for own in ["Bot@München.test", "bot@xn--mnchen-3ya.test"] {
        let refused = bot.run(&format!("new custoza-1848 --player austrian={own}"), "");
        assert!(refused.err.contains("the referee's own address"), "{}", refused.err);
    }
    for from in ["anna@bücher.test", "anna@xn--bcher-kva.test"] {
        let request = "ORDERS\nnew custoza-1848 as austrian against computer\nEND";
        bot.run("mail deliver", mail(from, request)).ok();
        let question = take_letters(&bot.path("outbox")).pop().unwrap();
        assert_eq!(question.to, "anna@xn--bcher-kva.test");
        assert!(question.says("Do you want") && question.id.ends_with("@xn--mnchen-3ya.test"));
    }
}
