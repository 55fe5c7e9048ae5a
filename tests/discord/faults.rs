//! What goes wrong between the bot and Discord, and loses no turn.

use crate::against_mail::letter;
use crate::club::{CHANNEL, Club, Game, SERVER};
use crate::stand_in::{Channel, Fault, Message};
use serde_json::json;

fn fail(club: &Club, path: &'static str, status: u16, after_acting: bool) {
    club.discord.world().faults.push(Fault { path, status, after_acting });
}

fn times_posted(club: &Club, report: &Message) -> usize {
    club.discord.world().posts.iter().filter(|post| post.text() == report.text()).count()
}

#[tokio::test]
async fn an_interaction_delivered_twice_acts_once_even_across_a_restart() {
    let mut club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    let orders = anna.command("orders", json!({ "text": "done" }), None);
    anna.send(&orders);
    anna.answer(anna.send(&orders)).await.says("carried out");
    bruno.order("done").await;
    let challenge = json!({ "scenario": "milazzo", "side": "bourbon" });
    let challenge = anna.at(CHANNEL).command("challenge", challenge, None);
    anna.answer(anna.send(&challenge)).await;
    club.post("open to anyone").await;

    club.restart().await;
    for repeated in [orders, challenge] {
        // Discord has forgotten its acknowledgement, so only the bot's own memory is left.
        club.discord
            .world()
            .exchanges
            .values_mut()
            .for_each(|it| (it.response, it.edits) = (None, 0));
        anna.answer(anna.send(&repeated)).await.says("done already");
    }
    assert_eq!(club.lines(&id).await.len(), 4);
    assert_eq!(club.run(&["games"]).await.as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn reports_outlast_a_429_and_a_5xx_and_arrive_once_and_in_order() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    club.discord.world().pace.bar("/channels", 1);
    fail(&club, "/channels", 502, true);
    fail(&club, "/callback", 500, true);
    club.discord.world().pace.bar("/webhooks", 1);
    fail(&club, "/webhooks", 503, false);
    anna.order("done").await.says("carried out");
    bruno.order("done").await.says("carried out");
    club.report(&id).await;
    let world = club.discord.world();
    let reports = world.posts.iter().filter(|post| post.channel == thread).map(Message::text);
    let lines: Vec<_> =
        reports.filter_map(|text| text.rsplit_once(", line ")?.1.chars().next()).collect();
    assert_eq!(lines, ['2', '3', '4']);
    assert!(world.faults.is_empty());
}

#[tokio::test]
async fn a_report_that_waits_when_the_bot_is_killed_goes_after_the_restart() {
    let mut club = Club::open("").await;
    let Game { id, players: [anna, _], .. } = club.valley().await;
    club.discord.world().outage = true;
    anna.order("done").await;
    club.discord.until("a failed post", |world| (world.turned_away > 0).then_some(())).await;
    anna.ask("status").await;
    club.kill();
    club.discord.world().outage = false;
    club.restart().await;
    assert_eq!(times_posted(&club, &club.report(&id).await), 1);
}

#[tokio::test]
async fn orders_stand_and_are_reported_when_their_token_has_expired() {
    let club = Club::open("").await;
    let Game { players: [anna, bruno], .. } = club.valley().await;
    let orders = anna.command("orders", json!({ "text": "done" }), None);
    club.discord.world().exchanges.values_mut().for_each(|exchange| exchange.expired = true);
    anna.send(&orders);
    club.discord.until("the refused edit", |world| (world.turned_away > 0).then_some(())).await;
    bruno
        .press(&club.post("Italians are on move").await, "Take my turn")
        .await
        .says("your orders?");
}

#[tokio::test]
async fn a_thread_whose_making_seemed_to_fail_is_not_made_again() {
    let club = Club::open("").await;
    fail(&club, "/channels/101/threads", 502, true);
    let Game { thread, .. } = club.valley().await;
    let world = club.discord.world();
    let threads = world.channels.iter().filter(|(_, channel)| channel.parent.is_some());
    assert_eq!(threads.map(|(id, _)| *id).collect::<Vec<_>>(), [thread]);
    assert!(world.faults.is_empty());
}

#[tokio::test]
async fn a_members_thread_of_the_same_name_is_not_taken_for_the_games() {
    let club = Club::open("").await;
    let Game { id, players: [anna, _], thread } = club.valley().await;
    let own = club.discord.world().channels.remove(&thread).unwrap();
    club.discord.world().channels.insert(555, Channel { owner: Some(3), ..own });
    anna.at(CHANNEL).order("done").await;
    assert!(club.report(&id).await.channel > thread);
}

#[tokio::test]
async fn answers_and_reports_go_without_their_files_where_uploads_are_limited() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    let desk = anna.ask("turn").await;
    desk.file("map.png");
    club.discord.world().uploads_limited = true;
    // The old picture would show another draft.
    let desk = anna.pick(&desk, "End the turn").await;
    assert!(desk.says("would not take this message's picture").files.is_empty());
    anna.press(&desk, "Confirm").await.says("carried out");
    let report = club.report(&id).await;
    assert_eq!(report.says("would not take").pinged(), [bruno.id]);
    assert!(club.log().contains("uploads has been limited"));
}

#[tokio::test]
async fn an_archived_thread_is_reopened_and_a_locked_or_deleted_one_replaced() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], thread } = club.valley().await;
    club.discord.world().channels.get_mut(&thread).unwrap().archived = true;
    anna.at(CHANNEL).ask("thread").await.says(&format!("<#{thread}>"));
    club.discord
        .until("the thread", |world| (!world.channels[&thread].archived).then_some(()))
        .await;

    club.discord.world().channels.get_mut(&thread).unwrap().locked = true;
    anna.at(CHANNEL).order("done").await;
    let second = club.report(&id).await.channel;
    assert_ne!(second, thread);
    assert_eq!(club.post("was deleted or locked").await.channel, second);
    assert!(club.log().contains("was deleted or locked"));

    club.discord.world().channels.remove(&second);
    let deleted =
        json!({ "id": second.to_string(), "guild_id": "100", "parent_id": "101", "type": 11 });
    club.discord.world().dispatch("THREAD_DELETE", deleted);
    let in_third = |post: &&Message| post.channel > second && post.text().contains("Seal");
    let report =
        club.discord.until("a third thread", |it| it.posts.iter().find(in_third).cloned()).await;
    bruno.at(report.channel).press(&report, "Take my turn").await.says("your orders?");
}

#[tokio::test]
async fn a_missing_permission_is_told_to_host_and_players_and_the_reports_follow_once_it_is_given()
{
    let club = Club::open("host = \"host@example.org\"").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    club.discord.world().channels.get_mut(&CHANNEL).unwrap().forbidden = true;
    anna.order("done").await;
    let told =
        |post: &Message| post.channel == bruno.id && post.text().contains("lacks a permission");
    club.discord.until("a direct message", |it| it.posts.iter().any(told).then_some(())).await;
    assert!(club.log().contains("lacks a permission"));
    letter(&club, "host@example.org", "lacks a permission").await;
    bruno.order("done").await.says("carried out").says("cannot be posted");

    club.discord.world().channels.get_mut(&CHANNEL).unwrap().forbidden = false;
    anna.ask("status").await;
    club.report(&id).await;
    club.post("Italians are on move").await;
    assert!(!anna.ask("status").await.text().contains("cannot be posted"));
}

#[tokio::test]
async fn a_game_whose_channel_is_gone_moves_to_another_with_direct_messages_closed() {
    let club = Club::open("").await;
    let Game { id, players: [anna, bruno], .. } = club.valley().await;
    club.discord.world().closed_dms = true;
    club.discord.world().channels =
        [(102, Channel { server: SERVER, ..Channel::default() })].into();
    anna.at(102).order("done").await;
    club.discord.until("an attempt to write", |it| it.channels.get(&bruno.id).map(drop)).await;
    bruno.at(102).ask("status").await.says("its channel has been deleted").says("/thread");
    club.member(3).at(102).slash("thread", json!({ "game": id })).await.says("not playing");
    bruno.at(102).ask("thread").await;
    let report = club.report(&id).await;
    assert_eq!(club.discord.world().channels[&report.channel].parent, Some(102));
}

#[cfg(unix)]
#[tokio::test]
async fn a_bot_that_is_told_to_stop_first_answers_whom_it_has_acknowledged() {
    let mut club = Club::open("").await;
    let Game { players: [anna, _], .. } = club.valley().await;
    fail(&club, "/webhooks", 503, false);
    let orders = anna.send(&anna.command("orders", json!({ "text": "done" }), None));
    club.discord.until("the deferral", |world| world.exchanges[&orders].response.clone()).await;
    assert!(club.terminate().await);
    club.discord.world().exchanges[&orders].message.says("carried out");
}
