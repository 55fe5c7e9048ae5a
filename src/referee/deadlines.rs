//! Keeping games moving: reminders, expiry, absences, and time that counts against nobody.

use super::clock::{Alarm, spoken};
use super::news::Note;
use super::sitting::Sitting;
use super::{Channel, Expiry, Player, Referee};
use crate::game::record::{Act, Moderation, Via};
use crate::orders::{self, Refusal};
use crate::rules::Seat;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::PoisonError;

/// A gap between heartbeats longer than this, in milliseconds, is an outage.
const SILENCE: i64 = 5 * 60 * 1000;

/// How long another process's word of a dead link stands, if it says no more.
const STILL_AILING: i64 = 75 * 1000;

/// What `serve` last said of itself.
#[derive(Serialize, Deserialize)]
pub struct Health {
    pub at: Timestamp,
    /// Each link that is down, and why.
    pub down: BTreeMap<String, String>,
    process: String,
}

impl Referee {
    pub async fn health(&self) -> anyhow::Result<Option<Health>> {
        let mark = self.store.read().await?.mark("health").await?;
        Ok(mark.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Notes whether a link to the outside, such as "imap", works. No deadline runs while one does not.
    pub fn link_is(&self, link: &str, state: Result<(), String>) {
        let changed = {
            let mut down = self.down.lock().unwrap_or_else(PoisonError::into_inner);
            match &state {
                Ok(()) => down.remove(link).is_some(),
                Err(why) => down.insert(link.to_owned(), why.clone()).is_none(),
            }
        };
        match (changed, state) {
            (false, _) => {}
            (true, Ok(())) => tracing::info!("{link} is working again"),
            (true, Err(why)) => tracing::warn!("{link} is down: {why}"),
        }
    }

    pub(super) fn is_down(&self, link: &str) -> bool {
        self.down.lock().unwrap_or_else(PoisonError::into_inner).contains_key(link)
    }

    /// The heartbeat, to be called about once a minute: notes any outage, then acts on the clocks.
    pub async fn tick(&self) -> anyhow::Result<()> {
        let down = self.down.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let health = Health { at: self.now(), down, process: self.process.clone() };
        let now = health.at.as_millisecond();
        // A link that is down for another process is down for the players.
        let ailing = |other: Health| {
            other.process != self.process
                && !other.down.is_empty()
                && now - other.at.as_millisecond() < STILL_AILING
        };
        if self.health().await?.is_some_and(ailing) {
            return Ok(());
        }
        let mut tx = self.store.begin().await?;
        tx.set_mark("health", &serde_json::to_string(&health)?).await?;
        if !health.down.is_empty() {
            return Ok(tx.commit().await?);
        }
        let last = tx.mark("heartbeat").await?.and_then(|time| time.parse().ok()).unwrap_or(0);
        if now - last > SILENCE {
            tx.add_outage(last, now).await?;
        }
        tx.set_mark("heartbeat", &now.to_string()).await?;
        let due = tx.games_to_wake(now).await?;
        tx.commit().await?;
        for game in due {
            // One damaged game must not stop the others' clocks.
            if let Err(error) = self.wake(&game).await {
                tracing::error!(game, "cannot look at the deadline: {error:#}");
            }
        }
        Ok(())
    }

    async fn wake(&self, game: &str) -> anyhow::Result<()> {
        let mut sitting = self.sit(self.store.begin().await?, game).await?;
        if let (Some(seat), None) = (sitting.to_move(), sitting.conduct.pause) {
            if sitting.is_cut_off(seat).await? {
                sitting.conduct.clock.reset();
            } else if let Some(alarm) = sitting.conduct.clock.ring(sitting.now) {
                sitting.sound(alarm, seat).await?;
            }
        }
        sitting.commit().await
    }
}

impl Sitting<'_> {
    /// Whether this seat's reports are failing to arrive.
    async fn is_cut_off(&mut self, seat: Seat) -> anyhow::Result<bool> {
        let occupant = &self.seats[seat];
        let channel = occupant.player.channel;
        let reader = match channel {
            Channel::Discord => self.watchers.iter().find(|venue| venue.channel == channel),
            _ => Some(&occupant.player),
        };
        // A member who was seated in a game by mail hears nothing until it has a thread.
        let Some(Player { address, .. }) = reader else { return Ok(true) };
        Ok(occupant.details.bouncing
            || self.tx.has_stuck_letter(channel.name(), address, &self.row.id).await?)
    }

    pub(super) fn heard_from(&mut self, seat: Seat, offset: Option<i32>) {
        let details = &mut self.seats[seat].details;
        details.offset = offset.or(details.offset);
        if std::mem::take(&mut details.bouncing) && self.to_move() == Some(seat) {
            self.conduct.clock.reset();
        }
    }

    async fn sound(&mut self, alarm: Alarm, seat: Seat) -> anyhow::Result<()> {
        let side = self.side(seat);
        if alarm != Alarm::Expired {
            self.notes.push(if alarm == Alarm::Late {
                Note::Late { side }
            } else {
                Note::Reminder { side }
            });
            let letter = self.report(Some(seat), false)?;
            self.post(seat, letter).await?;
            return self.tell_watchers().await;
        }
        let note = Note::Expired { side: side.clone() };
        match self.conduct.clock.terms.on_expiry {
            Expiry::Tell if self.seats.iter().any(|seat| seat.player.channel.is_remote()) => {
                self.tell_moderators(&note).await?;
            }
            Expiry::Tell => {}
            Expiry::Pass => {
                let pass =
                    self.game.table.as_ref().map(|table| table.board.pass()).unwrap_or_default();
                self.run_orders(
                    seat,
                    &orders::lines(&pass.join("\n")).unwrap_or_default(),
                    Via::Deadline,
                )
                .await?;
            }
            Expiry::Forfeit => {
                let (by, why) =
                    ("the referee".to_owned(), "Their time and their grace ran out.".to_owned());
                self.record_act(Moderation { act: Act::Forfeit, by, why, side: Some(side) })?;
            }
        }
        self.notes.push(note);
        self.announce(None).await
    }

    /// The absence runs to the end of that day in the player's zone.
    pub(super) fn go_away(&mut self, seat: Seat, date: Date) -> Result<(), Refusal> {
        let refusal = |why: &str| Refusal::new("Deadlines", why);
        let until = date.at(23, 59, 0, 0).to_zoned_datetime(self.zone(Some(seat)));
        let until = until.map_err(|_| refusal("That day is too far off."))?.timestamp();
        let (stands_at, clock) = (self.clock_time(), &mut self.conduct.clock);
        if until <= self.now {
            return Err(refusal("That day has passed."));
        }
        if clock.away_until(seat, self.now).is_some_and(|already| already >= until) {
            return Err(refusal("You are already away until then.")
                .hint("You may still send orders while away."));
        }
        if !clock.go_away(seat, until, self.now, stands_at) {
            let why =
                format!("You have {} of absence left in this game.", spoken(clock.away_left(seat)));
            return Err(refusal(&why).hint("For longer, ask your opponent with \"pause\"."));
        }
        self.notes.push(Note::Away { side: self.side(seat) });
        Ok(())
    }
}
