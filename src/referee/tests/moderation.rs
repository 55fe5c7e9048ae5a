use super::*;

fn denied(outcome: anyhow::Result<()>) -> String {
    outcome.unwrap_err().downcast::<Denied>().unwrap().0
}

#[tokio::test]
async fn every_act_is_recorded_with_its_reason_and_told_to_both_players() {
    let (room, game) = begun().await;
    room.accepted(&game, A, MARCH).await;
    let actions = [
        (ModeratorAction::Pause, "is paused"),
        (ModeratorAction::Resume, "is resumed"),
        (ModeratorAction::Extend(SignedDuration::from_hours(48)), "(2 days more)"),
        (ModeratorAction::Rollback(None), "rolled back to line 2"),
        (ModeratorAction::Forfeit { side: "Italians".into() }, "The Austrians win by forfeit"),
    ];
    for (action, told) in actions {
        room.letters().await;
        room.moderate(&game, action).await.unwrap();
        let letters = room.letters().await;
        assert_eq!(letters.len(), 2);
        for (_, letter) in letters {
            has(&words(&letter), told);
            has(&words(&letter), "by The secretary");
        }
    }
    assert_eq!(room.verified(&game).await.matches("For the test.").count(), 5);
    has(&denied(room.moderate(&game, ModeratorAction::Rollback(None)).await), "final");
}

#[tokio::test]
async fn players_cannot_end_a_moderators_pause_and_an_adjourned_game_has_no_winner() {
    let (room, game) = begun().await;
    room.moderate(&game, ModeratorAction::Pause).await.unwrap();
    has(&room.refused(&game, A, "resume").await, "Only a moderator");
    room.moderate(&game, ModeratorAction::Adjourn).await.unwrap();
    let position = room.position(&game).await;
    assert!(position["winner"].is_null() && position["to_move"].is_null());
    has(&room.verified(&game).await, "adjournment");
}

#[tokio::test]
async fn a_player_cannot_moderate_and_no_act_goes_without_a_public_reason() {
    let (room, game) = begun().await;
    let player = Moderator { name: "The treasurer".into(), accounts: players()[..1].to_vec() };
    for (official, reason, why) in [
        (&player, "I am losing.", "that you play in"),
        (&Moderator::host(), " ", "needs a reason"),
        (&Moderator::host(), "b@game.test asked", "address into the record"),
    ] {
        let ruling =
            Ruling { game: game.clone(), action: ModeratorAction::Adjourn, reason: reason.into() };
        has(&denied(room.referee.moderate(&fresh_id(), official, &ruling).await.map(drop)), why);
    }
    let seat_self =
        ModeratorAction::Replace { side: "italian".into(), player: Player::Person(secretary()) };
    has(&denied(room.moderate(&game, seat_self).await), "own act");
    has(
        &denied(room.moderate(&game, ModeratorAction::Rollback(Some(1))).await),
        "nothing to roll back",
    );
    assert_eq!(room.verified(&game).await.lines().count(), 2);
}

#[tokio::test]
async fn a_replaced_player_is_told_and_their_code_is_dead() {
    let (room, game) = begun().await;
    let (old, newcomer) = (room.code(&game, A).await, mail("c@game.test"));
    room.moderate(
        &game,
        ModeratorAction::Replace {
            side: "austrian".into(),
            player: Player::Person(newcomer.clone()),
        },
    )
    .await
    .unwrap();
    let letters = room.letters().await;
    let to = |player: &Account| &letters.iter().find(|(to, _)| *to == player.address).unwrap().1;
    assert_eq!(to(&players()[A]).code, None);
    has(&to(&players()[A]).headline, "You have been replaced");
    has(&words(to(&newcomer)), "Your move");
    assert!(room.with_code("1", &old, &players()[A], "resign").await.is_err());
    room.accepted(&game, A, MARCH).await;
    assert!(!room.verified(&game).await.contains("game.test"));
}

#[tokio::test]
async fn the_host_ordering_for_a_mail_seat_is_recorded_and_told() {
    let (room, game) = begun().await;
    let code = room.code(&game, A).await;
    let host = async |text: &str| {
        let sender = Sender::Host {
            game: game.clone(),
            side: "austrian".into(),
            reason: "By phone.".into(),
        };
        room.referee.submit(&Request::new(fresh_id(), sender, text)).await.unwrap()
    };
    assert_eq!(host("march I to Paris").await.verdict, Verdict::Refused);
    assert!(room.letters().await.is_empty());
    assert_eq!(host(MARCH).await.letter.code, None);
    let letters = room.letters().await;
    assert_eq!(letters.len(), 2);
    letters.iter().for_each(|(_, letter)| {
        has(&words(letter), "command line, by the host. Reason: By phone.")
    });
    assert_eq!(room.code(&game, A).await, code);
    has(&room.verified(&game).await, "\"via\":\"command line\"");
}

#[tokio::test]
async fn a_spectator_needs_both_players_and_gets_no_code_and_no_talk() {
    let (room, game) = begun().await;
    let spectator = mail("c@game.test");
    room.accepted(&game, B, "watch C@game.test").await;
    has(&room.refused(&game, B, "watch d@game.test").await, "still waits");
    room.accepted(&game, A, "agree watch").await;
    room.accepted(&game, A, "say between us").await;
    assert_eq!(room.told(&spectator).await, "");

    room.accepted(&game, A, &format!("{MARCH}; say between us")).await;
    let letters = room.letters().await;
    let (_, letter) = letters.iter().find(|(to, _)| *to == spectator.address).unwrap();
    has(&words(letter), "Throw 1");
    assert!(letter.code.is_none() && !words(letter).contains("between us"));
}

#[tokio::test]
async fn a_game_with_fewer_than_a_thousand_links_left_is_adjourned() {
    let (room, game) = begun().await;
    let mut open = OpenGame::begin(&room.referee, &game).await.unwrap();
    open.state.host(|host| host.restored(19_000, 0));
    open.commit().await.unwrap();
    has(&room.accepted(&game, A, MARCH).await, "fewer than 1,000 links");
    has(&room.refused(&game, A, "done").await, "over");
    room.verified(&game).await;
}

#[tokio::test]
async fn orders_that_fail_on_the_real_dice_are_held_and_run_unchanged_on_resume() {
    let (room, game) = begun().await;
    let mut open = OpenGame::begin(&room.referee, &game).await.unwrap();
    // A chain with no links fails the first throw.
    Arc::make_mut(&mut open.state.secrets).chain = serde_json::from_str("[]").unwrap();
    let orders = crate::orders::lines(MARCH).unwrap();
    crate::referee::play::orders::run_orders(&mut open.state, A, &orders, Channel::Mail.via())
        .unwrap();
    open.commit().await.unwrap();
    has(&room.told(&secretary()).await, "The rules failed");
    has(&room.refused(&game, A, "march I to Volta").await, "paused");
    assert_eq!(room.spent(&game).await, 0);

    room.moderate(&game, ModeratorAction::Resume).await.unwrap();
    has(&room.verified(&game).await, MARCH);
}

#[tokio::test]
async fn a_rollback_cannot_bring_back_a_throw_that_was_undone() {
    let (room, game) = begun().await;
    room.accepted(&game, A, MARCH).await;
    room.moderate(&game, ModeratorAction::Rollback(None)).await.unwrap();
    room.accepted(&game, A, MARCH).await;
    has(&denied(room.moderate(&game, ModeratorAction::Rollback(Some(3))).await), "has been undone");
    room.moderate(&game, ModeratorAction::Rollback(Some(4))).await.unwrap();
    room.verified(&game).await;
}
