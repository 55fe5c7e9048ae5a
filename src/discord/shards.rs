//! Whether every part of Discord has a process listening, and how far all of them have heard.
//! A player whom none hears loses no time.

use crate::app::App;
use crate::channel::Channel;
use crate::store::seats;
use crate::store::service::Mark;
use anyhow::Result;
use jiff::Timestamp;

/// A shard whose process has been silent for this many milliseconds has none.
const ABSENT: i64 = 75 * 1000;

/// Notes that a shard's gateway was hearing at this time, and that all before it has been handled.
pub(super) async fn note_heard(app: &App, own: (u32, u32), time: Timestamp) -> Result<()> {
    let mut tx = app.referee.store.begin().await?;
    Mark::ShardHeard(own.0, own.1).set(&mut tx, &time.as_millisecond().to_string()).await?;
    tx.commit().await?;
    check_shards(app, Some(own)).await
}

/// Goes before each heartbeat, with this process's shard and the number of them, if it is on Discord.
pub async fn check_shards(app: &App, own: Option<(u32, u32)>) -> Result<()> {
    let mut tx = app.referee.store.begin().await?;
    let now = app.referee.now().as_millisecond();
    if let Some((shard, shards)) = own {
        Mark::Shards.set(&mut tx, &shards.to_string()).await?;
        Mark::Shard(shard).set(&mut tx, &now.to_string()).await?;
    }
    let shards = Mark::Shards.number(&mut tx).await?.unwrap_or(1) as u32;
    let (mut absent, mut all_heard) = (None, Some(now));
    for shard in 0..shards {
        if Mark::Shard(shard).number(&mut tx).await?.is_none_or(|at| now - at > ABSENT) {
            absent = absent.or(Some(shard));
        }
        let mark = Mark::ShardHeard(shard, shards);
        let mut heard = mark.number(&mut tx).await?;
        // A wrong clock wrote it, and it must not come true by waiting.
        if heard.take_if(|at| *at - now > ABSENT).is_some() {
            mark.clear(&mut tx).await?;
        }
        all_heard = all_heard.min(heard);
    }
    let state = match absent {
        Some(shard) if seats::any_on_move(&mut tx, Channel::Discord).await? => Err(format!(
            "a game waits for a player there, and no `serve` runs shard {shard} of \
             {shards}. Start one with DISCORD_TOKEN set"
        )),
        _ => Ok(()),
    };
    tx.commit().await?;
    app.health.set_incoming(Channel::Discord, "Discord", state);
    match all_heard {
        Some(at) => {
            app.health.read_through(Channel::Discord, Timestamp::from_millisecond(at)?).await
        }
        None => Ok(()),
    }
}
