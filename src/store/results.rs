//! The results of finished games, and the turns that were late.
//!
//! A `scope` of nothing takes in every scope.

use super::sql::{Row, Tx, params};
use anyhow::{Context, Result};

/// Each side's half points: 2 for a win, and 1 for a draw.
pub type Halves = [u8; 2];

/// Each pair is in the order of the scenario's sides.
pub struct ResultRow {
    pub game: String,
    pub scope: String,
    pub ended_at: i64,
    /// 0 where no person held the seat.
    pub members: [i64; 2],
    pub sides: [String; 2],
    pub points: Halves,
    /// It started, and was not adjourned.
    pub played: bool,
    pub rated: bool,
}

/// No scope has this name.
const ANY: &str = "*";

pub(super) fn points(row: &Row) -> Result<Halves> {
    Ok([row.number("first_points")?.try_into()?, row.number("second_points")?.try_into()?])
}

/// A result is final, so a second one for the same game changes nothing.
pub async fn add(tx: &mut Tx, result: &ResultRow) -> Result<()> {
    let sql = "INSERT INTO results VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
               ON CONFLICT DO NOTHING";
    let ResultRow { game, scope, ended_at, members: [a, b], sides, .. } = result;
    let [x, y] = result.points.map(i64::from);
    let [played, rated] = [result.played, result.rated].map(i64::from);
    tx.run(sql, params![game, scope, *ended_at, *a, *b, &sides[0], &sides[1], x, y, played, rated])
        .await
}

pub(super) async fn all(tx: &mut Tx) -> Result<Vec<ResultRow>> {
    let read = |row: &Row| {
        Ok(ResultRow {
            game: row.text("game")?,
            scope: row.text("scope")?,
            ended_at: row.number("ended_at")?,
            members: [row.number("first_member")?, row.number("second_member")?],
            sides: [row.text("first_side")?, row.text("second_side")?],
            points: points(row)?,
            played: row.number("played")? == 1,
            rated: row.number("rated")? == 1,
        })
    };
    tx.rows("SELECT * FROM results", params![]).await?.iter().map(read).collect()
}

/// Notes that a game has ended.
pub(super) async fn expect(tx: &mut Tx, game: &str) -> Result<()> {
    let sql = "INSERT INTO uncounted SELECT id FROM games WHERE id = $1
               AND NOT EXISTS (SELECT 1 FROM results WHERE game = $1) ON CONFLICT DO NOTHING";
    tx.run(sql, params![game]).await
}

pub async fn uncounted(tx: &mut Tx, most: i64) -> Result<Vec<String>> {
    tx.texts("SELECT game FROM uncounted ORDER BY game LIMIT $1", params![most]).await
}

pub async fn counted(tx: &mut Tx, game: &str) -> Result<()> {
    tx.run("DELETE FROM uncounted WHERE game = $1", params![game]).await
}

/// The little of a result that a rating needs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rated {
    pub ended_at: i64,
    pub game: smol_str::SmolStr,
    pub members: [i64; 2],
    /// The first side's, of 2.
    pub halves: u8,
}

/// By when they ended, and then by their ids. They come as one text, since the driver takes far
/// longer over a row than the database does. Each one's part is spelt as in the index `results_rated`.
pub async fn rated(tx: &mut Tx, scope: Option<&str>) -> Result<Vec<Rated>> {
    let sql = "SELECT COALESCE(string_agg(
                   CAST(ended_at AS TEXT) || ' ' || game || ' ' || CAST(first_member AS TEXT) || ' '
                   || CAST(second_member AS TEXT) || ' ' || CAST(first_points AS TEXT), ','), '')
               FROM results WHERE rated = 1 AND ($1 = '*' OR scope = $1)";
    let text = tx.texts(sql, params![scope.unwrap_or(ANY)]).await?.concat();
    let read = |line: &str| {
        let mut words = line.split(' ');
        Some(Rated {
            ended_at: words.next()?.parse().ok()?,
            game: words.next()?.into(),
            members: [words.next()?.parse().ok()?, words.next()?.parse().ok()?],
            halves: words.next()?.parse().ok()?,
        })
    };
    let rated: Option<Vec<_>> = text.split_terminator(',').map(read).collect();
    let mut rated = rated.context("a result is damaged in the database")?;
    rated.sort();
    Ok(rated)
}

/// How often a member has had one result, with one side, against one opponent.
pub struct Meetings {
    pub side: String,
    pub opponent: i64,
    /// Their own, of 2.
    pub halves: u8,
    pub games: u32,
}

/// Of the games that were played. One against themselves is left out.
pub async fn meetings(tx: &mut Tx, member: i64, scope: Option<&str>) -> Result<Vec<Meetings>> {
    let sql = "SELECT side, opponent, points, COUNT(*) AS games FROM (
                   SELECT first_side AS side, second_member AS opponent, first_points AS points, played, scope
                   FROM results WHERE first_member = $1
                   UNION ALL SELECT second_side, first_member, second_points, played, scope
                   FROM results WHERE second_member = $1) AS theirs
               WHERE played = 1 AND opponent <> $1 AND ($2 = '*' OR scope = $2)
               GROUP BY side, opponent, points";
    let read = |row: &Row| {
        Ok(Meetings {
            side: row.text("side")?,
            opponent: row.number("opponent")?,
            halves: row.number("points")?.try_into()?,
            games: row.number("games")?.try_into()?,
        })
    };
    tx.rows(sql, params![member, scope.unwrap_or(ANY)]).await?.iter().map(read).collect()
}

/// `turn` is how many turns of the game have begun.
pub async fn add_late_turn(tx: &mut Tx, game: &str, turn: i64, member: i64) -> Result<()> {
    let sql = "INSERT INTO late_turns SELECT id, $2, $3 FROM games WHERE id = $1
               ON CONFLICT DO NOTHING";
    tx.run(sql, params![game, turn, member]).await
}

pub async fn late_turns(tx: &mut Tx, member: i64, scope: Option<&str>) -> Result<u32> {
    let sql = "SELECT COUNT(*) AS turns FROM late_turns JOIN games ON id = game
               WHERE member = $1 AND ($2 = '*' OR scope = $2)";
    let row = tx.rows(sql, params![member, scope.unwrap_or(ANY)]).await?.pop();
    Ok(row.context("no count")?.number("turns")?.try_into()?)
}
