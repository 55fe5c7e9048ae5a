use crate::computer::Mind;
use crate::dice::{Chain, Hash, Secrets};
use crate::game::Record;
use crate::game::record::{Entry, Orders, Via};
use crate::referee::testing::{Clubroom, players};
use crate::referee::{Club, NewGame, NewSeat, Player, Terms};
use crate::registry;
use crate::rules::Seat;
use serde_json::Value;

/// The Austrians, seat A, move first.
fn custoza(players: [Player; 2]) -> NewGame {
    NewGame {
        scenario: registry::bundled("custoza-1848").unwrap(),
        seats: players.map(|player| NewSeat { player, phrase: Some("avanti".to_owned()) }),
        terms: Terms::default(),
        scope: String::new(),
        watchers: Vec::new(),
    }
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
async fn against_mail(club: &Clubroom) -> (String, Player) {
    let [_, person] = players();
    let game = club.found(custoza([Player::COMPUTER, person.clone()])).await;
    club.accepted(&game, Seat::B, "join avanti").await;
    club.letters().await;
    (game, person)
}

#[tokio::test]
async fn the_computer_plays_a_whole_turn_and_its_opponent_is_told_once() {
    let club = Clubroom::new(Club::default()).await;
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
    let club = Clubroom::new(Club::default()).await;
    let game = club.found(custoza([Player::COMPUTER; 2])).await;
    club.referee.play_computers().await;
    let ending = club.referee.game(&game).await.unwrap().progress.ending;
    assert!(ending.unwrap().winner.is_some());
    assert!(!club.verified(&game).await.contains("\"skipped\""));
}

#[tokio::test]
async fn the_computer_gives_the_same_orders_whatever_dice_are_coming() {
    let club = Clubroom::new(Club::default()).await;
    let mut openings = Vec::new();
    for secret in ["one", "two", "three"] {
        let secrets = Secrets { chain: Chain::ending_in(Hash::of(secret)), deck: Hash::of(secret) };
        let (tx, new) =
            (club.referee.store.begin().await.unwrap(), [Player::COMPUTER, Player::LOCAL]);
        let sitting = club.referee.found(tx, custoza(new), secrets).await.unwrap();
        let game = sitting.row.id.clone();
        sitting.commit().await.unwrap();
        club.referee.play_computers().await;
        let sent = messages(&club.referee.record(&game).await.unwrap());
        openings.push((
            sent[0].0.text.clone(),
            club.referee.game(&game).await.unwrap().position(crate::rules::Audience::Public),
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
    let club = Clubroom::new(Club::default()).await;
    for mind in [
        Muddled(|| Ok("march Nobody to Milan".to_owned())),
        Muddled(|| Ok(String::new())),
        Muddled(|| Err("it is lost".to_owned())),
        Muddled(|| panic!("it has fallen over")),
    ] {
        let (game, person) = against_mail(&club).await;
        let tx = club.referee.store.begin().await.unwrap();
        let mut sitting = club.referee.sit(tx, &game).await.unwrap();
        sitting.take_turn(Seat::A, Ok(Box::new(mind))).await.unwrap();
        sitting.commit().await.unwrap();
        let told = club.told(&person).await;
        assert!(told.starts_with("Your move") && told.contains("its turn is passed"), "{told}");
    }
}

#[tokio::test]
async fn the_computers_consent_does_not_bring_in_a_spectator() {
    let club = Clubroom::new(Club::default()).await;
    let (game, _) = against_mail(&club).await;
    assert!(club.refused(&game, Seat::B, "watch c@game.test").await.contains("two people"));
}
