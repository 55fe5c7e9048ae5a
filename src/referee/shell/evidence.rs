//! Loading what a game's clock goes by.

use crate::referee::state::GameState;
use crate::referee::time::clock::Timer;
use crate::referee::time::evidence::{Delivery, Evidence};
use crate::store::{Tx, evidence};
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
