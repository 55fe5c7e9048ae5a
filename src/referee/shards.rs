//! Whether every part of Discord has a process listening. A player whom none hears loses no time.

use super::{Channel, Referee};

const LINK: &str = "Discord";
/// A shard whose process has been silent for this many milliseconds has none.
const ABSENT: i64 = 75 * 1000;

impl Referee {
    /// Goes before each `tick`, with this process's shard and the number of them, if it is on Discord.
    pub async fn call_the_shards(&self, own: Option<(u32, u32)>) -> anyhow::Result<()> {
        let (now, mut tx) = (self.now().as_millisecond(), self.store.begin().await?);
        if let Some((shard, shards)) = own {
            tx.set_mark("shards", &shards.to_string()).await?;
            tx.set_mark(&format!("shard {shard}"), &now.to_string()).await?;
        }
        let mut state = Ok(());
        if tx.awaits_move_by(Channel::Discord.name()).await? {
            let shards = tx.mark("shards").await?.and_then(|it| it.parse().ok()).unwrap_or(1);
            for shard in 0..shards {
                let seen = tx.mark(&format!("shard {shard}")).await?;
                if seen.and_then(|it| it.parse::<i64>().ok()).is_none_or(|at| now - at > ABSENT) {
                    state = Err(format!(
                        "a game waits for a player there, and no `serve` runs shard {shard} of \
                         {shards}. Start one with DISCORD_TOKEN set"
                    ));
                    break;
                }
            }
        }
        tx.commit().await?;
        self.link_is(LINK, state);
        Ok(())
    }
}
