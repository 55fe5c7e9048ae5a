//! Orders in a person's own words, from the message to the record.

use super::*;

#[tokio::test]
async fn the_receipt_and_the_record_hold_the_strict_form() {
    let (room, game) = begun().await;
    let receipt = room.accepted(&game, A, "Hello!\n1st Corps -> Goito, please").await;
    has(&receipt, "march I to Goito");
    let record = room.verified(&game).await;
    has(&record, "\"text\":\"march I to Goito\"");
    assert!(!record.contains("Hello"));
}

#[tokio::test]
async fn a_refusal_quotes_the_line_as_it_was_typed() {
    let (room, game) = begun().await;
    has(&room.refused(&game, A, "I Corps to Goito\nI Corps to Goito").await, "I Corps to Goito");
    has(&room.refused(&game, B, "everyone to Goito").await, "on move");
}

#[tokio::test]
async fn a_message_that_orders_nothing_is_not_taken_for_a_turn() {
    let (room, game) = begun().await;
    for idle in ["I Corps:", "I Corps holds", "thanks"] {
        has(&room.refused(&game, A, idle).await, "send \"done\"");
    }
}

#[tokio::test]
async fn a_move_in_ones_own_words_after_say_is_not_passed_on() {
    let (room, game) = begun().await;
    has(&room.refused(&game, A, "say Good luck\nI Corps to Goito").await, "Put \"say\" last");
    room.accepted(&game, A, "say Good luck\nover to you\n\"I Corps to Goito\"").await;
}
