//! How the built program bears large mail, and much of it: `.ci/with-mail cargo bench --bench mail`.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/mail/bot.rs"]
mod bot;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/mail/rig.rs"]
mod rig;
#[path = "../tests/support/mod.rs"]
mod support;

use bot::Bot;
use rig::Rig;
use std::time::{Duration, Instant};

/// Four mails come in for each.
const GAMES: usize = 250;

fn main() {
    sizes();
    match std::env::var_os("MAIL_HOME") {
        Some(_) => backlog(),
        None => println!("The backlog was not measured: it needs the servers of .ci/with-mail."),
    }
}

/// `mail read` on a block above 2.4 MB and 24 MB of each kind of padding, best of five.
fn sizes() {
    let bot = Bot::new();
    let block = "ORDERS K7F3-9QXM\nmarch V to Custoza\nEND\n";
    let attachment = format!(
        "multipart/mixed; boundary=b\n\n--b\n\n{block}--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n"
    );
    for (kind, start, padding) in [
        (
            "quoted text",
            format!("text/plain\n\n{block}"),
            "> One order goes on each line, and so on.\n",
        ),
        (
            "unmarked text",
            format!("text/plain\n\n{block}"),
            "One order goes on each line, and so on.\n",
        ),
        (
            "nested HTML",
            format!("text/html\n\n{}", block.replace('\n', "<br>")),
            "<blockquote><p style='margin:0'>Your move.</p>\n",
        ),
        ("attachment", attachment, &format!("{}\n", "QUJD".repeat(19))),
    ] {
        let [small, large] = [2_400_000, 24_000_000].map(|bytes| {
            let message = format!(
                "From: anna@club.test\nContent-Type: {start}{}",
                padding.repeat(bytes / padding.len())
            );
            let time = || {
                let start = Instant::now();
                assert_eq!(
                    bot.run("mail read --code K7F3-9QXM", &message).out,
                    "march V to Custoza\n"
                );
                start.elapsed()
            };
            (0..5).map(|_| time()).min().unwrap_or_default()
        });
        let ratio = large.div_duration_f64(small);
        println!("{kind:<14} 2.4 MB in {small:.2?}, 24 MB in {large:.2?}: {ratio:.1} times");
    }
}

/// Each game gets a remark, a refused turn, a preview and a whole turn while `serve` is stopped.
fn backlog() {
    let mut rig = Rig::new("backlog", "tls");
    rig.serve();
    let mut games: Vec<_> = (0..GAMES)
        .map(|game| ["anna", "ivo"].map(|name| rig.inbox(&format!("{name}{game}"))))
        .collect();
    for [anna, ivo] in &mut games {
        rig.bot.invite(&anna.address, &ivo.address);
        rig.post(&anna.next().answer("join one phrase"));
        rig.post(&ivo.next().answer("join another"));
    }
    let reports: Vec<_> =
        games.iter_mut().map(|[anna, ivo]| [anna.next(), anna.next(), ivo.next()]).collect();
    assert!(rig.stop());
    for [_, anna, ivo] in &reports {
        let turn = anna.example();
        rig.post(&ivo.answer("say Good luck."));
        for orders in ["march on Rome".to_owned(), format!("check\n{turn}"), turn] {
            rig.post(&anna.answer(&orders));
        }
    }

    let handled = |rig: &Rig| rig.log().matches("a message came in").count();
    let (before, start) = (handled(&rig), Instant::now());
    rig.serve();
    while handled(&rig) < before + 4 * GAMES {
        std::thread::sleep(Duration::from_millis(200));
    }
    let stored = start.elapsed();
    for [anna, ivo] in &mut games {
        assert!([(); 4].map(|()| anna.next())[3].says("carried out"));
        assert!([(); 2].map(|()| ivo.next())[1].says("Your move"));
    }
    println!(
        "backlog        {} mails handled in {stored:.1?}, and all {} answers delivered in {:.1?}",
        4 * GAMES,
        6 * GAMES,
        start.elapsed()
    );
}
