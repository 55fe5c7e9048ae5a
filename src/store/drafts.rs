//! Each seat's unfinished orders.

use super::{Result, Tx};
use sqlx::{query, query_scalar};

impl Tx {
    pub async fn draft(&mut self, game: &str, side: &str) -> Result<Option<String>> {
        let draft = query_scalar("SELECT draft FROM drafts WHERE game = $1 AND side = $2");
        draft.bind(game).bind(side).fetch_optional(&mut *self.sql).await
    }

    pub async fn save_draft(&mut self, game: &str, side: &str, draft: &str) -> Result<()> {
        let saved = query(
            "INSERT INTO drafts (game, side, draft) VALUES ($1, $2, $3)
             ON CONFLICT (game, side) DO UPDATE SET draft = $3",
        );
        saved.bind(game).bind(side).bind(draft).execute(&mut *self.sql).await?;
        Ok(())
    }
}
