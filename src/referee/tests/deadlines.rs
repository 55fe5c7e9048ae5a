//! Games begin on Monday 3 June 2030 at noon UTC.

use super::*;

pub async fn on_expiry(on_expiry: Expiry) -> (TestClub, String) {
    begun_on(Terms { on_expiry, ..Terms::default() }).await
}

pub async fn due(room: &TestClub, game: &str) -> String {
    room.referee.review(game).await.unwrap().due.map(|due| due.to_string()).unwrap_or_default()
}

#[tokio::test]
async fn a_slow_player_is_reminded_then_warned_and_then_the_moderator_is_told_once() {
    let (room, game) = begun().await;
    let austrian = &players()[A];
    room.pass_hours(47).await;
    assert!(room.letters().await.is_empty());
    room.pass_hours(1).await;
    has(&room.told(austrian).await, "A reminder: your move is due by Thursday 6 June, 12:00 UTC");
    room.pass_hours(24).await;
    has(&room.told(austrian).await, "If it has not come by Friday 7 June, 00:00 UTC");
    room.pass_hours(12).await;
    has(&room.told(&secretary()).await, "The Austrians have run out of time");
    room.pass_hours(500).await;
    assert!(room.letters().await.is_empty());
    room.accepted(&game, A, "done").await;
}

#[tokio::test]
async fn an_expired_turn_is_passed_or_forfeited_as_the_game_was_set_up() {
    let (room, game) = on_expiry(Expiry::Pass).await;
    room.pass_hours(84).await;
    assert_eq!(room.position(&game).await["to_move"], "italian");
    has(&room.verified(&game).await, "\"via\":\"deadline\"");

    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.pass_hours(83).await;
    room.letters().await;
    assert!(room.position(&game).await["winner"].is_null());
    room.pass_hours(1).await;
    has(&room.told(&players()[B]).await, "The Italians win by forfeit");
    room.verified(&game).await;
}

#[tokio::test]
async fn part_of_a_turn_buys_no_time_and_a_game_may_have_no_deadline() {
    let (room, game) = begun().await;
    room.pass_hours(24).await;
    room.accepted(&game, A, DETACH).await;
    assert_eq!(due(&room, &game).await, "2030-06-06T12:00:00Z");
    room.accepted(&game, A, "done").await;
    assert_eq!(due(&room, &game).await, "2030-06-07T12:00:00Z");

    let (room, _) = begun_on(Terms { per_turn: None, ..Terms::default() }).await;
    room.pass_hours(5000).await;
    assert!(room.letters().await.is_empty());
}

#[tokio::test]
async fn ending_a_turn_and_taking_it_back_buys_no_time() {
    let (room, game) = begun().await;
    room.pass_hours(70).await;
    room.letters().await;
    room.accepted(&game, A, "done").await;
    room.accepted(&game, A, "undo").await;
    assert_eq!(due(&room, &game).await, "2030-06-06T12:00:00Z");
}

#[tokio::test]
async fn the_bots_downtime_and_a_dead_channel_count_against_nobody() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.skip(SignedDuration::from_hours(240));
    room.app.health.beat().await.unwrap();
    assert_eq!(due(&room, &game).await, "2030-06-16T12:00:00Z");

    room.app.health.set_incoming(Channel::Mail, "imap", Err("no answer".into()));
    for _ in 0..10 {
        room.skip(SignedDuration::from_mins(3));
        room.app.health.beat().await.unwrap();
    }
    room.app.health.set_incoming(Channel::Mail, "imap", Ok(()));
    room.app.health.beat().await.unwrap();
    assert_eq!(due(&room, &game).await, "2030-06-16T12:30:00Z");
    assert!(room.letters().await.is_empty());
}

#[tokio::test]
async fn an_absence_stops_the_clock_within_the_allowance() {
    let (room, game) = begun().await;
    room.accepted(&game, B, "Away until June 10th.").await;
    has(&room.told(&players()[A]).await, "The Italians are away until Monday 10 June, 23:59 UTC");
    room.accepted(&game, A, "away for 1 day").await;
    assert_eq!(due(&room, &game).await, "2030-06-07T23:59:00Z");
    room.accepted(&game, A, "done").await;
    assert_eq!(due(&room, &game).await, "2030-06-13T23:59:00Z");

    has(&room.refused(&game, B, "away until 2030-07-10").await, "20 days of absence left");
    has(&room.refused(&game, B, "away until 07/06/2030").await, "only one way");
    has(&room.refused(&game, B, "away until 1 June 2030").await, "has passed");
}

#[tokio::test]
async fn an_absence_with_a_first_day_stops_the_clock_and_is_charged_only_from_then() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "away from 20 June to 10 July").await;
    let told = room.told(&players()[B]).await;
    has(&told, "will be away from Thursday 20 June, 00:00 UTC until Wednesday 10 July, 23:59 UTC");
    assert_eq!(due(&room, &game).await, "2030-06-06T12:00:00Z");
    has(&room.refused(&game, A, "away for 8 days").await, "7 days of absence left");

    // Another takes its place, and the first is given back.
    room.accepted(&game, A, "away from 5 June to 24 June").await;
    assert_eq!(due(&room, &game).await, "2030-06-26T11:59:00Z");
    room.letters().await;
    room.pass_hours(48).await;
    has(&room.refused(&game, A, "away until 10 June").await, "already away");
    room.accepted(&game, A, "away until 2 July").await;
    assert_eq!(due(&room, &game).await, "2030-07-04T11:59:00Z");
    room.refused(&game, A, "away from 1 August to 2 August").await;
}

#[tokio::test]
async fn a_pause_needs_both_players_and_gives_its_time_back() {
    let (room, game) = begun().await;
    room.accepted(&game, B, "pause").await;
    has(&room.told(&players()[A]).await, "send \"agree pause\"");
    room.accepted(&game, A, "agree pause").await;
    has(&room.refused(&game, A, MARCH).await, "paused");
    room.letters().await;
    room.pass_hours(240).await;
    assert!(room.letters().await.is_empty());
    room.accepted(&game, A, "resume").await;
    assert_eq!(due(&room, &game).await, "2030-06-16T12:00:00Z");
    room.verified(&game).await;
}

#[tokio::test]
async fn times_are_told_in_the_readers_own_zone() {
    let (room, game) = begun().await;
    let sender = Sender::Code { code: room.code(&game, A).await, from: players()[A].clone() };
    let request = Request { offset: Some(-5 * 3600), ..Request::new("1", sender, "status") };
    has(&words(&room.referee.submit(&request).await.unwrap().letter), "6 June, 07:00 UTC-05:00");
    has(&room.accepted(&game, A, "zone rome").await, "6 June, 14:00 CEST");
    has(&room.accepted(&game, B, "status").await, "6 June, 12:00 UTC");
    has(&room.accepted(&game, B, "zone GMT-1").await, "6 June, 11:00 UTC-01:00");
    let next = room.begin(goito()).await;
    has(&room.accepted(&next, A, "status").await, "6 June, 14:00 CEST");
}

#[test]
fn a_length_of_time_is_read_as_people_write_it() {
    for typed in ["3 days", "3d", "72 Hours", "72h."] {
        assert_eq!(span(typed), Ok(Some(SignedDuration::from_hours(72))), "{typed}");
    }
    assert_eq!(span("None"), Ok(None));
    for typed in ["3", "-2d", "soon", "400 days", ""] {
        assert!(span(typed).is_err(), "{typed}");
    }
}

/// Another process on the same database.
fn colleague(room: &TestClub) -> Arc<App> {
    let mut other =
        Referee::new(room.referee.store.clone(), Templates::bundled(), room.referee.club.clone());
    other.time = Arc::clone(&room.referee.time);
    App::new(other)
}

#[tokio::test]
async fn two_processes_sound_an_alarm_once_and_a_link_that_is_down_for_one_stops_both() {
    let (room, game) = begun().await;
    let other = colleague(&room);
    other.health.set_incoming(Channel::Mail, "imap", Err("no answer".into()));
    for _ in 0..10 {
        room.skip(SignedDuration::from_mins(1));
        other.health.beat().await.unwrap();
        room.app.health.beat().await.unwrap();
    }
    other.health.set_incoming(Channel::Mail, "imap", Ok(()));
    other.health.beat().await.unwrap();
    assert_eq!(due(&room, &game).await, "2030-06-06T12:10:00Z");

    room.pass_hours(47).await;
    for _ in 0..20 {
        room.skip(SignedDuration::from_mins(4));
        tokio::try_join!(room.app.health.beat(), other.health.beat()).unwrap();
    }
    assert_eq!(room.letters().await.len(), 1);
}

#[tokio::test]
async fn a_claim_passes_to_another_process_only_when_it_has_run_out() {
    let (room, term) = (TestClub::new(Club::default()).await, std::time::Duration::from_secs(9));
    let other = colleague(&room);
    for _ in 0..2 {
        assert!(room.app.leases.take("mailbox", term).await);
        room.skip(SignedDuration::from_secs(8));
        assert!(!other.leases.take("mailbox", term).await);
    }
    room.skip(SignedDuration::from_secs(1));
    assert!(other.leases.take("mailbox", term).await);
    assert!(!room.app.leases.take("mailbox", term).await);
}

#[tokio::test]
async fn more_time_given_during_a_pause_does_not_count_the_pause_twice() {
    let (room, game) = begun().await;
    room.pass_hours(48).await;
    room.moderate(&game, ModeratorAction::Pause).await.unwrap();
    room.letters().await;
    room.pass_hours(240).await;
    room.moderate(&game, ModeratorAction::Extend(SignedDuration::from_hours(24))).await.unwrap();
    room.accepted(&game, A, "away for 1 day").await;
    room.moderate(&game, ModeratorAction::Resume).await.unwrap();
    assert_eq!(due(&room, &game).await, "2030-06-18T23:59:00Z");
}

#[tokio::test]
async fn a_paused_game_can_be_drawn_or_resigned() {
    let (room, game) = begun().await;
    room.moderate(&game, ModeratorAction::Pause).await.unwrap();
    has(&room.refused(&game, A, "draw; done").await, "paused");
    room.accepted(&game, A, "draw").await;
    has(&room.accepted(&game, B, "resign").await, "The Italians resign");
    room.verified(&game).await;
}

async fn against_a_member() -> (TestClub, String) {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    let (side, player) = ("austrian".to_owned(), Player::Person(Account::discord("7")));
    room.moderate(&game, ModeratorAction::Replace { side, player }).await.unwrap();
    (room, game)
}

#[tokio::test]
async fn a_member_whose_game_has_no_thread_yet_loses_no_time() {
    let (room, game) = against_a_member().await;
    room.pass_hours(500).await;
    assert!(room.position(&game).await["winner"].is_null());
}

#[tokio::test]
async fn no_deadline_runs_while_a_member_is_awaited_and_a_shard_has_no_process() {
    let (room, game) = against_a_member().await;
    let tx = room.referee.store.begin().await.unwrap();
    let mut open = OpenGame::lock(&room.referee, tx, &game).await.unwrap();
    open.state.add_watcher(Account::discord("100"));
    crate::referee::send_report_again(&mut open.state, A);
    open.commit().await.unwrap();
    room.letters().await;
    let other = colleague(&room);
    let ten_minutes = async |shards: [Option<(u32, u32)>; 2]| {
        for _ in 0..10 {
            for (app, shard) in [&other, &room.app].into_iter().zip(shards) {
                crate::discord::check_shards(app, shard).await.unwrap();
                app.health.beat().await.unwrap();
            }
            room.skip(SignedDuration::from_mins(1));
        }
    };
    let both = [Some((0, 2)), Some((1, 2))];
    let mut deadlines = Vec::new();
    for shards in [[None, None], both, [None, Some((1, 2))]] {
        ten_minutes(shards).await;
        ten_minutes(both).await;
        deadlines.push(due(&room, &game).await.parse::<jiff::Timestamp>().unwrap());
    }
    let at_first = "2030-06-06T12:00:00Z".parse().unwrap();
    assert!(deadlines[0].duration_since(at_first).as_mins() >= 10);
    assert_eq!(deadlines[1], deadlines[0]);
    assert!(deadlines[2].duration_since(deadlines[1]).as_mins() >= 8);
}
