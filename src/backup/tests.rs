use super::*;
use crate::referee::{Club, ModeratorAction, codes};
use crate::store::copy;
use crate::store::service::Mark;
use crate::testing::*;

struct Mishap {
    /// The database that went on after the backup.
    old: TestClub,
    game: String,
    folder: tempfile::TempDir,
}

impl Mishap {
    /// A backup after throw 1, and then play on to throw 2.
    async fn new() -> Self {
        let (old, game) = begun().await;
        old.accepted(&game, A, &format!("{MARCH}; done")).await;
        let folder = tempfile::tempdir().unwrap();
        write(&old.referee.store, &folder.path().join("backup")).await.unwrap();
        old.accepted(&game, B, "march Guard to 0310 staff; done").await;
        Self { old, game, folder }
    }

    async fn restore(&self, room: &TestClub, records: &[&str]) -> anyhow::Result<Vec<Restored>> {
        let records: Vec<_> =
            records.iter().map(|text| ("copy".to_owned(), (*text).to_owned())).collect();
        restore(&room.referee, &self.folder.path().join("backup"), &records).await
    }
}

#[tokio::test]
async fn with_no_record_a_restore_passes_over_a_thousand_links_and_replaces_the_codes() {
    let (mishap, room) = (Mishap::new().await, TestClub::new(Club::default()).await);
    let (game, spent_code) = (&mishap.game, mishap.old.code(&mishap.game, A).await);
    mishap.restore(&room, &[]).await.unwrap();
    let letters = room.letters().await;
    assert_eq!(letters.len(), 2);
    letters.iter().for_each(|(_, letter)| has(&words(letter), "restored the game from a backup"));
    assert!(
        !codes::look_up(&mut room.referee.store.read().await.unwrap(), &spent_code)
            .await
            .unwrap()
            .unwrap()
            .live
    );
    has(&room.accepted(game, B, "march Guard to 0310 staff").await, "Throw 1002");
    room.verified(game).await;
}

#[tokio::test]
async fn a_players_record_catches_the_game_up_and_an_old_one_does_not() {
    let (mishap, room) = (Mishap::new().await, TestClub::new(Club::default()).await);
    let (game, record) = (&mishap.game, mishap.old.verified(&mishap.game).await);
    let old_copy: String = record.split_inclusive('\n').take(2).collect();
    let restored =
        mishap.restore(&room, &[&old_copy, &record.replace('\n', "\r\n")]).await.unwrap();
    assert_eq!((restored[0].caught_up, restored[0].links_passed_over), (Some(1), 0));
    assert_eq!(room.position(game).await, mishap.old.position(game).await);
    has(&room.accepted(game, A, "march II to 0403").await, "Throw 3");
    assert!(room.verified(game).await.starts_with(&record));

    let elsewhere = TestClub::new(Club::default()).await;
    assert_eq!(mishap.restore(&elsewhere, &[&old_copy]).await.unwrap()[0].links_passed_over, 1000);
}

#[tokio::test]
async fn a_record_that_does_not_verify_stops_the_restore_and_changes_nothing() {
    let mishap = Mishap::new().await;
    let record = mishap.old.verified(&mishap.game).await;
    let forged = record.replace("march Guard to 0310", "march Guard to 0410");
    has(
        &format!("{:#}", mishap.restore(&mishap.old, &[&forged]).await.err().unwrap()),
        "does not verify",
    );
    assert_eq!(mishap.old.verified(&mishap.game).await, record);
}

#[tokio::test]
async fn restoring_the_same_backup_twice_uses_no_link_twice_and_an_ending_stays_final() {
    let mishap = Mishap::new().await;
    let (room, game) = (&mishap.old, &mishap.game);
    for throw in ["Throw 1002", "Throw 1003"] {
        mishap.restore(room, &[]).await.unwrap();
        has(&room.accepted(game, B, "march Guard to 0310 staff").await, throw);
    }
    room.accepted(game, B, "resign").await;
    mishap.restore(room, &[]).await.unwrap();
    assert_eq!(room.position(game).await["winner"], "austrian");
    room.verified(game).await;
}

#[tokio::test]
async fn a_seat_that_changed_hands_after_the_backup_does_not_go_back_to_its_old_player() {
    let (mishap, room) = (Mishap::new().await, TestClub::new(Club::default()).await);
    let replace = ModeratorAction::Replace {
        side: "austrian".into(),
        player: Player::Person(mail("c@game.test")),
    };
    mishap.old.moderate(&mishap.game, replace).await.unwrap();
    let restored =
        mishap.restore(&room, &[&mishap.old.verified(&mishap.game).await]).await.unwrap();
    assert_eq!(restored[0].unseated, ["austrian"]);
    assert_eq!(room.told(&players()[A]).await, "");
}

#[tokio::test]
async fn links_that_a_forgotten_start_may_have_shown_are_passed_over_too() {
    let room = TestClub::new(Club::default()).await;
    let game = room.invite(goito()).await;
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup");
    write(&room.referee.store, &backup).await.unwrap();
    restore(&room.referee, &backup, &[]).await.unwrap();
    for seat in Seat::BOTH {
        room.accepted(&game, seat, "join again").await;
    }
    has(&room.accepted(&game, A, MARCH).await, "Throw 1001");
    room.verified(&game).await;
}

#[tokio::test]
async fn a_move_made_during_a_restore_stops_it() {
    let mishap = Mishap::new().await;
    let (room, store) = (&mishap.old, &mishap.old.referee.store);
    let lines = copy::lines_written(store).await.unwrap();
    room.accepted(&mishap.game, A, "done").await;
    let record = room.verified(&mishap.game).await;
    let backup =
        crate::store::Store::open_file(&mishap.folder.path().join("backup")).await.unwrap();
    assert!(!copy::replace(store, &backup, lines).await.unwrap());
    assert_eq!(room.verified(&mishap.game).await, record);
}

#[tokio::test]
async fn a_player_who_was_replaced_after_the_backup_does_not_get_the_seat_back() {
    let mishap = Mishap::new().await;
    let (room, side, player) =
        (&mishap.old, "austrian".to_owned(), Player::Person(mail("c@game.test")));
    room.moderate(&mishap.game, ModeratorAction::Replace { side, player }).await.unwrap();
    assert_eq!(mishap.restore(room, &[]).await.unwrap()[0].unseated, ["austrian"]);
    assert_eq!(room.told(&players()[A]).await, "");
}

#[tokio::test]
async fn a_restore_forgets_the_place_in_the_mailbox() {
    let mishap = Mishap::new().await;
    let referee = &mishap.old.referee;
    let (place, smtp) = (Mark::MailboxPlace("INBOX"), Mark::SendsBySmtp);
    let mut tx = referee.store.begin().await.unwrap();
    for mark in [place, smtp] {
        mark.set(&mut tx, "1").await.unwrap();
    }
    tx.commit().await.unwrap();
    write(&referee.store, &mishap.folder.path().join("backup")).await.unwrap();
    mishap.restore(&mishap.old, &[]).await.unwrap();
    let mut tx = referee.store.read().await.unwrap();
    assert!(place.get(&mut tx).await.unwrap().is_none());
    assert!(smtp.get(&mut tx).await.unwrap().is_some());
}
