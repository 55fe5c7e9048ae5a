//! Rule 6, as far as both editions agree: who may attack, the advance, and what a defeat costs.

use super::places;
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::{Side, WillResult};
use crate::rules::operational::orders::spelling::listed;
use crate::rules::operational::{
    AttackOrder, Attacker, Board, Event, Force, Group, Play, Step, rule,
};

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

    /// Those of a side's forces that still have a unit.
    pub fn survivors(&self, board: Board<'_>, side: Side) -> Group {
        let standing = |&i: &usize| !board.position.forces[i].units.is_empty();
        self.group(side).iter().copied().filter(standing).collect()
    }
}

pub fn engage(board: Board<'_>, order: &AttackOrder) -> Result<Engagement, Refusal> {
    let mut attackers = Group::new();
    for id in &order.forces {
        let (index, force) = board.mover(id)?;
        if attackers.contains(&index) {
            let why = format!("{id} is named twice.");
            return Err(Refusal::new(rule::BATTLE, why).hint("Name each force once.").hopeless());
        }
        if !board.attackable(force).any(|hex| hex == order.target) {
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
    } else if !board.may_hold_enemy(force.side, target) {
        format!("There is no enemy at {place}.")
    } else if !force.at.touches(target) {
        format!("{name} is at {}, which is not next to {place}.", map.label(force.at))
    } else if !force.is_steady() {
        format!("Every unit of {name} is demoralized, and demoralized units do not attack.")
    } else if force.tired {
        format!("{name} is tired by a forced march with no Staff marker, and cannot attack.")
    } else if !map.cells[target].terrain.is_passable() {
        format!("There is no enemy at {place}.")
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

/// One hex's CFs by class, in good order and then demoralized. They are in halves, since the
/// demoralized defend at half, rounded up.
pub fn halves<'a>(
    board: Board<'_>,
    forces: impl Iterator<Item = &'a Force>,
    defending: bool,
) -> [[u32; 4]; 2] {
    let (mut steady, mut shaken) = ([0; 4], [0; 4]);
    for unit in forces.flat_map(|force| &force.units) {
        let class = board.game.card(unit.id).class as usize;
        match (unit.demoralized, defending) {
            (false, _) => steady[class] += unit.cf * 2,
            (true, true) => shaken[class] += unit.cf,
            (true, false) => {}
        }
    }
    let odd = shaken.iter().sum::<u32>() % 2;
    if let Some(best) = shaken.iter_mut().find(|halves| **halves % 2 == 1) {
        *best += odd;
    }
    [steady, shaken]
}

/// Uses up the forces' attack, and the turn's one attack on the hex.
pub fn commit(play: &mut Play<'_>, engagement: &Engagement) -> Vec<Attacker> {
    play.position.step = Step::Battle;
    play.position.attacked.push(engagement.target);
    let commit = |&i: &usize| {
        let force: &mut Force = &mut play.position.forces[i];
        force.attacked = true;
        Attacker { force: force.id.clone(), from: force.at }
    };
    engagement.attackers.iter().map(commit).collect()
}

/// Moves the first attacker into the hex, if it has been emptied.
pub fn advance(play: &mut Play<'_>, engagement: &Engagement) {
    let Engagement { attacker: side, target: to, .. } = *engagement;
    let Some(&leader) = engagement.attackers.first() else { return };
    if play.position.occupant(to).is_none() && !play.position.forces[leader].units.is_empty() {
        let force = &mut play.position.forces[leader];
        let from = std::mem::replace(&mut force.at, to);
        play.events.push(Event::Advance { side, force: force.id.clone(), from, to });
        play.watch(&[leader], &[from, to], false);
        places::enter(play, side, &[to]);
    }
}

/// What losing a battle and these CFs does to the loser's Will and the winner's, if anything.
/// `thresholds` are the CFs for a minor defeat and for a major one.
pub fn defeat(lost: u32, thresholds: [u8; 2]) -> Option<[WillResult; 2]> {
    match thresholds.map(|least| lost >= least.into()) {
        [_, true] => Some([WillResult::MajorDefeat, WillResult::MajorVictory]),
        [true, false] => Some([WillResult::MinorDefeat, WillResult::MinorVictory]),
        [false, false] => None,
    }
}

pub fn suffer_defeat(play: &mut Play<'_>, side: Side, at: Hex, lost: u32, thresholds: [u8; 2]) {
    if let Some([defeat, victory]) = defeat(lost, thresholds) {
        let major = defeat == WillResult::MajorDefeat;
        play.events.push(Event::Defeat { side, at, cf: lost, major });
        play.shift_will(side, defeat.change(), victory.change());
    }
}
