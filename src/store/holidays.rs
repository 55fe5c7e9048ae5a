//! The club's holidays. One with an empty scope is for every game.

use super::sql::{Tx, params};
use anyhow::Result;

/// One that begins at the same moment is lengthened.
pub async fn add(tx: &mut Tx, scope: &str, began: i64, ended: i64) -> Result<()> {
    let sql = "INSERT INTO holidays VALUES ($1, $2, $3) ON CONFLICT (scope, began_at)
               DO UPDATE SET ended_at = $3 WHERE holidays.ended_at < $3";
    tx.run(sql, params![scope, began, ended]).await?;
    wake_games(tx, scope).await
}

/// The beginning and end of each that holds in this scope and ends after `since`, earliest first.
pub async fn of(tx: &mut Tx, scope: &str, since: i64) -> Result<Vec<(i64, i64)>> {
    let sql = "SELECT * FROM holidays WHERE scope IN ('', $1) AND ended_at > $2 ORDER BY began_at";
    let rows = tx.rows(sql, params![scope, since]).await?;
    rows.iter().map(|row| Ok((row.number("began_at")?, row.number("ended_at")?))).collect()
}

/// Drops all that lies after `end` of the scope's own holidays, or with an empty scope of everyone's.
/// Says whether there was any.
pub async fn cut_short(tx: &mut Tx, scope: &str, end: i64) -> Result<bool> {
    let later = "DELETE FROM holidays WHERE $1 IN ('', scope) AND began_at >= $2";
    let begun = "UPDATE holidays SET ended_at = $2 WHERE $1 IN ('', scope) AND ended_at > $2";
    let cut =
        tx.count(later, params![scope, end]).await? + tx.count(begun, params![scope, end]).await?;
    if cut > 0 {
        wake_games(tx, scope).await?;
    }
    Ok(cut > 0)
}

/// Each game then tells its own players, so a crash midway leaves nobody untold.
async fn wake_games(tx: &mut Tx, scope: &str) -> Result<()> {
    let sql = "UPDATE games SET wake_at = 0
               WHERE state IN ('inviting', 'playing', 'paused') AND $1 IN ('', scope)";
    tx.run(sql, params![scope]).await
}
