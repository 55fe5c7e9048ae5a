//! Rule 6: who may attack, the exchange of fire, and who is beaten.

use super::board::{Board, Group, Play};
use super::events::{Attacker, Battle, Fire, Reason, Roll, Tally};
use super::map::Crossing;
use super::order::AttackOrder;
use super::position::{Force, Step, Unit};
use super::spelling::listed;
use super::{Event, losses, rule};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::{self, Class, Side, WillLevel};
use smallvec::SmallVec;
use std::cmp::Ordering;

type Modifiers = SmallVec<[(i32, Reason); 10]>;

/// The CFs that fire, by class, counted in halves since the demoralized defend at half.
#[derive(Default)]
struct Volley([u32; 4]);

impl Volley {
    /// Adds one hex's units, best first, up to `most` CFs.
    fn add(&mut self, units: impl Iterator<Item = (Class, Unit)>, defending: bool, most: u32) {
        let (mut halves, mut shaken) = ([0; 4], [0; 4]);
        for (class, unit) in units {
            match (unit.demoralized, defending) {
                (false, _) => halves[class as usize] += unit.cf * 2,
                (true, true) => shaken[class as usize] += unit.cf,
                (true, false) => {}
            }
        }
        let odd = shaken.iter().sum::<u32>() % 2;
        if let Some(best) = shaken.iter_mut().find(|halves| **halves % 2 == 1) {
            *best += odd;
        }
        let mut room = most * 2;
        for class in 0..4 {
            let firing = room.min(halves[class] + shaken[class]);
            self.0[class] += firing;
            room -= firing;
        }
    }

    fn cf(&self) -> u32 {
        self.0.iter().sum::<u32>() / 2
    }

    fn is_elite(&self) -> bool {
        self.0[Class::E as usize] >= self.cf()
    }

    fn is_raw(&self) -> bool {
        self.0[Class::R as usize] + self.0[Class::I as usize] > self.cf()
    }
}

/// The two sides of one battle.
pub struct Engagement {
    pub attacker: Side,
    pub target: Hex,
    pub attackers: Group,
    pub defenders: Group,
}

impl Engagement {
    pub fn group(&self, side: Side) -> &[usize] {
        if side == self.attacker { &self.attackers } else { &self.defenders }
    }
}

impl<'a> Board<'a> {
    /// The hexes that a force could attack now.
    pub fn targets(self, force: &'a Force) -> impl Iterator<Item = Hex> {
        let ready = !force.attacked && force.is_steady();
        let exits = self.game.map.cells[force.at].exits.iter();
        exits.filter(move |exit| ready && exit.is_open()).map(|exit| exit.to).filter(move |hex| {
            self.position.occupant(*hex) == Some(force.side.enemy())
                && !self.position.attacked.contains(hex)
        })
    }

    fn engage(self, order: &AttackOrder) -> Result<Engagement, Refusal> {
        let mut attackers = Group::new();
        for id in &order.forces {
            let (index, force) = self.mover(id)?;
            if attackers.contains(&index) {
                let why = format!("{id} is named twice.");
                return Err(Refusal::new(rule::BATTLE, why)
                    .hint("Name each force once.")
                    .hopeless());
            }
            if !self.targets(force).any(|hex| hex == order.target) {
                return Err(self.cannot_attack(force, order.target));
            }
            attackers.push(index);
        }
        self.check_staff(order.staff)?;
        let AttackOrder { target, .. } = *order;
        let attacker = self.position.to_move;
        Ok(Engagement { attacker, target, attackers, defenders: self.stack(target) })
    }

    fn cannot_attack(self, force: &'a Force, target: Hex) -> Refusal {
        let map = &self.game.map;
        let (name, place) = (self.name(force), map.label(target));
        let why = if force.attacked {
            format!("{name} has already attacked this turn.")
        } else if self.position.attacked.contains(&target) {
            format!(
                "{place} has already been attacked this turn; all its attackers go in one order."
            )
        } else if self.position.occupant(target) != Some(force.side.enemy()) {
            format!("There is no enemy at {place}.")
        } else if !force.at.touches(target) {
            format!("{name} is at {}, which is not next to {place}.", map.label(force.at))
        } else if !force.is_steady() {
            format!("Every unit of {name} is demoralized, and demoralized units do not attack.")
        } else {
            format!("A great river with no bridge lies between {name} and {place}.")
        };
        let own: Vec<_> = self.targets(force).map(|hex| map.label(hex)).collect();
        let able = self.movers().filter(|(_, it)| self.targets(it).next().is_some());
        let hint = if own.is_empty() {
            format!("Forces that can attack now: {}.", listed(able.map(|(_, it)| &it.id)))
        } else {
            format!("{} can attack {}.", force.id, listed(own))
        };
        Refusal::new(rule::BATTLE, why).hint(hint)
    }

    pub fn fort_cf(self, hex: Hex) -> u32 {
        self.position.fort_at(hex).map_or(0, |fort| fort.cf)
    }

    /// The CFs that a side fires, and the modifiers to its die.
    fn aim(self, engagement: &Engagement, side: Side) -> (u32, Modifiers) {
        let numbers = &self.game.house.battle;
        let defending = side != engagement.attacker;
        let forces = || engagement.group(side).iter().map(|&i| &self.position.forces[i]);
        let firing = forces().filter(|force| defending || force.is_steady());
        let mut hexes: SmallVec<[Hex; 6]> = firing.map(|force| force.at).collect();
        hexes.sort_unstable();
        hexes.dedup();
        let mut volley = Volley::default();
        for &hex in &hexes {
            let units = forces().filter(|force| force.at == hex).flat_map(|force| &force.units);
            let units = units.map(|&unit| (self.game.card(unit.id).class, unit));
            volley.add(units, defending, numbers.most_from_hex.into());
        }
        if defending {
            volley.0[Class::P as usize] += self.fort_cf(engagement.target) * 2;
        }
        let applies = |holds: bool, by: i8, reason| (if holds { by.into() } else { 0 }, reason);
        let mut modifiers = Modifiers::from_slice(&[
            applies(volley.is_elite(), numbers.elite, Reason::Elite),
            applies(volley.is_raw(), numbers.raw, Reason::Raw),
            applies(self.will_level(side) == WillLevel::High, numbers.high_will, Reason::HighWill),
            applies(hexes.len() > 1, numbers.two_hexes, Reason::TwoHexes),
        ]);
        if !defending {
            modifiers.extend(self.cover(engagement.target, &hexes));
        }
        (volley.cf(), modifiers)
    }

    /// What the ground does to fire on `target` from these hexes.
    pub fn cover(self, target: Hex, from: &[Hex]) -> [(i32, Reason); 5] {
        let (map, house) = (&self.game.map, &self.game.house);
        let cell = &map.cells[target];
        let crossings = from.iter().filter_map(|&hex| map.exit(hex, target));
        let [terrain, city, fort, river] = [
            (cell.terrain.going(&house.terrain).fire, Reason::Terrain(cell.terrain)),
            (if cell.city { house.battle.city } else { 0 }, Reason::City),
            (if self.fort_cf(target) > 0 { house.battle.fort } else { 0 }, Reason::Fort),
            match crossings.map(|exit| exit.crossing).min() {
                Some(Crossing::GreatRiver) => (house.terrain.great_river.fire, Reason::GreatRiver),
                Some(Crossing::River) => (house.terrain.river.fire, Reason::River),
                _ => (0, Reason::River),
            },
        ]
        .map(|(by, reason)| (i32::from(by), reason));
        let excess = -(terrain.0 + city.0 + fort.0 + river.0) - i32::from(house.battle.most_cover);
        [terrain, city, fort, river, (excess.max(0), Reason::CoverLimit)]
    }
}

impl Play<'_> {
    pub fn attack(&mut self, order: &AttackOrder) -> Result<(), Refusal> {
        let engagement = self.board().engage(order)?;
        let Engagement { attacker, target, .. } = engagement;
        self.position.step = Step::Battle;
        self.position.staff -= u32::from(order.staff);
        self.position.attacked.push(target);
        let mut attackers = Vec::new();
        for &i in &engagement.attackers {
            let force = &mut self.position.forces[i];
            force.attacked = true;
            attackers.push(Attacker { force: force.id.clone(), from: force.at });
        }
        let board = self.board();
        let fort = board.fort_cf(target);
        let defenders = board.ids(&engagement.defenders);
        let mut attack = Tally { cf: board.cf(&engagement.attackers), lost: 0 };
        let mut defence = Tally { cf: board.cf(&engagement.defenders) + fort, lost: 0 };

        let first = if order.staff { attacker } else { attacker.enemy() };
        let fires = [first, first.enemy()].map(|side| self.fire(&engagement, side));
        for fire in &fires {
            let struck = if fire.side == attacker { &mut defence } else { &mut attack };
            struck.lost = losses::total(&fire.losses) + fire.fort_loss;
        }
        let shares = [(attack, defence), (defence, attack)]
            .map(|(own, other)| u64::from(own.lost) * u64::from(other.cf));
        let beaten = match shares[0].cmp(&shares[1]) {
            Ordering::Greater => Some((attacker, attack)),
            Ordering::Less => Some((attacker.enemy(), defence)),
            Ordering::Equal => None,
        };
        let breaking_point = u32::from(self.game.house.battle.demoralized_at);
        let demoralized = beaten.is_some_and(|(_, it)| it.lost * 100 >= it.cf * breaking_point);
        self.events.push(Event::Battle(Battle {
            side: attacker,
            target,
            attackers,
            defenders,
            fort,
            staff: order.staff,
            advance: order.advance,
            fires: fires.into(),
            attack,
            defence,
            beaten: beaten.map(|(side, _)| side),
            demoralized,
        }));
        if let Some((side, tally)) = beaten {
            self.suffer_defeat(&engagement, side, tally.lost, demoralized, order.advance);
        }
        self.remove_empty_forces();
        Ok(())
    }

    fn fire(&mut self, engagement: &Engagement, side: Side) -> Fire {
        let (board, target) = (self.board(), engagement.target);
        let (cf, modifiers) = board.aim(engagement, side);
        let attacking = side == engagement.attacker;
        let fort = if attacking { 0 } else { board.fort_cf(target) };
        let present = board.cf(engagement.group(side)) + fort;
        let purpose = format_args!("{} fire in the battle for {target}", side.id());
        let roll = if cf > 0 { Roll::throw(self.luck, &modifiers, purpose) } else { None };
        let numbers = &self.game.house.battle;
        let percent = roll.as_ref().map_or(0, |roll| numbers.share(roll.total));
        let hits = errata::loss(cf, percent);
        let losses = self.lose(engagement.group(side.enemy()), hits, |_| true);
        let spare = (hits - losses::total(&losses)).min(numbers.fort_loss.into());
        let fort_loss = if attacking { self.batter(target, spare) } else { 0 };
        Fire { side, cf, present, roll, percent, hits, losses, fort_loss }
    }
}
