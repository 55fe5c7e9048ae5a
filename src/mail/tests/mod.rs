//! The channel and the referee together, from raw mail in to raw mail out.

mod accounts;
mod campaign;
mod club;
mod enrolment;
mod faults;
mod finding;
mod fuzz;
mod moderating;
mod persons;
mod properties;
mod quotes;
mod reports;
mod senders;

use super::*;
use crate::outbox::Parcel;
use crate::referee::{Club, Moderator};
use crate::registry;
use crate::report::{Letter, Templates};
use crate::rules::Seat;
use crate::store::games::Filter;
use crate::testing::{TestClub, mail as person};
use std::sync::atomic::{AtomicUsize, Ordering};

const A: &str = "a@game.test";
const B: &str = "b@game.test";
const HOST: &str = "host@game.test";
const MODERATOR: &str = "moderator@game.test";

struct Office {
    room: TestClub,
    office: PostOffice,
    settings: MailSettings,
    _folder: tempfile::TempDir,
    written: AtomicUsize,
}

impl Received {
    fn says(&self, words: &str) -> bool {
        crate::report::one_line(&self.text).contains(words)
    }

    /// The body of the reply that the button opens.
    fn ready_reply(&self) -> String {
        let link = self.html.split_once("body=").unwrap().1.split('"').next().unwrap();
        percent_encoding::percent_decode_str(link).decode_utf8().unwrap().replace('\r', "")
    }
}

impl Office {
    async fn new() -> Self {
        Self::of(Club::default()).await
    }

    async fn of(club: Club) -> Self {
        let moderators =
            vec![Moderator { name: "The secretary".to_owned(), accounts: vec![person(MODERATOR)] }];
        let folder = tempfile::tempdir().unwrap();
        let may_start = crate::referee::Addresses::read(&["@game.test"]).unwrap();
        let settings = MailSettings { may_start, ..MailSettings::offline(folder.path()) };
        let (host, own) = (Some(person(HOST)), Some(settings.account()));
        let room = TestClub::new(Club { host, own, moderators, ..club }).await;
        let office = PostOffice::new(&room.app, settings.clone());
        Self { room, office, settings, _folder: folder, written: AtomicUsize::new(0) }
    }

    /// A game of A against B, with A on move, and A's code.
    async fn game(&self) -> (String, String) {
        let game = self.room.begin(registry::bundled("custoza-1848").unwrap()).await;
        let code = self.room.code(&game, Seat::A).await.to_string();
        (game, code)
    }

    fn mail(&self, from: &str, headers: &str, body: &str) -> String {
        let number = self.written.fetch_add(1, Ordering::Relaxed);
        format!("From: {from}\nMessage-ID: <{number}@game.test>\n{headers}\n{body}\n")
    }

    /// Takes in a message, and returns all the mail that goes out.
    async fn deliver(&self, raw: impl AsRef<[u8]>) -> Vec<Received> {
        self.office.receive(raw.as_ref()).await.unwrap();
        self.sent().await
    }

    async fn write(&self, from: &str, body: &str) -> Vec<Received> {
        self.deliver(self.mail(from, "", body)).await
    }

    async fn block(&self, from: &str, code: &str, lines: &str) -> Vec<Received> {
        self.write(from, &format!("ORDERS {code}\n{lines}\nEND")).await
    }

    async fn sent(&self) -> Vec<Received> {
        self.sent_raw().await.iter().map(|raw| Received::open(raw).unwrap()).collect()
    }

    /// With no maps or records, which would take most of the time.
    async fn sent_raw(&self) -> Vec<Vec<u8>> {
        let mut sent = Vec::new();
        for (address, letter) in self.room.letters().await {
            let (id, queued_at) = ("0123456789abcdefghjk".to_owned(), self.room.referee.now());
            let parcel = Parcel {
                id,
                queued_at,
                to: person(&address),
                letter,
                map: None,
                files: Vec::new(),
                text_only: false,
            };
            sent.push(self.office.compose(&parcel).await.unwrap().formatted());
        }
        sent
    }

    async fn lines(&self, game: &str) -> u32 {
        self.room.referee.read_game(game).await.unwrap().progress.lines
    }
}

fn mailing<'a>(templates: &'a Templates, letter: &'a Letter) -> dress::Mailing<'a> {
    dress::Mailing {
        templates,
        letter,
        alt: None,
        picture: "",
        own_address: "bot@game.test",
        written: jiff::Timestamp::UNIX_EPOCH,
        may_attach: true,
    }
}

/// The one letter that went out, which must be to this address.
#[track_caller]
fn only(mut sent: Vec<Received>, to: &str) -> Received {
    let readers: Vec<_> = sent.iter().map(|letter| &letter.to).collect();
    assert_eq!(readers, [to], "{}", sent.iter().map(|letter| &*letter.text).collect::<String>());
    sent.remove(0)
}

#[track_caller]
fn to<'a>(sent: &'a [Received], address: &str) -> &'a Received {
    sent.iter().rfind(|letter| letter.to == address).unwrap()
}
