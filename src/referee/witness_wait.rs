//! A game's wait for its witness.

use crate::game::record::Via;
use crate::rules::Seat;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Why nothing else may be done meanwhile.
pub const WAITING: &str = "The game waits for dice from its witness. Until they come, it can only \
                           be resigned, drawn by agreement or adjourned.";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    pub since: Timestamp,
    /// With none, the witness is asked at once.
    pub next_try: Option<Timestamp>,
    /// What went wrong with the last try.
    pub failure: Option<String>,
    /// It has lasted a day, and everyone has been told.
    pub overdue: bool,
    /// Whose message began it. The report is their receipt.
    pub sender: Option<Seat>,
    /// Their opponent has had their fill of letters for the day.
    pub spares_opponent: bool,
    /// It is kept out of the record, where nothing may part a sealed line from its dice.
    pub draw_offer: Option<(Seat, Via)>,
    /// The links that a restore is to pass over, once the witness has said how far the game had gone.
    pub restoring: Option<u32>,
}
