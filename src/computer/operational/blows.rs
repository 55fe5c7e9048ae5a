//! What this side's attacks are worth, and the enemy's, by the battle of the game's edition.

use super::fire::{Clash, Line};
use super::odds::{Assault, Garrison};
use super::survey::{Ground, Survey};
use super::troops::Troops;
use crate::hex::flat::Hex;
use crate::rules::errata::{Side, WillLevel};
use crate::rules::operational::{Board, Defence, Edition, FireNumbers, approach};
use smallvec::SmallVec;

impl Survey {
    /// What it is worth to attack `target` with these troops from these hexes.
    pub fn attack(
        &self,
        board: Board<'_>,
        target: Hex,
        attackers: impl Iterator<Item = (Hex, Troops)>,
        staff: bool,
    ) -> f32 {
        let (mut hexes, mut troops) = (SmallVec::<[Hex; 6]>::new(), SmallVec::<[Troops; 6]>::new());
        for (from, more) in attackers {
            match hexes.iter().position(|&hex| hex == from) {
                Some(i) => troops[i] = troops[i] + more,
                None => {
                    hexes.push(from);
                    troops.push(more);
                }
            }
        }
        if hexes.is_empty() {
            return 0.0;
        }
        let (fort, enemy) = (board.fort_cf(target), self.ground[target].enemy);
        let mut exits = board.game.map.cells[target].exits.iter();
        let barred = |to: Hex| hexes.iter().any(|from| from.distance(to) <= 1);
        let prize = self.prize(board, target, self.side);
        // A fort falls by one CF a battle or so, so a strong one is not worth a late start.
        let in_time = fort > 1 && fort * 3 <= (self.turns_left + 1) * 2;
        let breach = if in_time {
            self.weights.breach * self.swing(board, target) / fort as f32
        } else {
            0.0
        };
        let worth = match &board.game.edition {
            Edition::First(edition) => {
                let numbers = &edition.battle;
                let [own, theirs] = spirits(board, numbers, self.side);
                let clash = Clash {
                    attack: Line::attacking(numbers, &troops, cover(board, target, &hexes) + own),
                    defence: Line::defending(numbers, enemy, fort, theirs),
                    attacker_first: staff,
                    trapped: exits.all(|exit| barred(exit.to)).into(),
                    prize,
                    breach,
                };
                clash.worth(numbers, self.prices)
            }
            Edition::Second(edition) => {
                let numbers = &edition.battle;
                let adding = hexes.iter().copied().zip(troops.iter().map(|it| it.steady));
                let ground =
                    approach(board, numbers, target, &adding.collect::<SmallVec<[_; 6]>>());
                let Ground { reserves, defence, .. } = self.ground[target];
                let clear = |to: Hex| self.ground[to].enemy.cf > 0 || !barred(to);
                let assault = Assault {
                    attackers: &troops,
                    garrison: Garrison { troops: enemy, fort, reserves, defence },
                    modifier: ground.iter().map(|it| it.0).sum::<i32>()
                        + if staff { numbers.staff.into() } else { 0 },
                    trapped: (!exits.any(|exit| exit.is_open() && clear(exit.to))).into(),
                    prize,
                    breach,
                };
                assault.worth(edition, self.prices)
            }
        };
        // A battle that promises next to nothing is not worth its blood.
        worth - self.weights.blood * self.prices.cf
    }

    /// What these troops stand to lose at `hex` in the enemy's turn, under the best standing order.
    pub fn risk(&self, board: Board<'_>, hex: Hex, troops: Troops) -> f32 {
        let orders = if self.claims.is_some() { &Defence::ALL[..] } else { &[Defence::Stand] };
        let blows = orders.iter().map(|&defence| self.blow(board, hex, troops, 0, defence));
        blows.fold(f32::MAX, f32::min).max(0.0) * self.caution
    }

    /// What the enemy would gain by attacking these troops with all that he can bring.
    pub fn blow(
        &self,
        board: Board<'_>,
        hex: Hex,
        troops: Troops,
        reserves: u32,
        defence: Defence,
    ) -> f32 {
        let Ground { threat, assailants, .. } = self.ground[hex];
        if threat == 0 || troops.cf == 0 || !self.enemy_replies {
            return 0.0;
        }
        let coming = (threat as f32 * self.weights.arriving).ceil() as u32;
        let wings = [coming - coming / 2, coming / 2].map(Troops::plain);
        let columns = if assailants > 1 { &wings[..] } else { &[Troops::plain(threat)] };
        let (cover, fort) = (cover(board, hex, &[]), board.fort_cf(hex));
        let trapped = if assailants > 1 { self.weights.encircling } else { 0.0 };
        let (prize, breach) = (self.prize(board, hex, self.side.enemy()), 0.0);
        match &board.game.edition {
            Edition::First(edition) => {
                let numbers = &edition.battle;
                let [own, theirs] = spirits(board, numbers, self.side);
                let attack = Line::attacking(numbers, columns, cover + theirs);
                let defence = Line::defending(numbers, troops, fort, own);
                let clash =
                    Clash { attack, defence, attacker_first: false, trapped, prize, breach };
                clash.worth(numbers, self.prices)
            }
            Edition::Second(edition) => {
                let wings = if assailants > 1 { edition.battle.two_hexes.into() } else { 0 };
                let (garrison, modifier) =
                    (Garrison { troops, fort, reserves, defence }, cover + wings);
                let assault =
                    Assault { attackers: columns, garrison, modifier, trapped, prize, breach };
                assault.worth(edition, self.prices)
            }
        }
    }
}

fn cover(board: Board<'_>, target: Hex, from: &[Hex]) -> i32 {
    board.cover(target, from).iter().map(|(by, _)| by).sum()
}

/// What National Will adds to this side's fire, and to the enemy's.
fn spirits(board: Board<'_>, numbers: &FireNumbers, side: Side) -> [i32; 2] {
    let high = |side| board.will_level(side) == WillLevel::High;
    [side, side.enemy()].map(|side| if high(side) { numbers.high_will.into() } else { 0 })
}
