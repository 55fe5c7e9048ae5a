//! A tournament on a server, from its entries to its archive.

use crate::club::{ANNA, BRUNO, CHANNEL, Club};
use crate::member::Member;
use crate::stand_in::Channel;
use serde_json::json;

#[tokio::test]
async fn members_sign_up_and_the_table_is_posted_on_their_server_alone() {
    let club = Club::open("[[moderators]]\nname = 'The secretary'\ndiscord = '4'").await;
    let [anna, bruno, secretary] = [ANNA, BRUNO, 4].map(|id| club.member(id));
    let cup = || json!({ "tournament": "Spring Cup" });
    let plan = json!({ "tournament": "Spring Cup", "scenario": "tabletop-1866", "rounds": true });
    anna.slash("tournament new", plan.clone()).await.says("moderator");
    secretary.slash("tournament new", plan).await;
    assert_eq!(club.post("/tournament enter").await.channel, CHANNEL);
    anna.slash("tournament enter", cup()).await.says("You are entered");
    secretary.slash("tournament add", json!({ "tournament": "spring cup", "member": "2" })).await;
    secretary.slash("tournament start", cup()).await;

    club.post("round 1 of 2").await;
    let games = club.run(&["tournament", "show", "Spring Cup"]).await["games"].take();
    assert_eq!([&games[0]["austrian"], &games[1]["game"]], [&json!("discord:1"), &json!(null)]);
    let first = games[0]["game"].as_str().unwrap();
    let invitation = club.post(club.lines(first).await[0]["commitment"].as_str().unwrap()).await;
    for player in [&anna, &bruno] {
        player.accept(&invitation, "viva Verdi").await;
    }
    club.run(&["moderate", first, "forfeit", "italian", "--reason", "Absent."]).await;
    club.post("round 2 of 2").await;
    bruno.slash("tournament withdraw", cup()).await;
    let last = club.post("Spring Cup is over").await;
    assert!(last.says("2 of 2").pinged().is_empty());
    club.home.write("cup.tar.gz", last.file(".tar.gz"));
    assert_eq!(club.run(&["verify", "cup.tar.gz"]).await["standings"][0]["points"], 2.0);
    bruno.slash("tournament archive", cup()).await.file(".tar.gz");
    bruno.slash("results", json!({ "against": "1" })).await.says("0 won, 0 drawn, 1 lost");
    bruno.ask("standings").await.says("of 2 members");

    club.discord.world().channels.insert(201, Channel { server: 200, ..Channel::default() });
    let outsider = Member::new(&club.discord, 3, 200, 201);
    outsider.ask("standings").await.says("no members");
    outsider.slash("tournament show", cup()).await.says("no tournament");
    outsider.slash("results", json!({ "member": "1" })).await.says("no games here");
}
