//! The one list of channels, and how a person is named on each.

use crate::computer::Effort;
use crate::game::record::Via;
use anyhow::Context;
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

/// A way in which people reach the referee from elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Mail,
    Discord,
}

/// How a channel's players learn of their game. It is all that the referee knows of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Each is sent private letters, and answers with the code in them.
    Letters,
    /// All read the public reports in one shared place, and the channel vouches for who speaks.
    Venue,
}

impl Channel {
    pub const ALL: [Self; 2] = [Self::Mail, Self::Discord];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mail => "mail",
            Self::Discord => "discord",
        }
    }

    pub fn named(name: &str) -> anyhow::Result<Self> {
        let found = Self::ALL.into_iter().find(|channel| channel.name() == name);
        found.with_context(|| format!("there is no channel \"{name}\""))
    }

    pub fn via(self) -> Via {
        match self {
            Self::Mail => Via::Mail,
            Self::Discord => Via::Discord,
        }
    }

    pub fn delivery(self) -> Delivery {
        match self {
            Self::Mail => Delivery::Letters,
            Self::Discord => Delivery::Venue,
        }
    }
}

/// A person, or a game's venue, on one channel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub channel: Channel,
    /// A mail address in lower case, with its domain in ASCII; or an id on Discord.
    #[serde(deserialize_with = "stored_address")]
    pub address: String,
}

/// An international domain has two spellings. Every mail server takes this one, punycode.
pub fn with_ascii_domain(address: &str) -> String {
    let international = address.rsplit_once('@').filter(|(_, domain)| !domain.is_ascii());
    international
        .and_then(|(user, domain)| Some(format!("{user}@{}", idna::domain_to_ascii(domain).ok()?)))
        .unwrap_or_else(|| address.to_owned())
}

/// The other spelling.
pub fn with_unicode_domain(address: &str) -> String {
    let spelt = |(user, domain)| format!("{user}@{}", idna::domain_to_unicode(domain).0);
    address.rsplit_once('@').map_or_else(|| address.to_owned(), spelt)
}

/// Version 0.1.0 stored a domain as it was typed.
fn stored_address<'de, D: Deserializer<'de>>(stored: D) -> Result<String, D::Error> {
    String::deserialize(stored).map(|address| with_ascii_domain(&address))
}

impl Account {
    /// A mail address as people write it, with or without a name before it.
    pub fn mail(typed: &str) -> Result<Self, String> {
        let bare = typed.trim().trim_start_matches("mailto:").trim_end_matches('.');
        let mailbox: lettre::message::Mailbox =
            bare.parse().map_err(|_| format!("\"{}\" is not a mail address", typed.trim()))?;
        let address = with_ascii_domain(mailbox.email.as_ref()).to_lowercase();
        Ok(Self { channel: Channel::Mail, address })
    }

    pub fn discord(id: impl ToString) -> Self {
        Self { channel: Channel::Discord, address: id.to_string() }
    }

    /// `discord:ID` or a mail address.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let lower = typed.trim().to_lowercase();
        let Some(id) = lower.strip_prefix("discord:") else { return Self::mail(typed) };
        id.parse::<std::num::NonZeroU64>()
            .map(Self::discord)
            .map_err(|_| format!("\"{id}\" is not a Discord user id, which is a long number"))
    }

    pub fn gets_letters(&self) -> bool {
        self.channel.delivery() == Delivery::Letters
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.channel {
            Channel::Mail => f.write_str(&self.address),
            Channel::Discord => write!(f, "discord:{}", self.address),
        }
    }
}

/// Who plays a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredPlayer", into = "StoredPlayer")]
pub enum Player {
    Person(Account),
    /// Whoever on this channel accepts first.
    Open(Channel),
    /// The host's command line.
    Local,
    Computer(Effort),
}

impl Player {
    /// `computer`, with or without its effort; `local`; or an account.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let lower = typed.trim().to_lowercase();
        let words = lower.split(|sign: char| !sign.is_alphanumeric());
        let fillers = ["", "the", "a", "an", "on", "at"];
        match words.filter(|word| !fillers.contains(word)).collect::<Vec<_>>()[..] {
            _ if lower.contains('@') => Account::parse(typed).map(Self::Person),
            ["computer"] => Ok(Self::Computer(Effort::NORMAL)),
            ["computer", level] | [level, "computer"] => Effort::level(level).map(Self::Computer),
            ["local"] => Ok(Self::Local),
            _ => Account::parse(typed).map(Self::Person),
        }
    }

    pub fn is_computer(&self) -> bool {
        matches!(self, Self::Computer(_))
    }

    pub fn account(&self) -> Option<&Account> {
        if let Self::Person(account) = self { Some(account) } else { None }
    }

    pub fn is(&self, account: &Account) -> bool {
        self.account() == Some(account)
    }

    pub fn channel(&self) -> Option<Channel> {
        match self {
            Self::Person(Account { channel, .. }) | Self::Open(channel) => Some(*channel),
            Self::Local | Self::Computer(_) => None,
        }
    }

    /// The channel's name, `local` or `computer`.
    pub fn kind(&self) -> &'static str {
        let at_hand = if *self == Self::Local { "local" } else { "computer" };
        self.channel().map_or(at_hand, Channel::name)
    }

    /// Empty unless it is a person.
    pub fn address(&self) -> &str {
        self.account().map_or("", |account| &account.address)
    }

    /// The address, or the computer's effort where that is not normal.
    pub fn stored_address(&self) -> &str {
        match self {
            Self::Computer(effort) if *effort != Effort::NORMAL => {
                effort.name().unwrap_or_default()
            }
            _ => self.address(),
        }
    }

    /// From `kind` and `stored_address`.
    pub fn stored(kind: &str, address: String) -> anyhow::Result<Self> {
        Ok(match kind {
            "local" => Self::Local,
            "computer" => Self::Computer(Effort::level(&address).unwrap_or(Effort::NORMAL)),
            channel if address.is_empty() => Self::Open(Channel::named(channel)?),
            channel => Self::Person(Account { channel: Channel::named(channel)?, address }),
        })
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Person(account) => account.fmt(f),
            Self::Open(_) => write!(f, "{}:", self.kind()),
            Self::Local | Self::Computer(Effort::NORMAL) => f.write_str(self.kind()),
            Self::Computer(effort) => write!(f, "{}:{effort}", self.kind()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredPlayer {
    channel: String,
    #[serde(deserialize_with = "stored_address")]
    address: String,
}

impl From<Player> for StoredPlayer {
    fn from(player: Player) -> Self {
        Self { channel: player.kind().to_owned(), address: player.stored_address().to_owned() }
    }
}

impl TryFrom<StoredPlayer> for Player {
    type Error = anyhow::Error;

    fn try_from(stored: StoredPlayer) -> anyhow::Result<Self> {
        Self::stored(&stored.channel, stored.address)
    }
}
