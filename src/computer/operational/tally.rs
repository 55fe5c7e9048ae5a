//! What `simulate` counts in the operational game.

use crate::computer::{Signs, Tally};
use crate::rules::errata::{MarchResult, Side};
use crate::rules::operational::{BattleResult, Change, Edition, Ending, Event, Operational};

/// Those that only the first edition has come first, then those of the second, and last the fog's.
const SPECIAL_RULES: &[&str] = &[
    "trapped",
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
    "detachment",
    "reserves",
    "delay",
    "slipping away",
    "holding",
    "cutting a way out",
    "surrender",
    "claim",
    "claim broken",
    "extra turn",
    "scouting",
];

pub fn special_rules(game: &Operational) -> &'static [&'static str] {
    match game.edition {
        Edition::First(_) => &SPECIAL_RULES[..SPECIAL_RULES.len() - 10],
        Edition::Second(_) if game.is_foggy => &SPECIAL_RULES[1..],
        Edition::Second(_) => &SPECIAL_RULES[1..SPECIAL_RULES.len() - 1],
    }
}

pub fn count(event: &Event, tally: &mut Tally) {
    let cf = |losses: &[Change]| losses.iter().map(|loss| loss.cf).sum::<u32>();
    tally.signs += signs(event);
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
        Event::OddsBattle(battle) => {
            [lost[battle.side], lost[battle.side.enemy()]] = battle.lost();
            let apart = battle.attackers.windows(2).any(|two| two[0].from != two[1].from);
            let broken = |it| it == BattleResult::ThrownBack || it > BattleResult::PushedBack;
            note(true, "battle");
            note(battle.staff, "Staff marker in battle");
            note(apart, "attack from two hexes");
            note(!battle.strength.reserves.is_empty(), "reserves");
            note(battle.result.is_some_and(broken), "demoralized by defeat")
        }
        Event::Held { side, losses, .. } => {
            lost[*side] = cf(losses);
            note(true, "holding")
        }
        Event::CutOut { side, losses, .. } => {
            lost[*side] = cf(losses);
            note(true, "cutting a way out")
        }
        Event::Surrendered { side, losses, .. } => {
            lost[*side] = cf(losses);
            note(true, "surrender")
        }
        Event::Delay(delay) => {
            note(true, "delay");
            note(delay.slipped, "slipping away")
        }
        Event::Scouted { .. } => note(true, "scouting"),
        Event::Detached { .. } => note(true, "detachment"),
        Event::Claimed { supplied, .. } => note(*supplied, "claim"),
        Event::ClaimLost { .. } => note(true, "claim broken"),
        Event::EndThrow { ends, .. } => note(!ends, "extra turn"),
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

fn signs(event: &Event) -> Signs {
    let battle =
        |bloodless: bool| Signs { battles: 1, bloodless: bloodless.into(), ..Signs::default() };
    match event {
        Event::March(march) => {
            Signs { marches: 1, staffed: march.staff.into(), ..Signs::default() }
        }
        Event::Battle(it) => battle(it.attack.lost + it.defence.lost == 0),
        Event::OddsBattle(it) => {
            battle(it.lost() == [0, 0] && it.result < Some(BattleResult::PushedBack))
        }
        _ => Signs::default(),
    }
}
