//! Loading what a game's clock goes by.

use crate::referee::state::GameState;
use crate::referee::time::clock::Timer;
use crate::referee::time::evidence::{Delivery, Evidence};
use crate::referee::time::holidays::Holidays;
use crate::store::{Tx, evidence, holidays};
use anyhow::Result;
use jiff::Timestamp;

pub async fn load(tx: &mut Tx, state: &GameState, timer: &Timer) -> Result<Evidence> {
    let (time, since, seat) =
        (Timestamp::from_millisecond, timer.began.as_millisecond(), timer.decision.0);
    let mut loaded = Evidence::default();
    for (from, to) in evidence::downtime(tx, state.seats[seat].player.channel(), since).await? {
        loaded.downtime.push((time(from)?, time(to)?));
    }
    let Some(reader) = state.reader(seat) else { return Ok(loaded) };
    for (step, queued_at, sent_at) in
        evidence::deliveries(tx, state.id(), reader, since, timer.step).await?
    {
        loaded.letters.push(Delivery {
            step,
            queued_at: time(queued_at)?,
            sent_at: sent_at.map(time).transpose()?,
        });
    }
    Ok(loaded)
}

/// Those that hold in this scope, and end after `since`.
pub async fn holidays(
    tx: &mut Tx,
    known: &mut Holidays,
    scope: &str,
    since: Timestamp,
) -> Result<()> {
    let mut stretches = Vec::new();
    for (from, until) in holidays::of(tx, scope, since.as_millisecond()).await? {
        stretches.push((Timestamp::from_millisecond(from)?, Timestamp::from_millisecond(until)?));
    }
    known.set(stretches);
    Ok(())
}
