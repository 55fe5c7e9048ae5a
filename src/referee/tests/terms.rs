//! A moderator changes the terms. Games begin on Monday 3 June 2030 at noon UTC.

use super::bank::{hours_saved, with_bank};
use super::deadlines::{due, on_expiry};
use super::*;

async fn amend(room: &TestClub, game: &str, terms: &str) -> anyhow::Result<()> {
    room.moderate(game, ModeratorAction::Terms(Amendment::read(terms).unwrap())).await
}

#[tokio::test]
async fn new_terms_are_told_and_recorded_as_an_act_that_the_first_release_knows() {
    let (room, game) = begun().await;
    amend(&room, &game, "deadline 5 days, bank 1 week, grace 12 hours").await.unwrap();
    let told = room.told(&players()[B]).await;
    has(&told, "The terms of time are changed, by The secretary");
    has(&told, "Each side now has 5 days for a turn and 12 hours of grace");
    has(&told, "due by Saturday 8 June, 12:00 UTC");
    let record = room.verified(&game).await;
    has(&record, r#""act":"extend""#);
    has(&record, r#""terms":"deadline 5 days, bank 7 days""#);
    room.accepted(&game, A, "done").await;
    assert_eq!(hours_saved(&room, &game).await, [120, 0]);

    for (terms, why) in [("bank 7 days", "has those"), ("deadline none, bank 8 days", "no time")] {
        has(&amend(&room, &game, terms).await.unwrap_err().to_string(), why);
    }
}

#[tokio::test]
async fn a_shorter_turn_begins_with_the_next_and_a_lower_limit_trims_the_bank() {
    let (room, game) = begun_on(with_bank(7)).await;
    room.accepted(&game, A, "done").await;
    room.accepted(&game, B, "done").await;
    room.letters().await;
    amend(&room, &game, "deadline 1 day, bank 2 days").await.unwrap();
    assert_eq!(due(&room, &game).await, "2030-06-09T12:00:00Z");
    room.letters().await;
    room.pass_hours(72).await;
    room.accepted(&game, A, "done").await;
    assert_eq!(hours_saved(&room, &game).await, [48, 48]);
    assert_eq!(due(&room, &game).await, "2030-06-09T12:00:00Z");
}

#[tokio::test]
async fn a_harder_penalty_gives_a_late_player_a_day_from_when_they_are_told() {
    for hours_gone in [80, 200] {
        let (room, game) = begun().await;
        room.pass_hours(hours_gone).await;
        room.letters().await;
        amend(&room, &game, "grace none, on expiry forfeit").await.unwrap();
        room.pass_hours(100).await;
        room.letters().await;
        room.pass_hours(23).await;
        room.letters().await;
        assert!(!room.state(&game).await.is_over());
        room.pass_hours(1).await;
        assert!(room.state(&game).await.is_over());
    }
}

#[tokio::test]
async fn deadlines_can_be_dropped_and_brought_back() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    amend(&room, &game, "deadline none").await.unwrap();
    has(&room.told(&players()[A]).await, "The game now has no deadlines");
    room.pass_hours(240).await;
    amend(&room, &game, "deadline 2 days").await.unwrap();
    room.letters().await;
    assert_eq!(due(&room, &game).await, "2030-06-15T12:00:00Z");
}

#[tokio::test]
async fn an_allowance_lowered_below_what_is_used_leaves_none() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "away for 10 days").await;
    amend(&room, &game, "away 2 days").await.unwrap();
    has(&room.refused(&game, A, "away for 12 days").await, "You have 0 minutes of absence left");
    assert_eq!(due(&room, &game).await, "2030-06-16T23:59:00Z");
}

#[tokio::test]
async fn a_restore_takes_the_terms_from_a_players_record() {
    let ((old, game), folder) = (begun().await, tempfile::tempdir().unwrap());
    let (room, backup) = (TestClub::new(Club::default()).await, folder.path().join("backup"));
    crate::backup::write(&old.referee.store, &backup).await.unwrap();
    amend(&old, &game, "deadline 10 days").await.unwrap();
    let records = [(String::new(), old.verified(&game).await)];
    crate::backup::restore(&room.referee, &backup, &records).await.unwrap();
    room.letters().await;
    assert_eq!(due(&room, &game).await, "2030-06-13T12:00:00Z");
}
