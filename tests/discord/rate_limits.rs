//! Discord's waits are kept, and hold up only those whom they concern.

use crate::club::{Club, Game};
use serde_json::json;
use std::time::Duration;

async fn game(club: &Club, number: u64) -> Game {
    let seats = [("austrian", 10 + number), ("italian", 20 + number)];
    club.begin("tests/fixtures/crowded-valley.toml", seats).await
}

fn posts_to(game: &Game) -> String {
    format!("/channels/{}/messages", game.thread)
}

#[tokio::test]
async fn more_barred_threads_than_there_are_senders_hold_up_no_other_game() {
    let club = Club::open("").await;
    for number in 0..5 {
        let barred = game(&club, number).await;
        club.discord.world().pace.bar(&posts_to(&barred), 600);
        barred.players[0].order("done").await;
    }
    club.discord.until("the 429s", |world| world.pace.has_given_every_bar().then_some(())).await;
    let free = game(&club, 5).await;
    free.players[0].order("done").await;
    club.report(&free.id).await;
    club.logs("Discord asks the bot to wait 600 s").await;
}

#[tokio::test]
async fn a_post_that_hangs_holds_up_no_other_game() {
    let club = Club::open("").await;
    let (slow, free) = (game(&club, 0).await, game(&club, 1).await);
    let path = posts_to(&slow);
    club.discord
        .change(|world| (world.pace.asked, world.pace.stalled) = (vec![], vec![path.clone()]));
    slow.players[0].order("done").await;
    club.discord.until("the post", |world| world.pace.asked.contains(&path).then_some(())).await;
    free.players[0].order("done").await;
    club.report(&free.id).await;
    club.discord.change(|world| world.pace.stalled.clear());
    club.report(&slow.id).await;
    assert!(!club.log().contains("gave no answer"), "the other game waited for a time-out");
}

#[tokio::test]
async fn a_spent_allowance_is_waited_out_before_any_429() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    club.discord.world().pace.one_post_in = Some(Duration::from_secs(3));
    anna.order("done").await;
    bruno.order("done").await;
    // A post that came too soon would be a breach.
    club.report(&id).await;
}

#[tokio::test]
async fn a_private_answer_waits_as_long_as_it_is_told_and_holds_up_nobody() {
    let club = Club::open("").await;
    let Game { players: [anna, bruno], .. } = club.valley().await;
    let told_to_wait = |seconds| {
        let command = anna.command("status", json!({}), None);
        let path = format!("{}/messages", command["token"].as_str().unwrap());
        club.discord.world().pace.bar(&path, seconds);
        anna.send(&command)
    };
    let [soonest, ..] = [20, 600, 600, 600, 600, 600].map(told_to_wait);
    club.discord.until("the 429s", |world| world.pace.has_given_every_bar().then_some(())).await;
    bruno.ask("status").await.says("on move");
    anna.answer(soonest).await.says("Your move");
}
