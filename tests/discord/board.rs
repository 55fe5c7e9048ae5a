//! A member who plays on the board, against one who stays in the thread.

use crate::club::{ANNA, BRUNO, Club};
use crate::stand_in::Message;
use regex::Regex;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

const WEB: &str = "web = { listen = '127.0.0.1:0', url = 'https://board.test' }";

fn found(pattern: &str, text: &str) -> String {
    Regex::new(pattern).unwrap().captures(text).unwrap()[1].to_owned()
}

fn site(club: &Club) -> String {
    format!("http://{}", found(r"the board is open\W+address\W+(127[\d.:]+)", &club.log()))
}

fn secret(post: &Message) -> String {
    found(r"\]\(<https://board.test/#(key-\w+)>\)", &post.text())
}

async fn call(club: &Club, secret: &str, call: Value) -> Value {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let request = client.post(format!("{}/api/call", site(club))).bearer_auth(secret);
    request.json(&call).send().await.unwrap().json().await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the browser of .ci/pages"]
async fn a_whole_game_is_played_by_touch_against_a_thread() {
    let club = Club::open(WEB).await;
    let valley = include_str!("../fixtures/crowded-valley.toml").replace("turns = 8", "turns = 3");
    let game = club.begin(&club.scenario(&valley), [("austrian", ANNA), ("italian", BRUNO)]).await;
    let [anna, bruno] = &game.players;
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/guest.js");
    let mut node = Command::new("node");
    let mut guest = node.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut links, mut prompts) =
        (guest.stdin.take().unwrap(), BufReader::new(guest.stdout.take().unwrap()).lines());
    let is_over = async || club.lines(&game.id).await.last().unwrap()["type"] == "ended";
    while !is_over().await {
        writeln!(links, "{}/#{}", site(&club), secret(&anna.ask("board").await)).unwrap();
        let prompt = prompts.next().unwrap().unwrap();
        let report = club.report(&game.id).await;
        if !is_over().await {
            assert_eq!((&*prompt, report.pinged()), ("Waiting for the Italians", vec![BRUNO]));
            bruno.order("done").await;
        }
    }
    drop(links);
    assert!(guest.wait().unwrap().success());
    let lines = club.lines(&game.id).await;
    let by_touch: Vec<_> = lines.iter().filter(|line| line["door"] == "web").collect();
    assert!(by_touch.len() == 3 && by_touch[0]["text"].as_str().unwrap().starts_with("march"));
}

#[tokio::test]
async fn a_moderator_by_role_has_a_desk_and_a_member_has_none() {
    let club = Club::open(&format!("{WEB}\n[discord]\nmoderator_role = 77")).await;
    let (game, mut carla) = (club.valley().await, club.member(3));
    carla.slash("board", json!({ "page": "desk" })).await.says("for moderators");
    carla.roles = vec!["77"];
    let desk =
        secret(carla.slash("board", json!({ "page": "desk" })).await.says("moderator's desk"));
    assert_eq!(call(&club, &desk, json!({ "call": "page" })).await["games"][0]["game"], *game.id);
    let act = json!({ "game": game.id, "verb": "pause", "reason": "Lunch" });
    call(&club, &desk, json!({ "call": "rule", "id": "1", "act": act })).await;
    assert_eq!(club.lines(&game.id).await.last().unwrap()["why"], "Lunch");
}

#[tokio::test]
async fn a_link_is_given_privately_each_turn_and_its_orders_keep_their_channel() {
    let club = Club::open(WEB).await;
    let call = async |secret: &str, asked: Value| call(&club, secret, asked).await;
    let game = club.valley().await;
    let [anna, bruno] = &game.players;
    club.member(3).at(game.thread).ask("board").await.says("not playing");

    let mut links = Vec::new();
    let is_over = async || club.lines(&game.id).await.last().unwrap()["type"] == "ended";
    while !is_over().await {
        let secret = secret(&anna.ask("board").await);
        let page = call(&secret, json!({ "call": "page" })).await;
        let sending = json!({ "draft": { "revision": page["revision"], "ends_turn": true } });
        let give =
            json!({ "call": "give", "id": secret, "step": page["step"], "sending": sending });
        assert!(call(&secret, give).await["headline"].is_string());
        club.report(&game.id).await;
        if !is_over().await {
            bruno.order("done").await;
        }
        links.push(secret);
    }
    for line in club.lines(&game.id).await.iter().filter(|line| line["type"] == "orders") {
        assert_eq!(
            (&line["via"], line["door"] == "web"),
            (&json!("discord"), line["side"] == "austrian")
        );
    }
    assert!(club.discord.world().posts.iter().all(|post| !post.text().contains("#key-")));

    assert_eq!(call(&links[0], json!({ "call": "page" })).await["error"], "This link has expired.");
    assert_eq!(call(&links[0], json!({ "call": "renew" })).await["by"], "discord");
    let fresh = club.post("Open the board").await;
    assert_ne!(fresh.channel, game.thread);
    assert_eq!(
        call(&found(r"#(key-\w+)", &fresh.text()), json!({ "call": "page" })).await["over"],
        true
    );
}
