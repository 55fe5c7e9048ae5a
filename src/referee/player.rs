//! Who sits in a seat, and how they are reached.

use super::Code;
use crate::game::record::Via;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Mail,
    Discord,
    /// The host's command line.
    Local,
    Computer,
}

impl Channel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mail => "mail",
            Self::Discord => "discord",
            Self::Local => "local",
            Self::Computer => "computer",
        }
    }

    pub(super) fn via(self) -> Via {
        match self {
            Self::Mail => Via::Mail,
            Self::Discord => Via::Discord,
            Self::Local => Via::CommandLine,
            Self::Computer => Via::Computer,
        }
    }

    /// A person plays it from somewhere else.
    pub fn is_remote(self) -> bool {
        matches!(self, Self::Mail | Self::Discord)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub channel: Channel,
    /// A mail address in lower case, or an id on Discord. Empty on the other channels, and in a seat open to anyone.
    pub address: String,
}

impl Player {
    pub const LOCAL: Self = Self { channel: Channel::Local, address: String::new() };
    pub const COMPUTER: Self = Self { channel: Channel::Computer, address: String::new() };

    /// A mail address as people write it, with or without a name before it.
    pub fn mail(typed: &str) -> Result<Self, String> {
        let bare = typed.trim().trim_start_matches("mailto:").trim_end_matches('.');
        let mailbox: lettre::message::Mailbox =
            bare.parse().map_err(|_| format!("\"{}\" is not a mail address", typed.trim()))?;
        Ok(Self { channel: Channel::Mail, address: mailbox.email.to_string().to_lowercase() })
    }

    pub fn discord(id: impl ToString) -> Self {
        Self { channel: Channel::Discord, address: id.to_string() }
    }

    /// `computer`, `local`, `discord:ID` or a mail address.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let lower = typed.trim().to_lowercase();
        match (lower.as_str(), lower.strip_prefix("discord:")) {
            ("computer", _) => Ok(Self::COMPUTER),
            ("local", _) => Ok(Self::LOCAL),
            (_, Some(id)) => id
                .parse::<std::num::NonZeroU64>()
                .map(Self::discord)
                .map_err(|_| format!("\"{id}\" is not a Discord user id, which is a long number")),
            _ => Self::mail(typed),
        }
    }

    pub(super) fn stored(channel: String, address: String) -> serde_json::Result<Self> {
        Ok(Self { channel: serde_json::from_value(channel.into())?, address })
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.channel {
            Channel::Mail => f.write_str(&self.address),
            Channel::Discord => write!(f, "discord:{}", self.address),
            Channel::Local | Channel::Computer => f.write_str(self.channel.name()),
        }
    }
}

/// What is kept about a seat beside who sits in it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    /// Set by joining.
    pub phrase: Option<String>,
    pub code: Option<Code>,
    /// The zone that the player named, and failing that the offset of their last message, in seconds.
    pub zone: Option<String>,
    pub offset: Option<i32>,
    /// Letters to this seat are coming back.
    pub bouncing: bool,
}

#[derive(Clone)]
pub(super) struct Occupant {
    pub player: Player,
    pub details: Details,
}

impl Occupant {
    pub fn zone(&self) -> Option<TimeZone> {
        let named = self.details.zone.as_ref().and_then(|name| TimeZone::get(name).ok());
        let offset = || Offset::from_seconds(self.details.offset?).ok().map(TimeZone::fixed);
        named.or_else(offset).or_else(|| (self.player == Player::LOCAL).then(TimeZone::system))
    }
}
