//! A finished game's result, which is read from its record once.

use crate::game::Record;
use crate::game::record::{Act, EndedBy, Entry, Via, begins_turn};
use crate::store::results::{self, Halves, ResultRow};
use crate::store::{Store, Tx, games, seats, tournaments};
use anyhow::{Context, Result};
use jiff::Timestamp;

/// Each player must have ended so many turns for a game to be rated.
const RATED_TURNS: u32 = 3;
/// So many games are counted in one transaction, which holds up every player meanwhile.
const AT_A_TIME: i64 = 20;

/// What a record says of how its game ended. Each pair is in the order of its sides.
pub struct Conclusion {
    pub sides: [String; 2],
    pub points: Halves,
    pub started: bool,
    /// Each side ended enough turns, and neither changed hands.
    pub contested: bool,
    pub at: Timestamp,
}

/// The side on move, and the turns that each has ended.
#[derive(Clone, Copy, Default)]
struct Turns {
    on_move: Option<usize>,
    ended: [u32; 2],
}

impl Turns {
    /// A turn that the referee passed for a late player is not one that they ended.
    fn pass_to(&mut self, next: Option<usize>, by_deadline: bool) {
        if let Some(side) = std::mem::replace(&mut self.on_move, next) {
            self.ended[side] += u32::from(!by_deadline);
        }
    }
}

impl Conclusion {
    /// Nothing, unless the game has ended. The record must be the host's own, or have verified.
    pub fn of(record: &Record<'_>) -> Option<Self> {
        let sides = record.created().ok()?.sides.clone();
        let index = |side: Option<&str>| sides.iter().position(|it| Some(&**it) == side);
        let (mut turns, mut history) = (Turns::default(), Vec::new());
        let (mut started, mut replaced, mut by_deadline, mut defaulter) =
            (false, false, false, None);
        for (line, _) in &record.lines {
            match &line.entry {
                Entry::Started { .. } => started = true,
                Entry::Orders(orders) => by_deadline = orders.via == Via::Deadline,
                Entry::Rollback(rollback) => {
                    turns = *history.get((rollback.to as usize).checked_sub(1)?)?;
                }
                Entry::Moderation(it) if it.act == Act::Replace => replaced |= started,
                Entry::Moderation(it) if it.act == Act::Adjourn && !started => {
                    defaulter = index(it.side.as_deref());
                }
                Entry::Ended { result, .. } => {
                    if result.by == EndedBy::Play {
                        turns.pass_to(None, by_deadline);
                    }
                    let winner = index(result.winner.as_deref());
                    let points = match winner.or(defaulter.map(|side| 1 - side)) {
                        Some(winner) => [[2, 0], [0, 2]][winner],
                        None => [u8::from(result.winner.is_some()); 2],
                    };
                    let contested = !replaced && turns.ended.iter().all(|it| *it >= RATED_TURNS);
                    return Some(Self { sides, points, started, contested, at: line.at });
                }
                _ => {}
            }
            for event in line.entry.events().iter().filter(|event| begins_turn(event)) {
                turns.pass_to(index(event["side"].as_str()), by_deadline);
            }
            history.push(turns);
        }
        None
    }
}

/// Gives a result to every game that has ended and has none, however long ago that was.
pub async fn count_all(store: &Store) -> Result<()> {
    loop {
        let games = results::uncounted(&mut store.read().await?, AT_A_TIME).await?;
        if games.is_empty() {
            return Ok(());
        }
        let mut tx = store.begin().await?;
        for game in games {
            count(&mut tx, &game).await?;
        }
        tx.commit().await?;
    }
}

pub async fn count(tx: &mut Tx, game: &str) -> Result<()> {
    match read(tx, game).await? {
        Some(result) => results::add(tx, &result).await?,
        None => tracing::error!(game, "its record has no ending, so it has no result"),
    }
    results::counted(tx, game).await?;
    tournaments::wake_for_game(tx, game).await
}

async fn read(tx: &mut Tx, game: &str) -> Result<Option<ResultRow>> {
    let text = games::record(tx, game, u32::MAX).await?;
    let Some(conclusion) = Conclusion::of(&Record::read(&text)) else { return Ok(None) };
    let Conclusion { sides, points, started, contested, at } = conclusion;
    let row = games::find(tx, game).await?.context("a game has vanished")?;
    let seats = seats::of(tx, game).await?;
    let member =
        |side: &String| Some(seats.iter().find(|it| it.side == *side)?.member.as_ref()?.id);
    let members = sides.each_ref().map(|side| member(side).unwrap_or(0));
    let played = started && points != [0, 0];
    Ok(Some(ResultRow {
        game: row.id,
        scope: row.scope,
        ended_at: at.as_millisecond(),
        rated: played && contested && !members.contains(&0) && members[0] != members[1],
        members,
        sides,
        points,
        played,
    }))
}
