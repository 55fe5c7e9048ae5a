use super::*;

#[tokio::test]
async fn messages_with_no_die_are_taken_back_freely_one_after_another() {
    let (room, game) = begun().await;
    let start = room.position(&game).await;
    has(&room.refused(&game, A, "undo").await, "no orders to take back");
    room.accepted(&game, A, DETACH).await;
    let detached = room.position(&game).await;
    room.accepted(&game, A, "done").await;
    let stale = room.code(&game, B).await;

    room.accepted(&game, A, "undo").await;
    assert_eq!(room.position(&game).await, detached);
    assert_ne!(room.code(&game, B).await, stale);
    has(&room.told(&players()[B]).await, "rolled back to line 3");
    room.accepted(&game, A, "undo").await;
    assert_eq!(room.position(&game).await, start);
    has(&room.refused(&game, A, "undo").await, "no orders to take back");
    has(&room.verified(&game).await, DETACH);
}

#[tokio::test]
async fn a_die_is_taken_back_only_with_consent_and_its_link_is_not_used_again() {
    let (room, game) = begun().await;
    let start = room.position(&game).await;
    room.accepted(&game, A, MARCH).await;
    has(&room.accepted(&game, A, "undo").await, "needs your opponent's consent");
    has(&room.refused(&game, A, "agree undo").await, "no such request");
    assert_ne!(room.position(&game).await, start);

    has(&room.accepted(&game, B, "agree undo").await, "with the agreement of the Italians");
    assert_eq!(room.position(&game).await, start);
    has(&room.accepted(&game, A, MARCH).await, "Throw 2");
    room.verified(&game).await;
}

#[tokio::test]
async fn once_the_opponent_has_acted_an_undo_needs_consent_and_playing_on_refuses_it() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "done").await;
    room.accepted(&game, B, "detach Cuneo from Guard as Left").await;
    has(&room.accepted(&game, A, "undo").await, "consent");
    room.accepted(&game, B, "done").await;
    has(&room.refused(&game, B, "agree undo").await, "no such request");
}

#[tokio::test]
async fn an_undo_goes_alone_changes_nothing_in_a_preview_and_never_reopens_a_game() {
    let (room, game) = begun().await;
    room.accepted(&game, A, DETACH).await;
    has(&room.refused(&game, A, &format!("undo; {MARCH}")).await, "no other orders");
    room.refused(&game, A, "undo; zone Atlantis").await;
    assert_eq!(room.send(&game, A, "check; undo").await.verdict, Verdict::Previewed);
    assert_eq!(room.verified(&game).await.lines().count(), 3);
    room.accepted(&game, A, "resign").await;
    has(&room.refused(&game, A, "undo").await, "final");
}

#[tokio::test]
async fn a_take_back_cannot_be_agreed_during_a_moderators_pause() {
    let (room, game) = begun().await;
    room.accepted(&game, A, MARCH).await;
    room.accepted(&game, A, "undo").await;
    room.moderate(&game, ModeratorAction::Pause).await.unwrap();
    has(&room.refused(&game, B, "agree undo").await, "A moderator has paused");
    room.moderate(&game, ModeratorAction::Resume).await.unwrap();
    room.accepted(&game, B, "agree undo").await;
}
