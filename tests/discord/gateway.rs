//! Staying connected, and knowing how far the players have been heard.

use crate::club::{Club, Game, set_up};
use crate::stand_in::{Fault, World};
use jiff::Timestamp;
use serde_json::json;
use sqlx::Connection;

async fn connected(club: &Club, sessions: usize, resumed: usize) {
    let so = |world: &World| (world.identified.len(), world.resumed) == (sessions, resumed);
    club.discord.until("a connection", |world| so(world).then_some(())).await;
}

#[tokio::test]
async fn a_dropped_gateway_is_resumed_at_the_address_it_gave_with_what_it_missed() {
    let club = Club::open("").await;
    let Game { players: [anna, _], .. } = club.valley().await;
    club.discord.world().drop_gateway();
    anna.order("done").await.says("carried out");
    club.discord.world().close_gateway(4000);
    connected(&club, 1, 2).await;
    club.discord.world().send_raw(json!({ "op": 7 }));
    connected(&club, 1, 3).await;
    assert_eq!(club.discord.world().connections, ["/socket", "/resume", "/resume", "/resume"]);
}

#[tokio::test]
async fn a_session_is_not_resumed_away_from_the_stand_in() {
    let mut club = Club::unserved("").await;
    // The stand-in itself, by a name that the bot was not given.
    let elsewhere = club.discord.url().replace("http://127.0.0.1", "ws://localhost") + "/resume";
    club.discord.world().resume_url = Some(elsewhere);
    club.restart().await;
    club.discord.world().drop_gateway();
    connected(&club, 1, 1).await;
    assert_eq!(club.discord.world().connections, ["/socket", "/socket"]);
}

#[tokio::test]
async fn a_session_that_discord_ends_is_logged_and_begun_anew() {
    let ended = async |end: fn(&mut World), logged: &str| {
        let club = Club::open("").await;
        club.discord.change(end);
        connected(&club, 2, 0).await;
        club.member(1).ask("help").await;
        assert!(club.log().contains(logged), "{}", club.log());
        assert_eq!(club.discord.world().connections, ["/socket", "/socket"]);
    };
    tokio::join!(
        ended(|world| world.close_gateway(4003), "code 4003"),
        ended(|world| world.send_raw(json!({ "op": 9, "d": false })), "ended the session"),
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_refusal_that_no_attempt_can_mend_is_named_and_not_tried_again() {
    let club = Club::unserved("").await;
    club.discord.world().gateway_refuses = Some(4012);
    let serving = club.home.serve();
    club.logs("code 4012: it no longer offers this version of its gateway").await;
    assert!(club.log().contains("the Discord gateway is down"));
    club.run(&["games"]).await;
    assert_eq!(read_through(&club).await, None);
    assert!(tokio::task::spawn_blocking(|| serving.stop()).await.unwrap(), "{}", club.log());
    assert_eq!(club.discord.world().connections.len(), 1);
}

#[tokio::test]
async fn a_gateway_that_keeps_closing_is_tried_after_longer_and_longer_pauses() {
    let club = Club::open("").await;
    let began = std::time::Instant::now();
    club.discord.change(|world| world.gateway_refuses = Some(4000));
    club.discord.world().close_gateway(4000);
    club.discord.until("three attempts", |it| (it.connections.len() > 3).then_some(())).await;
    // A slow machine can only lengthen this.
    assert!(began.elapsed().as_secs() >= 3);
    assert!(club.log().contains("is still down: Discord closed it with code 4000"));
}

async fn read_through(club: &Club) -> Option<Timestamp> {
    let mut sql = club.database().await;
    let mark = sqlx::query_scalar("SELECT value FROM marks WHERE name = 'read discord'");
    let mark: Option<String> = mark.fetch_optional(&mut sql).await.unwrap();
    sql.close().await.unwrap();
    mark.map(|mark| Timestamp::from_millisecond(mark.parse().unwrap()).unwrap())
}

async fn heartbeats(club: &Club, more: usize) {
    let wanted = club.discord.world().heartbeats + more;
    club.discord.until("heartbeats", |world| (world.heartbeats >= wanted).then_some(())).await;
}

async fn is_read_through(club: &Club, time: Timestamp) {
    for _ in 0..200 {
        if read_through(club).await >= Some(time) {
            return;
        }
        heartbeats(club, 1).await;
    }
    panic!("Discord is not read through {time}");
}

async fn beating_fast(settings: &str) -> Club {
    let mut club = Club::unserved(settings).await;
    club.discord.world().heartbeat_interval = Some(300);
    club.restart().await;
    club
}

#[tokio::test]
async fn a_gateway_that_acknowledges_no_heartbeat_is_left_and_shows_nothing_to_be_read() {
    let club = beating_fast("").await;
    is_read_through(&club, Timestamp::now()).await;
    club.discord.world().ignores_heartbeats = true;
    let deaf = Timestamp::now();
    club.discord.until("two more connections", |it| (it.resumed >= 2).then_some(())).await;
    assert!(club.log().contains("a heartbeat was not acknowledged"));
    assert!(read_through(&club).await <= Some(deaf));
    club.discord.world().ignores_heartbeats = false;
    is_read_through(&club, Timestamp::now()).await;
}

#[tokio::test]
async fn discord_is_read_only_as_far_as_every_shard_has_heard() {
    let club = beating_fast("[discord]\nshards = 2\nshard = 0").await;
    heartbeats(&club, 3).await;
    assert_eq!(read_through(&club).await, None);

    let settings = club.home.read("settings.toml").replace("shard = 0", "shard = 1");
    let shared = club.path("games.db").display().to_string();
    let second = set_up(&club.discord, &settings.replace("games.db", &shared));
    let serving = second.serve();
    is_read_through(&club, Timestamp::now()).await;
    drop(serving);
    let killed = Timestamp::now();
    heartbeats(&club, 4).await;
    assert!(read_through(&club).await <= Some(killed));
}

#[tokio::test]
async fn discord_is_not_read_past_a_command_that_the_api_would_not_let_the_bot_take() {
    let club = beating_fast("").await;
    let anna = club.member(1);
    club.discord.change(|world| {
        let fault = |_| Fault { path: "/callback", status: 503, after_acting: false };
        world.faults.extend((0..5).map(fault));
        world.pace.stalled.push("/users/@me".to_owned());
    });
    anna.send(&anna.command("help", json!({}), None));
    club.logs("answering on Discord is down").await;
    let failed = Timestamp::now();
    heartbeats(&club, 3).await;
    assert!(read_through(&club).await < Some(failed));
    club.discord.change(|world| world.pace.stalled.clear());
    is_read_through(&club, Timestamp::now()).await;
    assert!(club.log().contains("answering on Discord is working again"));
}
