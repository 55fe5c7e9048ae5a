//! A position beside its scenario: to look at, or to play on.

use super::position::{Force, Step};
use super::spelling::listed;
use super::{Event, Operational, Position, rule};
use crate::dice::Luck;
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::Side;
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};

/// Places in `Position::forces`, which hold until a force is added or removed.
pub type Group = SmallVec<[usize; 4]>;

#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub game: &'a Operational,
    pub position: &'a Position,
}

pub struct Play<'a> {
    pub game: &'a Operational,
    pub position: &'a mut Position,
    pub luck: &'a mut dyn Luck,
    pub events: &'a mut Vec<Event>,
}

impl Play<'_> {
    pub fn board(&self) -> Board<'_> {
        Board { game: self.game, position: self.position }
    }

    pub fn remove_empty_forces(&mut self) {
        self.position.forces.retain(|force| !force.units.is_empty());
    }
}

impl<'a> Board<'a> {
    pub fn name(self, force: &'a Force) -> &'a str {
        self.game.force_name(force.side, &force.id)
    }

    /// The forces of the side on move, each with its place in the position.
    pub fn movers(self) -> impl Iterator<Item = (usize, &'a Force)> + Clone {
        let side = self.position.to_move;
        self.position.forces.iter().enumerate().filter(move |(_, force)| force.side == side)
    }

    /// A force of the side on move. One that the rehearsal had may be missing from the real board.
    pub fn mover(self, id: &str) -> Result<(usize, &'a Force), Refusal> {
        self.movers().find(|(_, force)| force.id == id).ok_or_else(|| {
            Refusal::new(rule::PIECES, format!("You have no force {id} on the map."))
                .hint(self.roll_call(self.position.to_move))
        })
    }

    pub fn roll_call(self, side: Side) -> String {
        format!("Your forces: {}.", listed(self.position.forces_of(side).map(|force| &force.id)))
    }

    pub fn stack(self, hex: Hex) -> Group {
        (0..self.position.forces.len()).filter(|&i| self.position.forces[i].at == hex).collect()
    }

    pub fn ids(self, group: &[usize]) -> Vec<SmolStr> {
        group.iter().map(|&i| self.position.forces[i].id.clone()).collect()
    }

    pub fn cf(self, group: &[usize]) -> u32 {
        group.iter().map(|&i| self.position.forces[i].cf()).sum()
    }

    /// A side's forces by hex number and then by name, the order of automatic throws.
    pub fn in_order(self, side: Side) -> Vec<usize> {
        let forces = &self.position.forces;
        let mut order: Vec<_> = (0..forces.len()).filter(|&i| forces[i].side == side).collect();
        let name = |i: usize| forces[i].id.chars().flat_map(char::to_lowercase);
        order.sort_by(|&a, &b| forces[a].at.cmp(&forces[b].at).then_with(|| name(a).cmp(name(b))));
        order
    }

    /// The ids of a side's forces, on the map or still to come.
    pub fn names_in_use(self, side: Side) -> impl Iterator<Item = &'a SmolStr> {
        let awaited = self.position.awaited.iter().map(|&i| &self.game.musters[i].force);
        let forces = self.position.forces.iter().chain(awaited);
        forces.filter(move |force| force.side == side).map(|force| &force.id)
    }

    pub fn name_is_used(self, name: &str) -> bool {
        // Most ids are plain, and reading one as an order would is slow.
        let plain = |id: &str| id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        self.names_in_use(self.position.to_move).any(|id| match plain(id) && plain(name) {
            true => id.eq_ignore_ascii_case(name),
            false => super::spelling::words(id) == super::spelling::words(name),
        })
    }

    /// The name for a force made from this unit: the unit's own, numbered if a force has it.
    pub fn name_after(self, unit: &SmolStr) -> SmolStr {
        let (mut name, mut number) = (unit.clone(), 1);
        while self.name_is_used(&name) {
            number += 1;
            name = format_smolstr!("{}x{number}", unit.chars().take(15).collect::<String>());
        }
        name
    }

    pub fn check_step(self, step: Step) -> Result<(), Refusal> {
        let (later, left) = match self.position.step {
            open if open <= step => return Ok(()),
            Step::Battle => ("an attack", "You may still attack, or send done."),
            _ => ("a march", "You may still march, attack, or send done."),
        };
        let closed = if step == Step::March { "marching" } else { "reorganizing" };
        let why = format!(
            "It is too late for {closed}: {later} has closed that step. \
             A turn runs detach and merge, then march, then attack."
        );
        Err(Refusal::new(rule::TURN, why).hint(left))
    }

    pub fn check_staff(self, wanted: bool) -> Result<(), Refusal> {
        if wanted && self.position.staff == 0 {
            return Err(Refusal::new(rule::PIECES, "You have no Staff marker left this turn.")
                .hint("Give the order without \"staff\"."));
        }
        Ok(())
    }
}
