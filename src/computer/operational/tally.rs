//! What `simulate` counts in the operational game.

use crate::computer::Tally;
use crate::rules::errata::{MarchResult, Side};
use crate::rules::operational::{Change, Ending, Event};

pub const SPECIAL_RULES: &[&str] = &[
    "Staff marker on a march",
    "Staff marker in battle",
    "no move",
    "falling back",
    "impetuous advance",
    "forced march",
    "road congestion",
    "march by rail",
    "battle",
    "attack from two hexes",
    "demoralized by defeat",
    "retreat",
    "trapped",
    "minor defeat",
    "major defeat",
    "siege",
    "fort starved out",
    "supply throw",
    "out of supply",
    "rally",
    "replacements",
    "distant front",
    "place taken",
    "collapse of Will",
];

pub fn count(event: &Event, tally: &mut Tally) {
    let cf = |losses: &[Change]| losses.iter().map(|loss| loss.cf).sum::<u32>();
    let mut lost = [0; 2];
    let mut note = |happened: bool, rule| happened.then(|| tally.count(rule));
    match event {
        Event::March(march) => {
            lost[march.side] = cf(&march.losses);
            note(march.staff, "Staff marker on a march");
            note(march.result == MarchResult::NoMove, "no move");
            note(march.result == MarchResult::FallBack, "falling back");
            note(march.result == MarchResult::Impetuous, "impetuous advance");
            note(march.result == MarchResult::Forced, "forced march");
            note(march.result == MarchResult::Congestion, "road congestion");
            note(march.result == MarchResult::Rail, "march by rail")
        }
        Event::Battle(battle) => {
            lost[battle.side] = battle.attack.lost;
            lost[battle.side.enemy()] = battle.defence.lost;
            let apart = battle.attackers.windows(2).any(|two| two[0].from != two[1].from);
            note(true, "battle");
            note(battle.staff, "Staff marker in battle");
            note(apart, "attack from two hexes");
            note(battle.demoralized, "demoralized by defeat")
        }
        Event::Trapped { side, surrendered, losses, .. } => {
            lost[*side] = cf(surrendered) + cf(losses);
            note(true, "trapped")
        }
        Event::Siege { side, lost: garrison, left, .. } => {
            lost[side.enemy()] = *garrison;
            note(true, "siege");
            note(*left == 0, "fort starved out")
        }
        Event::Supply(supply) => {
            lost[supply.side] = cf(&supply.losses);
            note(true, "supply throw");
            note(supply.starved, "out of supply")
        }
        Event::Retreat { .. } => note(true, "retreat"),
        Event::Defeat { major: true, .. } => note(true, "major defeat"),
        Event::Defeat { major: false, .. } => note(true, "minor defeat"),
        Event::Rally(rally) => note(!rally.rallied.is_empty(), "rally"),
        Event::Replacements { .. } => note(true, "replacements"),
        Event::Front { .. } => note(true, "distant front"),
        Event::Taken { .. } => note(true, "place taken"),
        Event::Decided { by, .. } => note(*by == Ending::Will, "collapse of Will"),
        _ => None,
    };
    Side::BOTH.into_iter().for_each(|side| tally.lose(side.seat(), lost[side]));
}
