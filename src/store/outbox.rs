//! Letters that wait to be sent.

use super::{Result, Tx};
use sqlx::{FromRow, query, query_as};

#[derive(Clone, FromRow)]
pub struct Queued {
    pub id: String,
    pub channel: String,
    pub address: String,
    /// Empty if the letter is about no game.
    pub game: String,
    pub letter: String,
    pub queued_at: i64,
    pub due_at: i64,
    pub attempts: i64,
    /// Why the last attempt failed.
    pub error: String,
}

impl Tx {
    pub async fn enqueue(&mut self, letter: &Queued) -> Result<()> {
        let queued = query(
            "INSERT INTO outbox (id, channel, address, game, letter, queued_at, due_at, attempts, error, place)
             SELECT $1, $2, $3, $4, $5, $6, $7, 0, '', COALESCE(MAX(place), 0) + 1
             FROM outbox WHERE channel = $2 AND address = $3 AND game = $4",
        );
        let queued =
            queued.bind(&letter.id).bind(&letter.channel).bind(&letter.address).bind(&letter.game);
        queued
            .bind(&letter.letter)
            .bind(letter.queued_at)
            .bind(letter.due_at)
            .execute(&mut *self.sql)
            .await?;
        Ok(())
    }

    /// Letters that are due, and that have no earlier letter to the same reader before them.
    pub async fn due_letters(&mut self, channel: &str, now: i64, most: i64) -> Result<Vec<Queued>> {
        let due = query_as(
            "SELECT * FROM outbox AS this WHERE channel = $1 AND due_at <= $2 AND NOT EXISTS (
                 SELECT 1 FROM outbox AS earlier WHERE earlier.channel = this.channel
                 AND earlier.address = this.address AND earlier.game = this.game AND earlier.place < this.place)
             ORDER BY due_at LIMIT $3",
        );
        due.bind(channel).bind(now).bind(most).fetch_all(&mut *self.sql).await
    }

    /// Takes a letter until `until`, unless another sender has since it was read.
    pub async fn claim_letter(&mut self, letter: &Queued, until: i64) -> Result<bool> {
        let claimed = query(
            "UPDATE outbox SET due_at = $3, attempts = attempts + 1 WHERE id = $1 AND attempts = $2",
        );
        let claimed = claimed.bind(&letter.id).bind(letter.attempts).bind(until);
        Ok(claimed.execute(&mut *self.sql).await?.rows_affected() == 1)
    }

    pub async fn postpone_letter(&mut self, id: &str, until: i64, error: &str) -> Result<()> {
        let postponed = query("UPDATE outbox SET due_at = $2, error = $3 WHERE id = $1");
        postponed.bind(id).bind(until).bind(error).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Ends the back-off of every letter whose last attempt failed.
    pub async fn hasten_letters(&mut self, channel: &str) -> Result<()> {
        let hastened =
            query("UPDATE outbox SET due_at = queued_at WHERE channel = $1 AND error <> ''");
        hastened.bind(channel).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Takes back every letter that a sender holds and that has never failed, and counts them.
    pub async fn release_letters(&mut self) -> Result<u64> {
        let held = query(
            "UPDATE outbox SET due_at = queued_at WHERE error = '' AND attempts > 0 AND due_at > queued_at",
        );
        Ok(held.execute(&mut *self.sql).await?.rows_affected())
    }

    pub async fn drop_letter(&mut self, id: &str) -> Result<()> {
        query("DELETE FROM outbox WHERE id = $1").bind(id).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Every waiting letter, oldest first, without its text.
    pub async fn waiting_letters(&mut self) -> Result<Vec<Queued>> {
        let waiting = query_as(
            "SELECT id, channel, address, game, '' AS letter, queued_at, due_at, attempts, error
             FROM outbox ORDER BY queued_at, place",
        );
        waiting.fetch_all(&mut *self.sql).await
    }

    /// Whether a letter about this game has been tried and has not gone.
    pub async fn has_stuck_letter(
        &mut self,
        channel: &str,
        address: &str,
        game: &str,
    ) -> Result<bool> {
        let stuck = query(
            "SELECT id FROM outbox WHERE channel = $1 AND address = $2 AND game = $3 AND error <> ''",
        );
        Ok(stuck
            .bind(channel)
            .bind(address)
            .bind(game)
            .fetch_optional(&mut *self.sql)
            .await?
            .is_some())
    }
}
