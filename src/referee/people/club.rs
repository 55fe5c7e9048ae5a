//! What the host has settled for every game, and who may moderate.

use super::occupant::Occupant;
use super::policy::Policy;
use crate::channel::Account;
use crate::referee::time::terms::Terms;
use crate::witness::Address;
use jiff::tz::TimeZone;

#[derive(Clone, Default)]
pub struct Club {
    pub moderators: Vec<Moderator>,
    /// Where faults are reported, beside the log.
    pub host: Option<Account>,
    /// The bot's own account, which can neither play nor watch.
    pub own: Option<Account>,
    pub terms: Terms,
    pub policy: Policy,
    /// For readers whose own zone is not known; else UTC.
    pub zone: Option<TimeZone>,
    /// For every new game that can have one.
    pub witness: Option<Address>,
    /// The public address of the board, with no slash at its end.
    pub board: Option<String>,
}

#[derive(Clone)]
pub struct Moderator {
    /// As the record will show it.
    pub name: String,
    pub accounts: Vec<Account>,
}

impl Moderator {
    /// The host, at the command line.
    pub fn host() -> Self {
        Self { name: "the host".to_owned(), accounts: Vec::new() }
    }

    pub fn plays_in(&self, seats: &[Occupant]) -> bool {
        self.accounts.iter().any(|account| seats.iter().any(|seat| seat.is(account)))
    }
}

impl Club {
    pub fn moderator(&self, account: &Account) -> Option<&Moderator> {
        self.moderators.iter().find(|moderator| moderator.accounts.contains(account))
    }

    pub fn is_own(&self, account: &Account) -> bool {
        self.own.as_ref() == Some(account)
    }

    /// The accounts of the moderators who have none of these seats.
    pub fn impartial<'a>(&'a self, seats: &'a [Occupant]) -> impl Iterator<Item = &'a Account> {
        let impartial = self.moderators.iter().filter(|moderator| !moderator.plays_in(seats));
        impartial.flat_map(|moderator| &moderator.accounts)
    }

    pub fn zone_of(&self, reader: Option<&Occupant>) -> TimeZone {
        reader.and_then(Occupant::zone).or_else(|| self.zone.clone()).unwrap_or(TimeZone::UTC)
    }
}
