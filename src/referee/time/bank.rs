//! The bank: time that a side has not used on one turn, saved for a later one.
//!
//! A turn pays in once, when the next begins, and for all the time that went into it. So nothing is
//! gained by parting it into messages, or by playing it again.

use crate::rules::Seat;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

/// Whose turn it is, whoever must decide in it, and how many turns have begun.
pub type Turn = (Seat, u32);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bank {
    saved: [SignedDuration; 2],
    /// The furthest that the game has reached. It has yet to pay in.
    turn: Option<Turn>,
    /// Its side's time on it, once a timer of theirs has closed.
    used: Option<SignedDuration>,
}

impl Bank {
    pub fn saved(&self, seat: Seat) -> SignedDuration {
        self.saved[seat]
    }

    /// Charges a decision that took `used`, of which `usual` was free.
    pub fn charge(&mut self, decision: Turn, used: SignedDuration, usual: SignedDuration) {
        let saved = &mut self.saved[decision.0];
        *saved -= (used - usual).clamp(SignedDuration::ZERO, *saved);
        if self.turn == Some(decision) {
            self.used = Some(self.used.unwrap_or_default() + used);
        }
    }

    /// If the game has gone further than ever before, the turn that has ended pays in.
    pub fn reach(&mut self, turn: Turn, per_turn: SignedDuration, most: SignedDuration) {
        if self.turn.is_some_and(|furthest| furthest.1 >= turn.1) {
            return;
        }
        if let Some(((seat, _), used)) = self.turn.replace(turn).zip(self.used.take()) {
            self.saved[seat] += (per_turn - used).max(SignedDuration::ZERO);
            self.limit_to(most);
        }
    }

    pub fn limit_to(&mut self, most: SignedDuration) {
        self.saved = self.saved.map(|saved| saved.min(most));
    }
}
