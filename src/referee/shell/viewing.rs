//! Looking at games without moving them.

use super::open_game::OpenGame;
use super::referee::Referee;
use crate::channel::Player;
use crate::game::Game;
use crate::referee::play::moderation::look_at_hand;
use crate::report::{Block, Letter};
use crate::rules::Audience;
use crate::store::games::{self, Filter, Summary};
use anyhow::Result;
use serde_json::Value;

impl Referee {
    pub async fn games(&self, filter: Filter<'_>) -> Result<Vec<Summary>> {
        games::list(&mut self.store.read().await?, filter).await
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

    pub async fn log(&self, game: &str) -> Result<Vec<Block>> {
        let mut open = OpenGame::read(self, game).await?;
        open.load_record().await?;
        open.reporter().whole_log(Audience::Public)
    }

    pub async fn review(&self, game: &str) -> Result<Letter> {
        let mut open = OpenGame::read(self, game).await?;
        open.load_record().await?;
        open.reporter().review()
    }

    /// The report and the position for the host's command line. A look at another's hand is recorded and told.
    pub async fn show(
        &self,
        game: &str,
        side: Option<&str>,
        reason: &str,
    ) -> Result<(Letter, Value)> {
        let mut open = OpenGame::read(self, game).await?;
        let seat = side.map(|side| open.state.seat_named(side)).transpose()?;
        let audience = seat.map_or(Audience::Public, Audience::Side);
        let Some(seat) = seat.filter(|seat| open.state.seats[*seat].player != Player::Local) else {
            return Ok((open.reporter().report(audience)?, open.state.game.position(audience)));
        };
        drop(open);
        let mut open = OpenGame::begin(self, game).await?;
        look_at_hand(&mut open.state, seat, reason)?;
        let shown = (open.reporter().report(audience)?, open.state.game.position(audience));
        open.commit().await.map(|()| shown)
    }
}
