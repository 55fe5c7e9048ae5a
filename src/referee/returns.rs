//! Mail that has gone wrong: letters that bounce, and messages that cannot be handled.

use super::allowance::Allowance;
use super::postbag::games_of;
use super::sitting::find;
use super::{Channel, Player, Referee};
use crate::dice::Hash;
use crate::report::Kind;
use crate::store::GameRow;
use serde_json::json;

/// Goes out with a letter and comes back in its bounce. Nobody can make another's, so a forged
/// bounce cannot stop a clock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Postmark {
    pub game: String,
    pub seal: String,
}

fn postmark(game: &GameRow, address: &str) -> Postmark {
    let mut seal = Hash::of(format!("postmark\n{address}\n{}", game.secrets)).to_string();
    seal.truncate(16);
    Postmark { game: game.id.clone(), seal }
}

impl Referee {
    pub async fn postmark(&self, game: &str, to: &Player) -> anyhow::Result<Postmark> {
        Ok(postmark(&find(&mut self.store.read().await?, game).await?, &to.address))
    }

    /// Reports a seat whose letter has bounced, and drops such a spectator.
    pub async fn bounced(&self, id: &str, returned: &Postmark, why: &str) -> anyhow::Result<()> {
        let Some(mut tx) = self.receive(&format!("{id} {}", returned.seal)).await? else {
            return Ok(());
        };
        let Some(game) = tx.game(&returned.game).await? else { return Ok(()) };
        let was_to = |address: &String| postmark(&game, address) == *returned;
        let mut seats = tx.seats(&game.id).await?.into_iter().map(|seat| seat.address);
        if let Some(address) = seats.find(was_to) {
            return self
                .undeliverable(tx, &game.id, &Player { channel: Channel::Mail, address }, why)
                .await;
        }
        let mut watchers = tx.watchers(&game.id).await?.into_iter().map(|(_, address)| address);
        if let Some(address) = watchers.find(was_to) {
            tx.drop_watcher(Channel::Mail.name(), &address).await?;
        }
        self.commit(tx).await
    }

    /// Tells the host, once, where a message lies that could not be handled; and its sender, if a player.
    pub async fn report_set_aside(
        &self,
        place: &str,
        sender: Option<&Player>,
        why: &str,
    ) -> anyhow::Result<()> {
        tracing::error!("a message could not be handled, and is left in {place}: {why}");
        let Some(mut tx) = self.receive(&format!("set aside {place}")).await? else {
            return Ok(());
        };
        if let Some(host) = &self.club.host {
            let facts = json!({ "place": place, "why": why, "sender": sender.map(|sender| &sender.address) });
            let letter = self.templates.letter(Kind::Notice, "mail/set-aside", facts)?;
            self.enqueue_within(&mut tx, host, Allowance::SetAside, letter).await?;
        }
        if let Some(sender) = sender
            && !games_of(&mut tx, sender).await?.is_empty()
        {
            let letter = self.templates.letter(Kind::Refusal, "mail/unhandled", json!({}))?;
            self.enqueue_within(&mut tx, sender, Allowance::Codeless, letter).await?;
        }
        self.commit(tx).await
    }
}

#[cfg(test)]
impl Referee {
    /// Damages a game, or mends it with what this returned before.
    pub async fn swap_snapshot(&self, game: &str, snapshot: String) -> String {
        let mut tx = self.store.begin().await.unwrap();
        let row = find(&mut tx, game).await.unwrap();
        tx.save_game(&GameRow { snapshot, ..row.clone() }).await.unwrap();
        tx.commit().await.unwrap();
        row.snapshot
    }
}
