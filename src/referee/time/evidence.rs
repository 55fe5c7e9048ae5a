//! What is known of whether one seat's player could have played.

use crate::store::evidence::BRIEF;
use jiff::{SignedDuration, Timestamp};

/// From when, and until when.
pub type Stretch = (Timestamp, Timestamp);

pub fn after(time: Timestamp, span: SignedDuration) -> Timestamp {
    time.checked_add(span).unwrap_or(Timestamp::MAX)
}

#[derive(Clone, Default)]
pub struct Evidence {
    /// When the bot, or the player's channel, could not be reached.
    pub downtime: Vec<Stretch>,
    /// The letters about the game to wherever the player reads.
    pub letters: Vec<Delivery>,
}

#[derive(Clone)]
pub struct Delivery {
    /// For a report that has gone, how many lines the record had. Otherwise 0.
    pub step: u32,
    pub queued_at: Timestamp,
    pub sent_at: Option<Timestamp>,
}

impl Evidence {
    /// When the player was first sent a report of this step or a later one.
    pub fn told_at(&self, step: u32) -> Option<Timestamp> {
        let reports = self.letters.iter().filter(|letter| letter.step >= step);
        reports
            .filter_map(|letter| letter.sent_at)
            .chain((step == 0).then_some(Timestamp::MIN))
            .min()
    }

    /// Since when the player has been kept waiting for that report or any other letter, if they are.
    pub fn waiting_since(&self, began: Timestamp, step: u32) -> Option<Timestamp> {
        let waiting = self.letters.iter().filter(|letter| letter.sent_at.is_none());
        waiting
            .map(|letter| letter.queued_at)
            .chain(self.told_at(step).is_none().then_some(began))
            .min()
    }

    /// The stretches that count against nobody, for a decision that waits for the report of `step`.
    /// A brief one is passed over, so that the deadline which a report gives is the true one.
    pub fn stops(
        &self,
        began: Timestamp,
        step: u32,
        now: Timestamp,
    ) -> impl Iterator<Item = Stretch> {
        let untold = (began, self.told_at(step).unwrap_or(now));
        let delays = self
            .letters
            .iter()
            .map(move |letter| (letter.queued_at, letter.sent_at.unwrap_or(now)));
        let all = self.downtime.iter().copied().chain(delays).chain([untold]);
        all.map(move |(from, to)| (from, to.min(now)))
            .filter(|(from, to)| to.duration_since(*from).as_millis() > BRIEF.into())
    }
}
