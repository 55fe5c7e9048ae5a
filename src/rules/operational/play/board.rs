//! A position beside its scenario: to look at, or to play on.

use crate::dice::Luck;
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::{Side, WillLevel};
use crate::rules::operational::orders::spelling::{self, listed};
use crate::rules::operational::{
    Crossing, Defence, Event, Force, Operational, Position, Reason, Step, rule,
};
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};
use std::cmp::Reverse;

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
            false => spelling::words(id) == spelling::words(name),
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

    pub fn will_level(self, side: Side) -> WillLevel {
        let numbers = &self.game.house.will;
        match self.position.will[side] {
            will if will < numbers.low_below.into() => WillLevel::Low,
            will if will >= numbers.high_from.into() => WillLevel::High,
            _ => WillLevel::Normal,
        }
    }

    pub fn fort_cf(self, hex: Hex) -> u32 {
        self.position.fort_at(hex).map_or(0, |fort| fort.cf)
    }

    pub fn unit_roll(self, force: &Force) -> String {
        let units = force.units.iter().map(|unit| &self.game.card(unit.id).id);
        format!("The units of {}: {}.", force.id, listed(units))
    }

    pub fn name_taken(self, name: &str) -> Refusal {
        let used = listed(self.names_in_use(self.position.to_move));
        Refusal::new(
            rule::TURN,
            format!("A detached force needs an unused name, and {name} is taken."),
        )
        .hint(format!("Choose any but {used}."))
    }

    pub fn can_march(self, force: &Force) -> bool {
        self.position.step <= Step::March
            && !force.marched
            && !self.game.map.cells[force.at].exits.is_empty()
    }

    pub fn can_entrain(self, force: &Force) -> bool {
        !self.game.map.cells[force.at].track.is_empty() && force.cf() <= self.position.rail
    }

    /// The CFs of all the forces and any fort in a hex.
    pub fn strength(self, hex: Hex) -> u32 {
        self.cf(&self.stack(hex)) + self.fort_cf(hex)
    }

    /// The hexes that a force could attack now, where the enemy is or was last seen.
    pub fn targets(self, force: &'a Force) -> impl Iterator<Item = Hex> {
        let is_known = move |hex| {
            self.position.occupant(hex).is_some() || self.position.sighting_at(hex).is_some()
        };
        self.attackable(force).filter(move |&hex| is_known(hex))
    }

    /// Whether the enemy of `side` is in a hex, or may be for all that can be seen.
    pub fn may_hold_enemy(self, side: Side, hex: Hex) -> bool {
        self.position.occupant(hex).map_or_else(|| self.position.is_unseen(hex), |it| it != side)
    }

    /// A force's `targets`, and the hexes beside it that have not been seen.
    pub fn attackable(self, force: &'a Force) -> impl Iterator<Item = Hex> {
        let ready = !force.attacked && !force.tired && force.is_steady();
        let exits = self.game.map.cells[force.at].exits.iter();
        exits.filter(move |exit| ready && exit.is_open()).map(|exit| exit.to).filter(move |hex| {
            self.may_hold_enemy(force.side, *hex) && !self.position.attacked.contains(hex)
        })
    }

    /// The standing order of the strongest force in a hex; on a tie, of the first by id.
    pub fn defence(self, hex: Hex) -> Defence {
        let here = self.position.forces.iter().filter(|force| force.at == hex);
        let strongest = here.min_by_key(|force| (Reverse(force.cf()), force.id.to_lowercase()));
        strongest.map(|force| force.defence).unwrap_or_default()
    }

    /// What the ground does to an attack on `target` from these hexes.
    pub fn cover(self, target: Hex, from: &[Hex]) -> [(i32, Reason); 5] {
        let (map, house) = (&self.game.map, &self.game.house);
        let cell = &map.cells[target];
        let crossings = from.iter().filter_map(|&hex| map.exit(hex, target));
        let [terrain, city, fort, river] = [
            (cell.terrain.going(&house.terrain).attack, Reason::Terrain(cell.terrain)),
            (if cell.city { house.cover.city } else { 0 }, Reason::City),
            (if self.fort_cf(target) > 0 { house.cover.fort } else { 0 }, Reason::Fort),
            match crossings.map(|exit| exit.crossing).min() {
                Some(Crossing::GreatRiver) => {
                    (house.terrain.great_river.attack, Reason::GreatRiver)
                }
                Some(Crossing::River) => (house.terrain.river.attack, Reason::River),
                _ => (0, Reason::River),
            },
        ]
        .map(|(by, reason)| (i32::from(by), reason));
        let excess = -(terrain.0 + city.0 + fort.0 + river.0) - i32::from(house.cover.most);
        [terrain, city, fort, river, (excess.max(0), Reason::CoverLimit)]
    }
}

impl Operational {
    pub fn board<'a>(&'a self, position: &'a Position) -> Board<'a> {
        Board { game: self, position }
    }
}
