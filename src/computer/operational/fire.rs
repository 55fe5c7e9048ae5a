//! What an exchange of fire in the first edition is likely to be worth, in points of National Will
//! gained on the enemy.

use super::troops::{Prices, Troops, defeat_worth};
use crate::rules::errata;
use crate::rules::operational::FireNumbers;
use smallvec::SmallVec;

/// One side of a battle.
#[derive(Clone, Copy)]
pub struct Line {
    troops: Troops,
    fort: u32,
    /// The CFs that could fire, and those for which there is room.
    able: u32,
    firing: u32,
    modifier: i32,
}

impl Line {
    pub fn attacking(numbers: &FireNumbers, hexes: &[Troops], modifier: i32) -> Self {
        let firing = hexes.iter().map(|it| it.steady.min(numbers.most_from_hex.into())).sum();
        let troops: Troops = hexes.iter().copied().sum();
        let modifier = modifier + if hexes.len() > 1 { numbers.two_hexes.into() } else { 0 };
        Self { troops, fort: 0, able: troops.steady, firing, modifier }.graded(numbers)
    }

    pub fn defending(numbers: &FireNumbers, troops: Troops, fort: u32, modifier: i32) -> Self {
        let able = troops.defending();
        let firing = able.min(numbers.most_from_hex.into()) + fort;
        Self { troops, fort, able: able + fort, firing, modifier }.graded(numbers)
    }

    /// The best troops fire first.
    fn graded(mut self, numbers: &FireNumbers) -> Self {
        if self.troops.elite * 2 >= self.firing {
            self.modifier += i32::from(numbers.elite);
        } else if (self.able - self.troops.raw) * 2 < self.firing {
            self.modifier += i32::from(numbers.raw);
        }
        self
    }

    fn cf(&self) -> u32 {
        self.troops.cf + self.fort
    }

    /// Each share that its die can give, and on how many faces.
    fn shares(&self, numbers: &FireNumbers) -> SmallVec<[(u32, u32); 6]> {
        let mut shares = SmallVec::<[(u32, u32); 6]>::new();
        for share in (1..=6).map(|die| numbers.share(die + self.modifier)) {
            match shares.last_mut() {
                Some((last, faces)) if *last == share => *faces += 1,
                _ => shares.push((share, 1)),
            }
        }
        shares
    }

    fn hits(&self, share: u32, lost: u32) -> u32 {
        errata::loss(self.firing.min(self.able.saturating_sub(lost)), share)
    }
}

pub struct Clash {
    pub attack: Line,
    pub defence: Line,
    pub attacker_first: bool,
    /// The chance that beaten defenders have nowhere to retreat to.
    pub trapped: f32,
    /// For clearing the hex, and for each CF of its fort short of that.
    pub prize: f32,
    pub breach: f32,
}

impl Clash {
    /// To the attacker, over every throw of both dice.
    pub fn worth(&self, numbers: &FireNumbers, prices: Prices) -> f32 {
        let Self { attack, defence, .. } = self;
        let most = defence.troops.cf + defence.fort.min(numbers.fort_loss.into());
        let replies = defence.shares(numbers);
        let mut sum = 0.0;
        for (share, faces) in attack.shares(numbers) {
            for &(reply, reply_faces) in &replies {
                let lost = if self.attacker_first {
                    let dealt = attack.hits(share, 0).min(most);
                    [defence.hits(reply, dealt).min(attack.cf()), dealt]
                } else {
                    let taken = defence.hits(reply, 0).min(attack.cf());
                    [taken, attack.hits(share, taken).min(most)]
                };
                sum += (faces * reply_faces) as f32 * self.result(numbers, prices, lost);
            }
        }
        sum / 36.0
    }

    fn result(&self, numbers: &FireNumbers, prices: Prices, [taken, dealt]: [u32; 2]) -> f32 {
        let Self { attack, defence, .. } = self;
        let defeat = |line: &Line, lost: u32| {
            let broken = lost * 100 >= line.cf() * u32::from(numbers.demoralized_at);
            let shaken = if broken { line.troops.steady.saturating_sub(lost) } else { 0 };
            let thresholds = [numbers.minor_defeat, numbers.major_defeat];
            defeat_worth(lost, thresholds) + shaken as f32 * prices.order
        };
        let battered = dealt.saturating_sub(defence.troops.cf);
        let exchange = (dealt as f32 - taken as f32) * prices.cf + battered as f32 * self.breach;
        let shares =
            [u64::from(taken) * u64::from(defence.cf()), u64::from(dealt) * u64::from(attack.cf())];
        exchange
            + match shares[0].cmp(&shares[1]) {
                std::cmp::Ordering::Greater => -defeat(attack, taken),
                std::cmp::Ordering::Equal => 0.0,
                _ if battered < defence.fort => defeat(defence, dealt),
                _ => {
                    let left = defence.cf() - dealt;
                    let captives = left.min(defence.troops.cf - defence.troops.steady);
                    let more =
                        captives + errata::loss(left - captives, numbers.trapped_loss.into());
                    let prize = if more == left { self.prize } else { 0.0 };
                    let caught = defeat(defence, dealt + more) + more as f32 * prices.cf + prize;
                    self.trapped * caught
                        + (1.0 - self.trapped) * (defeat(defence, dealt) + self.prize)
                }
            }
    }
}
