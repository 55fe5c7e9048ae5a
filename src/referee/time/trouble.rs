//! Why a game may need a moderator.

use super::clock::Alarm;
use crate::referee::state::Controls;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// The rules failed on accepted orders.
    Stuck,
    /// The witness does not answer.
    Witness,
    Bouncing,
    Late,
    /// The players cannot end its pause.
    Halted,
}

impl Controls {
    pub fn troubles(&self) -> Vec<Trouble> {
        let timer = self.clock.timer.as_ref().filter(|_| self.pause.is_none());
        let found = [
            (self.stuck.is_some(), Trouble::Stuck),
            (self.wait.as_ref().is_some_and(|wait| wait.failure.is_some()), Trouble::Witness),
            (self.clock.seats.iter().any(|seat| seat.bounce.is_some()), Trouble::Bouncing),
            (timer.is_some_and(|it| matches!(it.next, None | Some(Alarm::Expired))), Trouble::Late),
            (self.pause.is_some_and(|pause| !pause.agreed), Trouble::Halted),
        ];
        found.into_iter().filter_map(|(is_so, trouble)| is_so.then_some(trouble)).collect()
    }
}
