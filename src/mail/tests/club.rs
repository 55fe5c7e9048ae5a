//! The club's requests, as a member by mail makes them.

use super::*;

impl Office {
    /// Sends words with no code, and then confirms them.
    async fn confirmed(&self, from: &str, words: &str) -> Vec<Received> {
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
