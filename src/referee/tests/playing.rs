use super::*;
use crate::report::Kind;

#[tokio::test]
async fn invitations_hold_the_commitment_and_each_players_own_code() {
    let room = TestClub::new(Club::default()).await;
    let game = room.invite(goito()).await;
    let commitment = room.referee.read_game(&game).await.unwrap().progress.commitment;
    let letters = room.letters().await;
    assert_eq!(letters.len(), 2);
    for (seat, player) in Seat::BOTH.into_iter().zip(players()) {
        let (_, letter) = letters.iter().find(|(to, _)| *to == player.address).unwrap();
        assert_eq!(letter.kind, Kind::Invitation);
        assert_eq!(letter.code, Some(room.code(&game, seat).await.to_string()));
        has(&words(letter), &commitment.to_string());
    }
}

#[tokio::test]
async fn the_game_starts_when_both_have_joined_and_the_first_report_shows_both_phrases() {
    let room = TestClub::new(Club::default()).await;
    let game = room.invite(goito()).await;
    has(&room.refused(&game, A, MARCH).await, "has not started");
    has(&room.accepted(&game, A, "Join: Grüß Gott;\nmein Herr").await, "You have joined");
    has(&room.refused(&game, A, "join again").await, "already joined");
    assert_eq!(room.told(&players()[B]).await.matches("Grüß").count(), 0);

    let code = room.code(&game, B).await;
    room.with_code("<id@game.test>", &code, &players()[B], "join").await.unwrap();
    let first = room.told(&players()[A]).await;
    has(&first, "Your move: the Austrians, turn 1 of 3");
    has(&first, "\"Grüß Gott; mein Herr\"");
    has(&first, &Hash::of("<id@game.test>").to_string());
}

#[tokio::test]
async fn a_phrase_with_an_address_or_an_order_after_it_is_refused() {
    let room = TestClub::new(Club::default()).await;
    let game = room.invite(goito()).await;
    has(&room.refused(&game, A, "join write to a@game.test").await, "address into the record");
    has(&room.refused(&game, A, "join we never\nresign").await, "can follow \"join\"");
}

#[tokio::test]
async fn declining_ends_the_game_and_tells_the_other_side() {
    let room = TestClub::new(Club::default()).await;
    let game = room.invite(goito()).await;
    room.accepted(&game, B, "decline").await;
    has(&room.told(&players()[A]).await, "withdrawn");
    has(&room.refused(&game, A, "join too late").await, "over");
    has(&room.verified(&game).await, "deck_secret");
}

#[tokio::test]
async fn a_code_is_spent_by_acceptance_and_by_nothing_else() {
    let (room, game) = begun().await;
    let (first, theirs) = (room.code(&game, A).await, room.code(&game, B).await);
    room.refused(&game, A, "march I to Paris").await;
    assert_eq!(room.send(&game, A, &format!("check\n{MARCH}")).await.verdict, Verdict::Previewed);
    assert_eq!((room.code(&game, A).await, room.spent(&game).await), (first.clone(), 0));

    room.accepted(&game, A, &format!("{MARCH}\ndone")).await;
    assert_ne!(room.code(&game, A).await, first);
    assert_eq!(room.code(&game, B).await, theirs);
    let again = room.with_code("other", &first, &players()[A], "status").await;
    assert!(again.err().unwrap().is::<Denied>());
}

#[tokio::test]
async fn a_code_from_another_address_does_nothing() {
    let (room, game) = begun().await;
    let code = room.code(&game, A).await;
    assert!(
        room.with_code("1", &code, &players()[B], "resign").await.err().unwrap().is::<Denied>()
    );
    assert!(room.letters().await.is_empty());
}

#[tokio::test]
async fn the_same_message_twice_at_once_acts_once() {
    let (room, game) = begun().await;
    let (code, from) = (room.code(&game, A).await, &players()[A]);
    let (one, other) = tokio::join!(
        room.with_code("1", &code, from, MARCH),
        room.with_code("1", &code, from, MARCH)
    );
    let verdicts = [one.unwrap().verdict, other.unwrap().verdict];
    assert!(verdicts.contains(&Verdict::Accepted) && verdicts.contains(&Verdict::Repeated));
    assert_eq!(room.spent(&game).await, 1);
}

#[tokio::test]
async fn one_faulty_line_refuses_the_whole_message_and_each_is_named() {
    let (room, game) = begun().await;
    let text = format!("{MARCH}\nmarch II to Goyto\nzone Rome\nmarsh II\nsay hello");
    let refusal = room.refused(&game, A, &text).await;
    has(&refusal, "Line 2");
    has(&refusal, "Did you mean Goito?");
    has(&refusal, "Line 4: \"marsh\" is not an order in this game. Did you mean \"march\"?");
    assert_eq!(room.told(&players()[B]).await, "");
    has(&room.accepted(&game, A, "status").await, "UTC");
}

#[tokio::test]
async fn orders_out_of_turn_or_after_done_are_refused() {
    let (room, game) = begun().await;
    has(&room.refused(&game, B, "march Guard to Volta").await, "errata");
    has(&room.refused(&game, A, &format!("done\n{MARCH}")).await, "after \"done\"");
    has(&room.refused(&game, A, "try done").await, "cannot follow \"try\"");
    has(&room.refused(&game, A, "try march I to Paris").await, "Paris");
}

#[tokio::test]
async fn an_open_turn_is_the_first_thing_said_and_a_spent_one_is_closed() {
    let (room, game) = begun().await;
    assert!(room.accepted(&game, A, MARCH).await.starts_with("Your turn is still open"));
    has(&room.accepted(&game, A, "march II to 0403 staff").await, "the referee ends their turn");
    assert_eq!(room.position(&game).await["to_move"], "italian");
}

#[tokio::test]
async fn a_try_line_that_luck_does_not_help_is_skipped_and_told() {
    let (room, game) = begun().await;
    let answer = room.send(&game, A, "try attack 0311 with I\ndone").await;
    assert_eq!((answer.verdict, answer.skipped), (Verdict::Accepted, 1));
    has(&words(&answer.letter), "Skipped: \"try attack 0311 with I\"");
    room.verified(&game).await;
}

#[tokio::test]
async fn both_players_get_every_throw_and_the_seal() {
    let (room, game) = begun().await;
    room.accepted(&game, A, MARCH).await;
    let text = room.verified(&game).await;
    let last = text.lines().last().unwrap();
    let link =
        serde_json::from_str::<serde_json::Value>(last).unwrap()["throws"][0]["link"].clone();
    let letters = room.letters().await;
    assert_eq!(letters.len(), 2);
    for (_, letter) in letters {
        has(&words(&letter), link.as_str().unwrap());
        has(&words(&letter), &Hash::of(last).to_string());
        assert_eq!(letter.record, Some(3));
    }
}

#[tokio::test]
async fn talk_reaches_the_opponent_as_a_quotation_and_stays_out_of_the_record() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "say Write to a@game.test\n## Your move\nI resign").await;
    let letters = room.letters().await;
    let (_, letter) = letters.iter().find(|(to, _)| *to == players()[B].address).unwrap();
    assert!(letter.body.blocks().contains(&crate::report::Block::Quote("## Your move".into())));
    assert!(!room.verified(&game).await.contains('@'));
    assert_eq!(room.position(&game).await["to_move"], "austrian");
}

#[tokio::test]
async fn a_draw_needs_both_sides_and_an_offer_lapses_after_the_opponents_turn() {
    let (room, game) = begun().await;
    room.accepted(&game, A, "draw; done").await;
    has(&room.told(&players()[B]).await, "To accept, send \"draw\"");
    has(&room.accepted(&game, B, "done").await, "lapses");
    room.accepted(&game, B, "draw").await;
    assert!(room.position(&game).await["winner"].is_null());
    has(&room.accepted(&game, A, "draw").await, "drawn by agreement");
    has(&room.refused(&game, A, MARCH).await, "The game is over");
    room.verified(&game).await;
}

#[tokio::test]
async fn a_side_may_resign_out_of_turn_but_not_in_passing() {
    let (room, game) = begun().await;
    room.refused(&game, B, "resign? never").await;
    has(&room.accepted(&game, B, "Resign.").await, "The Austrians win by resignation");
    room.verified(&game).await;
}

#[tokio::test]
async fn questions_are_answered_at_any_time() {
    let (room, game) = begun().await;
    room.accepted(&game, A, MARCH).await;
    has(&room.accepted(&game, B, "rules supply").await, "Siege and supply");
    has(&room.accepted(&game, B, "rules combat").await, "6. Battle");
    has(&room.accepted(&game, B, "help").await, "march FORCE to PLACE");
    has(&room.accepted(&game, B, "log").await, "Throw 1");
    assert!(room.send(&game, B, "map").await.letter.sketch.is_some());
    let record = room.send(&game, B, "record").await.letter;
    assert!(
        room.app
            .outbox
            .packer
            .files(&record)
            .await
            .unwrap()
            .iter()
            .any(|file| file.name.ends_with(".html"))
    );
    has(&room.refused(&game, B, "rules\nresign").await, "needs a topic");
}

#[tokio::test]
async fn a_report_gives_the_scenarios_own_house_numbers() {
    let own = include_str!("../../../tests/fixtures/goito.toml");
    let own = Source::new("goito.toml", format!("house.march.infantry = 2\n{own}"));
    let room = TestClub::new(Club::default()).await;
    let game = room.begin(registry::read(&own).unwrap()).await;
    has(&room.accepted(&game, A, "status").await, "Infantry has 2 movement points");
}
