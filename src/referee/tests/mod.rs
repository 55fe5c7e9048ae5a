mod cards;
mod deadlines;
mod forgeries;
mod moderation;
mod outbox;
mod playing;
mod restore;
mod undo;

use super::testing::{Clubroom, mail, players, words};
use super::*;
use crate::dice::Hash;
use crate::registry;
use crate::rules::Seat::{self, A, B};
use crate::rules::Source;
use jiff::SignedDuration;

const DETACH: &str = "detach Hussars from I as Horse";
const MARCH: &str = "march I to Goito staff";

/// Three turns on a small map. The Austrians are seat A, and move first.
fn goito() -> Arc<dyn Scenario> {
    registry::read(&Source::new("goito.toml", include_str!("../../../tests/fixtures/goito.toml")))
        .unwrap()
}

/// A club whose moderator is "The secretary", and a game that has begun.
async fn begun_on(terms: Terms) -> (Clubroom, String) {
    let secretary =
        Moderator { name: "The secretary".into(), mail: Some(secretary()), discord: None };
    let room = Clubroom::new(Club { moderators: vec![secretary], terms, ..Club::default() }).await;
    let game = room.begin(goito()).await;
    (room, game)
}

async fn begun() -> (Clubroom, String) {
    begun_on(Terms::default()).await
}

fn secretary() -> Player {
    mail("secretary@game.test")
}

fn fresh_id() -> String {
    Hash::random().unwrap().to_string()
}

#[track_caller]
fn has(text: &str, words: &str) {
    assert!(text.contains(words), "\"{words}\" is not in: {text}");
}

impl Clubroom {
    async fn position(&self, game: &str) -> serde_json::Value {
        self.referee.game(game).await.unwrap().position(crate::rules::Audience::Public)
    }

    async fn spent(&self, game: &str) -> u32 {
        self.referee.game(game).await.unwrap().progress.dice.spent
    }

    async fn decree(&self, game: &str, decree: Decree) -> anyhow::Result<()> {
        let ruling = Ruling { game: game.to_owned(), decree, reason: "For the test.".into() };
        let official = self.referee.official(&secretary()).unwrap_or_else(Official::host);
        self.referee.moderate(&fresh_id(), &official, &ruling).await.map(drop)
    }

    async fn with_code(
        &self,
        id: &str,
        code: &Code,
        from: &Player,
        text: &str,
    ) -> anyhow::Result<Answer> {
        let sender = Sender::Code { code: code.clone(), from: from.clone() };
        self.referee.submit(&Request::new(id, sender, text)).await
    }
}
