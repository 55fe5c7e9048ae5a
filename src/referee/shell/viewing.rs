//! Looking at games without moving them.

use super::open_game::OpenGame;
use super::referee::Referee;
use crate::channel::Player;
use crate::game::{Game, Record};
use crate::referee::denied::denied;
use crate::referee::play::moderation::look_at_hand;
use crate::referee::play::rollback::game_after;
use crate::referee::state::Controls;
use crate::referee::state::GameState;
use crate::referee::time::trouble::Trouble;
use crate::report::{Block, Letter};
use crate::rules::Audience;
use crate::store::games::{self, Filter, Summary};
use anyhow::Result;
use serde_json::Value;
use std::collections::HashMap;

impl Referee {
    pub async fn games(&self, filter: Filter<'_>) -> Result<Vec<Summary>> {
        games::list(&mut self.store.read().await?, filter).await
    }

    /// By the id of each game that has not ended. One that cannot be read counts as stuck.
    pub async fn troubles(&self) -> Result<HashMap<String, Vec<Trouble>>> {
        let running = games::running(&mut self.store.read().await?, "").await?.into_iter();
        let of = |text: &str| {
            serde_json::from_str(text).map_or(vec![Trouble::Stuck], |it: Controls| it.troubles())
        };
        Ok(running.map(|(game, controls)| (game, of(&controls))).collect())
    }

    /// The game itself, hands and all: the caller shows only what a `Board` gives for its audience.
    pub async fn read_game(&self, game: &str) -> Result<Game> {
        Ok(OpenGame::read(self, game).await?.state.game)
    }

    pub async fn record(&self, game: &str) -> Result<String> {
        let mut tx = self.store.read().await?;
        let id = self.find_game(&mut tx, game).await?.id;
        games::record(&mut tx, &id, u32::MAX).await
    }

    /// The game and its record, for a caller that shows only what the audience may see.
    pub async fn with_record(&self, game: &str) -> Result<GameState> {
        let mut open = OpenGame::read(self, game).await?;
        open.load_record().await.map(|()| open.state)
    }

    pub async fn log(&self, game: &str, audience: Audience) -> Result<Vec<Block>> {
        self.reporter(&self.with_record(game).await?).whole_log(audience)
    }

    pub async fn review(&self, game: &str) -> Result<Letter> {
        let mut open = OpenGame::read(self, game).await?;
        open.load_record().await?;
        open.reporter().review()
    }

    /// The game as it stood after this line, which may hold hidden orders.
    pub async fn earlier(&self, game: &str, line: u32) -> Result<Game> {
        let state = self.with_record(game).await?;
        game_after(&state, &Record::read(&state.record()?), line)
    }

    /// Whose view the host's command line is to be shown. A look at another's secrets is recorded and told.
    pub async fn look_as(&self, game: &str, side: Option<&str>, reason: &str) -> Result<Audience> {
        let state = OpenGame::read(self, game).await?.state;
        let Some(seat) = side.map(|side| state.seat_named(side)).transpose()? else {
            return Ok(state.game.opened_to(Audience::Public));
        };
        if state.seats[seat].player != Player::Local {
            let mut open = OpenGame::begin(self, game).await?;
            look_at_hand(&mut open.state, seat, reason)?;
            open.commit().await?;
        }
        Ok(seat.into())
    }

    /// Likewise for a map or a log, which differ from side to side only in the fog.
    pub async fn look_through_fog(
        &self,
        game: &str,
        side: Option<&str>,
        reason: &str,
    ) -> Result<Audience> {
        let scenario = self.read_game(game).await?.scenario;
        side.map(|side| scenario.seat(side).map_err(denied)).transpose()?;
        self.look_as(game, side.filter(|_| scenario.is_foggy()), reason).await
    }

    /// The report and the position, as `look_as` allows.
    pub async fn show(
        &self,
        game: &str,
        side: Option<&str>,
        reason: &str,
    ) -> Result<(Letter, Value)> {
        let step = self.read_game(game).await?.progress.lines;
        let audience = self.look_as(game, side, reason).await?;
        let mut open = OpenGame::read_since(self, game, step).await?;
        Ok((open.reporter().report(audience)?, open.state.game.position(audience)))
    }
}
