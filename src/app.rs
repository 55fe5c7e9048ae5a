//! The parts of the running bot, which the channels share.

use crate::outbox::Outbox;
use crate::referee::Referee;
use crate::service::{Health, Leases};
use std::sync::Arc;

pub struct App {
    pub referee: Arc<Referee>,
    pub health: Arc<Health>,
    pub leases: Leases,
    pub outbox: Outbox,
}

impl App {
    pub fn new(referee: Referee) -> Arc<Self> {
        let process = format!("{} since {}", std::process::id(), jiff::Timestamp::now());
        let referee = Arc::new(referee);
        let health = Arc::new(Health::new(Arc::clone(&referee), process.clone()));
        let leases = Leases::new(Arc::clone(&referee), process);
        let outbox = Outbox::new(Arc::clone(&referee), Arc::clone(&health));
        Arc::new(Self { referee, health, leases, outbox })
    }

    pub async fn close(&self) {
        self.referee.store.close().await;
    }
}
