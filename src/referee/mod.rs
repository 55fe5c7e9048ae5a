//! Seats, codes, deadlines and moderation. Each request is one transaction on one game.

mod allowance;
mod challenges;
mod claims;
mod clock;
mod code;
mod computer;
mod consent;
mod deadlines;
mod drafts;
mod enrolment;
mod founding;
mod message;
mod moderation;
mod moderators;
mod news;
mod outbox;
mod player;
mod postbag;
mod restore;
mod returns;
mod shards;
mod sitting;
mod submit;
mod undo;
mod venues;
mod viewing;

pub use clock::{Expiry, Terms, span};
pub use code::{Code, Issued, Purpose};
pub use drafts::{Desk, Edit, Seen};
pub use founding::{NewGame, NewSeat};
pub use moderation::{Decree, Official, Ruling};
pub use moderators::Moderator;
pub use outbox::{Attachment, Courier, Parcel, Undelivered};
pub use player::{Channel, Player};
pub use postbag::Post;
pub use restore::Restored;
pub use returns::Postmark;
pub use submit::{Answer, Request, Sender, Verdict};
pub use venues::{Venue, Visitor};
pub use viewing::Summary;

use crate::dice::Hash;
use crate::game::Scenario;
use crate::report::Templates;
use crate::store::Store;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tokio::sync::watch;

/// What the host has settled for every game.
#[derive(Clone, Default)]
pub struct Club {
    pub moderators: Vec<Moderator>,
    /// Where faults are reported, beside the log.
    pub host: Option<Player>,
    pub terms: Terms,
    /// For readers whose own zone is not known; else UTC.
    pub zone: Option<TimeZone>,
}

pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

pub struct Referee {
    store: Store,
    pub templates: Templates,
    pub club: Club,
    clock: Clock,
    /// Tells this referee from others on the same database.
    process: String,
    /// By hash, since reading a scenario costs more than resolving a turn.
    scenarios: quick_cache::sync::Cache<String, Arc<dyn Scenario>>,
    /// The last few maps and their words, since every reader of a turn is sent the same one.
    maps: quick_cache::sync::Cache<Hash, (Vec<u8>, String)>,
    /// Changes whenever this process commits something that others may be waiting for.
    commits: watch::Sender<()>,
    /// The links to the outside that are down, and why.
    down: Mutex<BTreeMap<String, String>>,
}

/// A request that is at fault, as against a failure of the bot: its words are fit to show the asker.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Denied(pub String);

impl Referee {
    pub fn new(store: Store, templates: Templates, club: Club) -> Self {
        Self {
            store,
            templates,
            club,
            clock: Arc::new(Timestamp::now),
            process: format!("{} since {}", std::process::id(), Timestamp::now()),
            scenarios: quick_cache::sync::Cache::new(64),
            maps: quick_cache::sync::Cache::new(8),
            commits: watch::Sender::default(),
            down: Mutex::default(),
        }
    }

    #[cfg(test)]
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub fn now(&self) -> Timestamp {
        (self.clock)()
    }

    pub async fn close(&self) {
        self.store.close().await;
    }
}

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
