//! A game's thread, from its name to its closing.

use crate::club::{ANNA, BRUNO, CHANNEL, Club, Game, SERVER};
use crate::stand_in::{Channel, Fault, World};
use serde_json::json;

async fn until_thread(club: &Club, thread: u64, holds: impl Fn(&Channel) -> bool) {
    club.discord.until("the thread", |world| holds(&world.channels[&thread]).then_some(())).await;
}

async fn until_only_the_last_post_has_buttons(club: &Club) {
    let tidy = |world: &World| {
        let with = world.posts.iter().filter(|post| post.controls().next().is_some());
        // The result in the channel has a button for the rematch, which never dies.
        (with.filter(|post| !post.text().contains("The whole game is in")).count() == 1)
            .then_some(())
    };
    club.discord.until("dead buttons to go", tidy).await;
}

#[tokio::test]
async fn a_thread_has_its_players_and_their_names_and_is_closed_with_the_result() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    let name = format!("member1 v member2: A crowded valley · {id}");
    until_thread(&club, thread, |it| it.name == name && it.members == [ANNA, BRUNO]).await;
    anna.order("done").await;
    bruno.slash("say", json!({ "text": "Basta" })).await;
    assert!(club.post("Basta").await.button("Take my turn").is_some());
    until_only_the_last_post_has_buttons(&club).await;

    bruno.order("resign").await;
    until_thread(&club, thread, |it| it.archived && it.name.starts_with("member1 beat member2"))
        .await;
    until_only_the_last_post_has_buttons(&club).await;
    let result = club.post("The whole game is in").await;
    result.says("The Austrians win by resignation").says("<@2>").says(&format!("<#{thread}>"));
    assert_eq!((result.channel, result.pinged()), (CHANNEL, vec![]));

    bruno.at(CHANNEL).ask("thread").await;
    bruno.at(CHANNEL).slash("say", json!({ "text": "Well played" })).await;
    club.post("Well played").await;
    let world = club.discord.world();
    assert_eq!(world.posts.iter().filter(|it| it.text() == result.text()).count(), 1);
}

#[tokio::test]
async fn tidying_that_is_refused_or_fails_costs_no_report() {
    let club = Club::open("").await;
    let refusal = Fault { path: "/thread-members/1", status: 403, after_acting: false };
    club.discord.world().faults.extend([refusal]);
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    until_thread(&club, thread, |it| it.name.starts_with("member1 v member2")).await;

    // A moderator has deleted the report.
    club.discord.world().posts.pop();
    anna.order("done").await;
    let report = club.report(&id).await;
    let path = format!("/channels/{thread}/messages/{}", report.body["id"].as_str().unwrap());
    let down = || Fault { path: path.clone().leak(), status: 503, after_acting: false };
    club.discord.world().faults.extend([down(), down(), down()]);
    bruno.order("done").await;
    club.logs("not tidied this time").await;

    club.discord.world().filters_names = true;
    anna.order("resign").await;
    until_thread(&club, thread, |it| it.archived).await;
    until_only_the_last_post_has_buttons(&club).await;
    let world = club.discord.world();
    assert!(
        world.repeated_posts == 0 && !world.posts.iter().any(|it| it.text().contains("cannot be"))
    );
}

#[tokio::test]
async fn a_challenge_in_a_forum_becomes_a_post_of_its_own_there() {
    let club = Club::open("").await;
    let forum = Channel { server: SERVER, forum: true, ..Channel::default() };
    let chat = Channel { server: SERVER, parent: Some(300), owner: Some(3), ..Channel::default() };
    club.discord.world().channels.extend([(300, forum), (301, chat)]);
    let [anna, bruno] = [ANNA, BRUNO].map(|id| club.member(id).at(301));
    anna.slash("challenge", json!({ "scenario": "tabletop-1848", "side": "austrian" })).await;
    let challenge = club.post("Dice commitment").await;
    let thread = challenge.channel;
    assert!(thread != 301 && club.discord.world().channels[&thread].parent == Some(300));
    for player in [&anna, &bruno] {
        player.at(thread).accept(&challenge, "viva").await;
    }
    assert_eq!(club.post("The game has begun").await.channel, thread);
    anna.ask("thread").await.says(&format!("<#{thread}>"));
    anna.order("resign").await;
    until_thread(&club, thread, |it| it.archived && it.name.starts_with("member2 beat member1"))
        .await;
}

#[tokio::test]
async fn a_challenge_describes_its_scenarios_and_may_leave_the_side_to_chance() {
    let club = Club::open("").await;
    let anna = club.member(ANNA);
    let typing = || anna.command("challenge", json!({ "scenario": "" }), Some("scenario"));
    // On a busy machine the first answer may come before the scenarios are read.
    let mut offered = String::new();
    while !offered.contains("Custoza") {
        offered = anna.answer(anna.send(&typing())).await.body["choices"].to_string();
    }
    assert!(
        offered.contains("Custoza, 1866: armies march on a map, 6 turns, Austrians v Italians")
    );
    assert!(
        offered.contains("Calatafimi: one battle with cards") && !offered.contains('…'),
        "{offered}"
    );

    let mut sides = std::collections::BTreeSet::new();
    for member in 10..50 {
        let options = json!({ "scenario": "tabletop-1848", "side": "random" });
        let made = club.member(member).slash("challenge", options).await;
        sides.insert(made.says("You have the").text().contains("You have the Austrians"));
        if sides.len() == 2 {
            break;
        }
    }
    assert_eq!(sides.len(), 2);
}
