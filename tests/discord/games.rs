//! Whole games.

use crate::club::{ANNA, BRUNO, Club, Game};
use crate::member::Member;
use crate::stand_in::Message;
use serde_json::json;

/// Plays a turn from menus alone: a card or an attack where there is one, else the end of the turn.
async fn build(player: &Member, report: &Message) {
    let mut desk = player.press(report, "Take my turn").await;
    let mut idle = Vec::new();
    while !desk.choices().is_empty() {
        let choices = desk.choices();
        let wanted = |words: &str| {
            choices.iter().find(|it| it.contains(words) && !idle.contains(&it.to_string()))
        };
        desk = match ["Attack", "Play ", " infantry", "End the turn"].into_iter().find_map(wanted) {
            Some(choice) => {
                idle.extend(choice.contains(" infantry").then(|| choice.to_string()));
                player.pick(&desk, choice).await
            }
            None => player.press(&desk, "Back").await,
        };
        if desk.button("Confirm").is_some() {
            desk = player.press(&desk, "Confirm").await;
            desk.says("carried out");
        }
    }
}

async fn has_ended_and_verifies(club: &Club, game: &str) {
    let last = club.report(game).await;
    assert!(last.pinged().len() == 1 && last.button("Take my turn").is_none());
    std::fs::write(club.path("record"), last.file(".jsonl")).unwrap();
    let seal = last.text().rsplit(' ').next().unwrap().to_owned();
    let verdict =
        club.run(&["verify", club.path("record").to_str().unwrap(), "--seal", &seal]).await;
    assert_eq!(verdict["result"]["by"], "play");
    club.member(3)
        .slash("verify", json!({ "seal": seal, "game": game }))
        .await
        .says("This record verifies")
        .says("seal is that of line");
}

#[tokio::test]
async fn a_whole_tactical_game_is_played_by_builder_alone() {
    let club = Club::open("").await;
    let game = club
        .begin("tests/discord/skirmish.toml", [("bourbon", ANNA), ("garibaldini", BRUNO)])
        .await;
    for _ in 0..300 {
        let report = club.report(&game.id).await;
        assert!(report.file("map.png").starts_with(b"\x89PNG"));
        assert!(
            report.body["attachments"][0]["description"].as_str().unwrap().contains("skirmish")
        );
        if report.button("Take my turn").is_none() {
            break;
        }
        build(&club.member(report.pinged()[0]), &report).await;
    }
    has_ended_and_verifies(&club, &game.id).await;
    assert!(club.discord.world().posts.iter().all(|post| !post.text().contains("Your cards")));
}

#[tokio::test]
async fn a_whole_operational_game_is_played_by_builder_and_by_typing() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    anna.order("march I to Ponte Alto staff; try attack 0503 with I; done")
        .await
        .says("carried out");
    for _ in 0..100 {
        let report = club.report(&id).await;
        assert!(!report.text().contains("Supply sources"), "the report is not compact");
        match report.pinged()[..] {
            _ if report.button("Take my turn").is_none() => break,
            [ANNA] => drop(anna.order("done").await),
            _ => build(&bruno, &report).await,
        }
    }
    has_ended_and_verifies(&club, &id).await;
}

#[tokio::test]
async fn a_tabletop_game_has_no_menus_and_is_played_by_form() {
    let club = Club::open("").await;
    let game = club.begin("tabletop-1848", [("austrian", ANNA), ("italian", BRUNO)]).await;
    for player in &game.players {
        let desk = player.press(&club.report(&game.id).await, "Take my turn").await;
        let form = player.press(desk.says("no menus"), "Type orders").await;
        player.fill(&form, "roll 2d6 for _the bridge_\ndone").await.says("carried out");
        club.report(&game.id).await.says("\\_the bridge\\_");
        player.ask("draw").await;
    }
    assert!(club.report(&game.id).await.button("Accept draw").is_some());
    game.players[0].ask("draw").await;
    club.report(&game.id).await.says("accept the draw").file(".html");
    club.member(ANNA).ask("verify").await.says("This record verifies").says("2 throws");
}
