//! Games, with their seats, watchers and records.

use super::{Result, Tx};
use sqlx::{FromRow, query, query_as, query_scalar};

#[derive(Clone, FromRow)]
pub struct GameRow {
    pub id: String,
    pub title: String,
    pub scenario: String,
    pub scope: String,
    pub state: String,
    pub turn: i64,
    pub secrets: String,
    pub snapshot: String,
    pub conduct: String,
    pub wake_at: i64,
    pub updated_at: i64,
}

#[derive(Clone, PartialEq, FromRow)]
pub struct SeatRow {
    pub side: String,
    pub channel: String,
    pub address: String,
    pub awaited: i64,
    pub details: String,
}

/// A seat, with the little of its game that a list shows.
#[derive(FromRow)]
pub struct Listed {
    pub game: String,
    pub title: String,
    pub scope: String,
    pub state: String,
    pub turn: i64,
    pub side: String,
    pub channel: String,
    pub address: String,
    pub awaited: i64,
}

pub enum Which<'a> {
    All,
    PlayedBy { channel: &'a str, address: &'a str },
    Within { scope: &'a str },
}

macro_rules! listing {
    ($filter:literal) => {
        query_as(concat!(
            "SELECT game, title, scope, state, turn, side, channel, address, awaited
             FROM games JOIN seats ON game = id ",
            $filter,
            " ORDER BY updated_at DESC, game, side"
        ))
    };
}

impl Tx {
    /// Takes this id for a new game, unless another has it. `save_game` fills in the rest.
    pub async fn add_game(&mut self, game: &GameRow) -> Result<bool> {
        let added = query(
            "INSERT INTO games (id, title, scenario, scope, secrets, state, turn, snapshot, conduct, wake_at, updated_at)
             VALUES ($1, $2, $3, $4, $5, '', 0, '', '', 0, 0) ON CONFLICT DO NOTHING",
        );
        let added = added.bind(&game.id).bind(&game.title).bind(&game.scenario).bind(&game.scope);
        Ok(added.bind(&game.secrets).execute(&mut *self.sql).await?.rows_affected() == 1)
    }

    /// Makes other writers of this game wait. Without it PostgreSQL would lose one of two racing moves.
    pub async fn lock_game(&mut self, id: &str) -> Result<()> {
        query("UPDATE games SET turn = turn WHERE id = $1")
            .bind(id)
            .execute(&mut *self.sql)
            .await?;
        Ok(())
    }

    pub async fn game(&mut self, id: &str) -> Result<Option<GameRow>> {
        query_as("SELECT * FROM games WHERE id = $1").bind(id).fetch_optional(&mut *self.sql).await
    }

    pub async fn save_game(&mut self, game: &GameRow) -> Result<()> {
        let saved = query(
            "UPDATE games SET state = $2, turn = $3, snapshot = $4, conduct = $5, wake_at = $6, updated_at = $7
             WHERE id = $1",
        );
        let saved = saved.bind(&game.id).bind(&game.state).bind(game.turn).bind(&game.snapshot);
        saved
            .bind(&game.conduct)
            .bind(game.wake_at)
            .bind(game.updated_at)
            .execute(&mut *self.sql)
            .await?;
        Ok(())
    }

    pub async fn games_to_wake(&mut self, now: i64) -> Result<Vec<String>> {
        let due = query_scalar("SELECT id FROM games WHERE wake_at <= $1 ORDER BY wake_at");
        due.bind(now).fetch_all(&mut *self.sql).await
    }

    /// The games that wait for a seat on a channel whose players have no address.
    pub async fn awaiting(&mut self, channel: &str) -> Result<Vec<String>> {
        let games = query_scalar(
            "SELECT game FROM seats WHERE channel = $1 AND address = '' AND awaited = 1",
        );
        games.bind(channel).fetch_all(&mut *self.sql).await
    }

    /// Whether any running game waits for a move from this channel.
    pub async fn awaits_move_by(&mut self, channel: &str) -> Result<bool> {
        let game = query(
            "SELECT game FROM seats JOIN games ON id = game
             WHERE channel = $1 AND awaited = 1 AND state = 'playing' LIMIT 1",
        );
        Ok(game.bind(channel).fetch_optional(&mut *self.sql).await?.is_some())
    }

    /// Both seats of each game, the most lately played first.
    pub async fn list(&mut self, which: Which<'_>) -> Result<Vec<Listed>> {
        let listing = match which {
            Which::All => listing!(""),
            Which::Within { scope } => listing!("WHERE scope = $1").bind(scope),
            Which::PlayedBy { channel, address } => {
                listing!("WHERE id IN (SELECT game FROM seats WHERE channel = $1 AND address = $2)")
                    .bind(channel)
                    .bind(address)
            }
        };
        listing.fetch_all(&mut *self.sql).await
    }

    pub async fn seats(&mut self, game: &str) -> Result<Vec<SeatRow>> {
        let seats = query_as("SELECT * FROM seats WHERE game = $1 ORDER BY side");
        seats.bind(game).fetch_all(&mut *self.sql).await
    }

    pub async fn save_seat(&mut self, game: &str, seat: &SeatRow) -> Result<()> {
        let saved = query(
            "INSERT INTO seats (game, side, channel, address, awaited, details) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (game, side) DO UPDATE SET channel = $3, address = $4, awaited = $5, details = $6",
        );
        let saved = saved.bind(game).bind(&seat.side).bind(&seat.channel).bind(&seat.address);
        saved.bind(seat.awaited).bind(&seat.details).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Each watcher's channel and address.
    pub async fn watchers(&mut self, game: &str) -> Result<Vec<(String, String)>> {
        let watchers = query_as("SELECT channel, address FROM watchers WHERE game = $1");
        watchers.bind(game).fetch_all(&mut *self.sql).await
    }

    pub async fn add_watcher(&mut self, game: &str, channel: &str, address: &str) -> Result<()> {
        let added = query("INSERT INTO watchers VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        added.bind(game).bind(channel).bind(address).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// Takes an address off every game that it watches.
    pub async fn drop_watcher(&mut self, channel: &str, address: &str) -> Result<()> {
        let dropped = query("DELETE FROM watchers WHERE channel = $1 AND address = $2");
        dropped.bind(channel).bind(address).execute(&mut *self.sql).await?;
        Ok(())
    }

    pub async fn append(&mut self, game: &str, n: u32, line: &str) -> Result<()> {
        let appended = query("INSERT INTO record (game, n, line) VALUES ($1, $2, $3)");
        appended.bind(game).bind(i64::from(n)).bind(line).execute(&mut *self.sql).await?;
        Ok(())
    }

    /// The record's text, through this line.
    pub async fn record(&mut self, game: &str, through: u32) -> Result<String> {
        let lines = query_scalar("SELECT line FROM record WHERE game = $1 AND n <= $2 ORDER BY n");
        let lines: Vec<String> =
            lines.bind(game).bind(i64::from(through)).fetch_all(&mut *self.sql).await?;
        Ok(lines.iter().flat_map(|line| [line, "\n"]).collect())
    }
}
