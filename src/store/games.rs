//! Games and their records.

use super::evidence::BRIEF;
use super::results;
use super::sql::{Row, Tx, params};
use crate::channel::{Account, Player};
use anyhow::{Context, Result};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Inviting,
    Playing,
    Paused,
    Ended,
}

impl Stage {
    pub fn name(self) -> &'static str {
        ["inviting", "playing", "paused", "ended"][self as usize]
    }

    fn of(row: &Row) -> Result<Self> {
        let (name, all) =
            (row.text("state")?, [Self::Inviting, Self::Playing, Self::Paused, Self::Ended]);
        all.into_iter().find(|stage| stage.name() == name).context("a game is in no known state")
    }
}

pub const AT_ONCE: i64 = 1;

#[derive(Clone, Default)]
pub struct GameRow {
    pub id: String,
    pub title: String,
    /// The hash of the scenario in the record's first line.
    pub scenario: String,
    /// The community that may see the game, such as a Discord server, or empty.
    pub scope: String,
    pub stage: Stage,
    pub turn: i64,
    pub secrets: String,
    pub snapshot: String,
    /// The clock, the pause and the open requests. Its column is `conduct`.
    pub controls: String,
    pub wake_at: i64,
    /// When to ask its witness: `AT_ONCE`, a time, or 0 for never.
    pub ask_at: i64,
    /// When its record last grew.
    pub updated_at: i64,
    pub saved_at: i64,
}

/// Takes this id for a new game, unless another has it. `save` fills in the rest.
pub async fn add(tx: &mut Tx, game: &GameRow) -> Result<bool> {
    let sql = "INSERT INTO games (id, title, scenario, scope, secrets, state, turn, snapshot, conduct, wake_at, updated_at)
               VALUES ($1, $2, $3, $4, $5, '', 0, '', '', 0, 0) ON CONFLICT DO NOTHING";
    let GameRow { id, title, scenario, scope, secrets, .. } = game;
    Ok(tx.count(sql, params![id, title, scenario, scope, secrets]).await? == 1)
}

/// Makes other writers of this game wait. Without it PostgreSQL would lose one of two racing moves.
pub async fn lock(tx: &mut Tx, id: &str) -> Result<()> {
    tx.run("UPDATE games SET turn = turn WHERE id = $1", params![id]).await
}

pub async fn find(tx: &mut Tx, id: &str) -> Result<Option<GameRow>> {
    let Some(row) = tx.rows("SELECT * FROM games WHERE id = $1", params![id]).await?.pop() else {
        return Ok(None);
    };
    Ok(Some(GameRow {
        id: row.text("id")?,
        title: row.text("title")?,
        scenario: row.text("scenario")?,
        scope: row.text("scope")?,
        stage: Stage::of(&row)?,
        turn: row.number("turn")?,
        secrets: row.text("secrets")?,
        snapshot: row.text("snapshot")?,
        controls: row.text("conduct")?,
        wake_at: row.number("wake_at")?,
        ask_at: row.number("ask_at")?,
        updated_at: row.number("updated_at")?,
        saved_at: row.number("saved_at")?,
    }))
}

pub async fn save(tx: &mut Tx, game: &GameRow) -> Result<()> {
    tx.leaves_work = true;
    if game.stage == Stage::Ended {
        results::expect(tx, &game.id).await?;
    }
    let sql = "UPDATE games SET state = $2, turn = $3, snapshot = $4, conduct = $5, wake_at = $6,
               updated_at = $7, scope = $8, saved_at = $9, ask_at = $10 WHERE id = $1";
    let GameRow { id, stage, turn, snapshot, controls, wake_at, updated_at, scope, .. } = game;
    tx.run(
        sql,
        params![
            id,
            stage.name(),
            *turn,
            snapshot,
            controls,
            *wake_at,
            *updated_at,
            scope,
            game.saved_at,
            game.ask_at
        ],
    )
    .await
}

/// The games whose clocks need looking at, and those saved while the system clock was ahead.
pub async fn to_wake(tx: &mut Tx, now: i64) -> Result<Vec<String>> {
    let sql =
        "SELECT id FROM games WHERE wake_at <= $1 UNION SELECT id FROM games WHERE saved_at > $2";
    tx.texts(sql, params![now, now + BRIEF]).await
}

/// The games whose witness is due to be asked, or was put off while the system clock was ahead.
pub async fn to_ask(tx: &mut Tx, now: i64) -> Result<Vec<String>> {
    let sql = "SELECT id FROM games WHERE ask_at > 0 AND ask_at NOT BETWEEN $1 + 1 AND $2";
    tx.texts(sql, params![now, now + BRIEF]).await
}

/// Those whose witness has not yet failed them.
pub async fn untried(tx: &mut Tx) -> Result<Vec<String>> {
    tx.texts("SELECT id FROM games WHERE ask_at = $1", params![AT_ONCE]).await
}

pub async fn awaiting_a_witness(tx: &mut Tx) -> Result<Vec<String>> {
    tx.texts("SELECT id FROM games WHERE ask_at > 0 ORDER BY id", params![]).await
}

/// Each game that has not ended, with its `controls`. An empty scope takes in all.
pub async fn running(tx: &mut Tx, scope: &str) -> Result<Vec<(String, String)>> {
    let sql = "SELECT id, conduct FROM games
               WHERE state IN ('inviting', 'playing', 'paused') AND $1 IN ('', scope)";
    let rows = tx.rows(sql, params![scope]).await?;
    rows.iter().map(|row| Ok((row.text("id")?, row.text("conduct")?))).collect()
}

pub async fn ids(tx: &mut Tx) -> Result<Vec<String>> {
    tx.texts("SELECT id FROM games", params![]).await
}

pub async fn append(tx: &mut Tx, game: &str, n: u32, line: &str) -> Result<()> {
    let sql = "INSERT INTO record (game, n, line) VALUES ($1, $2, $3)";
    tx.run(sql, params![game, i64::from(n), line]).await
}

/// The record's text, through this line.
pub async fn record(tx: &mut Tx, game: &str, through: u32) -> Result<String> {
    let sql = "SELECT line FROM record WHERE game = $1 AND n <= $2 ORDER BY n";
    let lines = tx.texts(sql, params![game, i64::from(through)]).await?;
    Ok(lines.iter().flat_map(|line| [line, "\n"]).collect())
}

/// The record's text, after this line.
pub async fn record_after(tx: &mut Tx, game: &str, line: u32) -> Result<String> {
    let sql = "SELECT line FROM record WHERE game = $1 AND n > $2 ORDER BY n";
    Ok(tx.texts(sql, params![game, i64::from(line)]).await?.join("\n"))
}

/// The little of a game that a list shows.
#[derive(Serialize)]
pub struct Summary {
    pub game: String,
    pub title: String,
    #[serde(skip)]
    pub scope: String,
    #[serde(rename = "state")]
    pub stage: Stage,
    pub turn: i64,
    /// Each side's id and its player.
    #[serde(skip)]
    pub players: Vec<(String, Player)>,
    pub waiting_for: Vec<String>,
}

pub enum Filter<'a> {
    All,
    /// By the member whose account this is.
    PlayedBy(&'a Account),
    InScope(&'a str),
    /// Those that have not ended, in this scope, or if it is empty in any.
    Running(&'a str),
}

/// The most lately played first.
pub async fn list(tx: &mut Tx, filter: Filter<'_>) -> Result<Vec<Summary>> {
    macro_rules! listing {
        ($filter:literal) => {
            concat!(
                "SELECT game, title, scope, state, turn, side, channel, address, awaited
                 FROM games JOIN seats ON game = id ",
                $filter,
                " ORDER BY updated_at DESC, game, side"
            )
        };
    }
    let seats = match filter {
        Filter::All => tx.rows(listing!(""), params![]),
        Filter::InScope(scope) => tx.rows(listing!("WHERE scope = $1"), params![scope]),
        Filter::Running(scope) => tx.rows(
            listing!("WHERE state IN ('inviting', 'playing', 'paused') AND $1 IN ('', scope)"),
            params![scope],
        ),
        Filter::PlayedBy(Account { channel, address }) => tx.rows(
            listing!(
                "WHERE id IN (SELECT game FROM seats WHERE member IN (
                     SELECT member FROM accounts WHERE channel = $1 AND address = $2))"
            ),
            params![channel.name(), address],
        ),
    };
    let summary = |seats: &[Row]| {
        let (row, mut players, mut waiting_for) = (&seats[0], Vec::new(), Vec::new());
        for seat in seats {
            let player = Player::stored(&seat.text("channel")?, seat.text("address")?)?;
            waiting_for.extend((seat.number("awaited")? == 1).then_some(seat.text("side")?));
            players.push((seat.text("side")?, player));
        }
        let (game, title, scope) = (row.text("game")?, row.text("title")?, row.text("scope")?);
        let (stage, turn) = (Stage::of(row)?, row.number("turn")?);
        Ok(Summary { game, title, scope, stage, turn, players, waiting_for })
    };
    seats.await?.chunks(2).map(summary).collect()
}
