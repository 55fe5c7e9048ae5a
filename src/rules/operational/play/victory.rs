//! Rule 9: National Will, distant fronts and victory.

use crate::rules::Outcome;
use crate::rules::errata::{self, Side, WillResult};
use crate::rules::operational::{Ending, Event, Play, Roll};

impl Play<'_> {
    /// Moves one side's Will and its enemy's. A side at 0 has lost, so nothing later in the same
    /// order raises it.
    pub fn shift_will(&mut self, side: Side, own: i32, enemy: i32) {
        let was = self.position.will;
        for (side, change) in [(side, own), (side.enemy(), enemy)] {
            if was[side] > 0 {
                let most = self.game.house.will.most.into();
                self.position.will[side] = was[side].saturating_add_signed(change).min(most);
            }
        }
        if self.position.will != was {
            self.events.push(Event::Will { was, now: self.position.will });
        }
    }

    pub fn throw_fronts(&mut self) {
        let (side, turn) = (self.position.to_move, self.position.turn);
        for front in self.game.fronts.iter().filter(|it| it.side == side && it.turn == turn) {
            if self.position.outcome.is_some() {
                return;
            }
            let name = front.name.clone();
            let roll = Roll::throw(self.luck, &[], format_args!("{} front: {name}", side.id()));
            let result = roll.as_ref().map_or(WillResult::NoEffect, |roll| errata::will(roll.die));
            self.events.push(Event::Front { side, name, roll, result });
            self.shift_will(side, result.change(), 0);
            self.judge();
        }
    }

    /// Ends the game if a side has no Will, or no unit left or to come.
    pub fn judge(&mut self) {
        let spent = self.position.will.map(|will| will == 0);
        // In the fog only the umpire can count an army.
        let is_true = !self.game.is_foggy || self.position.is_umpired();
        let gone =
            Side::BOTH.map(|side| is_true && self.board().names_in_use(side).next().is_none());
        let lost = |side: Side| spent[side] || gone[side];
        if self.position.outcome.is_none() && Side::BOTH.into_iter().any(lost) {
            let by = if spent.contains(&true) { Ending::Will } else { Ending::NoUnits };
            self.decide(Side::BOTH.into_iter().find(|&side| !lost(side)), by);
        }
    }

    pub fn decide(&mut self, winner: Option<Side>, by: Ending) {
        self.position.outcome = Some(winner.map_or(Outcome::Draw, |it| Outcome::Won(it.seat())));
        self.events.push(Event::Decided { winner, by, will: self.position.will });
    }
}
