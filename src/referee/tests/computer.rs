use super::*;
use crate::computer::Effort;
use crate::computer::Mind;
use crate::game::Record;
use crate::game::record::{Entry, Orders, Via};
use crate::referee::play::computer::{MakeMind, mind};
use serde_json::Value;
use std::sync::Barrier;

/// The Austrians, seat A, move first.
fn custoza(players: [Player; 2]) -> NewGame {
    let mut new =
        NewGame::new(registry::bundled("custoza-1848").unwrap(), players, Terms::default());
    new.seats.iter_mut().for_each(|seat| seat.phrase = Some("avanti".to_owned()));
    new
}

/// Each message in a record, with the number of its throws.
fn messages(record: &str) -> Vec<(Orders, usize)> {
    let lines = Record::read(record).lines.into_iter();
    let message = |(line, _): (crate::game::record::RecordLine, _)| match line.entry {
        Entry::Orders(orders) => Some((orders, line.throws.len())),
        _ => None,
    };
    lines.filter_map(message).collect()
}

/// A game by mail in which the computer is on move, with an empty outbox.
async fn against_mail(club: &TestClub) -> (String, Account) {
    let [_, person] = players();
    let game = club
        .create(custoza([Player::Computer(Effort::EASY), Player::Person(person.clone())]))
        .await;
    club.accepted(&game, Seat::B, "join avanti").await;
    club.letters().await;
    (game, person)
}

#[tokio::test]
async fn the_computer_plays_a_whole_turn_and_its_opponent_is_told_once() {
    let club = TestClub::new(Club::default()).await;
    let (game, person) = against_mail(&club).await;
    club.referee.play_computers().await;
    let letters = club.letters().await;
    assert_eq!(letters.len(), 1);
    assert_eq!(letters[0].0, person.address);
    assert!(letters[0].1.headline.starts_with("Your move"), "{}", letters[0].1.headline);
    let sent = messages(&club.verified(&game).await);
    assert!(sent.iter().all(|(orders, _)| orders.via == Via::Computer));
    let (_, before_the_last) = sent.split_last().unwrap();
    assert!(!before_the_last.is_empty() && before_the_last.iter().all(|(_, throws)| *throws > 0));
}

#[tokio::test]
async fn two_computers_finish_their_game() {
    let club = TestClub::new(Club::default()).await;
    let game = club
        .create(custoza([Player::Computer(Effort::EASY), Player::Computer(Effort::EASY)]))
        .await;
    club.referee.play_computers().await;
    let ending = club.referee.read_game(&game).await.unwrap().progress.ending;
    assert!(ending.unwrap().winner.is_some());
    assert!(!club.verified(&game).await.contains("\"skipped\""));
}

#[tokio::test]
async fn the_computer_gives_the_same_orders_whatever_dice_are_coming() {
    let club = TestClub::new(Club::default()).await;
    let mut openings = Vec::new();
    for secret in ["one", "two", "three"] {
        let game = club
            .create_with(
                custoza([Player::Computer(Effort::NORMAL), Player::Local]),
                secrets(secret, secret),
            )
            .await;
        club.referee.play_computers().await;
        let sent = messages(&club.referee.record(&game).await.unwrap());
        openings.push((
            sent[0].0.text.clone(),
            club.referee.read_game(&game).await.unwrap().position(crate::rules::Audience::Public),
        ));
    }
    assert!(openings.iter().all(|(orders, _)| *orders == openings[0].0));
    assert!(openings.iter().any(|(_, position)| *position != openings[0].1));
}

struct Muddled(fn() -> Result<String, String>);

impl Mind for Muddled {
    fn message(&mut self, _: Value) -> Result<String, String> {
        self.0()
    }
}

#[tokio::test]
async fn a_computer_that_is_refused_or_fails_passes_and_says_so() {
    let club = TestClub::new(Club::default()).await;
    let minds: [MakeMind; 4] = [
        |_| Ok(Box::new(Muddled(|| Ok("march Nobody to Milan".to_owned())))),
        |_| Ok(Box::new(Muddled(|| Ok(String::new())))),
        |_| Ok(Box::new(Muddled(|| Err("it is lost".to_owned())))),
        |_| Ok(Box::new(Muddled(|| panic!("it has fallen over")))),
    ];
    for mind in minds {
        let (game, person) = against_mail(&club).await;
        club.referee.play_computer_with(&game, mind).await.unwrap();
        let told = club.told(&person).await;
        assert!(told.starts_with("Your move") && told.contains("its turn is passed"), "{told}");
    }
}

#[tokio::test]
async fn the_computers_consent_does_not_bring_in_a_spectator() {
    let club = TestClub::new(Club::default()).await;
    let (game, _) = against_mail(&club).await;
    assert!(club.refused(&game, Seat::B, "watch c@game.test").await.contains("two people"));
}

#[tokio::test]
async fn orders_are_taken_while_the_computer_thinks_and_it_thinks_again_if_its_game_has_moved() {
    static THINKING: Barrier = Barrier::new(2);
    let slow: MakeMind = |game| {
        THINKING.wait();
        THINKING.wait();
        mind(game)
    };
    let club = TestClub::new(Club::default()).await;
    let (game, _) = against_mail(&club).await;
    let meanwhile = async {
        tokio::task::spawn_blocking(|| THINKING.wait()).await.unwrap();
        club.accepted(&game, B, "draw").await;
        THINKING.wait();
    };
    tokio::join!(club.referee.play_computer_with(&game, slow), meanwhile).0.unwrap();
    assert_eq!(messages(&club.verified(&game).await).len(), 1);
    club.referee.play_computers().await;
    assert_eq!(club.state(&game).await.to_move(), Some(B));
}
