//! An SMTP server that refuses.

use crate::bot::Bot;
use crate::scripted::Servers;
use crate::support::eventually;

fn bot_refused(command: &'static str, answer: &'static str) -> (Bot, Servers) {
    let (mut bot, servers) = (Bot::new(), Servers::default());
    bot.set(&servers.settings(&["smtp"]));
    servers.script().answers.push((command, answer));
    (bot, servers)
}

#[test]
fn one_refused_address_stops_no_other_letter_and_is_no_outage() {
    let (bot, servers) = bot_refused("<anna@", "454 4.7.1 <anna@far.test>: Relay access denied");
    bot.invite("anna@far.test", "ivo@club.test");
    bot.invite("ugo@club.test", "anna@far.test");
    assert_eq!(servers.script().sent.len(), 2);

    let _serving = bot.home.serve();
    bot.logged("Relay access denied");
    assert!(!bot.log().contains("is down"), "{}", bot.log());
}

#[test]
fn letters_refused_for_the_senders_sake_are_kept_and_blamed_on_nobody() {
    for answer in [
        "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
        "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:MapiExceptionShutoff",
        "550 Limite giornaliero superato",
    ] {
        let (bot, servers) = bot_refused("END", answer);
        bot.invite("anna@club.test", "ivo@club.test");
        bot.run("mail send", "").expect(2, "2 letters not sent yet");
        servers.script().answers.clear();
        bot.run("mail send", "").expect(0, "Sent 2 letters");
    }
}

#[test]
fn serve_its_probe_and_a_command_together_open_three_connections_at_most() {
    let (bot, servers) = bot_refused("MAIL FROM", "451 4.3.0 Not now");
    for _ in 0..4 {
        bot.invite("anna@club.test", "ivo@club.test");
    }
    servers.script().answers.clear();
    let _serving = bot.home.serve();
    let sent = |letters| {
        eventually("the letters", || (servers.script().sent.len() == letters).then_some(()));
    };
    sent(8);
    bot.invite("anna@club.test", "ivo@club.test");
    sent(10);
    let script = servers.script();
    assert!(script.mailbox.len() == 1 && script.most_connections <= 3);
}
