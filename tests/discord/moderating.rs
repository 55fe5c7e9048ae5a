//! Terms, holidays, messages and the moderators' list, on a server.

use crate::club::{ANNA, BRUNO, CHANNEL, Club, Game};
use crate::member::Member;
use serde_json::json;

/// A club whose only moderator has the role, and a game in it.
async fn moderated() -> (Club, Game, Member) {
    let club = Club::open("[discord]\nmoderator_role = 77").await;
    let game = club.valley().await;
    let mut moderator = club.member(3).at(game.thread);
    moderator.roles = vec!["77"];
    (club, game, moderator)
}

#[tokio::test]
async fn a_moderator_changes_the_terms_and_stops_the_servers_clocks() {
    let (club, Game { id, players: [anna, _], .. }, moderator) = moderated().await;
    moderator.slash("moderate terms", json!({ "reason": "Slow" })).await.says("at least one");
    let terms = json!({ "reason": "Slow", "deadline": "5 days", "bank": "1 week" });
    moderator.slash("moderate terms", terms).await;
    club.report(&id).await.says("now has 5 days for a turn").says("In the bank");

    let when = json!({ "when": "for 10 days" });
    anna.slash("moderate holiday", when.clone()).await.says("use /away");
    moderator.slash("moderate holiday", when).await.says("this server's games");
    assert_eq!(
        club.post("Orders are taken as usual").await.says("Due <t:").pinged(),
        [ANNA, BRUNO]
    );
    anna.ask("club holiday").await.says("no clock runs until");
    assert_eq!(club.run(&["club", "holiday"]).await["holidays"], json!([]));
}

#[tokio::test]
async fn messages_stay_text_and_a_players_is_not_posted() {
    let (club, Game { players: [anna, bruno], thread, .. }, moderator) = moderated().await;
    moderator.slash("moderate tell", json!({ "text": "@everyone <@9> **hush**" })).await;
    let told = club.post("hush").await;
    told.says("from the moderator member3").says(r"\*\*hush");
    assert!(told.pinged() == [ANNA, BRUNO] && !told.text().contains("@everyone"));

    moderator.at(CHANNEL).slash("moderate announce", json!({ "text": "Friday <@&77>" })).await;
    let announced = club.post("A message to the club").await;
    assert!(announced.channel == CHANNEL && announced.pinged().is_empty());

    anna.slash("club moderator", json!({ "text": "He is rude" })).await.says("moderators' list");
    assert_ne!(club.post("has written to the moderators").await.says("<@&77>").channel, thread);
    assert!(club.discord.world().posts.iter().all(|post| !post.text().contains("rude")));
    moderator.ask("moderate list").await.says("Nobody is late").says("He is rude");
    bruno.ask("moderate list").await.says("Only a moderator");
}
