//! Hidden hands, and messages that stop for the defender's choice.

use super::forgeries::{rehashed, verdict};
use super::*;
use crate::dice::Seeded;
use crate::game::{Game, Record, verify};
use crate::referee::play::handle::Handled;
use serde_json::{Value, json};

/// A battle in which the Garibaldini, seat B, move first.
async fn battle(terms: Terms, house_rules: &str) -> (TestClub, String) {
    let file = format!("{}\n{house_rules}", include_str!("../../../tests/fixtures/flags.toml"));
    let room = TestClub::new(Club { terms, ..Club::default() }).await;
    let game = room.begin(registry::read(&Source::new("flags.toml", file)).unwrap()).await;
    (room, game)
}

impl TestClub {
    /// The side on move sends the example in its report.
    async fn play_example(&self, game: &str) {
        let table = self.referee.read_game(game).await.unwrap().table.unwrap();
        self.accepted(game, table.to_move().unwrap(), &table.board.example().join("\n")).await;
    }

    async fn hand(&self, game: &str, seat: Seat) -> Vec<String> {
        serde_json::from_value(
            self.referee.read_game(game).await.unwrap().position(seat.into())["hand"].take(),
        )
        .unwrap()
    }
}

/// All that `reader` and a spectator would be sent for each of `messages`.
fn seen(referee: &Referee, state: &GameState, reader: Seat, messages: &[String]) -> Vec<Value> {
    let seen = |text: &String| {
        let mut state = state.clone();
        let (message, handled) = super::state::send(&mut state, reader, text);
        let reporter = referee.reporter(&state);
        let answer = match handled {
            Handled::Accepted => reporter.receipt(reader, &message),
            Handled::Previewed(preview) => {
                reporter.preview(reader, preview.as_ref(), &message.orders)
            }
            Handled::Refused(lines) => reporter.refusal(reader, &lines, &message),
        };
        let public = reporter.report(Audience::Public).unwrap();
        json!([
            answer.unwrap(),
            public,
            state.record().unwrap(),
            state.game.position(reader.into())
        ])
    };
    messages.iter().map(seen).collect()
}

#[tokio::test]
async fn swapping_the_hidden_cards_changes_nothing_that_the_opponent_or_a_spectator_sees() {
    let room = TestClub::new(Club::default()).await;
    let id = room.begin(registry::bundled("palermo").unwrap()).await;
    let mut rng = Seeded::new(3, 0);
    for _ in 0..6 {
        let state = GameState {
            stored_record: Some(room.verified(&id).await.into()),
            ..room.state(&id).await
        };
        let game = &state.game;
        let table = game.table.as_ref().unwrap();
        for reader in Seat::BOTH {
            let mut saved: Value = serde_json::from_str(&game.save()).unwrap();
            for card in
                saved["table"][0][0]["hands"][reader.other() as usize].as_array_mut().unwrap()
            {
                *card = json!(rng.below(20));
            }
            let swapped = Game::load(Arc::clone(&game.scenario), &saved.to_string()).unwrap();
            assert_ne!(
                swapped.position(reader.other().into()),
                game.position(reader.other().into())
            );

            let (example, theirs) =
                (table.board.example().join("\n"), room.hand(&id, reader.other()).await);
            let messages = [
                "status; log".into(),
                format!("play {}", theirs[0]),
                format!("check\n{example}"),
                example,
            ];
            assert_eq!(
                seen(&room.referee, &state, reader, &messages),
                seen(
                    &room.referee,
                    &GameState { game: swapped, ..state.clone() },
                    reader,
                    &messages
                )
            );
        }
        room.play_example(&id).await;
    }
}

#[tokio::test]
async fn cards_are_taken_on_trust_until_the_end_and_then_a_card_never_dealt_is_caught() {
    let (room, id) = battle(Terms::default(), "").await;
    let hand = room.hand(&id, B).await;
    let [held, absent] = [true, false].map(|wanted| {
        let plain = ["skirmish", "probe", "attack"]
            .map(|kind| ["left", "center", "right"].map(|at| format!("{kind} {at}")));
        plain.into_iter().flatten().find(|card| hand.contains(card) == wanted).unwrap()
    });
    has(&room.refused(&id, B, &format!("play {absent}")).await, "hand");

    // A host deals a player the card of their choice.
    let mut open = OpenGame::begin(&room.referee, &id).await.unwrap();
    let mut saved: Value = serde_json::from_str(&open.state.game.save()).unwrap();
    saved["table"][0][0]["hands"][1][hand.iter().position(|card| *card == held).unwrap()] =
        Value::Null;
    open.state.game =
        Game::load(Arc::clone(&open.state.game.scenario), &saved.to_string()).unwrap();
    open.commit().await.unwrap();
    room.accepted(&id, B, &format!("play {absent}; done")).await;

    let running = room.verified(&id).await;
    assert!(verify(&Record::read(&running), registry::recorded, None).unwrap().cards_on_trust);
    room.accepted(&id, A, "resign").await;
    let wrong = verdict(&room.referee.record(&id).await.unwrap(), None).unwrap_err();
    assert_eq!(wrong.line, 3);
    has(&wrong.why, &absent);
}

#[tokio::test]
async fn a_drawn_card_needs_consent_to_take_back_and_the_deck_is_then_shuffled_anew() {
    let (room, id) = battle(Terms::default(), "").await;
    let dealt = room.hand(&id, B).await;
    let pass = room.referee.read_game(&id).await.unwrap().table.unwrap().board.pass().join("\n");
    let mut drawn = std::collections::BTreeSet::new();
    for _ in 0..5 {
        room.accepted(&id, B, &pass).await;
        drawn.insert(room.hand(&id, B).await);
        has(&room.accepted(&id, B, "undo").await, "consent");
        room.accepted(&id, A, "agree undo").await;
        assert_eq!(room.hand(&id, B).await, dealt);
    }
    assert!(drawn.len() > 1, "the same card was drawn each time");
    room.play_example(&id).await;
    room.accepted(&id, A, "resign").await;
    room.verified(&id).await;
}

#[tokio::test]
async fn the_host_cannot_see_a_hand_unseen_by_any_road() {
    let (room, id) = battle(Terms::default(), "").await;
    assert!(room.referee.show(&id, None, "").await.unwrap().1.get("hand").is_none());
    assert!(room.letters().await.is_empty());

    room.referee.show(&id, Some("bourbon"), "").await.unwrap();
    has(&room.told(&players()[B]).await, "The hand of the Bourbons is looked at");
    for text in ["status", "check; play rally", "play nothing", "zone UTC; status"] {
        let sender =
            Sender::Host { game: id.clone(), side: "garibaldini".into(), reason: String::new() };
        room.referee.submit(&Request::new(fresh_id(), sender, text)).await.unwrap();
        has(&room.told(&players()[B]).await, "command line");
    }
    room.verified(&id).await;
}

#[tokio::test]
async fn a_deadline_plays_a_card_for_an_absent_player() {
    let (room, id) = battle(Terms { on_expiry: Expiry::Pass, ..Terms::default() }, "").await;
    room.pass_hours(84).await;
    assert_eq!(room.position(&id).await["to_move"], "bourbon");
    room.verified(&id).await;
}

const REST: &str = "try attack l5 l4\ndone";

/// The Garibaldini attack until a flag stops their message, with `REST` still to run.
async fn stopped(terms: Terms) -> (TestClub, String) {
    let deck: toml::Table = Source::bundled("rules/tactical.toml").unwrap().parse().unwrap();
    let copies =
        |card: &String| format!("\"{card}\".copies = {}\n", if card == "forward" { 12 } else { 0 });
    let deck: String = deck["deck"].as_table().unwrap().keys().map(copies).collect();
    let (room, id) = battle(terms, &format!("[house.deck]\n{deck}")).await;
    room.accepted(&id, A, "standing retreat ask").await;
    for _ in 0..20 {
        room.letters().await;
        room.accepted(&id, B, &format!("play forward\nattack f7 f4\n{REST}")).await;
        if room.referee.read_game(&id).await.unwrap().table.unwrap().board.status().answering {
            return (room, id);
        }
        room.accepted(&id, A, "play forward; done").await;
    }
    panic!("no flag in twenty turns");
}

#[tokio::test]
async fn a_turn_with_a_question_in_it_pays_into_the_bank_once_and_an_answer_never() {
    let (room, id) = stopped(super::bank::with_bank(300)).await;
    let before = super::bank::hours_saved(&room, &id).await;
    let turn = room.state(&id).await.decision().unwrap().1;
    while let state = room.state(&id).await
        && let Some((seat, _)) = state.decision().filter(|it| it.1 == turn)
    {
        assert_eq!(super::bank::hours_saved(&room, &id).await, before);
        room.accepted(&id, seat, &state.game.table.unwrap().board.pass().join("\n")).await;
    }
    assert_eq!(super::bank::hours_saved(&room, &id).await, [before[A], before[B] + 72]);
}

#[tokio::test]
async fn held_orders_stay_hidden_until_the_defender_has_chosen_and_cannot_be_changed() {
    let (room, id) = stopped(Terms::default()).await;
    let told = room.told(&players()[A]).await;
    has(&told, "You have a choice to make");
    let record = room.verified(&id).await;
    assert!(!told.contains("l5 l4") && !record.lines().last().unwrap().contains("l5"));
    room.refused(&id, B, "done").await;
    has(
        &room.accepted(&id, B, "status").await,
        "is held, and runs when the Bourbons have answered: try attack l5 l4",
    );

    let answer = room.referee.read_game(&id).await.unwrap().table.unwrap().board.pass().join("\n");
    has(&room.accepted(&id, A, &format!("{answer}\ndone")).await, "Your move: the Bourbons");
    let mut lines: Vec<Value> =
        room.verified(&id).await.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let resumed = lines.last_mut().unwrap();
    assert_eq!((&resumed["side"], &resumed["text"]), (&json!("garibaldini"), &json!(REST)));
    resumed["text"] = json!("done");
    resumed["events"].as_array_mut().unwrap().remove(0);
    has(&verdict(&rehashed(&lines), None).unwrap_err().why, "not the orders that were held");
}

#[tokio::test]
async fn a_standing_order_or_the_deadline_answers_for_the_defender() {
    let (room, id) = stopped(Terms::default()).await;
    has(&room.accepted(&id, A, "standing retreat cover").await, "Your move: the Bourbons");
    let by_cover = room.position(&id).await;

    let (room, id) = stopped(Terms { on_expiry: Expiry::Pass, ..Terms::default() }).await;
    room.letters().await;
    room.pass_hours(84).await;
    assert_eq!(room.position(&id).await, by_cover);
    room.verified(&id).await;
}

#[tokio::test]
async fn a_rollback_into_a_stopped_message_gives_the_attacker_the_rest_of_the_turn_again() {
    let (room, id) = stopped(Terms::default()).await;
    room.accepted(&id, A, "standing retreat cover").await;
    let lines = room.verified(&id).await.lines().count() as u32;
    assert!(room.moderate(&id, ModeratorAction::Rollback(Some(lines - 1))).await.is_err());
    room.moderate(&id, ModeratorAction::Rollback(None)).await.unwrap();
    room.accepted(&id, A, "standing retreat far").await;
    room.accepted(&id, B, "done").await;
    room.accepted(&id, A, "resign").await;
    room.verified(&id).await;
}

#[tokio::test]
async fn nobody_is_asked_for_anything_after_a_resignation() {
    let (room, id) = stopped(Terms::default()).await;
    let last = room.accepted(&id, A, "resign").await;
    assert!(!last.contains("A retreat is waiting") && !last.contains("Your cards"), "{last}");
}
