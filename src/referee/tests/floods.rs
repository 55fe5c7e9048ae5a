//! What one player cannot use up or bury, and what the database forgets.

use super::*;
use crate::store::{drafts as stored_drafts, prune};

#[tokio::test]
async fn a_repeated_offer_does_nothing_however_it_is_padded() {
    let (room, game) = begun().await;
    let padded = format!("draw{}\n", ".".repeat(900)).repeat(100);
    room.accepted(&game, B, &padded).await;
    let record = room.verified(&game).await;
    room.letters().await;
    has(&room.accepted(&game, B, &padded).await, "still stands");
    assert_eq!(room.told(&players()[A]).await, "");
    assert!(room.verified(&game).await == record && record.matches("draw.").count() == 1);
}

#[tokio::test]
async fn talk_has_a_daily_limit_which_keeps_nobody_from_playing() {
    let (room, game) = begun().await;
    // Joining was the first.
    for _ in 1..40 {
        room.accepted(&game, A, "say hello").await;
    }
    room.letters().await;
    for text in ["say hello", "pause", "done; say your turn"] {
        has(&room.refused(&game, A, text).await, "40 messages from you today");
    }
    room.accepted(&game, A, "status").await;
    room.accepted(&game, A, DETACH).await;
    assert_eq!(room.told(&players()[B]).await, "");
    room.accepted(&game, A, "done").await;
    has(&room.told(&players()[B]).await, "Hussars");
    room.refused(&game, A, "draw").await;
    room.accepted(&game, B, "done").await;
    room.accepted(&game, A, "say hello").await;
}

#[tokio::test]
async fn one_player_can_use_up_neither_the_dice_nor_the_record() {
    let padded = format!("will austrian set 5{}\n", ".".repeat(900));
    for (line, share) in [("roll 1d6\n", "dice"), (padded.as_str(), "record")] {
        let new = NewGame::new(
            registry::bundled("tabletop-1866").unwrap(),
            players().map(Player::Person),
            Terms::default(),
        );
        let mut state =
            new.create("game", secrets("chain", "deck"), Timestamp::UNIX_EPOCH).unwrap();
        let mut send = |seat, text: &str| match super::state::send(&mut state, seat, text).1 {
            play::handle::Handled::Refused(lines) => Some(lines[0].refusal.why.clone()),
            _ => {
                state.effects = Default::default();
                None
            }
        };
        assert_eq!([send(A, "join one"), send(B, "join two")], [None, None]);
        let [first, second] = if send(A, "roll 1d6").is_none() { [A, B] } else { [B, A] };
        let refusal = (0..50).find_map(|_| send(first, &line.repeat(200)));
        has(&refusal.unwrap(), &format!("share of this game's {share}"));
        assert_eq!([send(first, "Done."), send(second, "roll 2d6; done")], [None, None]);
        assert!(!state.is_over());
    }
}

#[tokio::test]
async fn talk_before_the_opponent_joins_is_kept_for_them() {
    let room = TestClub::new(Club::default()).await;
    let game = room.invite(goito()).await;
    has(&room.accepted(&game, A, "join one\nsay Good luck").await, "kept for your opponent");
    assert!(!room.told(&players()[B]).await.contains("Good luck"));
    has(&room.accepted(&game, B, "join two").await, "The Austrians say: | Good luck");
}

#[tokio::test]
async fn a_replacement_gets_the_briefing_and_the_commitment_and_no_draft() {
    let room = TestClub::new(Club::default()).await;
    let scenario = registry::bundled("custoza-1848").unwrap();
    let (game, newcomer) = (room.begin(Arc::clone(&scenario)).await, mail("c@game.test"));
    let edit = Edit::Replace(vec!["done".into()]);
    drafts::edit(&room.referee, &game, &players()[A], Shown::default(), edit).await.unwrap();
    let player = Player::Person(newcomer.clone());
    room.moderate(&game, ModeratorAction::Replace { side: "austrian".into(), player })
        .await
        .unwrap();
    let told = room.told(&newcomer).await;
    has(&told, &crate::report::one_line(&scenario.heading().sides[A].briefing));
    has(&told, &room.state(&game).await.game.progress.commitment.to_string());
    assert!(drafts::read(&room.referee, &game, &newcomer, None).await.unwrap().lines.is_empty());
}

#[tokio::test]
async fn a_spectator_who_opts_out_before_the_opponent_agrees_is_not_added() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "watch c@game.test").await;
    let mut tx = room.referee.store.begin().await.unwrap();
    crate::store::members::opt_out(&mut tx, &mail("c@game.test")).await.unwrap();
    tx.commit().await.unwrap();
    has(&room.refused(&game, B, "agree watch").await, "asked for no mail");
}

#[tokio::test]
async fn old_messages_spent_codes_and_an_ended_games_drafts_are_forgotten() {
    let (room, game) = begun().await;
    let spent = room.code(&game, A).await;
    drafts::edit(&room.referee, &game, &players()[A], Shown::default(), Edit::Look).await.unwrap();
    room.with_code("1", &spent, &players()[A], "resign").await.unwrap();
    let live = room.code(&game, A).await;
    for (days, remembered) in [(0, true), (89, true), (2, false)] {
        room.skip(SignedDuration::from_hours(24 * days));
        let mut tx = room.referee.store.begin().await.unwrap();
        prune(&mut tx, room.referee.now().as_millisecond()).await.unwrap();
        assert_eq!(codes::look_up(&mut tx, &spent).await.unwrap().is_some(), remembered);
        assert!(codes::look_up(&mut tx, &live).await.unwrap().is_some());
        assert!(stored_drafts::find(&mut tx, &game, "austrian").await.unwrap().is_none());
        tx.commit().await.unwrap();
        assert_eq!(room.referee.has_handled("1").await.unwrap(), remembered);
    }
}
