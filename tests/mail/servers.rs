//! Games through real IMAP and SMTP servers. Run with `.ci/with-mail cargo test --test mail -- --ignored servers::`.

use crate::bot::{Letter, mail};
use crate::rig::{Inbox, Rig, port};
use axum::{Form, Json, Router, http::StatusCode, routing::post};
use serde_json::json;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

struct Game {
    id: String,
    inboxes: [Inbox; 2],
    /// Each player's newest letter.
    reports: [Letter; 2],
}

impl Game {
    fn begin(rig: &Rig) -> Self {
        let mut inboxes = ["anna", "ivo"].map(|name| rig.inbox(name));
        let id = rig.bot.invite(&inboxes[0].address, &inboxes[1].address);
        let invitations = inboxes.each_mut().map(Inbox::next);
        rig.post(&invitations[0].answer("join the first phrase"));
        assert!(inboxes[0].next().says("You have joined"));
        rig.post(&invitations[1].answer("join the second phrase"));
        Self { id, reports: inboxes.each_mut().map(Inbox::next), inboxes }
    }

    /// The next move, from the example in the mover's report, unless the game is over.
    fn next_move(&self) -> Option<String> {
        let report = self.reports.iter().find(|report| !report.example().is_empty())?;
        Some(report.answer(&report.example()))
    }

    fn read_reports(&mut self) {
        self.reports = self.inboxes.each_mut().map(Inbox::next);
    }

    fn moves(&self, rig: &Rig) -> usize {
        rig.bot.record(&self.id).matches(r#""type":"orders""#).count()
    }
}

#[test]
#[ignore = "needs the servers of .ci/with-mail"]
fn a_whole_game_is_played_through_serve_though_both_servers_go_away() {
    let mut rig = Rig::new("whole", "tls");
    rig.serve();
    let mut game = Game::begin(&rig);
    let mut moves = 0;
    while let Some(orders) = game.next_move() {
        moves += 1;
        match moves {
            2 => rig.imap.cut(),
            3 => rig.smtp.cut(),
            _ => {}
        }
        rig.post(&orders);
        match moves {
            2 => rig.logged("imap is down", 1),
            3 => rig.logged("will be tried again", 2),
            _ => {}
        }
        rig.imap.mend();
        rig.smtp.mend();
        game.read_reports();
    }
    assert!(rig.stop());

    assert!(moves > 3 && game.moves(&rig) == moves);
    assert!(game.inboxes.iter_mut().all(Inbox::is_empty));
    for report in &game.reports {
        let verdict = rig.bot.run("verify - --json", report.record.as_ref().unwrap()).ok().json();
        assert_eq!(verdict["result"]["by"], "play");
    }
    assert!(!rig.log().contains("secret") && !rig.log().contains("ORDERS"));
}

#[test]
#[ignore = "needs the servers of .ci/with-mail"]
fn no_crash_second_copy_or_new_uidvalidity_repeats_or_loses_a_move() {
    let mut rig = Rig::new("once", "starttls");
    rig.serve();
    let mut game = Game::begin(&rig);
    let first = game.next_move().unwrap();
    rig.post(&first);
    rig.post(&first);
    game.read_reports();
    rig.logged("handled before", 1);
    assert!(rig.stop());

    // The host reads a move in the bot's mailbox while the bot is down, and the mailbox is rebuilt.
    rig.post(&game.next_move().unwrap());
    rig.doveadm("flags add -u USER \\Seen all");
    rig.doveadm("mailbox update -u USER --uid-validity 7 INBOX");
    rig.serve();
    game.read_reports();
    assert_eq!(game.moves(&rig), 2);

    // The bot dies after it has acted, with the move still unmarked and its reports unsent.
    rig.smtp.cut();
    rig.post(&game.next_move().unwrap());
    rig.logged("will be tried again", 2);
    rig.crash();
    rig.doveadm("flags remove -u USER \\Seen all");
    rig.doveadm("mailbox update -u USER --uid-validity 8 INBOX");
    rig.smtp.mend();
    let repeats = rig.log().matches("handled before").count();
    rig.serve();
    game.read_reports();
    rig.logged("handled before", repeats + 6);
    assert!(rig.stop());
    assert_eq!(game.moves(&rig), 3);
    assert!(game.inboxes.iter_mut().all(Inbox::is_empty));
}

#[test]
#[ignore = "needs the servers of .ci/with-mail"]
fn mail_that_was_read_before_the_bot_came_is_not_answered() {
    let mut rig = Rig::new("used", "tls");
    let [mut friend, mut newcomer] = ["friend", "newcomer"].map(|name| rig.inbox(name));
    rig.post(&mail(&friend.address, "Lunch on Sunday?"));
    rig.doveadm("flags add -u USER \\Seen all");
    rig.post(&mail(&newcomer.address, "ORDERS\nhelp\nEND"));
    rig.serve();
    assert!(newcomer.next().says("This is a referee"));
    assert!(rig.stop() && friend.is_empty());
}

#[test]
#[ignore = "needs the servers of .ci/with-mail"]
fn a_letter_put_off_comes_again_with_its_id_and_one_refused_for_good_is_reported() {
    let mut rig = Rig::new("refused", "tls");
    rig.serve();
    let [mut busy, mut host] = ["busy", "host"].map(|name| rig.inbox(name));
    rig.bot.invite(&busy.address, &rig.address("gone"));
    assert!(busy.next().says("You are invited"));
    assert!(host.next().says("is not arriving"));
}

#[test]
#[ignore = "needs the servers of .ci/with-mail"]
fn a_command_without_the_settings_leaves_the_mail_to_serve() {
    let mut rig = Rig::new("bare", "tls");
    rig.serve();
    rig.logged("reading INBOX", 1);
    rig.bot.set("");
    let mut anna = rig.inbox("anna");
    rig.bot.invite(&anna.address, "local");
    assert!(anna.next().says("You are invited") && !rig.bot.path("outbox").exists());
}

#[test]
#[ignore = "needs the servers of .ci/with-mail"]
fn doctor_mails_itself_and_names_the_fix_for_each_failure() {
    let mut rig = Rig::new("doctor", "tls");
    assert!(rig.bot.run("doctor", "").ok().out.contains("where that message arrived"));

    let imap_port = format!("port = {}", rig.imap.port);
    for (right, wrong, fix) in [
        ("'secret'", "'guess'".to_owned(), ["smtp", "Check `user` and `password`"]),
        ("'secret'", "''".to_owned(), ["imap", "there is no password"]),
        ("\nca =", "\n# ca =".to_owned(), ["smtp", "name that as `ca`"]),
        ("\nca =", "\n# ca =".to_owned(), ["imap", "name that as `ca`"]),
        ("ca.pem", "absent.pem".to_owned(), ["imap", "`ca` must name"]),
        (&imap_port, format!("port = {}", port("IMAP_STARTTLS")), ["imap", "`security`"]),
        (&imap_port, format!("{imap_port}\nmailbox = 'Orders'"), ["imap", "Check `mailbox`"]),
        ("address = 'bot", "address = 'gone".to_owned(), ["smtp", "a mailbox that exists"]),
    ] {
        rig.bot.set(&rig.settings().replace(right, &wrong));
        let ran = rig.bot.run("doctor", "");
        let failure = ran.out.lines().find(|line| line.starts_with(&format!("FAILED  {}", fix[0])));
        assert!(
            ran.status == 2 && failure.is_some_and(|line| line.contains(fix[1])),
            "{wrong}: {}",
            ran.out
        );
        assert!(!ran.out.contains("guess"));
    }

    rig.bot.set(&rig.settings().replace("password = 'secret'", ""));
    let mut doctor = rig.bot.home.command(&["doctor"]);
    assert!(doctor.env("RISORGIMENTO_MAIL_PASSWORD", "secret").output().unwrap().status.success());
}

/// A token server that, like Microsoft's, replaces the refresh token each time that it is used.
fn token_server() -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    listener.set_nonblocking(true).unwrap();
    let valid = Arc::new(Mutex::new("first".to_owned()));
    let grant = move |Form(form): Form<HashMap<String, String>>| async move {
        let mut valid = valid.lock().unwrap();
        let asked = ["grant_type", "client_id", "refresh_token"].map(|name| form[name].as_str());
        if asked != ["refresh_token", "club", &valid] {
            return (StatusCode::BAD_REQUEST, Json(json!({ "error": "invalid_grant" })));
        }
        valid.push('+');
        (
            StatusCode::OK,
            Json(json!({ "access_token": "granted", "expires_in": 3600, "refresh_token": *valid })),
        )
    };
    std::thread::spawn(move || {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            axum::serve(listener, Router::new().route("/token", post(grant))).await
        })
    });
    port
}

#[test]
#[ignore = "needs the servers of .ci/with-mail"]
fn oauth_logs_in_to_both_servers_and_keeps_up_with_a_changing_refresh_token() {
    let mut rig = Rig::new("oauth", "starttls");
    let url = format!("http://127.0.0.1:{}/token", token_server());
    let settings = rig.settings().replace("password = 'secret'", "")
        + &format!(
            "[mail.oauth]\ntoken_url = '{url}'\nclient_id = 'club'\nrefresh_token = 'first'"
        );
    rig.bot.set(&settings.replace("'first'", "'revoked'"));
    assert!(rig.bot.run("doctor", "").out.contains("invalid_grant"));

    rig.bot.set(&settings);
    rig.bot.run("doctor", "").ok();
    rig.serve();
    let mut anna = rig.inbox("anna");
    rig.post(&mail(&anna.address, "ORDERS\nstatus\nEND"));
    assert!(anna.next().says("no game for this address"));
}
