//! What every request starts from.

use super::codes;
use crate::channel::Account;
use crate::dice::Hash;
use crate::game::{Record, Scenario};
use crate::referee::denied::denied;
use crate::referee::letters::Reporter;
use crate::referee::people::club::Club;
use crate::referee::people::code::{Purpose, as_issued, random_signs};
use crate::referee::state::GameState;
use crate::registry;
use crate::report::Grant;
use crate::report::{Letter, Templates, one_line};
use crate::store::games::{self, GameRow};
use crate::store::{Store, Tx, inbox, outbox};
use crate::witness::Client;
use anyhow::{Result, anyhow};
use jiff::Timestamp;
use std::sync::Arc;

pub struct Referee {
    pub store: Store,
    pub templates: Templates,
    pub club: Club,
    /// Tells the time. Tests put their own here.
    pub time: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    pub(super) witnesses: Client,
    /// By hash, since reading a scenario costs more than resolving a turn.
    scenarios: quick_cache::sync::Cache<String, Arc<dyn Scenario>>,
}

/// A game's id as it was issued, however it was typed.
pub(super) fn game_id(typed: &str) -> String {
    as_issued(typed).to_lowercase()
}

impl Referee {
    pub fn new(store: Store, templates: Templates, club: Club) -> Self {
        let scenarios = quick_cache::sync::Cache::new(64);
        Self {
            store,
            templates,
            club,
            time: Arc::new(Timestamp::now),
            witnesses: Client::default(),
            scenarios,
        }
    }

    pub fn now(&self) -> Timestamp {
        (self.time)()
    }

    pub fn reporter<'a>(&'a self, state: &'a GameState) -> Reporter<'a> {
        Reporter { state, templates: &self.templates, club: &self.club, at_venue: false }
    }

    /// Begins the transaction of an incoming message, unless it has been handled before.
    pub async fn begin_message(&self, id: &str) -> Result<Option<Tx>> {
        let mut tx = self.store.begin().await?;
        let new =
            inbox::add(&mut tx, &Hash::of(id).to_string(), self.now().as_millisecond()).await?;
        Ok(new.then_some(tx))
    }

    pub async fn has_handled(&self, id: &str) -> Result<bool> {
        inbox::has(&mut self.store.read().await?, &Hash::of(id).to_string()).await
    }

    /// Puts a letter in the outbox, from which it leaves once the transaction has committed.
    pub async fn send(&self, tx: &mut Tx, to: &Account, letter: &Letter) -> Result<()> {
        let (id, game) =
            (random_signs::<20>()?.to_lowercase(), letter.game.as_deref().unwrap_or_default());
        outbox::add(tx, &id, to, game, &serde_json::to_string(letter)?, self.now().as_millisecond())
            .await
    }

    /// The letter carries their code.
    pub async fn send_to_moderator(&self, tx: &mut Tx, to: &Account, letter: Letter) -> Result<()> {
        let code = Some(codes::standing(tx, to, &Purpose::Moderator).await?.to_string());
        self.send(
            tx,
            to,
            &Letter { code, grant: to.gets_letters().then_some(Grant::Desk), ..letter },
        )
        .await
    }

    pub async fn find_game(&self, tx: &mut Tx, typed: &str) -> Result<GameRow> {
        let unknown = || denied(format!("there is no game \"{}\"", one_line(typed)));
        games::find(tx, &game_id(typed)).await?.ok_or_else(unknown)
    }

    pub async fn scenario(&self, tx: &mut Tx, row: &GameRow) -> Result<Arc<dyn Scenario>> {
        if let Some(scenario) = self.scenarios.get(&row.scenario) {
            return Ok(scenario);
        }
        let first = games::record(tx, &row.id, 1).await?;
        let scenario = registry::recorded(Record::read(&first).created()?);
        let scenario =
            scenario.map_err(|why| anyhow!("game {} cannot be opened: {why}", row.id))?;
        self.scenarios.insert(row.scenario.clone(), Arc::clone(&scenario));
        Ok(scenario)
    }
}
