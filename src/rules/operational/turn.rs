//! Rules 1 and 3: who moves, and what opens and closes a side's turn.

use super::board::Play;
use super::events::{Change, Ending};
use super::order::{Action, Order};
use super::position::Step;
use super::{Event, Operational, Position, rule};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::Side;

impl Operational {
    /// The board at the start of `side`'s turn, with only the starting forces on it.
    pub(super) fn set_up(&self, turn: u32, side: Side) -> Position {
        let starting = self.musters.iter().filter(|muster| muster.arrives.is_none());
        Position {
            turn,
            to_move: side,
            step: Step::Reorganize,
            will: self.armies.each_ref().map(|army| army.will),
            staff: self.armies[side].staff,
            rail: self.armies[side].rail,
            forces: starting.map(|muster| muster.force.clone()).collect(),
            forts: self.forts.clone(),
            holders: self.objectives.iter().map(|objective| objective.held_by).collect(),
            awaited: (0..self.musters.len())
                .filter(|&i| self.musters[i].arrives.is_some())
                .collect(),
            attacked: Vec::new(),
            outcome: None,
        }
    }

    pub(super) fn must_wait(&self, position: &Position) -> Refusal {
        let year = self.year;
        let [first, mover] = [self.first, position.to_move].map(|side| side.name(year));
        let why = format!(
            "The {mover} are on move in turn {}. By the errata's turn order, the {first} move \
             first in {year}.",
            position.turn
        );
        Refusal::new(rule::TURN_ORDER, why)
            .hint(format!("Send your orders once the {mover} have sent done."))
    }
}

impl Play<'_> {
    pub fn carry_out(&mut self, order: &Order) -> Result<(), Refusal> {
        if self.position.outcome.is_some() {
            return Err(Refusal::new(rule::WILL, "The game is over."));
        }
        if order.side != self.position.to_move {
            return Err(self.game.must_wait(self.position));
        }
        match &order.action {
            // These come before any die, so luck cannot make them legal.
            Action::Detach { from, units, name } => {
                self.detach(from, units, name).map_err(Refusal::hopeless)?
            }
            Action::Merge { force, into } => self.merge(force, into).map_err(Refusal::hopeless)?,
            Action::March(order) => self.march(order)?,
            Action::Attack(order) => self.attack(order)?,
            Action::Done => self.end_turn(),
        }
        self.judge();
        Ok(())
    }

    pub fn begin_turn(&mut self) {
        let Position { to_move: side, turn, .. } = *self.position;
        self.events.push(Event::TurnBegan { side, turn, date: self.game.date(turn) });
        self.reinforce(side, turn);
        self.judge();
        self.throw_fronts();
        if self.position.outcome.is_none() {
            self.rally();
            self.replace();
        }
    }

    fn end_turn(&mut self) {
        let side = self.position.to_move;
        self.events.push(Event::TurnEnded { side });
        self.press_sieges();
        self.throw_supply();
        let position = &mut *self.position;
        if side != self.game.first {
            if position.turn >= self.game.turns {
                let winner = Side::BOTH
                    .into_iter()
                    .find(|&side| position.will[side] > position.will[side.enemy()]);
                return self.decide(winner, Ending::LastTurn);
            }
            position.turn += 1;
        }
        let army = &self.game.armies[side.enemy()];
        (position.to_move, position.step) = (side.enemy(), Step::Reorganize);
        (position.staff, position.rail) = (army.staff, army.rail);
        position.attacked.clear();
        for force in &mut position.forces {
            (force.marched, force.attacked) = (false, false);
        }
        self.begin_turn();
    }

    /// Brings on the side's reinforcements that are due by `turn`.
    pub fn reinforce(&mut self, side: Side, turn: u32) {
        let map = &self.game.map;
        for i in self.position.awaited.clone() {
            let muster = &self.game.musters[i];
            if muster.force.side != side || muster.arrives > Some(turn) {
                continue;
            }
            let mut force = muster.force.clone();
            let due_at = force.at;
            let free = |&hex: &Hex| {
                map.cells[hex].terrain.is_passable()
                    && self.position.occupant(hex) != Some(side.enemy())
            };
            let nearest = || map.window.hexes().filter(free).min_by_key(|it| it.distance(due_at));
            let Some(at) = Some(due_at).filter(free).or_else(nearest) else { continue };
            force.at = at;
            let cf = force.cf();
            self.events.push(Event::Arrived { side, force: force.id.clone(), cf, at, due_at });
            self.position.forces.push(force);
            self.position.awaited.retain(|&other| other != i);
            self.enter(side, &[at]);
        }
    }

    /// One CF at a time to the weakest unit that has lost any; ties go to the better class.
    fn replace(&mut self) {
        let (game, side) = (self.game, self.position.to_move);
        if game.armies[side].replacements == 0 {
            return;
        }
        let lines = self.board().supply_lines(side);
        let quiet = |hex| !lines.field.hexes[hex].zone && lines.reach(hex);
        let served: Vec<_> =
            self.position.forces.iter().map(|it| it.side == side && quiet(it.at)).collect();
        let forces = self.position.forces.iter_mut().zip(served).filter(|(_, served)| *served);
        let units = forces.flat_map(|(force, _)| &mut force.units);
        let mut units: Vec<_> = units.map(|unit| (unit.cf, unit)).collect();
        for _ in 0..game.armies[side].replacements {
            let all = units.iter_mut().map(|(_, unit)| unit);
            let worn = all.filter(|unit| unit.cf < game.card(unit.id).full_cf);
            if let Some(weakest) = worn.min_by_key(|it| (it.cf, game.card(it.id).class, it.id)) {
                weakest.cf += 1;
            }
        }
        let grown = units.into_iter().filter(|(was, unit)| unit.cf > *was);
        let gains: Vec<_> = grown
            .map(|(was, unit)| Change {
                unit: game.card(unit.id).id.clone(),
                cf: unit.cf - was,
                now: unit.cf,
            })
            .collect();
        if !gains.is_empty() {
            self.events.push(Event::Replacements { side, gains });
        }
    }
}
