//! Games with a witness, when it answers and when it does not.

use super::*;
use crate::computer::Effort;
use crate::game::Record;
use crate::game::record::{Entry, Via};
use crate::witness::testing::{Manner, TestWitness};

pub struct Witnessed {
    pub room: TestClub,
    pub witness: TestWitness,
    pub game: String,
}

impl Witnessed {
    async fn invited(
        scenario: Arc<dyn crate::game::Scenario>,
        players: [Player; 2],
        terms: Terms,
    ) -> Self {
        let witness = TestWitness::start().await;
        let moderators =
            vec![Moderator { name: "The secretary".into(), accounts: vec![secretary()] }];
        let club = Club { moderators, witness: Some(witness.address.clone()), ..Club::default() };
        let room = TestClub::new(club).await;
        let met = room.referee.witness_for(&*scenario, None).await.unwrap();
        let game =
            room.create(NewGame { witness: met, ..NewGame::new(scenario, players, terms) }).await;
        Self { room, witness, game }
    }

    async fn begun_on(terms: Terms) -> Self {
        let it = Self::invited(goito(), players().map(Player::Person), terms).await;
        for seat in Seat::BOTH {
            it.play(seat, "join now").await;
        }
        it.room.letters().await;
        it
    }

    pub async fn begun() -> Self {
        Self::begun_on(Terms::default()).await
    }

    /// A message, and whatever a command would then follow up.
    pub async fn play(&self, seat: Seat, text: &str) {
        self.room.accepted(&self.game, seat, text).await;
        self.room.referee.follow_up().await;
    }

    async fn ask(&self) -> bool {
        self.room.referee.ask_witness(&self.game).await.unwrap()
    }

    /// The types of the record's lines after the start.
    pub async fn types(&self) -> String {
        let record = self.room.verified(&self.game).await;
        let types = record.lines().map(|line| line.split('"').nth(3).unwrap());
        types.skip_while(|it| *it != "started").skip(1).collect::<Vec<_>>().join(" ")
    }

    /// Who has been sent a letter, in order of address, and the words of each.
    async fn post(&self) -> (String, Vec<String>) {
        let mut letters = self.room.letters().await;
        letters.sort_by(|one, other| one.0.cmp(&other.0));
        let readers = letters.iter().map(|(to, _)| &to[..1]).collect();
        (readers, letters.iter().map(|(_, letter)| words(letter)).collect())
    }
}

#[tokio::test]
async fn only_orders_that_throw_are_sealed_and_a_turn_still_brings_one_letter_each() {
    let it = Witnessed::begun().await;
    it.play(A, DETACH).await;
    it.post().await;
    it.room.accepted(&it.game, A, &format!("{MARCH}; done")).await;
    assert_eq!((&*it.types().await, it.room.spent(&it.game).await), ("orders sealed", 0));
    assert_eq!(it.post().await.0, "");
    assert!(it.ask().await);
    let (readers, letters) = it.post().await;
    assert_eq!((&*readers, &*it.types().await), ("ab", "orders sealed orders"));
    has(&letters[0], "Your orders are carried out");
    has(&letters[1], "Your move");
    letters.iter().for_each(|letter| has(letter, "Throw 1,"));
}

#[tokio::test]
async fn an_invitation_shows_the_witness_and_a_game_of_cards_has_none() {
    let it = Witnessed::invited(goito(), players().map(Player::Person), Terms::default()).await;
    let (referee, address) = (&it.room.referee, &it.witness.address);
    let key = referee.meet_witness(address).await.unwrap().key;
    has(&it.room.told(&players()[B]).await, &format!("Witness: {address} Witness's key: {key}"));
    let cards = registry::bundled("calatafimi").unwrap();
    assert_eq!(referee.witness_for(&*cards, None).await.unwrap(), None);
    has(&referee.witness_for(&*cards, Some(address)).await.unwrap_err().to_string(), "hands");
}

#[tokio::test]
async fn a_witness_that_fails_is_told_of_once_and_throws_nothing_until_it_answers() {
    let it = Witnessed::begun().await;
    it.witness.becomes(Manner::Down);
    it.play(A, MARCH).await;
    let (readers, letters) = it.post().await;
    assert_eq!(readers, "a");
    has(&letters[0], "Your orders stand, and their dice are awaited");
    for (manner, why) in [
        (Manner::Down, "the status 502"),
        (Manner::Redirecting, "the status 307"),
        (Manner::Babbling, "something that no witness would"),
        (Manner::Endless, "something that no witness would"),
        (Manner::Unheard, "the status 504"),
        (Manner::Lying, "not signed with the key"),
    ] {
        it.witness.becomes(manner);
        assert!(!it.ask().await);
        assert_eq!((&*it.post().await.0, &*it.types().await), ("", "sealed"));
        has(&words(&it.room.referee.show(&it.game, None, "").await.unwrap().0), why);
    }
    assert!(it.room.referee.games_to_ask().await.unwrap().is_empty());
    it.room.skip(SignedDuration::from_secs(30));
    assert_eq!(it.room.referee.games_to_ask().await.unwrap(), [&*it.game]);
    it.witness.becomes(Manner::Honest);
    assert!(it.ask().await);
    assert_eq!((&*it.post().await.0, &*it.types().await), ("ab", "sealed orders"));
}

#[tokio::test]
async fn no_transaction_is_open_while_a_silent_witness_is_waited_for() {
    let it = Witnessed::begun().await;
    it.witness.becomes(Manner::Silent);
    it.room.accepted(&it.game, A, MARCH).await;
    let meanwhile = async {
        let other = it.room.begin(goito()).await;
        it.room.accepted(&other, A, MARCH).await;
    };
    let asking = it.ask();
    tokio::pin!(asking);
    // The ask is begun, and is then not driven until the other game has moved.
    assert!(tokio::time::timeout(std::time::Duration::from_secs(2), &mut asking).await.is_err());
    meanwhile.await;
    assert!(!asking.await);
    has(&it.room.told(&players()[A]).await, "does not answer in time");
}

#[tokio::test]
async fn the_wait_stops_the_clock_without_buying_time_and_after_a_day_everyone_is_told() {
    let it = Witnessed::begun_on(Terms { on_expiry: Expiry::Forfeit, ..Terms::default() }).await;
    let due = async || it.room.state(&it.game).await.deadline().unwrap().due;
    it.room.pass_hours(30).await;
    let before = due().await;
    it.witness.becomes(Manner::Down);
    it.play(A, MARCH).await;
    it.post().await;
    for (hours, told) in [(23, ""), (1, "abs"), (200, "")] {
        it.room.pass_hours(hours).await;
        it.ask().await;
        let (readers, letters) = it.post().await;
        assert_eq!(readers, told);
        letters.iter().for_each(|letter| has(letter, "more than a day"));
    }
    it.witness.becomes(Manner::Honest);
    it.ask().await;
    assert_eq!(due().await, before + SignedDuration::from_hours(224));
}

#[tokio::test]
async fn nothing_but_an_ending_comes_between_a_seal_and_its_dice() {
    for (ending, types) in [
        (vec![(A, "resign")], "sealed orders ended"),
        (vec![(B, "draw"), (B, "draw"), (A, "draw")], "sealed orders orders ended"),
        (vec![], "sealed moderation ended"),
    ] {
        let it = Witnessed::begun().await;
        let (room, game) = (&it.room, &it.game);
        room.accepted(game, A, MARCH).await;
        for text in ["done", MARCH, "undo", "pause", "draw; done"] {
            has(&room.refused(game, A, text).await, "waits for dice");
        }
        let forfeit = ModeratorAction::Forfeit { side: "italian".into() };
        for action in [ModeratorAction::Pause, ModeratorAction::Rollback(None), forfeit] {
            has(&room.moderate(game, action).await.unwrap_err().to_string(), "waits for dice");
        }
        if ending.is_empty() {
            room.moderate(game, ModeratorAction::Adjourn).await.unwrap();
        }
        for (seat, text) in ending {
            room.accepted(game, seat, text).await;
        }
        assert!(!it.ask().await);
        assert_eq!(it.types().await, types);
    }
}

#[tokio::test]
async fn a_draw_offered_during_the_wait_is_made_after_the_dice() {
    let it = Witnessed::begun().await;
    it.room.accepted(&it.game, A, MARCH).await;
    it.room.accepted(&it.game, B, "draw").await;
    has(&it.room.told(&players()[A]).await, "The Italians offer a draw");
    assert_eq!(it.types().await, "sealed");
    it.ask().await;
    it.play(A, "draw").await;
    assert_eq!(it.types().await, "sealed orders orders orders ended");
}

#[tokio::test]
async fn a_take_back_returns_to_before_the_seal_and_the_next_dice_are_a_new_ask() {
    let it = Witnessed::begun().await;
    let (room, game) = (&it.room, &it.game);
    let (start, position) = (room.state(game).await.game.progress.lines, room.position(game).await);
    it.play(A, MARCH).await;
    let to_the_seal = room.moderate(game, ModeratorAction::Rollback(Some(start + 1))).await;
    has(&to_the_seal.unwrap_err().to_string(), "waited for a player");
    it.play(A, "undo").await;
    it.play(B, "agree undo").await;
    it.play(A, MARCH).await;
    room.moderate(game, ModeratorAction::Rollback(None)).await.unwrap();
    assert_eq!(it.types().await, "sealed orders rollback sealed orders rollback");
    assert_eq!((room.position(game).await, room.spent(game).await), (position, 2));
}

#[tokio::test]
async fn the_start_and_a_deadlines_pass_are_sealed_when_they_throw() {
    let fronts = "fronts = [{ name = 'Hungary', side = 'austrian', turn = 1 }, \
                  { name = 'Naples', side = 'italian', turn = 1 }]\n";
    let file = format!("{fronts}{}", include_str!("../../../tests/fixtures/goito.toml"));
    let scenario = registry::read(&Source::new("fronts.toml", file)).unwrap();
    let terms = Terms { on_expiry: Expiry::Pass, ..Terms::default() };
    let it = Witnessed::invited(scenario, players().map(Player::Person), terms).await;
    it.play(A, "join one").await;
    it.post().await;
    it.play(B, "join two").await;
    let (readers, letters) = it.post().await;
    assert_eq!(readers, "ab");
    letters.iter().for_each(|letter| has(letter, "The game has begun"));
    it.room.pass_hours(100).await;
    it.room.referee.follow_up().await;
    let record = it.room.verified(&it.game).await;
    has(record.lines().nth(1).unwrap(), r#""phrases":["one","two"]"#);
    has(record.lines().nth(3).unwrap(), r#""side":"austrian","via":"deadline","text":"done""#);
    assert_eq!(it.types().await, "sealed orders");
    assert_eq!(it.room.state(&it.game).await.to_move(), Some(B));
}

#[tokio::test]
async fn the_computer_waits_for_each_throw_and_its_whole_turn_is_one_report() {
    let seats = [Player::Computer(Effort::EASY), Player::Person(players()[B].clone())];
    let it =
        Witnessed::invited(registry::bundled("custoza-1848").unwrap(), seats, Terms::default())
            .await;
    it.room.accepted(&it.game, B, "join avanti").await;
    it.ask().await;
    it.post().await;
    it.witness.becomes(Manner::Down);
    let spent = it.room.spent(&it.game).await;
    it.room.referee.follow_up().await;
    assert_eq!(it.room.spent(&it.game).await, spent);
    has(&it.post().await.1[0], "The orders of the Austrians stand");

    it.witness.becomes(Manner::Honest);
    it.ask().await;
    it.room.referee.follow_up().await;
    let (readers, letters) = it.post().await;
    assert_eq!(readers, "b");
    has(&letters[0], "Your move");
    assert!(it.types().await.matches("sealed").count() > 1);
    for n in spent + 1..=it.room.spent(&it.game).await {
        has(&letters[0], &format!("Throw {n},"));
    }

    while !it.room.state(&it.game).await.is_over() {
        it.play(B, "done").await;
    }
    let text = it.room.verified(&it.game).await;
    let lines = Record::read(&text).lines;
    assert!(lines.iter().all(|(line, _)| !matches!(line.entry, Entry::Moderation(_))));
    assert!(lines.iter().any(|(line, _)| {
        matches!(&line.entry, Entry::Orders(it) if it.via == Via::Computer && it.text.contains("attack"))
    }));
}

#[tokio::test]
async fn a_notice_during_the_wait_keeps_its_own_first_line() {
    let it = Witnessed::begun().await;
    it.witness.becomes(Manner::Down);
    it.play(A, MARCH).await;
    super::holidays::call(&it.room, "", "for 3 days").await.unwrap();
    it.room.referee.tell_of_holidays().await.unwrap();
    let mut open = OpenGame::begin(&it.room.referee, &it.game).await.unwrap();
    let note = Note::FromModerator { by: "The secretary".into(), text: "Patience.".into() };
    open.state.effects.notes.push(note);
    open.commit().await.unwrap();
    let told = it.room.told(&players()[B]).await;
    has(&told, "The club is on holiday");
    has(&told, "from The secretary");
}
