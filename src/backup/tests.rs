use super::*;
use crate::referee::{Club, Expiry, GameState, ModeratorAction, Terms, codes};
use crate::store::service::Mark;
use crate::store::{copy, games, members, service};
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
            (1..).zip(records).map(|(n, text)| (format!("copy {n}"), (*text).to_owned())).collect();
        restore(&room.referee, &self.folder.path().join("backup"), &records)
            .await
            .map(|it| it.games)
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
async fn restoring_twice_keeps_the_databases_moves_uses_no_link_twice_and_leaves_an_ending_final() {
    let mishap = Mishap::new().await;
    let (room, game) = (&mishap.old, &mishap.game);
    for (march, throw) in [("march I to 0305", "Throw 1003"), ("march II to 0403", "Throw 2004")] {
        let (record, position) = (room.verified(game).await, room.position(game).await);
        mishap.restore(room, &[]).await.unwrap();
        assert!(
            room.verified(game).await.starts_with(&record) && room.position(game).await == position
        );
        has(&room.accepted(game, A, march).await, throw);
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
async fn all_that_the_database_has_learnt_since_the_backup_is_kept() {
    let mishap = Mishap::new().await;
    let (room, game, store) = (&mishap.old, &mishap.game, &mishap.old.referee.store);
    let (stopped, newcomer) = (mail("stop@game.test"), mail("c@game.test"));
    let mut tx = store.begin().await.unwrap();
    members::add_alias(&mut tx, &players()[A], "phone@game.test").await.unwrap();
    service::save_token(&mut tx, "hash", "the mailbox's secret").await.unwrap();
    tx.commit().await.unwrap();
    let file = mishap.folder.path().join("backup");
    write(store, &file).await.unwrap();
    assert!(
        !String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains("the mailbox's secret")
    );

    let player = Player::Person(newcomer.clone());
    room.moderate(game, ModeratorAction::Replace { side: "italian".into(), player }).await.unwrap();
    for (seat, text) in
        [(A, "newcode; away for 9 days; zone Rome"), (A, "pause"), (B, "agree pause")]
    {
        room.accepted(game, seat, text).await;
    }
    let mut tx = store.begin().await.unwrap();
    members::opt_out(&mut tx, &stopped).await.unwrap();
    tx.commit().await.unwrap();
    let newer = room.begin(goito()).await;

    let restored = mishap.restore(room, &[]).await.unwrap();
    assert!(restored.iter().all(|it| it.newer == (it.game == newer) && it.unseated.is_empty()));
    has(&room.told(&newcomer).await, "either player may send \"resume\"");
    has(&room.accepted(game, A, "resume").await, "due by Sunday 16 June, 01:59 CEST");
    has(&room.accepted(&newer, A, "status").await, "CEST");
    let mut tx = store.read().await.unwrap();
    assert!(members::has_opted_out(&mut tx, &stopped).await.unwrap());
    assert!(!members::has_alias(&mut tx, &players()[A], "phone@game.test").await.unwrap());
    assert!(service::token(&mut tx, "hash").await.unwrap().is_some());
}

#[tokio::test]
async fn a_line_that_one_player_has_added_is_not_taken_and_their_copy_is_named() {
    let mishap = Mishap::new().await;
    let (game, honest) = (&mishap.game, mishap.old.verified(&mishap.game).await);
    // Whoever holds a record can work out the line of an order that throws no die.
    let forger = TestClub::new(Club::default()).await;
    let mut state =
        GameState { stored_record: Some(honest.as_str().into()), ..mishap.old.state(game).await };
    Arc::make_mut(&mut state.secrets).key = Some(private_key("a player"));
    state
        .host(|host| host.orders(A, &crate::orders::lines("done").unwrap(), Channel::Mail.via()))
        .ok()
        .unwrap();
    let forged = state.record().unwrap();
    let alone = TestClub::new(Club::default()).await;
    for (room, copies) in
        [(&forger, vec![&*honest, &forged]), (&alone, vec![&forged]), (&mishap.old, vec![&forged])]
    {
        let restored = mishap.restore(room, &copies).await.unwrap();
        let named = restored[0].differing.last().unwrap();
        assert_eq!((&*named.file, named.shared), (&*format!("copy {}", copies.len()), 4));
        assert_eq!(room.state(game).await.to_move(), Some(A));
    }
}

#[tokio::test]
async fn with_the_database_gone_an_agreed_pause_stays_agreed_and_a_lost_absence_costs_no_game() {
    let (old, game) = begun_on(Terms { on_expiry: Expiry::Forfeit, ..Terms::default() }).await;
    let mishap = Mishap { old, game, folder: tempfile::tempdir().unwrap() };
    let (old, game, room) = (&mishap.old, &mishap.game, TestClub::new(Club::default()).await);
    write(&old.referee.store, &mishap.folder.path().join("backup")).await.unwrap();
    for (seat, text) in [(A, "away for 20 days"), (A, "pause"), (B, "agree pause")] {
        old.accepted(game, seat, text).await;
    }
    let newer = old.begin(goito()).await;
    let records =
        [old.verified(game).await, old.verified(&newer).await].map(|text| (String::new(), text));
    let restored =
        restore(&room.referee, &mishap.folder.path().join("backup"), &records).await.unwrap();
    assert_eq!(restored.lost, [newer]);
    room.accepted(game, B, "resume").await;
    for (days, over) in [(27, false), (2, true)] {
        room.letters().await;
        room.pass_hours(24 * days).await;
        assert_eq!(room.state(game).await.is_over(), over);
    }
}

#[tokio::test]
async fn a_game_that_is_damaged_in_the_database_is_rebuilt_from_its_record_there() {
    let mishap = Mishap::new().await;
    let (room, game) = (&mishap.old, &mishap.game);
    let position = room.position(game).await;
    let mut tx = room.referee.store.begin().await.unwrap();
    let row = games::find(&mut tx, game).await.unwrap().unwrap();
    games::save(&mut tx, &games::GameRow { snapshot: "damaged".into(), ..row }).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(mishap.restore(room, &[]).await.unwrap()[0].caught_up, Some(1));
    assert_eq!(room.position(game).await, position);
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

#[tokio::test]
async fn the_backups_key_is_the_clubs_again_and_a_game_made_with_another_keeps_that() {
    let (mishap, room) = (Mishap::new().await, TestClub::new(Club::default()).await);
    let meanwhile = room.begin(goito()).await;
    mishap.restore(&room, &[]).await.unwrap();
    let afterwards = room.begin(goito()).await;
    let mut keys = Vec::new();
    for game in [&mishap.game, &meanwhile, &afterwards] {
        room.accepted(game, A, "draw").await;
        room.verified(game).await;
        keys.push(room.state(game).await.game.progress.host_key.unwrap());
    }
    assert!(keys[0] == keys[2] && keys[0] != keys[1]);
}
