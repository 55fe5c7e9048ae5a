//! Rule 11: how places of value change hands.

use super::turn;
use crate::hex::flat::Hex;
use crate::rules::errata::Side;
use crate::rules::operational::{Board, Edition, Event, Fog, Operational, Play, Position};
use serde::Serialize;

/// A side's troops stand in a place that it does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    pub side: Side,
    /// Why they would not take it as their next turn starts. With none, the place is claimed.
    pub bar: Option<Bar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Bar {
    TooFew,
    Tired,
    NoSupply,
    /// They came tired or in the enemy's turn, or the game ends before the enemy can answer.
    TooLate,
}

impl Board<'_> {
    /// Who holds the place of value in this hex, if there is one.
    pub fn holder(self, hex: Hex) -> Option<Side> {
        self.position.holders[self.game.objectives.iter().position(|it| it.at == hex)?]
    }

    pub fn claim(self, hex: Hex) -> Option<Claim> {
        let Self { game, position } = self;
        let least = game.edition.second()?.places.claim_cf.into();
        let place = game.objectives.iter().position(|it| it.at == hex)?;
        let waiting = position.to_move.enemy();
        if position.hides(waiting) && position.claims.contains(&hex) {
            return position.outcome.is_none().then_some(Claim { side: waiting, bar: None });
        }
        let may_claim =
            |&side: &Side| position.holders[place] != Some(side) && !position.hides(side);
        let side = position.occupant(hex).filter(may_claim)?;
        let in_time = match side == position.to_move {
            true => side == game.first || position.turn < game.last_turn(),
            false => position.claims.contains(&hex),
        };
        let bar = if position.steady_cf(hex) < least {
            Some(Bar::TooFew)
        } else if fresh_cf(position, hex) < least {
            Some(Bar::Tired)
        } else if !in_time {
            Some(Bar::TooLate)
        } else {
            (!self.supply_lines(side).reach(hex)).then_some(Bar::NoSupply)
        };
        position.outcome.is_none().then_some(Claim { side, bar })
    }

    /// Both sides' Will, with the places that the waiting side has claimed counted as taken.
    pub fn will_with_claims(self) -> [i32; 2] {
        let (mut will, side) = (self.position.will.map(|it| it as i32), self.position.to_move);
        let places = self.game.objectives.iter().filter(|it| self.position.claims.contains(&it.at));
        for place in places.filter(|it| self.claim(it.at).is_some_and(|it| it.bar.is_none())) {
            will[side.enemy()] += place.value as i32;
            will[side] -= place.value as i32;
        }
        will
    }
}

/// The CFs in a hex that count for a claim.
fn fresh_cf(position: &Position, hex: Hex) -> u32 {
    position.forces.iter().filter(|it| it.at == hex && !it.tired).map(|it| it.steady_cf()).sum()
}

/// The places that `side` does not hold, and in which it has troops enough.
pub fn garrisoned(board: Board<'_>, side: Side) -> Vec<Hex> {
    let Board { game, position } = board;
    let Some(numbers) = game.edition.second() else { return Vec::new() };
    let others = game.objectives.iter().zip(&position.holders).filter(|it| *it.1 != Some(side));
    let enough = |&at: &Hex| {
        position.occupant(at) == Some(side)
            && fresh_cf(position, at) >= numbers.places.claim_cf.into()
    };
    others.map(|it| it.0.at).filter(enough).collect()
}

/// As a turn ends. Returns the claims of the other side, which are now due.
pub fn stake_claims(play: &mut Play<'_>) -> Vec<Hex> {
    let side = play.position.to_move;
    let staked = garrisoned(play.board(), side);
    for &at in &staked {
        let supplied = play.board().supply_lines(side).reach(at);
        play.events.push(Event::Claimed { side, at, supplied });
    }
    announce(play.position, staked)
}

/// Sets the claims, and returns those that stood before.
pub fn announce(position: &mut Position, claims: Vec<Hex>) -> Vec<Hex> {
    if let Some(Fog::Umpired { announced, .. }) = position.fog.as_deref_mut() {
        announced.clone_from(&claims);
    }
    std::mem::replace(&mut position.claims, claims)
}

/// Drops the claims that an attack has broken.
pub fn review_claims(play: &mut Play<'_>) {
    let side = play.position.to_move.enemy();
    let kept = garrisoned(play.board(), side);
    for at in play.position.claims.extract_if(.., |at| !kept.contains(at)) {
        play.events.push(Event::ClaimLost { side, at });
    }
}

pub fn take_claimed(play: &mut Play<'_>, side: Side, due: &[Hex]) {
    let mut gain = 0;
    for &at in due {
        if play.board().supply_lines(side).reach(at) {
            gain += take(play, side, at);
        } else {
            play.events.push(Event::Unsupplied { side, at });
        }
    }
    play.shift_will(side, gain, -gain);
}

/// In the first edition, whoever enters a place takes it.
pub fn enter(play: &mut Play<'_>, side: Side, hexes: &[Hex]) {
    if let Edition::First(_) = play.game.edition {
        for &at in hexes {
            let gain = take(play, side, at);
            play.shift_will(side, gain, -gain);
        }
    }
}

/// Returns the value of the place in this hex, if it changes hands.
fn take(play: &mut Play<'_>, side: Side, at: Hex) -> i32 {
    let objectives = &play.game.objectives;
    match objectives.iter().position(|it| it.at == at) {
        Some(i) if play.position.holders[i] != Some(side) => {
            play.position.holders[i] = Some(side);
            play.events.push(Event::Taken { side, at, value: objectives[i].value });
            objectives[i].value as i32
        }
        _ => 0,
    }
}

/// A warning for each place that a side could never take, even with no enemy on the map.
pub fn beyond_supply(game: &Operational) -> Vec<String> {
    let mut warnings = Vec::new();
    for side in Side::BOTH.into_iter().filter(|_| game.edition.second().is_some()) {
        let mut bare = turn::set_up(game, 1, side);
        bare.forces.clear();
        bare.forts.retain(|fort| fort.side == side);
        let lines = game.board(&bare).supply_lines(side);
        for place in game.objectives.iter().filter(|place| !lines.reach(place.at)) {
            let (side, place) = (side.name(game.year), game.map.label(place.at));
            warnings.push(format!(
                "the {side} can trace no supply line to {place}, so they can never take it."
            ));
        }
    }
    warnings
}
