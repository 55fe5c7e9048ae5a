//! How often a witness, or the board, may be asked.

use crate::signing::PublicKey;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// So many requests may come at once, and after that one in each `INTERVAL`.
pub const BURST: u32 = 200;
const INTERVAL: Duration = Duration::from_millis(50);

/// Each has its own allowance, so that only a host can use up the one that its next dice need.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Traffic {
    NewAsks(PublicKey),
    /// Any player can post a line from a record again.
    Repeats(PublicKey),
    /// Keys cost nothing, so hosts who are not named share this one.
    StrangersGames,
    Lists,
    Faults,
}

/// When each allowance will be whole again.
pub struct Pace<T = Traffic>(Mutex<HashMap<T, Instant>>);

impl<T> Default for Pace<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Eq + std::hash::Hash> Pace<T> {
    /// Counts as many requests as `weight`, unless the allowance is used up.
    pub fn allows(&self, traffic: T, weight: u32, now: Instant) -> bool {
        let mut whole_at = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if whole_at.len() == whole_at.capacity() {
            whole_at.retain(|_, at| *at > now);
        }
        let at = whole_at.entry(traffic).or_insert(now);
        let allowed = *at < now + INTERVAL * BURST;
        if allowed {
            *at = now.max(*at) + INTERVAL * weight;
        }
        allowed
    }
}
