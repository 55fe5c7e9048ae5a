//! What a battle on the odds table is likely to be worth, in points of National Will gained on the
//! enemy.

use super::troops::{Prices, Troops, defeat_worth};
use crate::rules::operational::{BattleNumbers, BattleResult, Defence, Loss, SecondEdition};

/// The troops in the hex that is attacked.
#[derive(Clone, Copy, Default)]
pub struct Garrison {
    pub troops: Troops,
    pub fort: u32,
    pub reserves: u32,
    pub defence: Defence,
}

pub struct Assault<'a> {
    /// By the hex that they come from.
    pub attackers: &'a [Troops],
    pub garrison: Garrison,
    /// All but those for the odds and the troops' class.
    pub modifier: i32,
    /// The chance that the defenders have no clear way out.
    pub trapped: f32,
    /// For clearing the hex, and for each CF of its fort short of that.
    pub prize: f32,
    pub breach: f32,
}

impl Assault<'_> {
    /// To the attacker, over every throw of the dice.
    pub fn worth(&self, edition: &SecondEdition, prices: Prices) -> f32 {
        let (numbers, Garrison { troops, fort, reserves, defence }) =
            (&edition.battle, self.garrison);
        let most = u32::from(numbers.most_from_hex);
        let attackers: Troops = self.attackers.iter().copied().sum();
        let attack = self.attackers.iter().map(|it| it.steady.min(most)).sum();
        let units = troops.defending().min(most);
        let defended = units + fort * u32::from(numbers.fort_times) + reserves;
        let worth = |result| self.result(edition, prices, attackers, result);
        let Some(odds) = numbers.odds(attack, defended) else {
            return worth(BattleResult::ThrownBack);
        };
        let quality = quality(numbers, attackers, attack) - quality(numbers, troops, units);
        let modifier = i32::from(odds.by) + self.modifier + quality;
        let (mut battle, mut last) = (0.0, None);
        for total in 2..=12_i32 {
            let result = numbers.result(total + modifier);
            let known = last.filter(|&(same, _)| same == result);
            let (_, worth) = *last.insert(known.unwrap_or_else(|| (result, worth(result))));
            battle += worth * (6 - (total - 7).abs()) as f32 / 36.0;
        }
        if defence != Defence::Delay || attack < defended || fort > 0 || troops.steady == 0 {
            return battle;
        }
        let standing = &edition.standing;
        let needs = if troops.is_mounted() { standing.cavalry_delay_on } else { standing.delay_on };
        let slips = f32::from(7 - needs) / 6.0 * (1.0 - self.trapped);
        slips * self.prize + (1.0 - slips) * battle
    }

    fn result(
        &self,
        edition: &SecondEdition,
        prices: Prices,
        attackers: Troops,
        result: BattleResult,
    ) -> f32 {
        let (numbers, Garrison { troops, fort, defence, .. }) = (&edition.battle, self.garrison);
        let effects = numbers.effects(result);
        let smaller = attackers.cf.min(troops.cf + fort * u32::from(numbers.fort_times));
        let taken = effects.attacker.of(smaller).min(attackers.cf);
        let dealt = effects.defender.of(smaller).min(troops.cf);
        let (battered, left) = (fort.min(effects.fort.into()), troops.cf - dealt);
        let defeat = |lost| defeat_worth(lost, [numbers.minor_defeat, numbers.major_defeat]);
        let shaken =
            |troops: Troops, lost| troops.steady.saturating_sub(lost) as f32 * prices.order;
        let further = |percent| Loss::further(percent).of(left).min(left);
        let broken = if result > BattleResult::PushedBack { shaken(troops, dealt) } else { 0.0 };
        let lost = dealt + battered;
        let outcome = match result {
            BattleResult::ThrownBack => -defeat(taken) - shaken(attackers, taken),
            BattleResult::Repulsed => -defeat(taken),
            BattleResult::Drawn => 0.0,
            _ if battered < fort => defeat(lost) + broken,
            BattleResult::PushedBack if defence == Defence::Hold => {
                let price = further(edition.standing.hold_loss);
                // Too few may be left to keep up a claim, or to stand another day.
                let spent = left - price < edition.places.claim_cf.into();
                defeat(lost) + price as f32 * prices.cf + if spent { 0.7 * self.prize } else { 0.0 }
            }
            _ => {
                let more = further(numbers.cut_out_loss);
                let caught =
                    defeat(lost + more) + more as f32 * prices.cf + shaken(troops, dealt + more);
                self.prize + self.trapped * caught + (1.0 - self.trapped) * (defeat(lost) + broken)
            }
        };
        (lost as f32 - taken as f32) * prices.cf + battered as f32 * self.breach + outcome
    }
}

fn quality(numbers: &BattleNumbers, troops: Troops, counted: u32) -> i32 {
    let elite = counted > 0 && troops.elite * 2 >= counted;
    (i32::from(elite) - i32::from(troops.raw * 2 > troops.cf)) * i32::from(numbers.quality)
}
