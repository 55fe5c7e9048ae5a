//! The events that belong to no one rule set.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The events that are the same in every game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Remark {
    /// The dice made an accepted line impossible.
    Skipped {
        order: String,
        why: String,
    },
    /// In a preview: a `try` line that needs luck.
    Excused {
        order: String,
        why: String,
    },
    /// In a preview: the chances of the order before, as the game's `forecast.txt` needs them.
    Forecast {
        forecast: Value,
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

/// Whether this event opens a side's turn.
pub fn begins_turn(event: &Value) -> bool {
    event["event"] == "turn_began"
}
