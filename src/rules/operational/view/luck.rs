//! What each throw put at stake. Hits are the CFs that the table gives, however few the enemy had.

use crate::rules::errata::{self, Side};
use crate::rules::operational::{Delay, Edition, Event, Fire, Operational, Rally, Roll, Supply};
use crate::rules::{Chance, Measure};

fn thrown(side: Side, roll: &Option<Roll>) -> Option<Chance> {
    Some(Chance::new(side.seat(), roll.as_ref()?.throw))
}

pub fn chances(game: &Operational, event: &Event) -> Vec<Chance> {
    let chance = match event {
        Event::Battle(battle) => {
            return battle.fires.iter().filter_map(|it| fire(game, it)).collect();
        }
        Event::Siege { side, roll, .. } => thrown(*side, roll).map(|chance| {
            let siege = &game.house.siege;
            let hits = |die| if die >= u32::from(siege.hits_on) { siege.loss.into() } else { 0 };
            chance.scoring(Measure::Hits, hits)
        }),
        Event::March(march) => thrown(march.side, &march.roll).map(|chance| {
            let result = |die| errata::march(march.mode, die, march.units as u32, march.staff);
            chance.scoring(Measure::Marches, |die| result(die).obeys().into())
        }),
        Event::OddsBattle(battle) => {
            let chance = battle.dice.as_ref().map(|it| Chance::new(battle.side.seat(), it.throw));
            chance.map(|chance| chance.scoring(Measure::Pips, |die| die))
        }
        Event::Front { side, roll, .. }
        | Event::Delay(Delay { side, roll, .. })
        | Event::Rally(Rally { side, roll, .. })
        | Event::Supply(Supply { side, roll, .. }) => thrown(*side, roll),
        _ => None,
    };
    chance.into_iter().collect()
}

fn fire(game: &Operational, fire: &Fire) -> Option<Chance> {
    let Edition::First(numbers) = &game.edition else { return None };
    let modifier: i32 = fire.roll.as_ref()?.modifiers.iter().map(|it| it.by).sum();
    let hits = |die| errata::loss(fire.cf, numbers.battle.share(die as i32 + modifier));
    Some(thrown(fire.side, &fire.roll)?.scoring(Measure::Hits, hits))
}
