//! What Discord sends that the bot does not expect. Every member has an odd avatar decoration too.

use crate::club::{Club, Game};
use serde_json::{Value, json};

#[tokio::test]
async fn an_interaction_is_carried_out_whatever_is_in_the_fields_that_do_not_matter() {
    let club = Club::open("").await;
    let Game { players: [anna, _], .. } = club.valley().await;
    let mut orders = anna.command("orders", json!({ "text": "done" }), None);
    orders["member"]["user"]["avatar_decoration_data"]["sku_id"] = Value::Null;
    orders["member"]["joined_at"] = "long ago".into();
    orders["member"]["permissions"] = (1u128 << 70).to_string().into();
    orders["data"]["resolved"] = json!({ "users": { "5": { "avatar": 7 } } });
    orders["entitlements"] = json!([{}]);
    orders["locale"] = Value::Null;
    anna.answer(anna.send(&orders)).await.says("carried out");
}

#[tokio::test]
async fn an_interaction_that_cannot_be_read_does_nothing_and_is_answered_and_logged() {
    let club = Club::open("").await;
    let Game { id, players: [anna, _], .. } = club.valley().await;
    let before = club.lines(&id).await;
    for part in ["/type", "/data", "/data/options/1/value", "/member/user"] {
        let mut orders = anna.command("orders", json!({ "text": "done", "check": true }), None);
        *orders.pointer_mut(part).unwrap() = json!(["hush"]);
        anna.answer(anna.send(&orders)).await.says("could not read what Discord sent");
    }
    assert_eq!(club.lines(&id).await, before);
    assert_eq!(club.log().matches("an interaction cannot be read").count(), 4);
    assert!(!club.log().contains("hush"));
}

#[tokio::test]
async fn a_payload_that_cannot_be_answered_is_logged_and_the_session_goes_on() {
    let club = Club::open("").await;
    club.discord.change(|world| {
        world.send_raw(json!("hush"));
        world.send_raw(json!({ "op": 99, "d": "hush" }));
        world.dispatch("INTERACTION_CREATE", json!({ "guild_id": "100", "token": "hush" }));
        world.dispatch("THREAD_DELETE", json!({ "guild_id": "100" }));
    });
    club.member(1).ask("help").await;
    for words in ["bytes that cannot be read", "not known", "no id or token", "named no thread"] {
        assert!(club.log().contains(words), "{words}: {}", club.log());
    }
    assert!(!club.log().contains("hush"));
    assert_eq!(club.discord.world().connections.len(), 1);
}

#[tokio::test]
async fn a_post_or_a_thread_stands_though_discords_answer_cannot_be_read() {
    let club = Club::open("").await;
    club.discord.world().odd_answer = Some(json!("made"));
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    anna.order("done").await;
    club.report(&id).await;
    assert!(!bruno.ask("status").await.text().contains("cannot be posted"));
    let world = club.discord.world();
    let threads = world.channels.values().filter(|channel| channel.parent.is_some());
    assert_eq!((threads.count(), world.repeated_posts), (1, 0));
}
