//! The computer's moves, which take the same path as anyone's.

use super::news::Note;
use super::sitting::{Pause, Sitting};
use super::{Channel, Player, Referee};
use crate::computer::Mind;
use crate::dice::{Hash, Seeded};
use crate::game::record::{Act, Moderation, Via};
use crate::orders::{self, Line};
use crate::registry;
use crate::report::Letter;
use crate::rules::Seat;
use anyhow::{Context, anyhow, bail};
use std::collections::HashSet;
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

/// How often to look for games that another process has left waiting.
const POLL: Duration = Duration::from_secs(1);
/// How long a game that cannot be opened or stored is left alone.
const REST: Duration = Duration::from_secs(60);
/// No turn needs this many messages, so a computer that sends them would never finish.
const MOST_MESSAGES: usize = 1_000;

impl Referee {
    /// Plays until no game waits for the computer. A game that fails is logged and left.
    pub async fn play_computers(&self) {
        let mut failed = HashSet::new();
        while self.play_round(&mut failed).await {}
    }

    /// Plays whenever a game comes to wait for the computer, until told to stop.
    pub async fn keep_playing(&self, stop: &CancellationToken) {
        let mut commits = self.commits.subscribe();
        let (mut failed, mut since) = (HashSet::new(), Instant::now());
        while !stop.is_cancelled() {
            if since.elapsed() > REST {
                (failed, since) = (HashSet::new(), Instant::now());
            }
            if !self.play_round(&mut failed).await {
                stop.run_until_cancelled(tokio::time::timeout(POLL, commits.changed())).await;
            }
        }
    }

    /// Lets the computer move in one game, and gives the report if the record has passed `step`.
    /// It is `side`'s own if that is played from the command line, and otherwise a spectator's.
    pub async fn reply(&self, game: &str, side: &str, step: u32) -> anyhow::Result<Option<Letter>> {
        while self.play_turn(game).await? {}
        let mut sitting = self.glance(game).await?;
        let seat = sitting.game.scenario.seat(side).ok();
        let reader = seat.filter(|seat| sitting.seats[*seat].player == Player::LOCAL);
        (sitting.game.progress.lines > step).then(|| sitting.report(reader, false)).transpose()
    }

    /// One turn in each waiting game, so that none holds up the others. Says whether any moved.
    async fn play_round(&self, failed: &mut HashSet<String>) -> bool {
        let waiting = async { self.store.read().await?.awaiting(Channel::Computer.name()).await };
        let waiting = waiting.await.inspect_err(|error| {
            tracing::error!("cannot find the games that wait for the computer: {error:#}");
        });
        let mut moved = false;
        for game in waiting.unwrap_or_default() {
            if failed.contains(&game) {
                continue;
            }
            match self.play_turn(&game).await {
                Ok(played) => moved |= played,
                Err(error) => {
                    tracing::error!(game, "the computer's move is put off: {error:#}");
                    failed.insert(game);
                }
            }
        }
        moved
    }

    /// Says whether the game was waiting for the computer.
    async fn play_turn(&self, game: &str) -> anyhow::Result<bool> {
        let mut sitting = self.sit(self.store.begin().await?, game).await?;
        let computer = |seat: &Seat| sitting.seats[*seat].player == Player::COMPUTER;
        let Some(seat) = sitting.to_move().filter(computer).filter(|it| sitting.awaits(*it)) else {
            return Ok(false);
        };
        let mind = registry::computer(&*sitting.game.scenario).map(|it| it.mind(sitting.whim()));
        sitting.take_turn(seat, mind).await?;
        sitting.commit().await?;
        Ok(true)
    }
}

impl Sitting<'_> {
    /// Made of what every player can read, so that it tells nothing of the dice or the deck.
    fn whim(&self) -> Seeded {
        let progress = &self.game.progress;
        let phrases = Hash::of(progress.phrases.clone().unwrap_or_default().join("\n"));
        let seed = phrases.to_string().bytes().fold(0, |seed: u64, it| seed << 4 ^ u64::from(it));
        Seeded::new(seed, progress.lines.into())
    }

    /// A computer that fails passes, and if even that fails the game is paused; either way it says so.
    async fn take_turn(
        &mut self,
        seat: Seat,
        mind: Result<Box<dyn Mind>, String>,
    ) -> anyhow::Result<()> {
        if let Err(error) =
            async { self.think(seat, mind.map_err(|why| anyhow!(why))?).await }.await
        {
            tracing::error!(game = self.row.id, "the computer has failed: {error:#}");
            let pass = self.game.table.as_ref().map(|table| table.board.pass().join("\n"));
            match self.rehearsed(seat, &pass.unwrap_or_default()) {
                Ok(pass) => self.run_orders(seat, &pass, Via::Computer).await?,
                Err(_) => {
                    self.conduct.pause = Some(Pause { since: self.now, agreed: false });
                    let (by, why) = ("the referee".into(), "The computer cannot move.".into());
                    self.record_act(Moderation { act: Act::Pause, by, why, side: None })?;
                }
            }
            let note = Note::ComputerFailed { side: self.side(seat) };
            self.tell_moderators(&note).await?;
            self.notes.push(note);
        }
        self.announce(None).await
    }

    async fn think(&mut self, seat: Seat, mut mind: Box<dyn Mind>) -> anyhow::Result<()> {
        let turn = |sitting: &Self| Some(sitting.game.table.as_ref()?.board.status().turns_begun);
        let began = turn(self);
        for _ in 0..MOST_MESSAGES {
            let view = self.game.table.as_ref().context("the game has not started")?.board.view();
            let message;
            (message, mind) = tokio::task::spawn_blocking(|| (mind.message(view), mind)).await?;
            let lines = self.rehearsed(seat, &message.map_err(|why| anyhow!(why))?)?;
            self.run_orders(seat, &lines, Via::Computer).await?;
            if !self.awaits(seat) || turn(self) != began {
                return Ok(());
            }
        }
        bail!("its turn has not ended after {MOST_MESSAGES} messages")
    }

    /// The error names no order, since one that was never given may name a card in the hand.
    fn rehearsed(&self, seat: Seat, text: &str) -> anyhow::Result<Vec<Line>> {
        let table = self.game.table.as_ref().context("the game has not started")?;
        let lines = orders::lines(text).ok().filter(|lines| !lines.is_empty());
        let lines = lines.context("its message has no orders that can be read")?;
        table.rehearse(seat, &lines).map_err(|faults| {
            let rules: Vec<_> = faults.iter().map(|fault| &*fault.refusal.rule).collect();
            anyhow!("its orders are refused under {}", rules.join(", "))
        })?;
        Ok(lines)
    }
}

#[cfg(test)]
mod tests;
