//! The little of a message that its answer needs.

use crate::channel::{Account, Channel};
use crate::referee::{Issued, Referee};
use crate::store::Tx;
use crate::store::games::{self, Filter, Summary};

#[derive(Clone, Copy)]
pub struct Envelope<'a> {
    pub referee: &'a Referee,
    /// A second message with this id does nothing.
    pub id: &'a str,
    /// Who it says that it is from.
    pub from: &'a Account,
    /// The game in whose thread it was written.
    pub game: Option<&'a str>,
}

impl Envelope<'_> {
    /// The message's transaction, unless it has been handled before.
    pub async fn begin(self) -> anyhow::Result<Option<Tx>> {
        self.referee.begin_message(self.id).await
    }
}

/// The address to which a code was mailed.
pub fn holder(issued: &Issued) -> Account {
    Account { channel: Channel::Mail, address: issued.address.clone() }
}

pub async fn games_of(tx: &mut Tx, player: &Account) -> anyhow::Result<Vec<Summary>> {
    games::list(tx, Filter::PlayedBy(player)).await
}
