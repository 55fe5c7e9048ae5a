//! Whether every part of Discord has a process listening. A player whom none hears loses no time.

use crate::app::App;
use crate::channel::Channel;
use crate::store::seats;
use crate::store::service::Mark;

/// A shard whose process has been silent for this many milliseconds has none.
const ABSENT: i64 = 75 * 1000;

/// Goes before each heartbeat, with this process's shard and the number of them, if it is on Discord.
pub async fn check_shards(app: &App, own: Option<(u32, u32)>) -> anyhow::Result<()> {
    let (now, mut tx) = (app.referee.now().as_millisecond(), app.referee.store.begin().await?);
    if let Some((shard, shards)) = own {
        Mark::Shards.set(&mut tx, &shards.to_string()).await?;
        Mark::Shard(shard).set(&mut tx, &now.to_string()).await?;
    }
    let mut state = Ok(());
    if seats::any_on_move(&mut tx, Channel::Discord).await? {
        let shards = Mark::Shards.number(&mut tx).await?.unwrap_or(1) as u32;
        for shard in 0..shards {
            if Mark::Shard(shard).number(&mut tx).await?.is_none_or(|at| now - at > ABSENT) {
                state = Err(format!(
                    "a game waits for a player there, and no `serve` runs shard {shard} of \
                     {shards}. Start one with DISCORD_TOKEN set"
                ));
                break;
            }
        }
    }
    tx.commit().await?;
    app.health.set_incoming(Channel::Discord, "Discord", state);
    Ok(())
}
