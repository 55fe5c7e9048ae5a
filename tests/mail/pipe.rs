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
