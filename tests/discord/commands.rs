//! The commands beside orders.

use crate::club::{ANNA, BRUNO, CHANNEL, Club, Game};
use serde_json::json;

#[tokio::test]
async fn a_hand_is_shown_to_its_holder_alone() {
    let club = Club::open("").await;
    let game = club.begin("calatafimi", [("bourbon", ANNA), ("garibaldini", BRUNO)]).await;
    let spectator = club.member(3).at(game.thread);
    for player in &game.players {
        player.ask("hand").await.says("Your cards");
        player.ask("status").await.says("Your cards");
    }
    let desk = game.players[0].ask("turn").await;
    for choice in desk.choices() {
        desk.says(&format!("- {}", choice.trim_start_matches("Play ")));
    }
    desk.says("Your cards");
    spectator.ask("hand").await.says("not playing");
    assert!(!spectator.ask("status").await.says("Cacciatori").text().contains("Your cards"));
    spectator.order("resign").await.says("not playing");

    let standing = json!({ "orders": "retreat far" });
    game.players[1].slash("standing", standing).await.says("carried out");
    game.players[1].ask("status").await.says("retreat far");
    game.players[1].slash("standing", json!({ "orders": "retreat near; resign" })).await;
    assert_eq!(club.lines(&game.id).await.len(), 3);
}

#[tokio::test]
async fn a_view_of_the_map_comes_by_command_or_as_an_order() {
    let club = Club::open("").await;
    let game = club.valley().await;
    let (spectator, before) = (club.member(3).at(game.thread), club.lines(&game.id).await.len());
    let plain = spectator.ask("map").await.file("map.png").to_vec();
    let threats = spectator.slash("map", json!({ "view": "threats" })).await;
    assert_ne!(threats.says("Threats to the Austrians").file("map.png"), plain);
    spectator.slash("map", json!({ "force": "II" })).await.says("A normal march");
    spectator.slash("map", json!({ "view": "reach" })).await.says("needs the name of a force");
    let supply = game.players[1].order("map supply").await;
    assert_ne!(supply.says("Supply of the Italians").file("map.png"), plain);
    assert_eq!(club.lines(&game.id).await.len(), before);
}

#[tokio::test]
async fn anyone_on_the_server_may_look_things_up() {
    let club = Club::open("").await;
    let game = club.valley().await;
    let (inside, outside) = (club.member(3).at(game.thread), club.member(3));
    assert!(inside.ask("map").await.file("map.png").starts_with(b"\x89PNG"));
    assert!(!club.report(&game.id).await.file(".jsonl").is_empty());
    inside.ask("log").await.says("Austrians");
    assert_eq!(inside.ask("record").await.file(".jsonl").split(|byte| *byte == b'\n').count(), 3);
    assert!(inside.ask("record").await.file(".html").starts_with(b"<!"));
    inside.ask("verify").await.says("This record verifies");
    inside.slash("verify", json!({ "seal": "0".repeat(64) })).await.says("does NOT have the seal");
    inside.slash("verify", json!({ "seal": "abc" })).await.says("64 hex digits");
    let last_line = club.report(&game.id).await.text().lines().last().unwrap().to_owned();
    inside.slash("verify", json!({ "seal": last_line })).await.says("that of line 2");
    inside.slash("rules", json!({ "topic": "seige" })).await.says("supply");
    inside.ask("rules").await.says("The topics are");
    inside.ask("help").await.says("march FORCE to PLACE");

    outside.ask("help").await.says("/challenge");
    outside.ask("games").await.says(&format!("<#{}>", game.thread)).says("<@1> (awaited)");
    outside.ask("rules").await.says("name a scenario");
    outside.slash("rules", json!({ "topic": "cards", "scenario": "palermo" })).await.says("probe");
    outside
        .slash("status", json!({ "game": game.id.to_uppercase() }))
        .await
        .says("Austrians are on move");
    club.member(BRUNO).ask("status").await.says("Your forces");
    outside.slash("table march", json!({ "die": 1, "staff": true })).await.says("Die 1 +3 = 4");
    outside.slash("table supply", json!({ "die": 6, "besieged": true })).await.says("Die 6 -1 = 5");
    outside.slash("table rally", json!({ "die": 3, "will": "high" })).await.says("Die 3 +1 = 4");
    outside.slash("table will", json!({ "die": 1 })).await.says("major defeat");
    outside.slash("table loss", json!({ "cf": 10, "percent": 30 })).await.says("is 3.");
    outside
        .slash("table loss", json!({ "cf": 10, "percent": 35 }))
        .await
        .says("10, 20, 30, 40 and 50");

    let sides = outside
        .suggestions("challenge", json!({ "scenario": "palermo", "side": "" }), "side")
        .await;
    assert_eq!(sides, ["bourbon", "garibaldini", "random"]);
    // On a busy machine the first answer may come before the scenarios are read.
    let mut offered = Vec::new();
    for _ in 0..20 {
        if offered.is_empty() {
            offered = outside
                .suggestions("challenge", json!({ "scenario": "CUSTOZA" }), "scenario")
                .await;
        }
    }
    assert_eq!(offered, ["custoza-1848", "custoza-1866"]);
}

#[tokio::test]
async fn players_talk_pause_take_back_and_resign_by_command() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    bruno.slash("say", json!({ "text": "# <@1> @here; resign" })).await.says("passed on");
    club.post("The Italians say").await.says("> \\# \\<@\u{200b}1\\> @\u{200b}here; resign");

    anna.order("march II to 0401").await;
    anna.ask("undo").await.says("consent");
    bruno.slash("agree", json!({ "to": "undo" })).await;
    assert_eq!(club.lines(&id).await.last().unwrap()["type"], "rollback");
    anna.ask("pause").await;
    assert_eq!(club.post("ask to pause").await.pinged(), [BRUNO]);
    bruno.slash("agree", json!({ "to": "pause" })).await.says("paused");
    anna.ask("turn").await.says("The game is paused");
    anna.ask("resume").await.says("Your move");
    anna.ask("resume").await.says("The game is not paused.");
    anna.slash("away", json!({ "until": "1/2" })).await.says("only one way");
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(72);
    anna.slash("away", json!({ "until": soon.to_string()[..10] })).await.says("You are away until");
    anna.slash("watch", json!({ "email": "friend@example.org" })).await.says("consent");

    let asked = bruno.ask("resign").await;
    assert_ne!(club.lines(&id).await.last().unwrap()["type"], "ended");
    bruno.press(&asked, "Yes, resign").await;
    club.report(&id).await.says("The Italians resign");
    club.post("let someone follow the game").await;
    assert!(club.discord.world().posts.iter().all(|post| !post.text().contains("example.org")));
}

#[tokio::test]
async fn moderators_are_known_by_name_or_role_and_not_in_their_own_game() {
    let settings =
        "[discord]\nmoderator_role = 77\n[[moderators]]\nname = \"The secretary\"\ndiscord = \"4\"";
    let club = Club::open(settings).await;
    let Game { id, thread, players: [mut anna, _] } = club.valley().await;
    let (mut by_role, named) = (club.member(3).at(thread), club.member(4).at(thread));
    let reason = json!({ "reason": "A dispute" });
    by_role.slash("moderate pause", reason.clone()).await.says("Only a moderator");
    (by_role.roles, anna.roles) = (vec!["77"], vec!["77"]);
    anna.slash("moderate pause", reason.clone()).await.says("a game that you play in");
    anna.order("march II to 0401").await;

    named.ask("moderate review").await.says("Line 3, austrian, by discord: march II to 0401");
    for (act, option) in [
        ("pause", json!({})),
        ("resume", json!({})),
        ("extend", json!({ "time": "2 days" })),
        ("rollback", json!({ "line": 2 })),
        ("replace", json!({ "side": "austrian", "member": "5" })),
    ] {
        let mut options = option;
        options["reason"] = format!("Time to {act}").into();
        by_role.slash(&format!("moderate {act}"), options).await;
        club.post(&format!("Time to {act}")).await.says("member3");
    }
    assert!(club.report(&id).await.pinged().contains(&5));
    anna.ask("turn").await.says("not playing");
    named.slash("moderate forfeit", json!({ "side": "Italians", "reason": "Gone" })).await;
    club.report(&id).await.says("The secretary");
    assert_eq!(club.run(&["show", &id]).await["winner"], "austrian");

    let other = club.valley().await;
    named
        .at(CHANNEL)
        .slash("moderate adjourn", json!({ "reason": "Enough", "game": other.id }))
        .await;
    assert_eq!(club.lines(&other.id).await.last().unwrap()["type"], "ended");

    let by_mail = club.run(&["new", "milazzo", "--player", "bourbon=maria@example.org"]).await;
    let adjourn = json!({ "reason": "No answer", "game": by_mail["game"] });
    let (by_role, named) = (by_role.at(CHANNEL), named.at(CHANNEL));
    by_role.slash("moderate adjourn", adjourn.clone()).await.says("no game");
    named.slash("moderate adjourn", adjourn).await;
    let lines = club.lines(by_mail["game"].as_str().unwrap()).await;
    assert_eq!(lines.last().unwrap()["type"], "ended");
}

#[tokio::test]
async fn a_text_too_long_for_one_message_is_attached_whole() {
    let club = Club::open("").await;
    let game = club.valley().await;
    for lines in [20, 36, 60] {
        let speech: Vec<_> =
            (0..lines).map(|n| format!("{n} of {lines} {}", "*".repeat(55))).collect();
        std::fs::write(club.path("speech"), format!("say {}", speech.join("\n"))).unwrap();
        let file = club.path("speech");
        club.run(&["order", &game.id, "--as=italian", file.to_str().unwrap()]).await;
        let post = club.post(&format!("0 of {lines}")).await;
        let whole = match lines {
            60 => String::from_utf8(post.says("attached").file(".txt").to_vec()).unwrap(),
            _ => post.text().replace('\\', ""),
        };
        assert!(speech.iter().all(|line| whole.contains(line)));
        post.says("Seal of game");
    }
}
