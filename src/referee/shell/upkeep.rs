//! What the referee does unasked: the computer's turns, and acting on the clocks.

use super::open_game::OpenGame;
use super::referee::Referee;
use crate::referee::play::computer;
use crate::referee::time::deadlines::check_clock;
use crate::store::evidence::{self, BRIEF};
use crate::store::service::Mark;
use crate::store::{games, seats};
use anyhow::Result;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// How long a game that cannot be opened or stored is left alone.
const REST: Duration = Duration::from_secs(60);
/// More than one, so that a long think holds up no short one; and few, so that people's orders have a core.
const THINKING_AT_ONCE: usize = 2;

impl Referee {
    /// Plays until no game waits for the computer. A game that fails is logged and left.
    pub async fn play_computers(&self) {
        let mut failed = HashMap::new();
        let unfound = |error: &anyhow::Error| {
            tracing::error!("cannot find the games that wait for the computer: {error:#}")
        };
        while self.play_computers_once(&mut failed).await.inspect_err(unfound).unwrap_or(false) {}
    }

    /// One turn in each waiting game, so that none holds up the others. Says whether any was played.
    pub async fn play_computers_once(&self, failed: &mut HashMap<String, Instant>) -> Result<bool> {
        failed.retain(|_, at| at.elapsed() < REST);
        let mut waiting = seats::games_awaiting_the_computer(&mut self.store.read().await?).await?;
        waiting.retain(|game| !failed.contains_key(game));
        let mut moved = false;
        let play = |game: String| async move { (self.play_computer(&game).await, game) };
        let mut turns = stream::iter(waiting).map(play).buffer_unordered(THINKING_AT_ONCE);
        while let Some((played, game)) = turns.next().await {
            moved |= played.unwrap_or_else(|error| {
                tracing::error!(game, "the computer's move is put off: {error:#}");
                failed.insert(game, Instant::now());
                false
            });
        }
        Ok(moved)
    }

    /// Says whether the game was waiting for the computer. No transaction is open while it thinks.
    pub async fn play_computer(&self, game: &str) -> Result<bool> {
        self.play_computer_with(game, computer::mind).await
    }

    pub(in crate::referee) async fn play_computer_with(
        &self,
        game: &str,
        mind: computer::MakeMind,
    ) -> Result<bool> {
        let OpenGame { state, tx, .. } = OpenGame::read(self, game).await?;
        drop(tx);
        if computer::awaited(&state).is_none() {
            return Ok(false);
        }
        let turn = tokio::task::spawn_blocking(move || computer::think(state, mind)).await?;
        let mut open = OpenGame::begin(self, game).await?;
        computer::take_turn(&mut open.state, turn)?;
        open.commit().await.map(|()| true)
    }

    pub async fn check_clocks(&self) -> Result<()> {
        let due =
            games::to_wake(&mut self.store.read().await?, self.now().as_millisecond()).await?;
        for game in due {
            // One damaged game must not stop the others' clocks.
            if let Err(error) = self.check_clock(&game).await {
                tracing::error!(game, "cannot look at the deadline: {error:#}");
            }
        }
        Ok(())
    }

    async fn check_clock(&self, game: &str) -> Result<()> {
        let mut open = OpenGame::begin(self, game).await?;
        let (state, tx) = (&mut open.state, &mut open.tx);
        let (now, ahead) = (state.now.as_millisecond(), state.now.as_millisecond() + BRIEF);
        if open.row.saved_at > ahead {
            state.controls.clock.forget_after(state.now);
            state
                .controls
                .pause
                .iter_mut()
                .for_each(|pause| pause.since = pause.since.min(state.now));
            state.controls.wait.iter_mut().for_each(|wait| wait.since = wait.since.min(state.now));
            evidence::forget_after(tx, now).await?;
            return open.commit().await;
        }
        let channel = state.to_move().and_then(|seat| state.seats[seat].player.channel());
        let read_through = match channel {
            Some(channel) => Mark::ReadThrough(channel).number(tx).await?.filter(|at| *at <= ahead),
            None => None,
        };
        if check_clock(state, read_through.map(Timestamp::from_millisecond).transpose()?)?
            && let Some(wanted) = channel.map(Mark::EvidenceWanted)
            && wanted.number(tx).await?.is_none_or(|since| since > ahead)
        {
            wanted.set(tx, &now.to_string()).await?;
        }
        open.commit().await
    }
}
