//! Calling a holiday, and calling it off. A `scope` is one community's, or empty for the whole club.

use super::evidence;
use super::open_game::OpenGame;
use super::referee::Referee;
use crate::referee::denied::denied;
use crate::referee::time::dates::holiday;
use crate::referee::time::deadlines::{NOTICE, tell_of_holidays};
use crate::referee::time::evidence::{Stretch, after};
use crate::referee::time::holidays::Holidays;
use crate::store::{Tx, games, holidays};
use anyhow::Result;
use jiff::tz::TimeZone;

impl Referee {
    /// The beginning and end of each holiday that is not over, earliest first.
    pub async fn holidays(&self, tx: &mut Tx, scope: &str) -> Result<Vec<Stretch>> {
        let mut known = Holidays::default();
        evidence::holidays(tx, &mut known, scope, self.now()).await?;
        Ok(known.all().to_vec())
    }

    /// `when` is written as an absence is. The players are told at the next look at the clocks.
    pub async fn call_holiday(
        &self,
        tx: &mut Tx,
        scope: &str,
        when: &str,
        zone: &TimeZone,
    ) -> Result<()> {
        let (from, until) = holiday(when, self.now(), zone).map_err(denied)?;
        holidays::add(tx, scope, from.as_millisecond(), until.as_millisecond()).await
    }

    /// Players have been told of later deadlines, so the next day stays as it was. Says whether
    /// anything lay beyond that.
    pub async fn call_off_holidays(&self, tx: &mut Tx, scope: &str) -> Result<bool> {
        holidays::cut_short(tx, scope, after(self.now(), NOTICE).as_millisecond()).await
    }

    /// Tells them now, and does nothing else to any clock, so it is safe with no `serve` running.
    pub async fn tell_of_holidays(&self) -> Result<()> {
        let now = self.now().as_millisecond();
        let woken = games::to_wake(&mut self.store.read().await?, now).await?;
        for game in woken {
            let told = async {
                let mut open = OpenGame::begin(self, &game).await?;
                if tell_of_holidays(&mut open.state) { open.commit().await } else { Ok(()) }
            };
            if let Err(error) = told.await {
                tracing::error!(game, "cannot tell of the holiday: {error:#}");
            }
        }
        Ok(())
    }
}
