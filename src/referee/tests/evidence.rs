//! A penalty needs evidence, and no message buys time. Games begin on Monday 3 June 2030 at noon UTC.

use super::deadlines::{due, on_expiry};
use super::*;

const HOUR: SignedDuration = SignedDuration::from_hours(1);

async fn bounce(room: &TestClub, game: &str) {
    let mut open = OpenGame::begin(&room.referee, game).await.unwrap();
    mark_unreachable(&mut open.state, &players()[A], "552 mailbox full");
    open.commit().await.unwrap();
}

/// Hours in which every letter goes at once.
async fn live(room: &TestClub, hours: i64) -> Vec<(String, Letter)> {
    let mut letters = room.letters().await;
    for _ in 0..hours {
        room.pass_hours(1).await;
        letters.extend(room.letters().await);
    }
    letters
}

#[tokio::test]
async fn nobody_forfeits_until_their_channel_has_been_read_after_the_time_ran_out() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.pass_hours(83).await;
    room.letters().await;
    room.skip(HOUR);
    room.beat(&[Channel::Discord]).await;
    assert!(!room.state(&game).await.is_over());
    assert!(room.app.health.evidence_wanted(Channel::Mail).await.unwrap().is_some());
    room.beat(&[Channel::Mail]).await;
    assert!(room.state(&game).await.is_over());
    assert!(room.app.health.evidence_wanted(Channel::Mail).await.unwrap().is_none());
}

#[tokio::test]
async fn evidence_that_is_long_in_coming_gives_back_the_time_since_the_last() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.pass_hours(24).await;
    for _ in 0..2 {
        room.skip(HOUR * 60);
        room.beat(&[]).await;
        room.letters().await;
    }
    room.beat(&[Channel::Mail]).await;
    assert_eq!(due(&room, &game).await, "2030-06-11T12:00:00Z");
}

#[tokio::test]
async fn a_report_that_has_not_gone_stops_its_readers_clock_and_no_other() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    let other = room.begin(goito()).await;
    room.accepted(&game, A, "done").await;
    room.app.health.set_outgoing("sending by mail", Err("454 Relay access denied".into()));
    room.pass_hours(84).await;
    assert!(room.state(&other).await.is_over() && !room.state(&game).await.is_over());
    has(&room.told(&secretary()).await, "has not been able to send to them");
    assert_eq!(due(&room, &game).await, "2030-06-10T00:00:00Z");
}

#[tokio::test]
async fn a_bounce_holds_the_clock_where_it_is_and_the_report_is_sent_until_it_arrives() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.pass_hours(40).await;
    bounce(&room, &game).await;
    let letters = room.letters().await;
    let to =
        |reader: &Account| words(&letters.iter().find(|(to, _)| *to == reader.address).unwrap().1);
    has(&to(&secretary()), "The player is a@game.test. The reason: 552 mailbox full.");
    assert!(!to(&players()[B]).contains("a@game.test") && !to(&players()[B]).contains("552"));

    assert_eq!(live(&room, 1).await.len(), 1);
    bounce(&room, &game).await;
    let retries = live(&room, 3).await;
    assert!(retries.len() == 1 && retries[0].0 == players()[A].address);
    assert_eq!(due(&room, &game).await, "2030-06-06T16:00:00Z");
    has(&words(&live(&room, 8).await[0].1), "A reminder");
}

#[tokio::test]
async fn bouncing_ones_own_letter_and_writing_buys_nothing() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.pass_hours(40).await;
    bounce(&room, &game).await;
    room.accepted(&game, A, "status").await;
    assert_eq!(due(&room, &game).await, "2030-06-06T12:00:00Z");
}

#[tokio::test]
async fn a_host_who_is_no_moderator_is_told_of_commands_and_gets_no_code() {
    let host = mail("host@game.test");
    let room = TestClub::new(Club { host: Some(host.clone()), ..Club::default() }).await;
    let game = room.begin(goito()).await;
    room.pass_hours(84).await;
    let (_, letter) = room.letters().await.into_iter().find(|(to, _)| *to == host.address).unwrap();
    has(&words(&letter), "The player is a@game.test.");
    has(&words(&letter), &format!("risorgimento moderate {game} extend"));
    assert!(letter.code.is_none() && !words(&letter).contains("because"));
}

#[tokio::test]
async fn the_waiting_players_offer_and_undo_leave_the_movers_code_and_controls_alone() {
    let (room, game) = begun().await;
    let (code, step) = (room.code(&game, A).await, room.state(&game).await.game.progress.lines);
    for text in ["draw", "undo", "draw"] {
        room.accepted(&game, B, text).await;
    }
    assert!(!room.state(&game).await.has_moved_since(step));
    let answer = room.with_code("1", &code, &players()[A], DETACH).await.unwrap();
    assert!(answer.verdict == Verdict::Accepted && room.state(&game).await.has_moved_since(step));
}

#[tokio::test]
async fn a_turn_with_no_time_left_is_taken_back_only_with_consent_and_then_has_a_deadline() {
    for last_order in [None, Some("done")] {
        let (room, game) = on_expiry(Expiry::Pass).await;
        if let Some(order) = last_order {
            live(&room, 70).await;
            room.accepted(&game, A, order).await;
        }
        live(&room, if last_order.is_some() { 14 } else { 84 }).await;
        has(&room.accepted(&game, A, "undo").await, "needs your opponent's consent");
        room.accepted(&game, B, "agree undo").await;
        assert_eq!(due(&room, &game).await, "2030-06-10T00:00:00Z");
    }
}

#[tokio::test]
async fn an_absence_in_the_grace_buys_only_its_own_length() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    live(&room, 83).await;
    room.skip(SignedDuration::from_mins(56));
    room.beat(&Channel::ALL).await;
    has(&room.accepted(&game, A, "away until 6 June").await, "away until Thursday 6 June, 23:59");
    room.letters().await;
    room.skip(SignedDuration::from_mins(6));
    room.beat(&Channel::ALL).await;
    assert!(!room.state(&game).await.is_over());
    room.skip(SignedDuration::from_mins(1));
    room.beat(&Channel::ALL).await;
    assert!(room.state(&game).await.is_over());
}

#[tokio::test]
async fn an_absence_of_the_whole_allowance_is_granted() {
    let (room, game) = begun().await;
    has(&room.accepted(&game, A, "away for 28 days").await, "until Monday 1 July, 12:00 UTC");
}

#[tokio::test]
async fn a_system_clock_that_was_a_year_ahead_leaves_no_trace_on_any_deadline() {
    let (room, waiting) = begun().await;
    let moved = room.begin(goito()).await;
    room.pass_hours(10).await;
    room.skip(HOUR * 24 * 365);
    room.app.health.beat().await.unwrap();
    room.accepted(&moved, A, "done").await;
    room.skip(-HOUR * 24 * 365);
    room.app.health.beat().await.unwrap();
    assert_eq!(room.letters().await.len(), 2);
    assert_eq!(due(&room, &waiting).await, "2030-06-06T12:00:00Z");
    assert_eq!(due(&room, &moved).await, "2030-06-06T22:00:00Z");
    assert_eq!(live(&room, 48).await.len(), 2, "a reminder in each game");
}

#[tokio::test]
async fn a_command_whose_clock_is_a_year_behind_does_not_start_a_turn_in_the_past() {
    let (room, game) = on_expiry(Expiry::Forfeit).await;
    room.skip(-HOUR * 24 * 365);
    room.accepted(&game, A, "done").await;
    room.letters().await;
    room.skip(HOUR * 24 * 365);
    room.pass_hours(1).await;
    assert_eq!(due(&room, &game).await, "2030-06-06T12:00:00Z");
}

#[test]
fn a_released_clock_keeps_its_deadline_and_its_absences() {
    let stored = r#"{"clock": {"terms": {"per_turn": "PT72H", "grace": "PT12H", "away": "PT672H", "on_expiry": "pass"},
        "running": {"timed": ["a", 1], "due": "2030-06-13T23:59:00Z", "next": "late", "settled": "2030-06-03T12:00:00Z"},
        "before": null, "away_until": ["2030-06-10T23:59:00Z", "1970-01-01T00:00:00Z"], "away_used": ["PT100H", "PT0S"]}}"#;
    let clock = serde_json::from_str::<crate::referee::state::Controls>(stored).unwrap().clock;
    let now = "2030-06-05T00:00:00Z".parse().unwrap();
    let deadline = clock.deadline(clock.timer.as_ref().unwrap(), &Default::default(), None, now);
    assert_eq!(deadline.due.to_string(), "2030-06-13T23:59:00Z");
    assert_eq!(clock.away_left(A), HOUR * 572);
}
