//! What a letter offers to ask of the club at one touch.

use serde::{Deserialize, Serialize};

/// Old posts keep their buttons, so these names must keep their meanings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortcut {
    Take(i64),
    Withdraw(i64),
    TakeSeat(String),
    Rematch(String),
    Forget,
}
