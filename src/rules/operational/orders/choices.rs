//! The legal orders, one step at a time, for random play. Routes with `via` and drops are left out.

use crate::hex::flat::Hex;
use crate::rules::Choice;
use crate::rules::errata::Mode;
use crate::rules::operational::play::march;
use crate::rules::operational::{
    Action, AttackOrder, Board, Defence, Force, Group, MarchOrder, Operational, Order, Step, Units,
};

/// What has been chosen so far. A force goes by its place in the position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Draft {
    #[default]
    Blank,
    March,
    Marcher(usize),
    Pace(usize, Mode),
    Destination(usize, Mode, Hex),
    Scout,
    Attack,
    Attackers(Hex, Group),
    Reorganize,
    Detach(usize, Units),
    Standing,
    /// For one force, or for all.
    Defender(Option<usize>),
}

pub struct Chooser<'a> {
    pub board: Board<'a>,
    pub choices: &'a mut Vec<Choice<Operational>>,
}

impl Chooser<'_> {
    fn ask(&mut self, draft: Draft) {
        self.choices.push(Choice::Draft(draft));
    }

    fn offer(&mut self, action: Action) {
        self.choices.push(Choice::Order(Order { side: self.board.position.to_move, action }));
    }

    pub fn list(&mut self, draft: &Draft) {
        let board = self.board;
        let force = |i: usize| &board.position.forces[i];
        match *draft {
            _ if board.position.outcome.is_some() => {}
            Draft::Blank => self.kinds(),
            Draft::March => {
                let able = board.movers().filter(|(_, force)| board.can_march(force));
                able.for_each(|(i, _)| self.ask(Draft::Marcher(i)));
            }
            Draft::Marcher(i) => {
                self.ask(Draft::Pace(i, Mode::Normal));
                self.ask(Draft::Pace(i, Mode::Forced));
                if board.can_entrain(force(i)) {
                    self.ask(Draft::Pace(i, Mode::Rail));
                }
            }
            Draft::Pace(i, mode) => self.destinations(i, mode),
            Draft::Destination(i, mode, to) => {
                for staff in [false, true] {
                    self.offer(Action::March(MarchOrder::plain(
                        force(i).id.clone(),
                        to,
                        mode,
                        staff,
                    )));
                }
            }
            Draft::Scout => board.scoutable().for_each(|at| self.offer(Action::Scout(at))),
            Draft::Attack => {
                let mut targets: Vec<_> =
                    board.movers().flat_map(|it| board.targets(it.1)).collect();
                targets.sort_unstable();
                targets.dedup();
                targets.into_iter().for_each(|hex| self.ask(Draft::Attackers(hex, Group::new())));
            }
            Draft::Attackers(target, ref chosen) => self.attackers(target, chosen),
            Draft::Reorganize => self.reorganizations(),
            Draft::Detach(i, ref chosen) => self.detachments(i, chosen),
            Draft::Standing => {
                self.ask(Draft::Defender(None));
                board.movers().for_each(|(i, _)| self.ask(Draft::Defender(Some(i))));
            }
            Draft::Defender(who) => {
                for defence in Defence::ALL {
                    let forces = who.iter().map(|&i| force(i).id.clone()).collect();
                    self.offer(Action::Standing { defence, forces });
                }
            }
        }
    }

    /// Detaching and merging share one entry, so that a random player soon gets on with the war.
    fn kinds(&mut self) {
        let board = self.board;
        let forces = || board.movers().map(|(_, force)| force);
        if forces().any(|force| board.can_march(force)) {
            self.ask(Draft::March);
        }
        if board.scoutable().next().is_some() {
            self.ask(Draft::Scout);
        }
        if forces().any(|force| board.targets(force).next().is_some()) {
            self.ask(Draft::Attack);
        }
        let divisible = |force: &Force| force.units.len() > 1 || board.stack(force.at).len() > 1;
        if board.position.step == Step::Reorganize && forces().any(divisible) {
            self.ask(Draft::Reorganize);
        }
        if board.game.edition.second().is_some() {
            self.ask(Draft::Standing);
        }
        self.offer(Action::Done);
    }

    /// Named places come first. A force that is hemmed in may still be ordered at a neighbour.
    fn destinations(&mut self, index: usize, mode: Mode) {
        let Board { game, position } = self.board;
        let force = &position.forces[index];
        let mut hexes = self.board.field(force.side).reach(march::journey(self.board, force, mode));
        if hexes.is_empty() {
            let cell = &game.map.cells[force.at];
            let around = cell.exits.iter().map(|exit| exit.to);
            hexes.extend(around.filter(|hex| mode != Mode::Rail || cell.track.contains(hex)));
        }
        hexes.sort_by_key(|&hex| game.map.name(hex).is_none());
        for to in hexes {
            if position.staff > 0 {
                self.ask(Draft::Destination(index, mode, to));
            } else {
                self.offer(Action::March(MarchOrder::plain(force.id.clone(), to, mode, false)));
            }
        }
    }

    fn attackers(&mut self, target: Hex, chosen: &Group) {
        let board = self.board;
        for (i, force) in board.movers().filter(|(i, _)| !chosen.contains(i)) {
            if board.targets(force).any(|hex| hex == target) {
                self.ask(Draft::Attackers(target, chosen.iter().copied().chain([i]).collect()));
            }
        }
        for (staff, advance) in [(false, false), (false, true), (true, false), (true, true)] {
            if !chosen.is_empty() && (!staff || board.position.staff > 0) {
                let forces = chosen.iter().map(|&i| board.position.forces[i].id.clone()).collect();
                self.offer(Action::Attack(AttackOrder { target, forces, staff, advance }));
            }
        }
    }

    fn reorganizations(&mut self) {
        let board = self.board;
        for (i, force) in board.movers() {
            if force.units.len() > 1 {
                self.ask(Draft::Detach(i, Units::new()));
            }
            for (_, host) in board.movers().filter(|(j, host)| *j != i && host.at == force.at) {
                self.offer(Action::Merge { force: force.id.clone(), into: host.id.clone() });
            }
        }
    }

    fn detachments(&mut self, index: usize, chosen: &Units) {
        let board = self.board;
        let force = &board.position.forces[index];
        if let Some(&first) = chosen.first() {
            let name = board.name_after(&board.game.card(first).id);
            self.offer(Action::Detach { from: force.id.clone(), units: chosen.clone(), name });
        }
        if chosen.len() + 1 < force.units.len() {
            for unit in force.units.iter().filter(|unit| !chosen.contains(&unit.id)) {
                self.ask(Draft::Detach(index, chosen.iter().copied().chain([unit.id]).collect()));
            }
        }
    }
}
