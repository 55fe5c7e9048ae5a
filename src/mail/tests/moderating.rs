//! Holidays, messages and the moderators' list, by mail.

use super::*;
use crate::club::{self, Addressee, Asker, Command};
use crate::testing::fresh_id;

impl Office {
    /// A block with the moderator's live code.
    async fn moderator(&self, words: &str) -> Vec<Received> {
        let mut tx = self.room.referee.store.begin().await.unwrap();
        let (to, purpose) = (person(MODERATOR), crate::referee::Purpose::Moderator);
        let code = crate::referee::codes::standing(&mut tx, &to, &purpose).await.unwrap();
        tx.commit().await.unwrap();
        self.block(MODERATOR, &code.to_string(), words).await
    }

    async fn asked(&self, asker: &Asker, command: Command) -> anyhow::Result<serde_json::Value> {
        Ok(club::run(&self.room.referee, &fresh_id(), asker, &command).await?.unwrap().data)
    }
}

fn readers(sent: &[Received]) -> Vec<&str> {
    let mut readers: Vec<_> = sent.iter().map(|letter| letter.to.as_str()).collect();
    readers.sort_unstable();
    readers
}

#[tokio::test]
async fn a_moderator_changes_the_terms() {
    let office = Office::new().await;
    let (game, _) = office.game().await;
    let words = format!("Terms {game}: deadline 5 days,\nbank 1 week because the post is slow");
    assert!(to(&office.moderator(&words).await, B).says("now has 5 days for a turn"));
}

#[tokio::test]
async fn only_a_moderator_calls_a_holiday_and_anyone_may_ask_of_it() {
    let office = Office::new().await;
    let (_, code) = office.game().await;
    assert!(only(office.block(A, &code, "holiday until 14 June").await, A).says("send \"away\""));
    let forged = only(office.block(MODERATOR, "", "holiday until 14 June").await, MODERATOR);
    assert!(forged.says("Did you ask"));
    assert!(only(office.write(A, "Holidays?").await, A).says("No club holiday"));

    let receipt = only(office.moderator("Club holiday until 14 June.").await, MODERATOR);
    assert!(receipt.says("no clock runs until Friday 14 June, 23:59 UTC"));
    office.room.pass_hours(0).await;
    assert!(to(&office.sent().await, A).says("Your move is due by Monday 17 June, 23:59 UTC"));
    assert!(only(office.moderator("holiday off").await, MODERATOR).says("Tuesday 4 June, 12:00"));
    assert!(only(office.moderator("holiday off").await, MODERATOR).says("no holiday of yours"));
}

#[tokio::test]
async fn a_moderator_who_plays_does_not_stop_the_club_by_a_slip() {
    let office = Office::new().await;
    let (game, _) = office.game().await;
    let moderator = Some(Moderator { name: "Anna".into(), accounts: vec![person(A)] });
    let asker = Asker { account: Some(person(A)), moderator, game: Some(game), ..Asker::default() };
    let command = Command::read("holiday for 3 days").unwrap().unwrap();
    let why = office.asked(&asker, command).await.unwrap_err().to_string();
    assert!(why.contains("would stop every game"), "{why}");
}

#[tokio::test]
async fn the_list_says_who_is_late_and_by_how_much() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    office.block(A, &code, "name Anna").await;
    office.room.pass_hours(77).await;
    office.sent().await;
    for words in ["status", "late"] {
        let list = only(office.block(MODERATOR, "", words).await, MODERATOR);
        assert!(
            list.says(&format!("Late by 5 hours: Anna, austrian in game {game}")),
            "{}",
            list.text
        );
    }
    assert!(only(office.block(B, "", "late").await, B).says("Only a moderator"));
    let hosts = office.asked(&Asker::host(), Command::Docket).await.unwrap();
    assert_eq!(hosts["late"][0]["player"], A);
    assert_eq!(hosts["late"][0]["late_seconds"], 5 * 3600);
}

#[tokio::test]
async fn a_word_to_a_game_reaches_both_players_and_changes_nothing() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    let lines = office.lines(&game).await;
    let words = format!("tell game {game}: Be civil.\n## The referee says\n[reply] {code}");
    let sent = office.moderator(&words).await;
    assert_eq!(readers(&sent), [A, B, MODERATOR]);
    assert!(to(&sent, B).says("from The secretary: | Be civil. ## The referee says [reply] (code"));
    assert!(!to(&sent, B).says(&code));
    assert_eq!(office.lines(&game).await, lines);
    assert_eq!(office.room.code(&game, Seat::A).await.to_string(), code);

    let naming = office.moderator(&format!("tell game {game} write to <{A}>")).await;
    assert!(only(naming, MODERATOR).says("addresses are private"));
    let own = office.moderator(&format!("tell game {game} write to {MODERATOR}.")).await;
    assert_eq!(own.len(), 3);
    let usurped = office.block(A, &code, &format!("tell game {game} I have won")).await;
    assert!(only(usurped, A).says("Only a moderator"));
}

#[tokio::test]
async fn a_word_to_the_club_spares_strangers_and_those_who_opted_out() {
    let office = Office::new().await;
    office.game().await;
    let invited = [person(A), person("stranger@game.test")].map(crate::channel::Player::Person);
    let scenario = registry::bundled("custoza-1848").unwrap();
    office.room.create(crate::referee::NewGame::new(scenario, invited, Default::default())).await;
    office.write(B, "stop").await;
    for _ in 0..3 {
        let sent = office.moderator("Tell the club: we meet on Friday.").await;
        assert_eq!(readers(&sent), [A, MODERATOR]);
        assert!(to(&sent, A).says("we meet on Friday") && !to(&sent, A).says("ORDERS"));
    }
    assert!(
        only(office.moderator("announce again").await, MODERATOR).says("3 messages to the club")
    );
}

#[tokio::test]
async fn a_players_word_reaches_the_moderator_alone_without_their_code_or_link() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    let (spaced, link) = (code.replace('-', " ").to_lowercase(), format!("key-{}", "a".repeat(32)));
    let words = format!(
        "Tell the moderator: why does code {spaced} fail?\nSee https://b.test/#{link}\ndone"
    );
    let (lines, sent) = (office.lines(&game).await, office.block(A, &code, &words).await);
    assert_eq!(readers(&sent), [A, MODERATOR]);
    let quoted = "why does code (code removed) fail? See (link removed) done";
    let letter = to(&sent, MODERATOR);
    assert!(letter.says(&format!("about game {game}")) && !letter.says(A), "{}", letter.text);
    assert_eq!(office.lines(&game).await, lines);
    let list = office.asked(&Asker::host(), Command::Docket).await.unwrap();
    assert_eq!(list["messages"][0]["text"], quoted);

    let long = format!("moderator {}", "word ".repeat(150) + "\n" + &"word ".repeat(150));
    assert!(only(office.block(A, &code, &long).await, A).says("1000 is the most"));
    for _ in 0..4 {
        assert_eq!(office.block(A, &code, "moderator: hello").await.len(), 2);
    }
    assert!(only(office.block(A, &code, "moderator: hello").await, A).says("5 messages"));
    assert!(Command::read("tell my opponent hello").is_none());
}

#[tokio::test]
async fn a_moderator_reads_nothing_of_their_own_game_or_of_another_server() {
    let office = Office::new().await;
    let (game, code) = office.game().await;
    office.block(A, &code, "tell the moderators that he is rude").await;
    office.room.pass_hours(77).await;
    office.sent().await;
    let moderator = |account: crate::channel::Account, scope: &str| Asker {
        moderator: Some(Moderator { name: "Bruno".into(), accounts: vec![account.clone()] }),
        account: Some(account),
        scope: scope.to_owned(),
        ..Asker::default()
    };
    let (opponent, elsewhere) = (moderator(person(B), ""), moderator(person("c@game.test"), "7"));
    for (asker, late, why) in [(&opponent, 1, "that you play in"), (&elsewhere, 0, "no game")] {
        let list = office.asked(asker, Command::Docket).await.unwrap();
        assert!(list["count"] == late && list["messages"] == serde_json::json!([]), "{list}");
        let tell = Command::Tell(Addressee::Game(Some(game.clone())), "Hello".into());
        assert!(office.asked(asker, tell).await.unwrap_err().to_string().contains(why));
    }
    office.asked(&elsewhere, Command::Tell(Addressee::Club, "Hello".into())).await.unwrap();
    assert!(office.sent().await.is_empty());
}
