//! Games begin on Monday 3 June 2030 at noon UTC, with three days for a turn.

use super::deadlines::{due, on_expiry};
use super::*;
use jiff::tz::TimeZone;

pub async fn call(room: &TestClub, scope: &str, when: &str) -> anyhow::Result<()> {
    let mut tx = room.referee.store.begin().await?;
    room.referee.call_holiday(&mut tx, scope, when, &TimeZone::UTC).await?;
    tx.commit().await
}

pub async fn call_off(room: &TestClub, scope: &str) -> bool {
    let mut tx = room.referee.store.begin().await.unwrap();
    let was_any = room.referee.call_off_holidays(&mut tx, scope).await.unwrap();
    tx.commit().await.unwrap();
    was_any
}

#[tokio::test]
async fn a_holiday_stops_every_clock_and_both_players_are_told_once() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    call(&room, "", "from 5 June to 14 June").await.unwrap();
    // A message that comes before the next look at the clocks must not swallow the news.
    room.accepted(&game, A, "status").await;
    room.letters().await;
    room.pass_hours(1).await;
    let letters = room.letters().await;
    assert_eq!(letters.len(), 2);
    for (_, letter) in &letters {
        has(&words(letter), "from Wednesday 5 June, 00:00 UTC until Friday 14 June, 23:59 UTC");
        has(&words(letter), "is due by Sunday 16 June, 11:59 UTC");
    }
    room.pass_hours(240).await;
    assert!(room.letters().await.is_empty());

    let later = room.begin(goito()).await;
    let report = room.accepted(&later, A, "status").await;
    has(&report, "The club is on holiday, and no clock runs until Friday 14 June, 23:59 UTC");
    assert_eq!(due(&room, &later).await, "2030-06-17T23:59:00Z");
    room.letters().await;
    room.pass_hours(48).await;
    assert!(!room.accepted(&later, A, "status").await.contains("holiday"));
}

#[tokio::test]
async fn a_holiday_and_an_absence_that_overlap_count_once() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "away until 10 June").await;
    call(&room, "", "from 8 June to 12 June").await.unwrap();
    call(&room, "", "from 11 June to 13 June").await.unwrap();
    assert_eq!(due(&room, &game).await, "2030-06-16T23:59:00Z");
    has(&room.accepted(&game, B, "status").await, "8 June, 00:00 UTC until Thursday 13 June");
}

#[tokio::test]
async fn a_late_player_keeps_their_grace_and_is_warned_again_afterwards() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.pass_hours(80).await;
    room.letters().await;
    call(&room, "", "for 100 hours").await.unwrap();
    room.referee.tell_of_holidays().await.unwrap();
    has(&room.told(&players()[A]).await, "Its grace now runs out on Tuesday 11 June, 04:00 UTC");
    room.pass_hours(100).await;
    has(&room.told(&players()[A]).await, "If it has not come by Tuesday 11 June, 04:00 UTC");
    assert_eq!(room.referee.late("").await.unwrap()[0].by.as_hours(), 8);
    room.pass_hours(4).await;
    assert!(room.state(&game).await.is_over());
}

#[tokio::test]
async fn a_holiday_that_is_called_off_still_runs_for_a_day() {
    let (room, game) = begun().await;
    assert!(!call_off(&room, "").await);
    call(&room, "", "for 20 days").await.unwrap();
    call(&room, "", "from 1 August to 9 August").await.unwrap();
    room.pass_hours(48).await;
    room.letters().await;
    assert!(call_off(&room, "").await);
    room.pass_hours(0).await;
    let told = room.told(&players()[A]).await;
    has(&told, "cut short. The club is on holiday, and no clock runs until Thursday 6 June, 12:00");
    assert!(!told.contains("August"));
    assert_eq!(due(&room, &game).await, "2030-06-09T12:00:00Z");
}

#[tokio::test]
async fn a_servers_holiday_stops_only_its_own_games_and_it_cannot_end_the_clubs() {
    let (room, by_mail) = begun().await;
    let new = NewGame::new(goito(), players().map(Player::Person), Terms::default());
    let on_server = room.create(NewGame { scope: "7".into(), ..new }).await;
    for seat in Seat::BOTH {
        room.accepted(&on_server, seat, "join some words").await;
    }
    room.letters().await;
    call(&room, "7", "for 50 hours").await.unwrap();
    call(&room, "8", "for 500 hours").await.unwrap();
    room.pass_hours(0).await;
    assert!(room.letters().await.iter().all(|(_, it)| it.game.as_ref() == Some(&on_server)));
    assert_eq!(due(&room, &by_mail).await, "2030-06-06T12:00:00Z");
    assert_eq!(due(&room, &on_server).await, "2030-06-08T14:00:00Z");

    call(&room, "", "for 100 hours").await.unwrap();
    call_off(&room, "7").await;
    assert_eq!(due(&room, &on_server).await, "2030-06-10T16:00:00Z");
}

#[tokio::test]
async fn a_doubtful_or_overlong_holiday_is_refused() {
    let (room, _) = begun().await;
    for (when, why) in [
        ("until 07/08/2030", "only one way"),
        ("until 2 June", "would end on 2 June 2031"),
        ("from 9 July 2030 to 2 July 2030", "holiday would end before it began"),
        ("soon", "\"holiday for 7 days\""),
    ] {
        has(&call(&room, "", when).await.unwrap_err().to_string(), why);
    }
}

#[tokio::test]
async fn a_restore_keeps_a_holiday_that_was_called_after_the_backup() {
    let ((room, game), folder) = (begun().await, tempfile::tempdir().unwrap());
    let backup = folder.path().join("backup");
    crate::backup::write(&room.referee.store, &backup).await.unwrap();
    call(&room, "", "for 50 hours").await.unwrap();
    crate::backup::restore(&room.referee, &backup, &[]).await.unwrap();
    room.letters().await;
    assert_eq!(due(&room, &game).await, "2030-06-08T14:00:00Z");
}

#[tokio::test]
async fn the_late_are_listed_latest_first_by_the_time_that_has_counted() {
    let (room, first) = begun().await;
    room.pass_hours(20).await;
    let second = room.begin(goito()).await;
    assert!(room.referee.late("").await.unwrap().is_empty());
    for hours in [60, 15] {
        room.pass_hours(hours).await;
        room.letters().await;
    }
    let listed = async |scope| {
        let late = room.referee.late(scope).await.unwrap().into_iter();
        late.map(|it| (it.game, it.by.as_hours(), it.expired)).collect::<Vec<_>>()
    };
    let expected = [(first, 23, true), (second, 3, false)];
    assert_eq!(listed("").await, expected);
    room.skip(SignedDuration::from_hours(500));
    assert_eq!(listed("").await, expected);
    assert!(listed("7").await.is_empty());
}
