//! What was stated and thrown. A `roll` is absent in a rehearsal.

use super::{Adjustment, Camp, Column};
use crate::dice::Throw;
use crate::rules::errata::{MarchResult, RallyResult, Side, SupplyResult, WillLevel, WillResult};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    TurnBegan {
        side: Side,
        turn: u32,
    },
    March {
        side: Side,
        purpose: Option<String>,
        #[serde(flatten)]
        column: Column,
        roll: Option<Roll<MarchResult>>,
        /// Whether Road Congestion would hold it up, if its units were stated.
        crowded: Option<bool>,
    },
    Supply {
        side: Side,
        purpose: Option<String>,
        #[serde(flatten)]
        camp: Camp,
        roll: Option<Roll<SupplyResult>>,
        can_forage: Option<bool>,
    },
    Rally {
        side: Side,
        purpose: Option<String>,
        will: WillLevel,
        roll: Option<Roll<RallyResult>>,
    },
    /// `side` is the one whose Will is at stake.
    Front {
        side: Side,
        purpose: Option<String>,
        roll: Option<Roll<WillResult>>,
        was: i32,
        now: i32,
    },
    Loss {
        purpose: Option<String>,
        cf: u32,
        percent: u32,
        lost: u32,
    },
    /// `side` is the one whose Will changes, by the order of `by`.
    Will {
        side: Side,
        by: Side,
        purpose: Option<String>,
        adjustment: Adjustment,
        was: i32,
        now: i32,
    },
    Rolled {
        side: Side,
        purpose: Option<String>,
        dice: usize,
        sides: u32,
        /// Left out when it is 0, so that a plain roll is the same event in every release.
        #[serde(default, skip_serializing_if = "is_zero")]
        modifier: i32,
        throw: Option<Throw>,
    },
    Noted {
        side: Side,
        text: String,
    },
    TurnEnded {
        side: Side,
    },
}

fn is_zero(modifier: &i32) -> bool {
    *modifier == 0
}

/// One die on one of the errata's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll<T> {
    /// The number of the throw.
    pub throw: u32,
    pub die: u32,
    pub modifier: i32,
    pub result: T,
}
