//! Who is late, and by how much.

use super::open_game::OpenGame;
use super::referee::Referee;
use crate::channel::Player;
use crate::referee::state::Controls;
use crate::referee::time::evidence::after;
use crate::referee::time::trouble::Trouble;
use crate::store::evidence::BRIEF;
use crate::store::games;
use crate::store::members::Member;
use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

pub struct Late {
    pub game: String,
    pub title: String,
    /// The id of the side on move.
    pub side: &'static str,
    pub player: Player,
    pub member: Option<Member>,
    pub due: Timestamp,
    /// The time past the deadline in which their clock has run.
    pub by: SignedDuration,
    /// The grace has run out too.
    pub expired: bool,
}

impl Referee {
    /// In one community's games, or with an empty scope in all. The latest comes first.
    pub async fn late(&self, scope: &str) -> Result<Vec<Late>> {
        let is_late = |controls: &str| {
            serde_json::from_str(controls)
                .is_ok_and(|it: Controls| it.troubles().contains(&Trouble::Late))
        };
        let running = games::running(&mut self.store.read().await?, scope).await?;
        let mut late = Vec::new();
        for (game, _) in running.iter().filter(|(_, controls)| is_late(controls)) {
            match OpenGame::read(self, game).await {
                Ok(open) => late.extend(lateness(open)),
                Err(error) => tracing::error!(game, "cannot look at the deadline: {error:#}"),
            }
        }
        late.sort_by(|a, b| b.by.cmp(&a.by).then_with(|| a.game.cmp(&b.game)));
        Ok(late)
    }
}

fn lateness(OpenGame { row, mut state, .. }: OpenGame<'_>) -> Option<Late> {
    // With no `serve` running, the time since it stopped has yet to be given back.
    let ran_until = state.heartbeat.map(|it| after(it, SignedDuration::from_millis(BRIEF)));
    state.now = state.now.min(ran_until.unwrap_or(state.now));
    let (timer, deadline) = (state.controls.clock.timer.as_ref()?, state.deadline()?);
    let (seat, by) = (timer.decision.0, deadline.used - timer.allowed);
    (!by.is_negative()).then(|| Late {
        game: row.id,
        title: row.title,
        side: state.side(seat),
        player: state.seats[seat].player.clone(),
        member: state.seats[seat].member.clone(),
        due: deadline.due,
        by,
        expired: timer.next.is_none(),
    })
}
