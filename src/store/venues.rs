//! Where each game is posted on Discord.

use super::{Result, Tx};
use sqlx::{FromRow, query, query_as, query_scalar};

#[derive(Clone, Default, FromRow)]
pub struct VenueRow {
    pub channel: String,
    pub thread: String,
    pub fault: String,
}

impl Tx {
    pub async fn venue(&mut self, game: &str) -> Result<Option<VenueRow>> {
        let venue = query_as("SELECT * FROM venues WHERE game = $1");
        venue.bind(game).fetch_optional(&mut *self.sql).await
    }

    pub async fn save_venue(&mut self, game: &str, venue: &VenueRow) -> Result<()> {
        let saved = query(
            "INSERT INTO venues (game, channel, thread, fault) VALUES ($1, $2, $3, $4)
             ON CONFLICT (game) DO UPDATE SET channel = $2, thread = $3, fault = $4",
        );
        let saved = saved.bind(game).bind(&venue.channel).bind(&venue.thread).bind(&venue.fault);
        saved.execute(&mut *self.sql).await?;
        Ok(())
    }

    pub async fn game_in_thread(&mut self, thread: &str) -> Result<Option<String>> {
        let game = query_scalar("SELECT game FROM venues WHERE thread = $1");
        game.bind(thread).fetch_optional(&mut *self.sql).await
    }

    /// Each of a server's games that has a thread, with that thread.
    pub async fn threads_within(&mut self, scope: &str) -> Result<Vec<(String, String)>> {
        let threads = query_as(
            "SELECT game, thread FROM venues JOIN games ON game = id WHERE scope = $1 AND thread <> ''",
        );
        threads.bind(scope).fetch_all(&mut *self.sql).await
    }

    pub async fn set_scope(&mut self, game: &str, scope: &str) -> Result<()> {
        let set = query("UPDATE games SET scope = $2 WHERE id = $1");
        set.bind(game).bind(scope).execute(&mut *self.sql).await?;
        Ok(())
    }
}
