//! A member against a player by email.

use crate::club::{ANNA, Club, finish};
use mail_parser::MessageParser;
use regex::Regex;
use serde_json::json;
use std::time::Duration;

const MARIA: &str = "maria@example.org";

/// The text of a letter to this address that holds these words, once the bot has written one.
pub async fn letter(club: &Club, to: &str, words: &str) -> String {
    for _ in 0..900 {
        let files = std::fs::read_dir(club.path("outbox")).into_iter().flatten().flatten();
        let letters = files.filter(|file| file.path().extension().is_some_and(|it| it == "eml"));
        for raw in letters.map(|file| std::fs::read(file.path()).unwrap()) {
            let mail = MessageParser::new().parse(&raw).unwrap();
            let text = mail.body_text(0).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
            if mail.to().unwrap().contains(to) && text.contains(words) {
                return text;
            }
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("no letter to {to} says \"{words}\"");
}

/// Answers a letter with its code, and returns that code.
async fn reply(club: &Club, letter: &str, orders: &str) -> String {
    let code = Regex::new(r"\b[0-9A-Z]{4}-[0-9A-Z]{4}\b").unwrap().find(letter).unwrap().as_str();
    let mail = format!(
        "From: {MARIA}\r\nTo: referee@example.org\r\nMessage-ID: <{code}@example.org>\r\n\
         Subject: Re: the game\r\n\r\nORDERS {code}\r\n{orders}\r\nEND\r\n"
    );
    let file = club.path("reply.eml");
    std::fs::write(&file, mail).unwrap();
    finish(club.home.command(&["mail", "deliver", file.to_str().unwrap()])).await.expect(0, "");
    code.to_owned()
}

#[tokio::test]
async fn a_whole_game_is_played_between_a_thread_and_a_mailbox() {
    let club = Club::open("mail.address = \"referee@example.org\"").await;
    let (anna, mut manager) = (club.member(ANNA), club.member(3));
    manager.permissions = 1 << 5;
    let options =
        json!({ "scenario": "custoza-1866", "side": "austrian", "email": MARIA, "player": "1" });
    manager.slash("challenge", options).await;
    anna.accept(club.post("a player by email").await.says("<@1>"), "Radetzky").await;
    let invitation = letter(&club, MARIA, "You are invited").await;
    let mut codes = vec![reply(&club, &invitation, "join La Marmora").await];
    club.post("The game has begun").await.says("La Marmora");
    let id = club.run(&["games"]).await[0]["game"].as_str().unwrap().to_owned();
    anna.slash("say", json!({ "text": "Buona fortuna" })).await;
    letter(&club, MARIA, "Buona fortuna").await;

    loop {
        let report = club.report(&id).await;
        let seal = report.text().rsplit(' ').next().unwrap().to_owned();
        let mailed = letter(&club, MARIA, &seal).await;
        if club.lines(&id).await.last().unwrap()["type"] == "ended" {
            break;
        } else if report.pinged() == [ANNA] {
            anna.order("done").await.says("carried out");
        } else {
            codes.push(reply(&club, &mailed, "done").await);
        }
    }
    let lines = club.lines(&id).await;
    let ways: Vec<_> = lines.iter().filter_map(|line| line["via"].as_str()).collect();
    assert!((6..=8).any(|turns| ways == ["discord", "mail"].repeat(turns)), "{ways:?}");
    anna.ask("verify").await.says("This record verifies");
    let mut seen = anna.ask("games").await.text();
    seen.extend(club.discord.world().posts.iter().map(|post| post.text()));
    assert!(!seen.contains("maria") && codes.iter().all(|code| !seen.contains(code)));
}
