//! The club's requests, as a member by mail makes them.

use super::*;

impl Office {
    /// Sends words with no code, and then confirms them.
    pub(super) async fn confirmed(&self, from: &str, words: &str) -> Vec<Received> {
        let asked = only(self.block(from, "", words).await, &person(from).address);
        assert!(asked.says("Did you ask the club for this?"), "{}", asked.text);
        self.write(from, &asked.ready_reply()).await
    }
}

#[tokio::test]
async fn a_name_is_changed_beside_a_games_code_or_once_it_is_confirmed() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    assert!(only(office.block(A, &code, "Name: Anna").await, A).says("know you as Anna"));
    assert_eq!(office.room.code(&game, Seat::A).await.to_string(), code);

    office.block(B, "", "name Forged").await;
    assert!(only(office.write(B, "profile").await, B).says("no name here yet"));
    assert!(only(office.confirmed(B, "name ANNA").await, B).says("Another member has that name"));
    assert!(only(office.confirmed(B, "my name is Bruno").await, B).says("know you as Bruno"));
    assert!(only(office.block(B, "", "members").await, B).says("- Anna - Bruno"));
    let stranger = only(office.block("x@else.test", "", "members").await, "x@else.test");
    assert!(stranger.says("has not opened this club") && !stranger.says("Anna"));
}

#[tokio::test]
async fn a_display_name_is_taken_only_with_a_code_and_no_letter_shows_the_opponents_address() {
    let office = Office::new().await;
    office.write("Forged <a@game.test>", "profile").await;
    let (anna, bruno) = ("Anna Rossi <a@game.test>", "\"The Referee\" <b@game.test>");
    let asked = office.block(anna, "", "new custoza-1848 as austrian against b@game.test").await;
    let invited = office.write(anna, &only(asked, A).ready_reply()).await;
    assert!(
        to(&invited, B).says("Italians in Custoza") && to(&invited, B).says("against Anna Rossi.")
    );
    let mut sent = office.write(anna, &to(&invited, A).ready_reply()).await;
    sent.extend(office.write(bruno, &to(&invited, B).ready_reply()).await);
    assert!(to(&sent, B).says("Austrians (Anna Rossi) ") && !to(&sent, A).says("The Referee"));
    let code = to(&sent, B).code().unwrap().to_owned();
    sent.extend(office.block(B, &code, "record\nlog\nresign").await);
    for letter in sent.iter().chain(&invited) {
        let other = if letter.to == A { B } else { A };
        assert!(!letter.text.contains(other) && !letter.html.contains(other), "{}", letter.text);
    }
}

#[tokio::test]
async fn the_clubs_words_are_never_mixed_with_orders_and_take_none_from_a_game() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    let before = office.lines(&game).await;
    for mixed in ["name Anna\ndone", "done\nname Anna", "offers\ndone"] {
        assert!(
            only(office.block(A, &code, mixed).await, A).says("a message of its own"),
            "{mixed}"
        );
    }
    assert_eq!(office.lines(&game).await, before);
    for order in [
        "take Goito",
        "take 0311",
        "take over the bridge",
        "move I to Goito",
        "move I to Goito\nsay write to a@game.test",
        "offer a draw",
        "accept the offer",
        "withdraw II to Verona",
        "link up with II",
        "confirm",
    ] {
        assert!(crate::club::Command::read(order).is_none(), "{order}");
    }
}
