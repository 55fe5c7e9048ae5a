//! Rule 8: the Rally table.

use crate::rules::errata::{self, RallyResult, WillLevel};
use crate::rules::operational::{Event, Play, Rally, Reason, Roll};

pub fn rally(play: &mut Play<'_>) {
    let side = play.position.to_move;
    let will = play.board().will_level(side);
    let reason = if will == WillLevel::High { Reason::HighWill } else { Reason::LowWill };
    for i in play.board().in_order(side) {
        let force = &mut play.position.forces[i];
        if !force.has_demoralized() {
            continue;
        }
        let purpose = format_args!("rally of {} {}", side.id(), force.id);
        let roll = Roll::throw(play.luck, &[(will.rally_modifier(), reason)], purpose);
        let result = roll.as_ref().map_or(RallyResult::N, |it| errata::rally(it.die, will));
        let (mut rallied, mut still_demoralized) = (Vec::new(), Vec::new());
        for unit in force.units.iter_mut().filter(|unit| unit.demoralized) {
            let card = play.game.card(unit.id);
            unit.demoralized = !result.rallies(card.class);
            let list = if unit.demoralized { &mut still_demoralized } else { &mut rallied };
            list.push(card.id.clone());
        }
        let (at, force) = (force.at, force.id.clone());
        let rally = Rally { side, force, at, roll, result, rallied, still_demoralized };
        play.events.push(Event::Rally(rally));
    }
}
