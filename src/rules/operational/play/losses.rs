//! Rule 4: which units a loss falls on.

use crate::hex::flat::Hex;
use crate::rules::operational::{Change, Play, Unit};
use std::cmp::Reverse;

impl Play<'_> {
    /// Takes up to `cf` from the `liable` units of these forces. An emptied force keeps its place
    /// until `remove_empty_forces`.
    pub fn lose(&mut self, group: &[usize], cf: u32, liable: fn(&Unit) -> bool) -> Vec<Change> {
        let game = self.game;
        let forces = self.position.forces.iter_mut().enumerate().filter(|(i, _)| group.contains(i));
        let units = forces.flat_map(|(_, force)| &mut force.units).filter(|unit| liable(unit));
        let mut units: Vec<_> = units.map(|unit| (unit.cf, unit)).collect();
        for _ in 0..cf {
            let standing = units.iter_mut().map(|(_, unit)| unit).filter(|unit| unit.cf > 0);
            match standing.max_by_key(|it| (it.cf, game.card(it.id).class, Reverse(it.id))) {
                Some(strongest) => strongest.cf -= 1,
                None => break,
            }
        }
        let hurt = units.into_iter().filter(|(was, unit)| unit.cf < *was);
        let losses = hurt.map(|(was, unit)| Change {
            unit: game.card(unit.id).id.clone(),
            cf: was - unit.cf,
            now: unit.cf,
        });
        let losses = losses.collect();
        for &i in group {
            self.position.forces[i].units.retain(|unit| unit.cf > 0);
        }
        losses
    }

    pub fn demoralize(&mut self, group: &[usize]) {
        for &i in group {
            self.position.forces[i].units.iter_mut().for_each(|unit| unit.demoralized = true);
        }
    }

    /// Takes up to `cf` from any fort here, and returns what it lost.
    pub fn batter(&mut self, hex: Hex, cf: u32) -> u32 {
        let Some(fort) = self.position.forts.iter_mut().find(|fort| fort.at == hex) else {
            return 0;
        };
        let lost = cf.min(fort.cf);
        fort.cf -= lost;
        self.position.forts.retain(|fort| fort.cf > 0);
        lost
    }
}

pub fn total(losses: &[Change]) -> u32 {
    losses.iter().map(|loss| loss.cf).sum()
}
