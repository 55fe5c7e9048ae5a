//! The events that belong to no one rule set.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The events that are the same in every game. A `side` that may be absent is given in the fog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Remark {
    /// The dice made an accepted line impossible.
    Skipped {
        order: String,
        why: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<String>,
    },
    /// In a preview: a `try` line that needs luck.
    Excused {
        order: String,
        why: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<String>,
    },
    /// In a preview: the chances of the order before, as the game's `forecast.txt` needs them.
    Forecast {
        forecast: Value,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<String>,
    },
    /// Nothing else was legal, so the referee added the `done`.
    DoneAdded {
        side: String,
    },
    DrawOffered {
        side: String,
    },
    DrawAgreed {
        side: String,
    },
    DrawLapsed {
        side: String,
    },
    Resigned {
        side: String,
    },
}

impl Remark {
    /// Whether in a double-blind game it is told to the side with this id, or with none to the public.
    pub fn is_for(&self, reader: Option<&str>) -> bool {
        match self {
            Self::Skipped { side, .. }
            | Self::Excused { side, .. }
            | Self::Forecast { side, .. } => reader.is_some() && side.as_deref() == reader,
            Self::DoneAdded { side } => reader == Some(side),
            Self::DrawOffered { .. }
            | Self::DrawAgreed { .. }
            | Self::DrawLapsed { .. }
            | Self::Resigned { .. } => true,
        }
    }
}

/// Whether this event opens a side's turn.
pub fn begins_turn(event: &Value) -> bool {
    event["event"] == "turn_began"
}
