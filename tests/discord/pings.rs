//! Who is notified of what, and how.

use crate::club::{ANNA, BRUNO, Club, Game};
use crate::stand_in::Message;
use serde_json::json;

/// What a phone's notification shows.
fn notification(post: &Message) -> &str {
    post.body["content"].as_str().unwrap()
}

#[track_caller]
fn tells(post: &Message, members: &[u64], words: &str) {
    assert_eq!(post.pinged(), members, "{}", post.text());
    assert!(notification(post).contains(words), "{}", notification(post));
}

#[tokio::test]
async fn a_turn_is_one_post_however_it_is_sent_and_pings_the_next_player_with_what_happened() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    anna.order("march I to Ponte Alto staff").await.says("Throw 1");
    anna.order("march II to 0401").await.says("Throw 2");
    anna.order("done").await;
    let report = club.report(&id).await;
    tells(report.says("Throw 1").says("Throw 2"), &[BRUNO], "Ponte Alto");
    assert_eq!(club.discord.world().posts.iter().filter(|it| it.channel == thread).count(), 3);

    let (text, lines) = (report.text(), club.lines(&id).await);
    let link = lines[2]["throws"][0]["link"].as_str().unwrap();
    assert!(!text.contains(link) && report.file(".jsonl").split(|it| *it == b'\n').count() == 6);
    club.member(3).at(thread).press(&report, "Dice").await.says(link);
    assert_eq!(text.to_lowercase().matches("due ").count(), 1, "{text}");

    bruno.order("done").await;
    let log = anna.ask("log").await.text();
    let places =
        ["Turn 2, ", ": the Italians**", "22 July 1848: the Austrians", "Throw 1", "Throw 2"];
    assert!(places.map(|words| log.find(words).expect(words)).is_sorted(), "{log}");
}

#[tokio::test]
async fn news_pings_whoever_did_not_send_it() {
    let club = Club::open("[[moderators]]\nname = 'The secretary'\ndiscord = '4'").await;
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    anna.slash("say", json!({ "text": "Avanti" })).await;
    tells(&club.post("Avanti").await, &[BRUNO], "Avanti");
    anna.ask("draw").await;
    tells(&club.report(&id).await, &[BRUNO], "<@2> The Austrians offer a draw.");
    let moderator = club.member(4).at(thread);
    moderator.slash("moderate pause", json!({ "reason": "A dispute" })).await;
    tells(&club.report(&id).await, &[ANNA, BRUNO], "A dispute");
    let replace = json!({ "reason": "Gone", "side": "austrian", "member": "5" });
    moderator.slash("moderate replace", replace).await;
    tells(&club.report(&id).await, &[ANNA, BRUNO, 5], "is replaced");
    bruno.order("resign").await;
    tells(&club.report(&id).await, &[5], "The Austrians win by resignation");

    let options = json!({ "scenario": "milazzo", "side": "bourbon", "opponent": "2" });
    club.member(ANNA).slash("challenge", options).await;
    club.member(BRUNO).press(&club.post("Milazzo").await, "Decline").await;
    tells(&club.post("withdrawn").await, &[ANNA], "declined");
}

#[tokio::test]
async fn a_request_or_an_offer_is_answered_by_button_and_in_no_words_meant_for_mail() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    let mut private = vec![anna.order("march II to 0401").await, anna.ask("undo").await];
    // The orders were not posted as they came, so the request shows them.
    let request = club.post("take back").await;
    tells(request.says("Throw 1"), &[BRUNO], "take back");
    anna.press(&request, "Agree").await.says("no such request");
    bruno.press(&request, "Refuse").await.says("You will not");
    let refusal = club.post("will not let").await;
    assert!(refusal.pinged() == [ANNA] && refusal.button("Agree").is_none());
    bruno.press(&request, "Agree").await.says("no such request");

    anna.ask("undo").await;
    anna.ask("pause").await;
    let both = club.post("ask to pause").await;
    bruno.press(&both, "Agree: take back").await;
    assert_eq!(club.lines(&id).await.last().unwrap()["type"], "rollback");
    anna.order("march II to 0401").await;
    anna.ask("undo").await;
    bruno.press(&both, "Agree: take back").await.says("moved on");

    bruno.ask("draw").await;
    let offer = club.report(&id).await;
    bruno.press(&offer, "Accept draw").await.says("no offer");
    let asked = anna.press(&offer, "Accept draw").await;
    private.extend([anna.ask("status").await, anna.order("done").await]);
    anna.press(&asked, "Yes, end it as a draw").await.says("no offer");
    bruno.ask("draw").await;
    anna.press(&asked, "Yes, end it as a draw").await.says("drawn by agreement");

    club.report(&id).await;
    for text in club.discord.world().posts.iter().chain(&private).map(Message::text) {
        let words = ["send \"", "sends \"", "send more", "Keep this message", "Your reply"];
        assert!(!words.iter().any(|it| text.contains(it)), "{text}");
    }
}

#[tokio::test]
async fn a_member_may_have_direct_messages_instead_and_is_pinged_if_they_are_closed() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    let by = |how: &str| json!({ "by": how });
    bruno.slash("notify", by("direct message")).await.says("sent a direct message");
    anna.order("march I to Ponte Alto staff; done").await;
    let direct = club.post("**A crowded valley.** The Italians are on move").await;
    assert_eq!(direct.says("Ponte Alto").channel, BRUNO);
    let report = club.report(&id).await;
    let link = format!("/100/{thread}/{}", report.body["id"].as_str().unwrap());
    assert!(direct.button("Open the game").unwrap()["url"].as_str().unwrap().ends_with(&link));
    assert!(report.pinged().is_empty());

    club.discord.world().closed_dms = true;
    anna.slash("say", json!({ "text": "Well?" })).await;
    let ping = club.post("could not send you a direct message").await;
    assert_eq!((ping.channel, ping.pinged()), (thread, vec![BRUNO]));
    anna.slash("notify", by("direct message")).await.says("privacy settings");

    bruno.slash("notify", by("ping")).await.says("pinged");
    anna.slash("say", json!({ "text": "Again" })).await;
    assert_eq!(club.post("Again").await.pinged(), [BRUNO]);
}
