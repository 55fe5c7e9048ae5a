//! The lines of a game's record.

use super::{Hidden, RawJson, Sealed, Witness, Witnessed};
use crate::dice::{Hash, Thrown};
use crate::game::Scenario;
use crate::rules::Seat;
use crate::signing::PublicKey;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const FORMAT: u32 = 1;
/// Only a witnessed or a double-blind game has it, so that older verifiers go on reading the rest.
pub const SECOND_FORMAT: u32 = 2;

/// The largest record that is read, in bytes.
pub const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, Serialize)]
pub struct RecordLine {
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub throws: Vec<Thrown>,
    /// The answer to the sealed line before this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witnessed: Option<Box<Witnessed>>,
    pub at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prev: Option<Hash>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    Created(Box<Created>),
    Started {
        /// In the order of `Created::sides`.
        phrases: [String; 2],
        events: RawJson,
    },
    Sealed(Box<Sealed>),
    Orders(Orders),
    Moderation(Moderation),
    Rollback(Rollback),
    /// The last link passed over after the host returned to a backup.
    Restored {
        n: u32,
        link: Hash,
        /// The last ask that the witness had answered, if the backup did not know of it.
        #[serde(skip_serializing_if = "Option::is_none")]
        ask: Option<u32>,
    },
    Ended {
        deck_secret: Hash,
        result: Ending,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Created {
    pub format: u32,
    pub game: String,
    pub commitment: Hash,
    pub deck_commitment: Hash,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host_key: Option<PublicKey>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// The game is double-blind.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fog: bool,
    pub length: u32,
    pub rules: String,
    pub revision: u32,
    pub sides: [String; 2],
    pub scenario: RawJson,
}

impl Created {
    pub fn scenario(&self) -> Result<Value, String> {
        // The fullest scenario and map files come to about two thirds of this.
        self.scenario.parse_within(96 << 20)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "WrittenOrders", into = "WrittenOrders")]
pub struct Orders {
    pub side: String,
    /// Empty if it is `hidden`.
    pub text: String,
    pub hidden: Option<Hidden>,
    pub via: Via,
    pub door: Option<Door>,
    /// On the rest of a stopped message: the key that, with `text`, hashes to that message's `held`.
    pub key: Option<Hash>,
    /// On a message stopped by a question to the other side: a commitment to its hidden rest.
    pub held: Option<Hash>,
    pub events: RawJson,
}

/// As a line has them: with `text`, or else with `nonce` and `hidden`.
#[derive(Serialize, Deserialize)]
struct WrittenOrders {
    side: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nonce: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<String>,
    via: Via,
    #[serde(skip_serializing_if = "Option::is_none")]
    door: Option<Door>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Hash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    held: Option<Hash>,
    events: RawJson,
}

impl TryFrom<WrittenOrders> for Orders {
    type Error = &'static str;

    fn try_from(written: WrittenOrders) -> Result<Self, Self::Error> {
        let WrittenOrders { side, text, nonce, hidden, via, door, key, held, events } = written;
        let (text, hidden) = match (text, nonce.zip(hidden)) {
            (Some(text), None) => (text, None),
            (None, Some((nonce, text))) => (String::new(), Some(Hidden { nonce, text })),
            _ => return Err("orders have either `text`, or `nonce` and `hidden`"),
        };
        Ok(Self { side, text, hidden, via, door, key, held, events })
    }
}

impl From<Orders> for WrittenOrders {
    fn from(Orders { side, text, hidden, via, door, key, held, events }: Orders) -> Self {
        let text = hidden.is_none().then_some(text);
        let (nonce, hidden) = hidden.map(|it| (it.nonce, it.text)).unzip();
        Self { side, text, nonce, hidden, via, door, key, held, events }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Mail,
    Discord,
    #[serde(rename = "command line")]
    CommandLine,
    Computer,
    Deadline,
}

/// Where a player gave orders, if not on their seat's own channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Door {
    Web,
}

/// Something done to a game from outside its rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moderation {
    pub act: Act,
    /// A name or a role, never an address or an account.
    pub by: String,
    pub why: String,
    /// The side that the act concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    /// On an `Extend`, the terms of time that it changes. Older verifiers would refuse a new act.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Pause,
    Resume,
    Extend,
    Replace,
    Forfeit,
    Adjourn,
    /// The host gave orders from the command line for a seat that is played elsewhere.
    OrderFor,
    /// The host looked at such a seat's hand, or at its view of a double-blind game.
    LookAt,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rollback {
    pub by: String,
    pub why: String,
    /// The game stands again as it did after this line, counted from 1.
    pub to: u32,
    /// The sides that agreed.
    pub agreed: Vec<String>,
    /// The side that asked for it. A moderator's has none, nor has a line of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
}

impl Rollback {
    /// The `why` of an undo that needs nobody's consent.
    pub const FREE_UNDO: &str =
        "They took back their last message, which threw no die and drew no card.";

    /// Whether this side asked for it, and needed nobody's agreement.
    pub fn is_free_undo_by(&self, scenario: &dyn Scenario, seat: Seat) -> bool {
        let own = &scenario.heading().sides[seat];
        self.agreed.is_empty()
            && match &self.side {
                Some(side) => side == own.id,
                None => self.by == format!("the {}", own.name) && self.why == Self::FREE_UNDO,
            }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// A side, "draw", or nothing for an adjourned game.
    pub winner: Option<String>,
    pub by: EndedBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndedBy {
    Play,
    Resignation,
    Agreement,
    Forfeit,
    Adjournment,
}

impl RecordLine {
    /// What the witness added to its dice.
    pub fn witnessed_value(&self) -> Option<Hash> {
        self.witnessed.as_ref().map(|answer| answer.value)
    }
}

impl Entry {
    /// The side whose orders it holds.
    pub fn side(&self) -> Option<&str> {
        match self {
            Self::Orders(orders) => Some(&orders.side),
            Self::Sealed(sealed) => sealed.step.side(),
            _ => None,
        }
    }

    pub(super) fn raw_events(&self) -> Option<&RawJson> {
        match self {
            Self::Started { events, .. } | Self::Orders(Orders { events, .. }) => Some(events),
            _ => None,
        }
    }

    pub fn has_events(&self) -> bool {
        self.raw_events().is_some()
    }

    /// Parses them anew. The line must be the host's own, or have been replayed.
    pub fn events(&self) -> Vec<Value> {
        self.raw_events().and_then(|raw| serde_json::from_str(raw.text()).ok()).unwrap_or_default()
    }
}
