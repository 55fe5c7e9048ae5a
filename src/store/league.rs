//! Keeping results and tournaments right when members become one, and when a backup is restored.

use super::sql::{Tx, params};
use super::{members, results, tournaments};
use anyhow::Result;
use std::collections::{HashMap, HashSet};

/// Gives one member all that another had. A game between the two is no longer rated.
pub async fn hand_over(tx: &mut Tx, from: i64, to: i64) -> Result<()> {
    for sql in [
        "UPDATE results SET first_member = $2 WHERE first_member = $1",
        "UPDATE results SET second_member = $2 WHERE second_member = $1",
        "UPDATE results SET rated = 0 WHERE first_member = $2 AND second_member IN ($1, $2)",
        "UPDATE late_turns SET member = $2 WHERE member = $1",
        "UPDATE entrants SET member = $2 WHERE member = $1",
    ] {
        tx.run(sql, params![from, to]).await?;
    }
    wake_for_member(tx, to).await
}

/// Their results stay, under an id that is nobody's, so that no other rating changes.
pub async fn forget(tx: &mut Tx, member: i64) -> Result<()> {
    tx.run("DELETE FROM late_turns WHERE member = $1", params![member]).await?;
    let sql = "UPDATE entrants SET withdrawn = 1 WHERE member = $1
               AND tournament IN (SELECT id FROM tournaments WHERE state <> 'ended')";
    tx.run(sql, params![member]).await?;
    wake_for_member(tx, member).await
}

async fn wake_for_member(tx: &mut Tx, member: i64) -> Result<()> {
    let sql = "UPDATE tournaments SET wake_at = 0
               WHERE id IN (SELECT tournament FROM entrants WHERE member = $1)";
    tx.run(sql, params![member]).await
}

/// Lays another database's results and tournaments over a backup's, whose games and members have
/// been brought in already. `is_later` says that it is the same database at a later day.
pub(super) async fn merge(from: &mut Tx, to: &mut Tx, is_later: bool) -> Result<()> {
    let ids = ids_in_backup(from, to).await?;
    let id = |member: i64| ids.get(&member).copied().unwrap_or(member);
    let sql = "SELECT id FROM games WHERE state = 'ended'";
    let ended: HashSet<_> = to.texts(sql, params![]).await?.into_iter().collect();
    for mut result in results::all(from).await?.into_iter().filter(|it| ended.contains(&it.game)) {
        result.members = result.members.map(id);
        to.run("DELETE FROM results WHERE game = $1", params![&result.game]).await?;
        results::add(to, &result).await?;
    }
    let uncounted = "INSERT INTO uncounted SELECT id FROM games WHERE state = 'ended'
                     AND id NOT IN (SELECT game FROM results) ON CONFLICT DO NOTHING";
    to.run(uncounted, params![]).await?;
    for row in from.rows("SELECT * FROM late_turns", params![]).await? {
        let (game, turn) = (row.text("game")?, row.number("turn")?);
        results::add_late_turn(to, &game, turn, id(row.number("member")?)).await?;
    }

    let theirs = tournaments::list(from, None).await?;
    if is_later {
        // One that the later database lacks has been cancelled.
        for ours in tournaments::list(to, None).await? {
            tournaments::remove(to, &ours.id).await?;
        }
    }
    for row in theirs {
        if tournaments::add(to, &row, &tournaments::specimen(from, &row.id).await?).await? {
            let mut entrants = tournaments::entrants(from, &row.id).await?;
            entrants.iter_mut().for_each(|entrant| entrant.member = id(entrant.member));
            tournaments::save(to, &row, &entrants).await?;
            for pairing in tournaments::pairings(from, &row.id).await? {
                tournaments::save_pairing(to, &row.id, &pairing).await?;
            }
        }
    }
    // A game that is lost is made again.
    to.run("UPDATE pairings SET game = '' WHERE game NOT IN (SELECT id FROM games)", params![])
        .await?;
    to.run("UPDATE tournaments SET wake_at = 0", params![]).await
}

/// By their ids in the other database.
async fn ids_in_backup(from: &mut Tx, to: &mut Tx) -> Result<HashMap<i64, i64>> {
    let mut ids = HashMap::new();
    for row in from.rows("SELECT * FROM accounts", params![]).await? {
        if let Some(member) = members::find(to, &row.account()?).await? {
            ids.insert(row.number("member")?, member.id);
        }
    }
    Ok(ids)
}
