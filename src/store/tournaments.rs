//! Tournaments, their entrants and their pairings. Points are not kept here: they are the games' results.

use super::results::{Halves, points};
use super::sql::{Row, Tx, params};
use crate::channel::Account;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Members may sign up.
    Open,
    Playing,
    Ended,
    /// Until its games are adjourned and its entrants told. Then it is removed.
    Cancelled,
}

impl Phase {
    fn name(self) -> &'static str {
        ["open", "playing", "ended", "cancelled"][self as usize]
    }

    fn of(row: &Row) -> Result<Self> {
        let (name, all) =
            (row.text("state")?, [Self::Open, Self::Playing, Self::Ended, Self::Cancelled]);
        all.into_iter().find(|it| it.name() == name).context("a tournament is in no known state")
    }
}

pub const NEVER: i64 = i64::MAX;

/// As JSON it is the little that a list shows.
#[derive(Clone, Serialize)]
pub struct TournamentRow {
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    pub scope: String,
    pub name: String,
    #[serde(skip)]
    pub name_key: String,
    pub title: String,
    #[serde(rename = "state")]
    pub phase: Phase,
    #[serde(skip)]
    pub format: String,
    /// A hash of the table that was last posted.
    #[serde(skip)]
    pub posted: String,
    #[serde(skip)]
    pub wake_at: i64,
    #[serde(skip)]
    pub created_at: i64,
}

#[derive(Clone, Default)]
pub struct Entrant {
    pub member: i64,
    pub withdrawn: bool,
    /// When they were last sent the table, and its hash.
    pub told_at: i64,
    pub told: String,
}

#[derive(Clone)]
pub struct Pairing {
    pub round: u32,
    /// Entrants' numbers, in the order of the scenario's sides.
    pub players: [usize; 2],
    pub game: Option<String>,
    /// Of that game, once it has a result.
    pub points: Option<Halves>,
}

macro_rules! selecting {
    ($filter:literal) => {
        concat!(
            "SELECT id, scope, name, name_key, title, state, format, posted, wake_at, created_at
             FROM tournaments ",
            $filter,
            " ORDER BY state = 'ended', created_at DESC, id"
        )
    };
}

fn read(row: &Row) -> Result<TournamentRow> {
    Ok(TournamentRow {
        id: row.text("id")?,
        scope: row.text("scope")?,
        name: row.text("name")?,
        name_key: row.text("name_key")?,
        title: row.text("title")?,
        phase: Phase::of(row)?,
        format: row.text("format")?,
        posted: row.text("posted")?,
        wake_at: row.number("wake_at")?,
        created_at: row.number("created_at")?,
    })
}

/// Those that have not ended, and then the newest, come first. With no scope, every scope's.
pub async fn list(tx: &mut Tx, scope: Option<&str>) -> Result<Vec<TournamentRow>> {
    let sql = selecting!("WHERE $1 = '*' OR scope = $1");
    tx.rows(sql, params![scope.unwrap_or("*")]).await?.iter().map(read).collect()
}

pub async fn find(tx: &mut Tx, id: &str) -> Result<Option<TournamentRow>> {
    tx.rows(selecting!("WHERE id = $1"), params![id]).await?.first().map(read).transpose()
}

/// Makes other writers of this tournament wait.
pub async fn lock(tx: &mut Tx, id: &str) -> Result<()> {
    tx.run("UPDATE tournaments SET wake_at = wake_at WHERE id = $1", params![id]).await
}

/// Says whether its name was free.
pub async fn add(tx: &mut Tx, row: &TournamentRow, specimen: &str) -> Result<bool> {
    let sql = "INSERT INTO tournaments VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
               ON CONFLICT DO NOTHING";
    let TournamentRow { id, scope, name, name_key, title, phase, format, posted, .. } = row;
    let (state, wake_at, created_at) = (phase.name(), row.wake_at, row.created_at);
    let added = tx.count(
        sql,
        params![
            id, scope, name, name_key, title, state, format, specimen, posted, wake_at, created_at
        ],
    );
    Ok(added.await? == 1)
}

pub async fn specimen(tx: &mut Tx, id: &str) -> Result<String> {
    Ok(tx.texts("SELECT specimen FROM tournaments WHERE id = $1", params![id]).await?.concat())
}

pub async fn save(tx: &mut Tx, row: &TournamentRow, entrants: &[Entrant]) -> Result<()> {
    tx.leaves_work = true;
    let sql = "UPDATE tournaments SET state = $2, posted = $3, wake_at = $4 WHERE id = $1";
    tx.run(sql, params![&row.id, row.phase.name(), &row.posted, row.wake_at]).await?;
    tx.run("DELETE FROM entrants WHERE tournament = $1", params![&row.id]).await?;
    for (number, Entrant { member, withdrawn, told_at, told }) in (0..).zip(entrants) {
        let sql = "INSERT INTO entrants VALUES ($1, $2, $3, $4, $5, $6)";
        tx.run(sql, params![&row.id, number, *member, i64::from(*withdrawn), *told_at, told])
            .await?;
    }
    Ok(())
}

pub async fn remove(tx: &mut Tx, id: &str) -> Result<()> {
    tx.run("DELETE FROM pairings WHERE tournament = $1", params![id]).await?;
    tx.run("DELETE FROM entrants WHERE tournament = $1", params![id]).await?;
    tx.run("DELETE FROM tournaments WHERE id = $1", params![id]).await
}

/// In the order of their numbers.
pub async fn entrants(tx: &mut Tx, id: &str) -> Result<Vec<Entrant>> {
    let read = |row: &Row| {
        Ok(Entrant {
            member: row.number("member")?,
            withdrawn: row.number("withdrawn")? == 1,
            told_at: row.number("told_at")?,
            told: row.text("told")?,
        })
    };
    let sql = "SELECT * FROM entrants WHERE tournament = $1 ORDER BY number";
    tx.rows(sql, params![id]).await?.iter().map(read).collect()
}

pub async fn pairings(tx: &mut Tx, id: &str) -> Result<Vec<Pairing>> {
    let sql = "SELECT round, first_entrant, second_entrant, pairings.game,
                      COALESCE(first_points, -1) AS first_points, COALESCE(second_points, -1) AS second_points
               FROM pairings LEFT JOIN results ON results.game = pairings.game
               WHERE tournament = $1 ORDER BY round, first_entrant";
    let read = |row: &Row| {
        let entrant = |column| anyhow::Ok(usize::try_from(row.number(column)?)?);
        Ok(Pairing {
            round: row.number("round")?.try_into()?,
            players: [entrant("first_entrant")?, entrant("second_entrant")?],
            game: Some(row.text("game")?).filter(|game| !game.is_empty()),
            points: points(row).ok(),
        })
    };
    tx.rows(sql, params![id]).await?.iter().map(read).collect()
}

pub async fn save_pairing(tx: &mut Tx, id: &str, pairing: &Pairing) -> Result<()> {
    let sql = "INSERT INTO pairings VALUES ($1, $2, $3, $4, $5)
               ON CONFLICT (tournament, first_entrant, second_entrant) DO UPDATE SET game = $5";
    let ([first, second], game) = (pairing.players.map(|it| it as i64), pairing.game.as_deref());
    tx.run(sql, params![id, i64::from(pairing.round), first, second, game.unwrap_or_default()])
        .await
}

/// Those that need looking at, and those put off by a system clock that was ahead.
pub async fn to_wake(tx: &mut Tx, now: i64) -> Result<Vec<String>> {
    let sql = "SELECT id FROM tournaments WHERE wake_at <= $1 OR wake_at BETWEEN $2 AND $3";
    tx.texts(sql, params![now, now + 2 * 86_400_000, NEVER - 1]).await
}

pub async fn wake_at(tx: &mut Tx, id: &str, time: i64) -> Result<()> {
    tx.run("UPDATE tournaments SET wake_at = $2 WHERE id = $1", params![id, time]).await
}

pub async fn wake_for_game(tx: &mut Tx, game: &str) -> Result<()> {
    let sql = "UPDATE tournaments SET wake_at = 0
               WHERE id IN (SELECT tournament FROM pairings WHERE game = $1)";
    tx.run(sql, params![game]).await
}

/// Those that this account's member has been in, whatever their scope.
pub async fn entered_by(
    tx: &mut Tx,
    Account { channel, address }: &Account,
) -> Result<Vec<TournamentRow>> {
    let sql = selecting!(
        "WHERE id IN (SELECT tournament FROM entrants WHERE member IN (
             SELECT member FROM accounts WHERE channel = $1 AND address = $2))"
    );
    tx.rows(sql, params![channel.name(), address]).await?.iter().map(read).collect()
}
