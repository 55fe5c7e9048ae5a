//! Looking at games without changing them.

use super::sitting::{Sitting, find};
use super::undo::standing;
use super::{Denied, Player, Referee};
use crate::game::{Game, Record, Scenario};
use crate::report::{Block, Kind, Letter};
use crate::store::{Tx, Which};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct Summary {
    pub game: String,
    pub title: String,
    #[serde(skip)]
    pub scope: String,
    /// inviting, playing, paused or ended
    pub state: String,
    pub turn: i64,
    /// Each side's id and its player.
    #[serde(skip)]
    pub players: Vec<(String, Player)>,
    pub waiting_for: Vec<String>,
}

pub(super) async fn summaries(tx: &mut Tx, which: Which<'_>) -> anyhow::Result<Vec<Summary>> {
    let mut games: Vec<Summary> = Vec::new();
    for seat in tx.list(which).await? {
        let crate::store::Listed { game, title, scope, state, turn, .. } = seat;
        if games.last().is_none_or(|last| last.game != game) {
            games.push(Summary {
                game,
                title,
                scope,
                state,
                turn,
                players: Vec::new(),
                waiting_for: Vec::new(),
            });
        }
        let Some(summary) = games.last_mut() else { continue };
        summary.waiting_for.extend((seat.awaited == 1).then(|| seat.side.clone()));
        summary.players.push((seat.side, Player::stored(seat.channel, seat.address)?));
    }
    Ok(games)
}

impl Referee {
    pub async fn games(&self) -> anyhow::Result<Vec<Summary>> {
        summaries(&mut self.store.read().await?, Which::All).await
    }

    /// The game itself, hands and all: the caller shows only what a `Board` gives for its reader.
    pub async fn game(&self, game: &str) -> anyhow::Result<Game> {
        Ok(self.glance(game).await?.game)
    }

    pub async fn record(&self, game: &str) -> anyhow::Result<String> {
        let mut tx = self.store.read().await?;
        let id = find(&mut tx, game).await?.id;
        Ok(tx.record(&id, u32::MAX).await?)
    }

    pub async fn log(&self, game: &str) -> anyhow::Result<Vec<Block>> {
        self.glance(game).await?.whole_log().await
    }

    /// A spectator's report, with the latest messages by line, for whoever must choose a rollback.
    pub async fn review(&self, game: &str) -> anyhow::Result<Letter> {
        self.glance(game).await?.review().await
    }

    /// The report and the position for the host's command line. A look at another's hand is recorded and told.
    pub async fn show(
        &self,
        game: &str,
        side: Option<&str>,
        reason: &str,
    ) -> anyhow::Result<(Letter, Value)> {
        let mut sitting = self.glance(game).await?;
        let reader =
            side.map(|side| sitting.game.scenario.seat(side)).transpose().map_err(Denied)?;
        let Some(seat) = reader.filter(|seat| sitting.seats[*seat].player != Player::LOCAL) else {
            return Ok((
                sitting.report(reader, false)?,
                sitting.game.position(reader.map_or(crate::rules::Audience::Public, Into::into)),
            ));
        };
        drop(sitting);
        let mut sitting = self.sit(self.store.begin().await?, game).await?;
        sitting.look_at_hand(seat, reason)?;
        sitting.announce(None).await?;
        let shown = (
            sitting.report(reader, false)?,
            sitting.game.position(reader.map_or(crate::rules::Audience::Public, Into::into)),
        );
        sitting.commit().await?;
        Ok(shown)
    }

    pub fn help(&self, scenario: Option<&dyn Scenario>) -> anyhow::Result<Letter> {
        let crib = scenario.map(|scenario| self.templates.crib(scenario));
        self.templates.letter(Kind::Notice, "help", json!({ "crib": crib }))
    }
}

impl Sitting<'_> {
    pub(super) async fn review(&mut self) -> anyhow::Result<Letter> {
        let text = self.record().await?;
        let record = Record::read(&text);
        let told = |(line, orders): (u32, &crate::game::record::Orders)| json!({ "line": line, "side": orders.side, "via": orders.via, "text": orders.text.replace('\n', "; ") });
        let messages: Vec<_> = standing(&record).take(12).map(told).collect();
        let mut letter = self.report(None, false)?;
        letter
            .body
            .extend(self.referee.templates.blocks("review.txt", json!({ "messages": messages }))?);
        Ok(Letter { page: true, ..letter })
    }
}
