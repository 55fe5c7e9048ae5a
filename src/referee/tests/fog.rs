//! A double-blind game, from its record to its end.

use super::*;
use crate::computer::Effort;
use crate::game::record::Entry;
use crate::game::{Record, verify};
use crate::rules::Audience;
use serde_json::{Value, json};

const UNSEEN: &str = "march Rearguard to 0425 staff";

/// The Italians are on move.
async fn under_way() -> (TestClub, String) {
    let room = TestClub::new(Club::default()).await;
    let game = room.begin(misty_valley()).await;
    room.accepted(&game, A, "march V to 0305 staff; done").await;
    room.letters().await;
    (room, game)
}

/// With its signatures stripped and its hashes made right, as a forger would leave it.
fn forged(record: &str, forge: impl FnOnce(&mut Vec<Value>)) -> Result<bool, String> {
    let mut lines: Vec<Value> =
        record.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    forge(&mut lines);
    let (mut text, mut prev) = (String::new(), None);
    for mut line in lines {
        let fields = line.as_object_mut().unwrap();
        fields.retain(|key, _| !["sig", "host_key"].contains(&key.as_str()));
        fields.extend(prev.map(|seal: Hash| ("prev".to_owned(), json!(seal))));
        prev = Some(Hash::of(line.to_string()));
        text += &format!("{line}\n");
    }
    let record = Record::read(&text);
    verify(&record, registry::recorded, None).map(|it| it.rules_wait).map_err(|it| it.to_string())
}

#[tokio::test]
async fn the_record_hides_orders_and_purposes_until_the_end() {
    let (room, game) = under_way().await;
    has(&room.accepted(&game, B, &format!("{UNSEEN}; done")).await, UNSEEN);
    let record = room.verified(&game).await;
    let (first, rest) = record.split_once('\n').unwrap();
    assert!(first.contains(r#""format":2"#) && first.contains(r#""fog":true"#));
    for secret in ["Rearguard", r#""text""#, r#""for""#, r#""0425""#, r#""march""#] {
        assert!(!rest.contains(secret), "{secret}");
    }
    assert_eq!(forged(&record, |_| ()), Ok(true));

    room.accepted(&game, A, "resign").await;
    assert_eq!(forged(&room.verified(&game).await, |_| ()), Ok(false));
    let log = room.referee.log(&game, Audience::Public).await.unwrap();
    has(&crate::report::plain(&log, usize::MAX), "Rearguard");
}

#[tokio::test]
async fn before_the_end_a_forger_is_held_to_the_dice_and_the_turn_order() {
    let (room, game) = under_way().await;
    room.accepted(&game, B, UNSEEN).await;
    room.accepted(&game, A, "draw").await;
    let record = room.verified(&game).await;
    let why = |forge: fn(&mut Vec<Value>)| forged(&record, forge).unwrap_err();
    has(&why(|lines| lines[3]["side"] = "austrian".into()), "out of its turn");
    has(&why(|lines| lines[3]["throws"][0]["values"][0] = 7.into()), "its link gives");
    has(&why(|lines| lines[3]["hidden"] = "bWFyY2g=".into()), "not in the form");
    has(&why(|lines| lines[3]["text"] = "done".into()), "either `text`");
    has(&why(|lines| lines[0]["format"] = 1.into()), "format 2");
}

#[tokio::test]
async fn after_the_end_a_changed_order_or_public_event_is_found() {
    let (room, game) = under_way().await;
    room.accepted(&game, B, UNSEEN).await;
    room.accepted(&game, B, "resign").await;
    let record = room.verified(&game).await;
    let why = |forge: fn(&mut Vec<Value>)| forged(&record, forge).unwrap_err();
    has(&why(|lines| lines[3]["nonce"] = "0".repeat(32).into()), "line 4");
    has(&why(|lines| lines[2]["events"] = json!([])), "line 3");
}

#[tokio::test]
async fn a_side_is_sent_nothing_for_a_message_that_it_saw_nothing_of() {
    let (room, game) = under_way().await;
    let [austrian, _] = players();
    room.accepted(&game, B, UNSEEN).await;
    assert_eq!(room.told(&austrian).await, "");
    room.accepted(&game, B, "march Guard to Goito staff").await;
    let told = room.told(&austrian).await;
    assert!(told.contains("Goito") && !told.contains("Guard") && !told.contains("0425"), "{told}");
}

#[tokio::test]
async fn a_look_cannot_be_taken_back_without_consent_though_it_threw_no_die() {
    let (room, game) = under_way().await;
    let rollbacks = async || {
        let text = room.verified(&game).await;
        Record::read(&text)
            .lines
            .iter()
            .filter(|it| matches!(it.0.entry, Entry::Rollback(_)))
            .count()
    };
    room.accepted(&game, B, "detach Cuneo").await;
    room.accepted(&game, B, "undo").await;
    assert_eq!(rollbacks().await, 1);
    room.accepted(&game, B, "scout 0305").await;
    room.accepted(&game, B, "undo").await;
    assert_eq!(rollbacks().await, 1);
    assert!(!room.accepted(&game, A, "agree undo").await.contains("scout 0305"));
    assert_eq!(rollbacks().await, 2);
    room.accepted(&game, B, "done").await;
    room.accepted(&game, B, "undo").await;
    assert_eq!(rollbacks().await, 2);
    room.accepted(&game, B, "resign").await;
    room.verified(&game).await;
}

#[tokio::test]
async fn a_moderator_sees_no_orders_and_a_hosts_look_is_recorded() {
    let (room, game) = under_way().await;
    room.accepted(&game, B, UNSEEN).await;
    let review = words(&room.referee.review(&game).await.unwrap());
    assert!(review.contains("(hidden orders)") && !review.contains("0425"), "{review}");
    room.letters().await;
    room.referee.look_through_fog(&game, Some("italian"), "a dispute").await.unwrap();
    has(&room.told(&players()[1]).await, "secret map of the Italians");
    has(&room.verified(&game).await, "look_at");
}

#[tokio::test]
async fn a_deadline_passes_a_turn_and_the_computer_takes_over_a_seat() {
    let terms = Terms { on_expiry: Expiry::Pass, ..Terms::default() };
    let room = TestClub::new(Club { terms, ..Club::default() }).await;
    let game = room.begin(misty_valley()).await;
    room.pass_hours(90).await;
    assert_eq!(room.state(&game).await.to_move(), Some(B));
    let computer =
        ModeratorAction::Replace { side: "italian".into(), player: Player::Computer(Effort::EASY) };
    room.moderate(&game, computer).await.unwrap();
    room.referee.play_computer(&game).await.unwrap();
    assert_eq!(room.state(&game).await.to_move(), Some(A));
    room.accepted(&game, A, "resign").await;
    has(&room.verified(&game).await, r#""via":"computer""#);
}

#[tokio::test]
async fn a_restore_catches_up_from_a_players_copy_of_a_hidden_record() {
    let ((old, game), folder) = (under_way().await, tempfile::tempdir().unwrap());
    let backup = folder.path().join("backup");
    crate::backup::write(&old.referee.store, &backup).await.unwrap();
    old.accepted(&game, B, &format!("{UNSEEN}; done")).await;
    let (copy, room) = (old.verified(&game).await, TestClub::new(Club::default()).await);
    crate::backup::restore(&room.referee, &backup, &[("copy".to_owned(), copy)]).await.unwrap();
    let whole = async |club: &TestClub| club.state(&game).await.game.position(Audience::Umpire);
    assert_eq!(whole(&room).await, whole(&old).await);
    room.accepted(&game, A, "resign").await;
    room.verified(&game).await;
}

#[tokio::test]
async fn the_computer_lets_nobody_scout_for_free() {
    let (room, [person, _]) = (TestClub::new(Club::default()).await, players());
    let seats = [Player::Person(person), Player::Computer(Effort::EASY)];
    let game = room.create(NewGame::new(misty_valley(), seats, Terms::default())).await;
    room.accepted(&game, A, "join some words").await;
    room.accepted(&game, A, "draw").await;
    has(&room.accepted(&game, A, "undo").await, "rolled back");
    room.accepted(&game, A, "march V to 0305 staff").await;
    has(&room.refused(&game, A, "undo").await, "agrees to no undo");
    room.accepted(&game, A, "done").await;
    room.referee.play_computers().await;
    has(&room.refused(&game, A, "undo").await, "agrees to no undo");
}

#[tokio::test]
async fn only_a_double_blind_game_offers_scout_to_one_who_mistypes() {
    let room = TestClub::new(Club::default()).await;
    for (scenario, is_offered) in [(misty_valley(), true), (goito(), false)] {
        let game = room.begin(scenario).await;
        for typed in ["xyzzy", "scoot 0305"] {
            let refusal = room.refused(&game, A, typed).await;
            assert_eq!(refusal.contains("scout"), is_offered, "{refusal}");
        }
    }
}
