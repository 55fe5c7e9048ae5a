//! A referee on a database of its own, with a clock that the test moves.

mod mutation;

pub use crate::app::App;
pub use crate::channel::{Account, Channel, Player};
pub use crate::dice::{Chain, Hash, Secrets};
use crate::game::{self, Record, Scenario};
use crate::referee::*;
pub(crate) use crate::registry;
pub use crate::report::{Letter, Templates};
pub use crate::rules::Seat::{self, A, B};
pub use crate::rules::{Audience, Source};
use crate::store::service::Mark;
use crate::store::{Store, evidence, outbox};
pub use jiff::{SignedDuration, Timestamp};
pub use mutation::{cases, mutate};
pub use std::sync::{Arc, Mutex};

pub struct TestClub {
    pub app: Arc<App>,
    pub referee: Arc<Referee>,
    time: Arc<Mutex<Timestamp>>,
    _folder: tempfile::TempDir,
}

pub fn mail(address: &str) -> Account {
    Account::mail(address).unwrap()
}

pub fn secrets(chain: &str, deck: &str) -> Secrets {
    Secrets { chain: Chain::ending_in(Hash::of(chain)), deck: Hash::of(deck), key: None }
}

pub fn private_key(name: &str) -> crate::signing::PrivateKey {
    Hash::of(name).to_string().try_into().unwrap()
}

/// The players of seats A and B in `TestClub::invite`.
pub fn players() -> [Account; 2] {
    [mail("a@game.test"), mail("b@game.test")]
}

/// All of a letter's words, on one line.
pub fn words(letter: &Letter) -> String {
    crate::report::one_line(&format!(
        "{} {}",
        letter.headline,
        crate::report::plain(&letter.body.blocks(), usize::MAX)
    ))
}

/// CI runs these tests a second time, on a PostgreSQL server of its own.
pub async fn database(folder: &tempfile::TempDir) -> String {
    let Ok(server) = std::env::var("RISORGIMENTO_TEST_POSTGRES") else {
        return folder.path().join("games.db").display().to_string();
    };
    use sqlx::{AssertSqlSafe, Connection, PgConnection};
    let name = format!("test_{}", &fresh_id()[..12]);
    let mut sql = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
    sqlx::query(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut sql).await.unwrap();
    format!("{server}/{name}")
}

impl TestClub {
    pub async fn new(club: Club) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&database(&folder).await).await.unwrap();
        let time = Arc::new(Mutex::new("2030-06-03T12:00:00Z".parse().unwrap()));
        let clock = Arc::clone(&time);
        let mut referee = Referee::new(store, Templates::bundled(), club);
        referee.time = Arc::new(move || *clock.lock().unwrap());
        let app = App::new(referee);
        app.health.beat().await.unwrap();
        Self { referee: Arc::clone(&app.referee), app, time, _folder: folder }
    }

    /// Time in which the bot is not running.
    pub fn skip(&self, span: SignedDuration) {
        *self.time.lock().unwrap() += span;
    }

    /// Time in which it is.
    pub async fn pass_hours(&self, hours: i64) {
        self.skip(SignedDuration::from_hours(hours));
        self.beat(&Channel::ALL).await;
    }

    /// A heartbeat that ends no downtime, just after these channels have been read.
    pub async fn beat(&self, read: &[Channel]) {
        let (mut tx, now) = (self.referee.store.begin().await.unwrap(), self.referee.now());
        Mark::Heartbeat.set(&mut tx, &now.as_millisecond().to_string()).await.unwrap();
        tx.commit().await.unwrap();
        for channel in read {
            self.app.health.read_through(*channel, now).await.unwrap();
        }
        self.app.health.beat().await.unwrap();
    }

    /// A game whose dice are the same in every run, once the phrases are.
    pub async fn create(&self, new: NewGame) -> String {
        self.create_with(new, secrets("chain", "deck")).await
    }

    pub async fn create_with(&self, new: NewGame, secrets: Secrets) -> String {
        let tx = self.referee.store.begin().await.unwrap();
        let open = OpenGame::create(&self.referee, tx, new, secrets).await.unwrap();
        let id = open.row.id.clone();
        open.commit().await.unwrap();
        id
    }

    /// Invites `players` by mail.
    pub async fn invite(&self, scenario: Arc<dyn Scenario>) -> String {
        self.create(NewGame::new(scenario, players().map(Player::Person), self.referee.club.terms))
            .await
    }

    pub async fn state(&self, game: &str) -> GameState {
        OpenGame::read(&self.referee, game).await.unwrap().state
    }

    /// Likewise, and both join. The outbox is left empty.
    pub async fn begin(&self, scenario: Arc<dyn Scenario>) -> String {
        let game = self.invite(scenario).await;
        for seat in Seat::BOTH {
            self.accepted(&game, seat, &format!("join words of {seat:?}")).await;
        }
        self.letters().await;
        game
    }

    pub async fn code(&self, game: &str, seat: Seat) -> Code {
        self.state(game).await.seats[seat].details.code.clone().unwrap()
    }

    /// A block from this seat's address, with its live code.
    pub async fn send(&self, game: &str, seat: Seat, text: &str) -> Answer {
        let from = self.state(game).await.seats[seat].player.account().unwrap().clone();
        self.with_code(&fresh_id(), &self.code(game, seat).await, &from, text).await.unwrap()
    }

    /// The receipt's words.
    pub async fn accepted(&self, game: &str, seat: Seat, text: &str) -> String {
        let answer = self.send(game, seat, text).await;
        assert_eq!(answer.verdict, Verdict::Accepted, "{text}: {}", words(&answer.letter));
        words(&answer.letter)
    }

    /// The refusal's words. The record must not have grown.
    pub async fn refused(&self, game: &str, seat: Seat, text: &str) -> String {
        let before = self.referee.read_game(game).await.unwrap().save();
        let answer = self.send(game, seat, text).await;
        assert_eq!(answer.verdict, Verdict::Refused, "{text}: {}", words(&answer.letter));
        assert_eq!(self.referee.read_game(game).await.unwrap().save(), before);
        words(&answer.letter)
    }

    /// Delivers all that is in the outbox, with no drawing, and returns each letter with its address.
    pub async fn letters(&self) -> Vec<(String, Letter)> {
        let mut tx = self.referee.store.begin().await.unwrap();
        let mut letters = Vec::new();
        for channel in Channel::ALL {
            while let Some(queued) = outbox::next_due(&mut tx, channel, i64::MAX / 2).await.unwrap()
            {
                outbox::remove(&mut tx, &queued.id).await.unwrap();
                let letter: Letter = serde_json::from_str(&queued.letter).unwrap();
                if letter.game.is_some() {
                    let now = self.referee.now().as_millisecond();
                    evidence::add_delivery(&mut tx, &queued, letter.report_step(), now)
                        .await
                        .unwrap();
                }
                letters.push((queued.to.address, letter));
            }
        }
        tx.commit().await.unwrap();
        letters
    }

    /// Empties the outbox, and returns the words of all that was in it for one reader.
    pub async fn told(&self, reader: &Account) -> String {
        let letters = self.letters().await.into_iter().filter(|(to, _)| *to == reader.address);
        letters.map(|(_, letter)| words(&letter) + "\n").collect()
    }

    /// The record, which must verify.
    pub async fn verified(&self, game: &str) -> String {
        let text = self.referee.record(game).await.unwrap();
        let seal = self.referee.read_game(game).await.unwrap().progress.seal;
        if let Err(wrong) = game::verify(&Record::read(&text), registry::recorded, Some(seal)) {
            panic!("{wrong}");
        }
        text
    }
}

pub const DETACH: &str = "detach Hussars from I as Horse";
pub const MARCH: &str = "march I to Goito staff";

/// Three turns on a small map. The Austrians are seat A, and move first.
pub fn goito() -> Arc<dyn Scenario> {
    registry::read(&Source::new("goito.toml", include_str!("../tests/fixtures/goito.toml")))
        .unwrap()
}

/// Double-blind. Rearguard stands far beyond all that the Austrians can see.
pub fn misty_valley() -> Arc<dyn Scenario> {
    let source = Source::new("misty.toml", include_str!("../tests/fixtures/misty-valley.toml"));
    registry::read(&source).unwrap().in_fog().unwrap()
}

/// A club whose moderator is "The secretary", and a game that has begun.
pub async fn begun_on(terms: Terms) -> (TestClub, String) {
    let secretary = Moderator { name: "The secretary".into(), accounts: vec![secretary()] };
    let room = TestClub::new(Club { moderators: vec![secretary], terms, ..Club::default() }).await;
    let game = room.begin(goito()).await;
    (room, game)
}

pub async fn begun() -> (TestClub, String) {
    begun_on(Terms::default()).await
}

pub fn secretary() -> Account {
    mail("secretary@game.test")
}

pub fn fresh_id() -> String {
    Hash::random().unwrap().to_string()
}

#[track_caller]
pub fn has(text: &str, words: &str) {
    assert!(text.contains(words), "\"{words}\" is not in: {text}");
}

impl TestClub {
    pub async fn position(&self, game: &str) -> serde_json::Value {
        self.referee.read_game(game).await.unwrap().position(crate::rules::Audience::Public)
    }

    pub async fn spent(&self, game: &str) -> u32 {
        self.referee.read_game(game).await.unwrap().progress.dice.spent
    }

    pub async fn moderate(&self, game: &str, action: ModeratorAction) -> anyhow::Result<()> {
        let ruling = Ruling { game: game.to_owned(), action, reason: "For the test.".into() };
        let moderator =
            self.referee.club.moderator(&secretary()).cloned().unwrap_or_else(Moderator::host);
        self.referee.moderate(&fresh_id(), &moderator, &ruling).await.map(drop)
    }

    pub async fn with_code(
        &self,
        id: &str,
        code: &Code,
        from: &Account,
        text: &str,
    ) -> anyhow::Result<Answer> {
        let sender = Sender::Code { code: code.clone(), from: from.clone() };
        let request = Request::new(id, sender, text);
        let Some((mut open, seat, answer)) = self.referee.submit_uncommitted(&request).await?
        else {
            return self.referee.submit(&request).await;
        };
        open.send(seat, answer.letter.clone());
        open.commit().await.map(|()| answer)
    }
}
