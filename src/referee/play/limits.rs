//! What one seat may use of the other player's attention, of the record, and of the chain of dice.

use crate::dice::LENGTH;
use crate::game::RESERVE;
use crate::orders::Refusal;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Messages in one day that reach the opponent, since the opponent last gave orders.
const MOST_MESSAGES: u32 = 40;
/// Both shares together leave the reserve alone, with room for the last message of each.
const MOST_THROWS: u32 = LENGTH / 2 - RESERVE;
/// Both shares together still fit in a mail, as its attachment.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Days since 1970.
    day: i64,
    messages: u32,
    pub throws: u32,
    pub bytes: usize,
}

impl Usage {
    /// Counts one more message that reaches the opponent, unless it is past the day's limit.
    pub fn count_message(&mut self, now: Timestamp) -> Result<(), Refusal> {
        let day = now.as_second() / 86_400;
        if std::mem::replace(&mut self.day, day) != day {
            self.messages = 0;
        }
        if self.messages >= MOST_MESSAGES {
            let why = format!(
                "Your opponent has had {MOST_MESSAGES} messages from you today, which is the most."
            );
            return Err(Refusal::new("Limits", why).hint("You may still play your turn. The rest must wait for tomorrow, or for their next orders."));
        }
        self.messages += 1;
        Ok(())
    }

    pub fn opponent_has_moved(&mut self) {
        self.messages = 0;
    }

    /// Refuses once the seat has had its share of the record or of the dice.
    pub fn check_share(&self) -> Result<(), Refusal> {
        let what = match (self.throws >= MOST_THROWS, self.bytes >= MOST_BYTES) {
            (true, _) => "dice",
            (_, true) => "record",
            _ => return Ok(()),
        };
        let why = format!("Your orders have used up your side's share of this game's {what}.");
        Err(Refusal::new("Limits", why).hint(
            "You may still end each turn with the least that it needs, accept a draw, or resign.",
        ))
    }
}
