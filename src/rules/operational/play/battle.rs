//! Rule 6: who may attack, the exchange of fire, and what befalls the beaten.

use super::losses;
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::{self, Class, Side, WillLevel, WillResult};
use crate::rules::operational::orders::spelling::listed;
use crate::rules::operational::{
    AttackOrder, Attacker, Battle, Board, Casualties, Event, Fire, Force, Group, Play, Reason,
    Roll, Search, Step, Unit, Way, rule,
};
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
struct Engagement {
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

fn engage(board: Board<'_>, order: &AttackOrder) -> Result<Engagement, Refusal> {
    let mut attackers = Group::new();
    for id in &order.forces {
        let (index, force) = board.mover(id)?;
        if attackers.contains(&index) {
            let why = format!("{id} is named twice.");
            return Err(Refusal::new(rule::BATTLE, why).hint("Name each force once.").hopeless());
        }
        if !board.targets(force).any(|hex| hex == order.target) {
            return Err(cannot_attack(board, force, order.target));
        }
        attackers.push(index);
    }
    board.check_staff(order.staff)?;
    let AttackOrder { target, .. } = *order;
    let attacker = board.position.to_move;
    Ok(Engagement { attacker, target, attackers, defenders: board.stack(target) })
}

fn cannot_attack<'a>(board: Board<'a>, force: &'a Force, target: Hex) -> Refusal {
    let map = &board.game.map;
    let (name, place) = (board.name(force), map.label(target));
    let why = if force.attacked {
        format!("{name} has already attacked this turn.")
    } else if board.position.attacked.contains(&target) {
        format!("{place} has already been attacked this turn; all its attackers go in one order.")
    } else if board.position.occupant(target) != Some(force.side.enemy()) {
        format!("There is no enemy at {place}.")
    } else if !force.at.touches(target) {
        format!("{name} is at {}, which is not next to {place}.", map.label(force.at))
    } else if !force.is_steady() {
        format!("Every unit of {name} is demoralized, and demoralized units do not attack.")
    } else {
        format!("A great river with no bridge lies between {name} and {place}.")
    };
    let own: Vec<_> = board.targets(force).map(|hex| map.label(hex)).collect();
    let able = board.movers().filter(|(_, it)| board.targets(it).next().is_some());
    let hint = if own.is_empty() {
        format!("Forces that can attack now: {}.", listed(able.map(|(_, it)| &it.id)))
    } else {
        format!("{} can attack {}.", force.id, listed(own))
    };
    Refusal::new(rule::BATTLE, why).hint(hint)
}

/// The CFs that a side fires, and the modifiers to its die.
fn aim(board: Board<'_>, engagement: &Engagement, side: Side) -> (u32, Modifiers) {
    let numbers = &board.game.house.battle;
    let defending = side != engagement.attacker;
    let forces = || engagement.group(side).iter().map(|&i| &board.position.forces[i]);
    let firing = forces().filter(|force| defending || force.is_steady());
    let mut hexes: SmallVec<[Hex; 6]> = firing.map(|force| force.at).collect();
    hexes.sort_unstable();
    hexes.dedup();
    let mut volley = Volley::default();
    for &hex in &hexes {
        let units = forces().filter(|force| force.at == hex).flat_map(|force| &force.units);
        let units = units.map(|&unit| (board.game.card(unit.id).class, unit));
        volley.add(units, defending, numbers.most_from_hex.into());
    }
    if defending {
        volley.0[Class::P as usize] += board.fort_cf(engagement.target) * 2;
    }
    let applies = |holds: bool, by: i8, reason| (if holds { by.into() } else { 0 }, reason);
    let mut modifiers = Modifiers::from_slice(&[
        applies(volley.is_elite(), numbers.elite, Reason::Elite),
        applies(volley.is_raw(), numbers.raw, Reason::Raw),
        applies(board.will_level(side) == WillLevel::High, numbers.high_will, Reason::HighWill),
        applies(hexes.len() > 1, numbers.two_hexes, Reason::TwoHexes),
    ]);
    if !defending {
        modifiers.extend(board.cover(engagement.target, &hexes));
    }
    (volley.cf(), modifiers)
}

pub fn attack(play: &mut Play<'_>, order: &AttackOrder) -> Result<(), Refusal> {
    let engagement = engage(play.board(), order)?;
    let Engagement { attacker, target, .. } = engagement;
    play.position.step = Step::Battle;
    play.position.staff -= u32::from(order.staff);
    play.position.attacked.push(target);
    let mut attackers = Vec::new();
    for &i in &engagement.attackers {
        let force = &mut play.position.forces[i];
        force.attacked = true;
        attackers.push(Attacker { force: force.id.clone(), from: force.at });
    }
    let board = play.board();
    let fort = board.fort_cf(target);
    let defenders = board.ids(&engagement.defenders);
    let mut attack = Casualties { cf: board.cf(&engagement.attackers), lost: 0 };
    let mut defence = Casualties { cf: board.cf(&engagement.defenders) + fort, lost: 0 };

    let first = if order.staff { attacker } else { attacker.enemy() };
    let fires = [first, first.enemy()].map(|side| fire(play, &engagement, side));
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
    let breaking_point = u32::from(play.game.house.battle.demoralized_at);
    let demoralized = beaten.is_some_and(|(_, it)| it.lost * 100 >= it.cf * breaking_point);
    play.events.push(Event::Battle(Battle {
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
        suffer_defeat(play, &engagement, side, tally.lost, demoralized, order.advance);
    }
    play.remove_empty_forces();
    Ok(())
}

fn fire(play: &mut Play<'_>, engagement: &Engagement, side: Side) -> Fire {
    let (board, target) = (play.board(), engagement.target);
    let (cf, modifiers) = aim(board, engagement, side);
    let attacking = side == engagement.attacker;
    let fort = if attacking { 0 } else { board.fort_cf(target) };
    let present = board.cf(engagement.group(side)) + fort;
    let purpose = format_args!("{} fire in the battle for {target}", side.id());
    let roll = if cf > 0 { Roll::throw(play.luck, &modifiers, purpose) } else { None };
    let numbers = &play.game.house.battle;
    let percent = roll.as_ref().map_or(0, |roll| numbers.share(roll.total));
    let hits = errata::loss(cf, percent);
    let losses = play.lose(engagement.group(side.enemy()), hits, |_| true);
    let spare = (hits - losses::total(&losses)).min(numbers.fort_loss.into());
    let fort_loss = if attacking { play.batter(target, spare) } else { 0 };
    Fire { side, cf, present, roll, percent, hits, losses, fort_loss }
}

/// The hexes through which `side` retreats from a battle, starting with the battle's own.
fn line_of_retreat(board: Board<'_>, side: Side, battle: Hex) -> Option<Vec<Hex>> {
    let field = board.field(side);
    let mut paths = vec![vec![battle]];
    for distance in 1..=board.game.house.battle.retreat {
        let mut longer: Vec<Vec<Hex>> = Vec::new();
        for path in &paths {
            for exit in &field.map.cells[*path.last()?].exits {
                let there = field.hexes[exit.to];
                if !there.enemy && !there.zone && exit.to.distance(battle) == u32::from(distance) {
                    longer.push([path.as_slice(), &[exit.to]].concat());
                }
            }
        }
        if longer.is_empty() {
            break;
        }
        paths = longer;
    }
    let home = field.costs(board.bases(side), Way::Road, Search::Homeward(None), |it| !it.enemy);
    let moves = paths.into_iter().filter(|path| path.len() > 1);
    moves.min_by_key(|path| path.last().map(|&end| (home[end], end)))
}

fn suffer_defeat(
    play: &mut Play<'_>,
    engagement: &Engagement,
    beaten: Side,
    mut lost: u32,
    demoralized: bool,
    advance: bool,
) {
    let Engagement { attacker, target, .. } = *engagement;
    let standing = |&i: &usize| !play.position.forces[i].units.is_empty();
    let survivors: Group = engagement.group(beaten).iter().copied().filter(standing).collect();
    let leader = engagement.attackers.first().copied().filter(standing);
    let leader = leader.map(|i| play.position.forces[i].id.clone());
    if beaten != attacker && play.position.fort_at(target).is_none() && !survivors.is_empty() {
        lost += retreat(play, beaten, target, &survivors);
    }
    // Only now, so that the retreat could tell who was demoralized before the battle.
    if demoralized {
        play.demoralize(&survivors);
    }
    play.remove_empty_forces();
    let advancing = leader.filter(|_| advance && play.position.occupant(target).is_none());
    let mut forces = play.position.forces.iter_mut().filter(|force| force.side == attacker);
    if let Some(force) = advancing.and_then(|id| forces.find(|force| force.id == id)) {
        let from = std::mem::replace(&mut force.at, target);
        let force = force.id.clone();
        play.events.push(Event::Advance { side: attacker, force, from, to: target });
        play.enter(attacker, &[target]);
    }
    let numbers = &play.game.house.battle;
    if lost >= numbers.minor_defeat.into() {
        let major = lost >= numbers.major_defeat.into();
        play.events.push(Event::Defeat { side: beaten, at: target, cf: lost, major });
        let (defeat, victory) = if major {
            (WillResult::MajorDefeat, WillResult::MajorVictory)
        } else {
            (WillResult::MinorDefeat, WillResult::MinorVictory)
        };
        play.shift_will(beaten, defeat.change(), victory.change());
    }
}

/// Returns the CFs lost, which are none unless the defenders are trapped.
fn retreat(play: &mut Play<'_>, side: Side, at: Hex, forces: &[usize]) -> u32 {
    if let Some(path) = line_of_retreat(play.board(), side, at) {
        for &i in forces {
            play.position.forces[i].at = path[path.len() - 1];
        }
        let forces = play.board().ids(forces);
        play.events.push(Event::Retreat { side, forces, path: path.clone() });
        play.enter(side, &path[1..]);
        return 0;
    }
    let surrendered = play.lose(forces, u32::MAX, |unit| unit.demoralized);
    let percent = play.game.house.battle.trapped_loss.into();
    let losses = play.lose(forces, errata::loss(play.board().cf(forces), percent), |_| true);
    let lost = losses::total(&surrendered) + losses::total(&losses);
    play.events.push(Event::Trapped { side, at, surrendered, percent, losses });
    lost
}
