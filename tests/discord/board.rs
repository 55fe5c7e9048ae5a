//! A member who plays on the board, against one who stays in the thread.

use crate::club::{ANNA, BRUNO, Club};
use regex::Regex;
use serde_json::{Value, json};

#[tokio::test]
async fn a_whole_game_is_played_between_the_board_and_a_thread() {
    let club = Club::open("web = { listen = '127.0.0.1:0', url = 'https://board.test' }").await;
    let found = |pattern: &str, text: &str| {
        Regex::new(pattern).unwrap().captures(text).unwrap()[1].to_owned()
    };
    let address = found(r"the board is open\W+address\W+(127[\d.:]+)", &club.log());
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let call = async |secret: &str, call: Value| -> Value {
        let request = client.post(format!("http://{address}/api/call")).bearer_auth(secret);
        request.json(&call).send().await.unwrap().json().await.unwrap()
    };
    let game = club.begin("custoza-1866", [("austrian", ANNA), ("italian", BRUNO)]).await;
    let [anna, bruno] = &game.players;
    club.member(3).at(game.thread).ask("board").await.says("not playing");

    let mut links = Vec::new();
    let is_over = async || club.lines(&game.id).await.last().unwrap()["type"] == "ended";
    while !is_over().await {
        let secret = found(
            r"\[Open the board\]\(<https://board.test/#(key-\w+)>\)",
            &anna.ask("board").await.text(),
        );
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
