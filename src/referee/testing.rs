//! A referee on a database of its own, with a clock that the test moves.

use super::*;
use crate::dice::{Chain, Hash, Secrets};
use crate::game::{self, Record};
use crate::registry;
use crate::report::{Letter, plain};
use crate::rules::Seat;
use jiff::SignedDuration;

pub struct Clubroom {
    pub referee: Arc<Referee>,
    time: Arc<Mutex<Timestamp>>,
    _folder: tempfile::TempDir,
}

pub fn mail(address: &str) -> Player {
    Player::mail(address).unwrap()
}

/// The players of seats A and B in `Clubroom::invite`.
pub fn players() -> [Player; 2] {
    [mail("a@game.test"), mail("b@game.test")]
}

/// All of a letter's words, on one line.
pub fn words(letter: &Letter) -> String {
    crate::report::one_line(&format!("{} {}", letter.headline, plain(&letter.body, usize::MAX)))
}

/// CI runs these tests a second time, on a PostgreSQL server of its own.
async fn new_database(server: &str) -> String {
    use sqlx::{AssertSqlSafe, Connection, PgConnection};
    let name = format!("test_{}", code::random_signs::<12>().unwrap().to_lowercase());
    let mut sql = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
    sqlx::query(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut sql).await.unwrap();
    format!("{server}/{name}")
}

impl Clubroom {
    pub async fn new(club: Club) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = match std::env::var("RISORGIMENTO_TEST_POSTGRES") {
            Ok(server) => Store::open(&new_database(&server).await).await,
            Err(_) => Store::open_file(&folder.path().join("games.db")).await,
        };
        let store = store.unwrap();
        let time = Arc::new(Mutex::new("2030-06-03T12:00:00Z".parse().unwrap()));
        let clock = Arc::clone(&time);
        let referee = Referee::new(store, Templates::bundled(), club)
            .with_clock(Arc::new(move || *clock.lock().unwrap()));
        referee.tick().await.unwrap();
        Self { referee: Arc::new(referee), time, _folder: folder }
    }

    /// Time in which the bot is not running.
    pub fn skip(&self, span: SignedDuration) {
        *self.time.lock().unwrap() += span;
    }

    /// Time in which it is.
    pub async fn pass_hours(&self, hours: i64) {
        self.skip(SignedDuration::from_hours(hours));
        let mut tx = self.referee.store.begin().await.unwrap();
        tx.set_mark("heartbeat", &self.referee.now().as_millisecond().to_string()).await.unwrap();
        tx.commit().await.unwrap();
        self.referee.tick().await.unwrap();
    }

    /// A game whose dice are the same in every run, once the phrases are.
    pub async fn found(&self, new: NewGame) -> String {
        let secrets =
            Secrets { chain: Chain::ending_in(Hash::of("chain")), deck: Hash::of("deck") };
        let tx = self.referee.store.begin().await.unwrap();
        let sitting = self.referee.found(tx, new, secrets).await.unwrap();
        let id = sitting.row.id.clone();
        sitting.commit().await.unwrap();
        id
    }

    /// Invites `players` by mail.
    pub async fn invite(&self, scenario: Arc<dyn Scenario>) -> String {
        let (seats, terms) = (players().map(NewSeat::from), self.referee.club.terms);
        self.found(NewGame { scenario, seats, terms, scope: String::new(), watchers: Vec::new() })
            .await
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
        self.referee.glance(game).await.unwrap().seats[seat].details.code.clone().unwrap()
    }

    /// A block from this seat's address, with its live code.
    pub async fn send(&self, game: &str, seat: Seat, text: &str) -> Answer {
        let from = self.referee.glance(game).await.unwrap().seats[seat].player.clone();
        let sender = Sender::Code { code: self.code(game, seat).await, from };
        let request = Request::new(Hash::random().unwrap().to_string(), sender, text);
        self.referee.submit(&request).await.unwrap()
    }

    /// The receipt's words.
    pub async fn accepted(&self, game: &str, seat: Seat, text: &str) -> String {
        let answer = self.send(game, seat, text).await;
        assert_eq!(answer.verdict, Verdict::Accepted, "{text}: {}", words(&answer.letter));
        words(&answer.letter)
    }

    /// The refusal's words. The record must not have grown.
    pub async fn refused(&self, game: &str, seat: Seat, text: &str) -> String {
        let before = self.referee.game(game).await.unwrap().save();
        let answer = self.send(game, seat, text).await;
        assert_eq!(answer.verdict, Verdict::Refused, "{text}: {}", words(&answer.letter));
        assert_eq!(self.referee.game(game).await.unwrap().save(), before);
        words(&answer.letter)
    }

    /// Empties the outbox, with no drawing, and returns each letter with its address.
    pub async fn letters(&self) -> Vec<(String, Letter)> {
        let mut tx = self.referee.store.begin().await.unwrap();
        let mut letters = Vec::new();
        for channel in [Channel::Mail, Channel::Discord] {
            while let Some(queued) =
                tx.due_letters(channel.name(), i64::MAX, 1).await.unwrap().pop()
            {
                tx.drop_letter(&queued.id).await.unwrap();
                letters.push((queued.address, serde_json::from_str(&queued.letter).unwrap()));
            }
        }
        tx.commit().await.unwrap();
        letters
    }

    /// Empties the outbox, and returns the words of all that was in it for one reader.
    pub async fn told(&self, reader: &Player) -> String {
        let letters = self.letters().await.into_iter().filter(|(to, _)| *to == reader.address);
        letters.map(|(_, letter)| words(&letter) + "\n").collect()
    }

    /// The record, which must verify.
    pub async fn verified(&self, game: &str) -> String {
        let text = self.referee.record(game).await.unwrap();
        let seal = self.referee.game(game).await.unwrap().progress.seal;
        if let Err(wrong) = game::verify(&Record::read(&text), registry::recorded, Some(seal)) {
            panic!("{wrong}");
        }
        text
    }
}
