//! Rule 6, after the fire: demoralization, retreat, advance and the blow to National Will.

use super::battle::Engagement;
use super::board::{Board, Group, Play};
use super::routes::{Search, Way};
use super::{Event, losses};
use crate::hex::flat::Hex;
use crate::rules::errata::{self, Side, WillResult};

impl Board<'_> {
    /// The hexes through which `side` retreats from a battle, starting with the battle's own.
    fn line_of_retreat(self, side: Side, battle: Hex) -> Option<Vec<Hex>> {
        let field = self.field(side);
        let mut paths = vec![vec![battle]];
        for distance in 1..=self.game.house.battle.retreat {
            let mut longer: Vec<Vec<Hex>> = Vec::new();
            for path in &paths {
                for exit in &field.map.cells[*path.last()?].exits {
                    let there = field.hexes[exit.to];
                    if !there.enemy
                        && !there.zone
                        && exit.to.distance(battle) == u32::from(distance)
                    {
                        longer.push([path.as_slice(), &[exit.to]].concat());
                    }
                }
            }
            if longer.is_empty() {
                break;
            }
            paths = longer;
        }
        let home = field.costs(self.bases(side), Way::Road, Search::Homeward(None), |it| !it.enemy);
        let moves = paths.into_iter().filter(|path| path.len() > 1);
        moves.min_by_key(|path| path.last().map(|&end| (home[end], end)))
    }
}

impl Play<'_> {
    pub fn suffer_defeat(
        &mut self,
        engagement: &Engagement,
        beaten: Side,
        mut lost: u32,
        demoralized: bool,
        advance: bool,
    ) {
        let Engagement { attacker, target, .. } = *engagement;
        let standing = |&i: &usize| !self.position.forces[i].units.is_empty();
        let survivors: Group = engagement.group(beaten).iter().copied().filter(standing).collect();
        let leader = engagement.attackers.first().copied().filter(standing);
        let leader = leader.map(|i| self.position.forces[i].id.clone());
        if beaten != attacker && self.position.fort_at(target).is_none() && !survivors.is_empty() {
            lost += self.retreat(beaten, target, &survivors);
        }
        // Only now, so that the retreat could tell who was demoralized before the battle.
        if demoralized {
            self.demoralize(&survivors);
        }
        self.remove_empty_forces();
        let advancing = leader.filter(|_| advance && self.position.occupant(target).is_none());
        let mut forces = self.position.forces.iter_mut().filter(|force| force.side == attacker);
        if let Some(force) = advancing.and_then(|id| forces.find(|force| force.id == id)) {
            let from = std::mem::replace(&mut force.at, target);
            let force = force.id.clone();
            self.events.push(Event::Advance { side: attacker, force, from, to: target });
            self.enter(attacker, &[target]);
        }
        let numbers = &self.game.house.battle;
        if lost >= numbers.minor_defeat.into() {
            let major = lost >= numbers.major_defeat.into();
            self.events.push(Event::Defeat { side: beaten, at: target, cf: lost, major });
            let (defeat, victory) = if major {
                (WillResult::MajorDefeat, WillResult::MajorVictory)
            } else {
                (WillResult::MinorDefeat, WillResult::MinorVictory)
            };
            self.shift_will(beaten, defeat.change(), victory.change());
        }
    }

    /// Returns the CFs lost, which are none unless the defenders are trapped.
    fn retreat(&mut self, side: Side, at: Hex, forces: &[usize]) -> u32 {
        if let Some(path) = self.board().line_of_retreat(side, at) {
            for &i in forces {
                self.position.forces[i].at = path[path.len() - 1];
            }
            let forces = self.board().ids(forces);
            self.events.push(Event::Retreat { side, forces, path: path.clone() });
            self.enter(side, &path[1..]);
            return 0;
        }
        let surrendered = self.lose(forces, u32::MAX, |unit| unit.demoralized);
        let percent = self.game.house.battle.trapped_loss.into();
        let losses = self.lose(forces, errata::loss(self.board().cf(forces), percent), |_| true);
        let lost = losses::total(&surrendered) + losses::total(&losses);
        self.events.push(Event::Trapped { side, at, surrendered, percent, losses });
        lost
    }
}
