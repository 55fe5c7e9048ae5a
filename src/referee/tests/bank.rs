//! Games begin on Monday 3 June 2030 at noon UTC, with three days for a turn.

use super::deadlines::due;
use super::*;

const DAY: SignedDuration = SignedDuration::from_hours(24);

pub fn with_bank(days: i32) -> Terms {
    Terms { bank: DAY * days, ..Terms::default() }
}

pub async fn hours_saved(room: &TestClub, game: &str) -> [i64; 2] {
    let state = room.state(game).await;
    Seat::BOTH.map(|seat| state.in_bank(seat).as_hours())
}

async fn ends_turn_after(room: &TestClub, game: &str, seat: Seat, hours: i64) {
    room.letters().await;
    room.pass_hours(hours).await;
    room.letters().await;
    room.accepted(game, seat, "done").await;
}

#[tokio::test]
async fn unused_time_is_saved_up_to_the_limit_and_spent_before_a_player_is_late() {
    let room = TestClub::new(Club { terms: with_bank(3), ..Club::default() }).await;
    let game = room.invite(registry::bundled("tabletop-1848").unwrap()).await;
    has(&room.told(&players()[A]).await, "saved in its bank, up to 3 days");
    for seat in Seat::BOTH {
        room.accepted(&game, seat, "join some words").await;
    }
    let first = room.state(&game).await.to_move().unwrap();
    ends_turn_after(&room, &game, first, 24).await;
    ends_turn_after(&room, &game, first.other(), 72).await;
    let told = room.told(&players()[first]).await;
    has(&told, "due by Wednesday 12 June, 12:00 UTC. In the bank: 2 days for you, and nothing for");
    ends_turn_after(&room, &game, first, 1).await;
    assert_eq!(hours_saved(&room, &game).await[first], 72);

    ends_turn_after(&room, &game, first.other(), 0).await;
    room.letters().await;
    room.pass_hours(100).await;
    assert!(room.letters().await.is_empty());
    has(&room.accepted(&game, first, "status").await, "44 hours for you");
    room.accepted(&game, first, "done").await;
    assert_eq!(hours_saved(&room, &game).await[first], 44);
}

#[tokio::test]
async fn a_game_with_no_bank_saves_nothing_and_says_nothing_of_one() {
    let (room, game) = begun().await;
    assert!(!room.accepted(&game, A, "done").await.contains("bank"));
    assert_eq!(hours_saved(&room, &game).await, [0, 0]);
}

#[tokio::test]
async fn a_turn_that_is_taken_back_pays_in_once_and_for_all_its_time() {
    let (room, game) = begun_on(with_bank(30)).await;
    for _ in 0..3 {
        ends_turn_after(&room, &game, A, 10).await;
        room.accepted(&game, A, "undo").await;
        assert_eq!(hours_saved(&room, &game).await, [0, 0]);
    }
    assert_eq!(due(&room, &game).await, "2030-06-06T12:00:00Z");
    ends_turn_after(&room, &game, A, 10).await;
    assert_eq!(hours_saved(&room, &game).await, [32, 0]);
}

#[tokio::test]
async fn a_turn_that_is_played_again_after_a_rollback_does_not_pay_again() {
    let (room, game) = begun_on(with_bank(30)).await;
    ends_turn_after(&room, &game, A, 2).await;
    for _ in 0..2 {
        room.letters().await;
        room.pass_hours(20).await;
        room.moderate(&game, ModeratorAction::Rollback(None)).await.unwrap();
        ends_turn_after(&room, &game, A, 0).await;
    }
    ends_turn_after(&room, &game, B, 0).await;
    assert_eq!(hours_saved(&room, &game).await, [70, 32]);
}

#[tokio::test]
async fn an_extension_is_not_saved_and_does_not_refill_the_bank() {
    let (room, game) = begun_on(with_bank(30)).await;
    room.moderate(&game, ModeratorAction::Extend(DAY * 10)).await.unwrap();
    ends_turn_after(&room, &game, A, 48).await;
    ends_turn_after(&room, &game, B, 72).await;
    assert_eq!(hours_saved(&room, &game).await, [24, 0]);
    room.moderate(&game, ModeratorAction::Extend(DAY * 10)).await.unwrap();
    ends_turn_after(&room, &game, A, 120).await;
    assert_eq!(hours_saved(&room, &game).await, [0, 0]);
}
