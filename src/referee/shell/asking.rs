//! Asking a game's witness. No transaction is open while it is waited for.

use super::open_game::OpenGame;
use super::referee::Referee;
use crate::dice::Neutral;
use crate::game::Scenario;
use crate::game::record::Witness;
use crate::referee::denied::denied;
use crate::referee::play::witnessing::{Heard, hear};
use crate::rules::Seat;
use crate::signing::PublicKey;
use crate::store::{games, signing_key};
use crate::witness::Address;
use anyhow::{Context, Result, ensure};
use futures_util::future::join_all;

/// A witness cannot hide hands or positions from the host.
pub fn can_be_witnessed(scenario: &dyn Scenario) -> bool {
    scenario.open(&mut Neutral).0.hand(Seat::A).is_none() && !scenario.is_foggy()
}

impl Referee {
    /// The key with which new games are signed.
    pub async fn host_key(&self) -> Result<PublicKey> {
        let mut tx = self.store.begin().await?;
        let key = signing_key::get(&mut tx).await?.public();
        tx.commit().await.map(|()| key)
    }

    /// Fails with `Denied` unless it is up, and serves this host.
    pub async fn meet_witness(&self, address: &Address) -> Result<Witness> {
        let host_key = self.host_key().await?;
        let witness = self.witnesses.meet(address, host_key).await;
        let witness = witness.map_err(|why| denied(format!("the witness at {address} {why}")))?;
        let why =
            format!("the witness at {address} uses this host's own database, so it proves nothing");
        ensure!(witness.key != host_key, denied(why));
        Ok(witness)
    }

    /// The witness for a new game: the one that the host has `named`, or else the club's if it can serve.
    pub async fn witness_for(
        &self,
        scenario: &dyn Scenario,
        named: Option<&Address>,
    ) -> Result<Option<Witness>> {
        let Some(address) = named.or(self.club.witness.as_ref()) else { return Ok(None) };
        if !can_be_witnessed(scenario) {
            let secret =
                if scenario.is_foggy() { "a double-blind position" } else { "the hands of cards" };
            let why = format!(
                "a witness could not hide {secret} from the host, so this game cannot have one"
            );
            return if named.is_some() { Err(denied(why)) } else { Ok(None) };
        }
        self.meet_witness(address).await.map(Some)
    }

    /// Asks until the game waits no more, or the witness fails. Says whether the game has moved on.
    pub async fn ask_witness(&self, game: &str) -> Result<bool> {
        let mut moved = false;
        while Box::pin(self.ask_witness_once(game)).await? {
            moved = true;
        }
        Ok(moved)
    }

    async fn ask_witness_once(&self, game: &str) -> Result<bool> {
        let state = OpenGame::read(self, game).await?.state;
        let progress = &state.game.progress;
        let (Some(witness), Some(_)) = (&progress.witness, &state.controls.wait) else {
            return Ok(false);
        };
        let heard = match &progress.pending {
            Some(pending) => self.witnesses.ask(witness, pending).await.map(Heard::Answer),
            None => {
                let host_key = progress.host_key.context("a witnessed game has no key")?;
                let history = self.witnesses.history(witness, host_key, progress.commitment);
                history.await.map(Heard::History)
            }
        };
        let mut open = OpenGame::begin(self, game).await?;
        // Another task has had the same answer, or the game has been ended.
        if open.state.game.progress.seal != progress.seal {
            return Ok(true);
        }
        let heard = heard.unwrap_or_else(|why| Heard::Nothing(why.to_string()));
        let moved = hear(&mut open.state, heard)?;
        let waits = open.state.controls.wait.is_some();
        open.commit().await.map(|()| moved || !waits)
    }

    /// The games whose witness is due to be asked.
    pub async fn games_to_ask(&self) -> Result<Vec<String>> {
        games::to_ask(&mut self.store.read().await?, self.now().as_millisecond()).await
    }

    /// Does what a command leaves to be done: first tries of the witnesses, and the computer's turns.
    /// A witness that has failed is left to `serve`, or it would hold up every command.
    pub async fn follow_up(&self) {
        self.ask_untried_witnesses().await;
        self.play_computers().await;
        while self.ask_untried_witnesses().await {
            self.play_computers().await;
        }
    }

    /// Says whether any game has moved on.
    pub async fn ask_untried_witnesses(&self) -> bool {
        let untried = async { games::untried(&mut self.store.read().await?).await };
        let untried = untried.await.unwrap_or_else(|error| {
            tracing::error!("cannot find the games that wait for a witness: {error:#}");
            Vec::new()
        });
        let ask = |game| async move { self.try_witness(game).await.unwrap_or(false) };
        join_all(untried.iter().map(String::as_str).map(ask)).await.contains(&true)
    }

    /// Like `ask_witness`, but a fault of the bot's own is only logged: what is sealed stays so.
    pub async fn try_witness(&self, game: &str) -> Option<bool> {
        let asked = self.ask_witness(game).await;
        asked.inspect_err(|error| tracing::error!(game, "the dice are put off: {error:#}")).ok()
    }
}
