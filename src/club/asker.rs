//! Who is asking, and from where.

use crate::channel::Account;
use crate::referee::{Club, Moderator, Referee, stored_zone};
use crate::store::{Tx, members};
use jiff::tz::TimeZone;

#[derive(Clone, Default)]
pub struct Asker {
    /// Nobody, for the host at the command line.
    pub account: Option<Account>,
    /// What their channel calls them. It becomes their name if they have none.
    pub display_name: String,
    /// The community that they speak from, or empty for the club by mail.
    pub scope: String,
    pub moderator: Option<Moderator>,
    /// Whether their channel's own settings let them join, if those say.
    pub welcome: Option<bool>,
    /// Where a game that they ask for would be posted.
    pub venue: Option<Account>,
    /// The game in whose thread, or with whose code, they speak.
    pub game: Option<String>,
}

impl Asker {
    pub fn new(club: &Club, account: &Account) -> Self {
        let moderator = club.moderator(account).cloned();
        Self { account: Some(account.clone()), moderator, ..Self::default() }
    }

    pub fn host() -> Self {
        Self { moderator: Some(Moderator::host()), ..Self::default() }
    }

    /// Their own time zone if they have named one, or else the club's.
    pub async fn zone(&self, referee: &Referee, tx: &mut Tx) -> anyhow::Result<TimeZone> {
        let member = match &self.account {
            Some(account) => members::find(tx, account).await?,
            None => None,
        };
        let own = member.and_then(|member| stored_zone(&member.zone?));
        Ok(own.unwrap_or_else(|| referee.club.zone_of(None)))
    }

    /// They read where there are buttons and commands.
    pub fn is_at_venue(&self) -> bool {
        self.account.as_ref().is_some_and(|account| !account.gets_letters())
    }
}
