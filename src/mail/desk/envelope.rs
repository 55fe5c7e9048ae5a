//! The little of a message that its answer needs.

use crate::channel::{Account, Channel};
use crate::dice::Hash;
use crate::mail::parse::block::words;
use crate::referee::{Code, Issued, Referee};
use crate::store::games::{self, Filter, Summary};
use crate::store::{Tx, unheeded};

#[derive(Clone, Copy)]
pub struct Envelope<'a> {
    pub referee: &'a Referee,
    /// A second message with this id does nothing.
    pub id: &'a str,
    /// Who it says that it is from.
    pub from: &'a Account,
    /// The game in whose thread it was written.
    pub game: Option<&'a str>,
    /// Its blocks that have a live code.
    pub blocks: &'a [Fingerprint],
}

impl Envelope<'_> {
    /// The message's transaction, unless it has been handled before.
    pub async fn begin(self) -> anyhow::Result<Option<Tx>> {
        let Some(mut tx) = self.referee.begin_message(self.id).await? else { return Ok(None) };
        self.remember_blocks(&mut tx).await?;
        Ok(Some(tx))
    }

    /// For as long as their code is live, which shows that they have not been carried out.
    pub async fn remember_blocks(self, tx: &mut Tx) -> anyhow::Result<()> {
        for Fingerprint { code, digest } in self.blocks {
            unheeded::add(tx, code, digest).await?;
        }
        Ok(())
    }
}

/// What a block is known by when it comes again, however it has been wrapped.
#[derive(PartialEq)]
pub struct Fingerprint {
    /// As the store has it, with no dash.
    code: String,
    digest: String,
}

impl Fingerprint {
    pub fn of(code: &Code, lines: &[String]) -> Self {
        let digest = Hash::of(format!("{code} {}", words(lines))).to_string();
        Self { code: code.to_string().replace('-', ""), digest }
    }

    pub async fn is_remembered(&self, tx: &mut Tx) -> anyhow::Result<bool> {
        unheeded::has(tx, &self.code, &self.digest).await
    }
}

/// The address to which a code was mailed.
pub fn holder(issued: &Issued) -> Account {
    Account { channel: Channel::Mail, address: issued.address.clone() }
}

/// Not those that tell its member elsewhere.
pub async fn games_of(tx: &mut Tx, player: &Account) -> anyhow::Result<Vec<Summary>> {
    let mut games = games::list(tx, Filter::PlayedBy(player)).await?;
    games.retain(|game| game.players.iter().any(|(_, seated)| seated.is(player)));
    Ok(games)
}
