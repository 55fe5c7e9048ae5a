//! Whoever sits in a seat.

use super::code::Code;
use crate::channel::{Account, Player};
use crate::referee::time::dates::stored_zone;
use crate::report::Era;
use crate::store::members::Member;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct Occupant {
    pub player: Player,
    /// The shell finds a newly seated person's when it commits.
    pub member: Option<Member>,
    pub details: SeatDetails,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SeatDetails {
    /// Set by joining.
    pub phrase: Option<String>,
    pub code: Option<Code>,
    pub era: Era,
    /// A zone for this game alone, which goes before the member's.
    pub zone: Option<String>,
    /// The offset from UTC of their last message, in seconds.
    pub offset: Option<i32>,
    /// What the opponent has said before this player joined.
    pub kept_talk: Vec<String>,
    /// How 0.1.0 noted a bounce, which the clock now keeps.
    #[serde(skip_serializing)]
    pub bouncing: bool,
}

impl Occupant {
    pub fn new(player: Player) -> Self {
        Self { player, member: None, details: SeatDetails::default() }
    }

    /// By the account that is told of the game, or by another of its member's.
    pub fn is(&self, account: &Account) -> bool {
        self.player.is(account) || self.member.iter().any(|it| it.accounts.contains(account))
    }

    pub fn name(&self) -> Option<&str> {
        self.member.as_ref()?.name.as_deref()
    }

    pub fn zone(&self) -> Option<TimeZone> {
        let named = self.details.zone.as_ref().or_else(|| self.member.as_ref()?.zone.as_ref());
        let offset = || Offset::from_seconds(self.details.offset?).ok().map(TimeZone::fixed);
        let local = || (self.player == Player::Local).then(TimeZone::system);
        named.and_then(|name| stored_zone(name)).or_else(offset).or_else(local)
    }

    pub fn set_zone(&mut self, zone: String) {
        self.details.zone = None;
        *self.member.as_mut().map_or(&mut self.details.zone, |member| &mut member.zone) =
            Some(zone);
    }
}
