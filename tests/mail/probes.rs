//! Mail by a pipe, with the test as the mail server that passes the bot's probes on, or does not.

use crate::bot::{Bot, Letter, mail};
use crate::marks::now;
use crate::scripted::Servers;
use crate::support::eventually;
use jiff::{SignedDuration, Timestamp};

fn piped() -> (Bot, Servers) {
    let (mut bot, servers) = (Bot::new(), Servers::default());
    bot.set(&servers.settings(&["smtp"]));
    (bot, servers)
}

fn next_probe(servers: &Servers) -> String {
    eventually("a probe", || servers.script().mailbox.pop())
}

/// Moves all that the bot knows of its probes into the past.
fn let_pass(bot: &Bot, minutes: i64) {
    let time = regex::Regex::new(r"\d{4}-[-\d]+T[\d:.]+Z").unwrap();
    let probes = bot.mark("mail probes").unwrap();
    let earlier = time.replace_all(&probes, |found: &regex::Captures| {
        (found[0].parse::<Timestamp>().unwrap() - SignedDuration::from_mins(minutes)).to_string()
    });
    bot.set_mark("mail probes", &earlier);
}

#[test]
fn only_the_probe_itself_is_evidence_and_only_once() {
    let (bot, servers) = piped();
    let _serving = bot.home.serve();
    let first = next_probe(&servers);
    let arrived = now();
    let label = "Subject: risorgimento-probe-";
    let token = &first.split_once(label).unwrap().1[..32];
    assert!(!bot.mark("mail probes").unwrap().contains(token));
    let forged = first.replace(token, &"0".repeat(32));
    bot.run("mail deliver", forged).expect(0, "it says that it is automatic");
    bot.run("mail deliver", mail("anna@club.test", "ORDERS\nhelp\nEND")).ok();
    assert_eq!(bot.evidence(), None);
    bot.run("mail deliver", &first).expect(0, "own probe");
    assert!(bot.await_evidence(0) <= arrived && !bot.log().contains(token));

    let asked = bot.want_evidence();
    let second = next_probe(&servers);
    assert!(!bot.run("mail deliver", &first).ok().out.contains("own probe"));
    bot.run("mail deliver", second).expect(0, "own probe");
    bot.await_evidence(asked);
}

#[test]
fn an_overdue_probe_is_told_to_the_host_once_and_deferred_mail_is_waited_for() {
    let (bot, servers) = piped();
    let _serving = bot.home.serve();
    let late = next_probe(&servers);
    let_pass(&bot, 3);
    bot.logged("the mail pipe is down");
    let notice = eventually("a notice", || servers.script().sent.pop());
    let notice = Letter::open(notice.as_bytes());
    assert!(notice.to == "host@club.test" && notice.says("`.forward`"), "{}", notice.text);
    let_pass(&bot, 30);
    next_probe(&servers);
    let_pass(&bot, 3);

    bot.run("mail deliver", late).expect(0, "own probe");
    bot.logged("the mail pipe is working again");
    let_pass(&bot, 30);
    bot.run("mail deliver", next_probe(&servers)).expect(0, "own probe");
    let_pass(&bot, 46);
    let last = next_probe(&servers);
    assert_eq!(bot.evidence(), None);
    bot.run("mail deliver", last).ok();
    bot.await_evidence(0);
    assert!(servers.script().sent.is_empty());
}

#[test]
fn a_probe_proves_nothing_while_orders_that_could_not_be_stored_wait() {
    let (bot, servers) = piped();
    let orders = mail("anna@club.test", "ORDERS\nhelp\nEND");
    let _serving = bot.home.serve();
    let probe = next_probe(&servers);
    bot.sql("ALTER TABLE tallies RENAME TO mislaid");
    bot.run("mail deliver", format!("From anna at noon\n{orders}")).expect(75, "");
    bot.run("mail deliver", probe).expect(0, "own probe");
    bot.logged("could not store a message");
    eventually("a notice", || servers.script().sent.pop());
    let_pass(&bot, 30);
    next_probe(&servers);
    assert_eq!(bot.evidence(), None);

    bot.sql("ALTER TABLE mislaid RENAME TO tallies");
    bot.run("mail deliver", format!("From anna at one\n{orders}")).ok();
    bot.await_evidence(0);
}

#[test]
fn a_probe_that_cannot_be_sent_is_a_link_that_is_down() {
    let (bot, servers) = piped();
    servers.script().answers.push(("<bot@", "550 5.1.1 No such user"));
    bot.run("doctor", "").expect(2, "cannot be tried");
    let _serving = bot.home.serve();
    bot.logged("was not sent");
    let_pass(&bot, 3);
    bot.logged("the mail pipe is down: the bot cannot send");
}

#[test]
fn doctor_waits_for_its_message_to_come_through_the_pipe() {
    let (bot, servers) = piped();
    std::thread::scope(|threads| {
        threads.spawn(|| bot.run("mail deliver", next_probe(&servers)).ok());
        bot.run("doctor", "").expect(0, "`mail deliver`, where that message arrived");
    });
}
