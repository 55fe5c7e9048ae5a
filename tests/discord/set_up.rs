//! What a host meets first.

use crate::club::{Club, finish};
use crate::member::INVITED_WITH;
use crate::stand_in::Fault;
use serde_json::json;
use std::process::Command;

async fn failure(program: Command) -> String {
    let ran = finish(program).await;
    ran.expect(2, "");
    ran.out + &ran.err
}

#[tokio::test]
async fn doctor_prints_the_invite_link_with_the_least_permissions() {
    let club = Club::unserved("").await;
    let link =
        format!("client_id=900&scope=bot+applications.commands&permissions={INVITED_WITH}\"");
    assert!(club.run(&["doctor"]).await.to_string().contains(&link));
}

#[tokio::test]
async fn a_wrong_token_is_named_with_its_fix_and_never_printed() {
    let club = Club::unserved("").await;
    for command in ["doctor", "serve"] {
        let mut program = club.home.command(&[command]);
        program.env("DISCORD_TOKEN", "mistyped");
        let told = failure(program).await;
        assert!(told.contains("Reset Token") && !told.contains("mistyped"), "{told}");
    }
}

#[tokio::test]
async fn the_bot_refuses_to_start_when_the_stand_in_names_no_gateway() {
    let club = Club::unserved("").await;
    club.discord.world().faults.push(Fault { path: "/gateway", status: 500, after_acting: false });
    assert!(failure(club.home.command(&["serve"])).await.contains("named no gateway"));
}

#[tokio::test]
async fn a_process_asks_for_the_shard_that_its_settings_give_it() {
    let club = Club::open("[discord]\nshard = 0\nshards = 3").await;
    assert_eq!(club.discord.world().identified[0]["shard"], json!([0, 3]));
    let club = Club::unserved("[discord]\nshard = 3\nshards = 3").await;
    assert!(failure(club.home.command(&["serve"])).await.contains("counts from 0"));
}

#[tokio::test]
async fn every_command_is_installed_by_a_server_and_used_there() {
    let club = Club::open("").await;
    for command in club.discord.world().commands.as_array().unwrap() {
        assert_eq!([&command["integration_types"], &command["contexts"]], [&json!([0]); 2]);
    }
}

#[tokio::test]
async fn the_host_must_say_where_a_game_with_a_member_is_posted() {
    let club = Club::unserved("").await;
    let new = club.home.command(&["new", "milazzo", "--player", "bourbon=discord:1"]);
    assert!(failure(new).await.contains("--server and --channel"));
}
