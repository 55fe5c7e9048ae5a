//! Rule 3: `detach` and `merge`.

use crate::orders::Refusal;
use crate::rules::operational::orders::spelling::listed;
use crate::rules::operational::{Board, Event, Force, Play, Step, UnitId, rule};
use smol_str::SmolStr;

/// Refuses units that are to leave a force, unless it has each of them and one more.
pub fn check_leaving(
    board: Board<'_>,
    rule: &str,
    force: &Force,
    units: &[UnitId],
) -> Result<(), Refusal> {
    for (i, &unit) in units.iter().enumerate() {
        let id = &board.game.card(unit).id;
        if !force.units.iter().any(|member| member.id == unit) {
            let why = format!("{id} is not in {}.", board.name(force));
            return Err(Refusal::new(rule, why).hint(board.unit_roll(force)));
        }
        if units[..i].contains(&unit) {
            let why = format!("{id} is named twice.");
            return Err(Refusal::new(rule, why).hint("Name each unit once.").hopeless());
        }
    }
    if units.len() >= force.units.len() {
        let why = format!("That would leave {} with no unit.", board.name(force));
        return Err(Refusal::new(rule, why).hint("Keep at least one unit in the force."));
    }
    Ok(())
}

/// Makes a new force of these units, in the same hex, and returns its place.
pub fn split(play: &mut Play<'_>, from: usize, units: &[UnitId], name: SmolStr) -> usize {
    let parent = &mut play.position.forces[from];
    let mut force = Force::new(parent.side, name, parent.at);
    (force.marched, force.tired, force.defence) = (parent.marched, parent.tired, parent.defence);
    force.units.extend(parent.units.iter().copied().filter(|unit| units.contains(&unit.id)));
    parent.units.retain(|unit| !units.contains(&unit.id));
    play.position.forces.push(force);
    play.position.forces.len() - 1
}

pub fn detach(
    play: &mut Play<'_>,
    from: &str,
    units: &[UnitId],
    name: &SmolStr,
) -> Result<(), Refusal> {
    let board = play.board();
    board.check_step(Step::Reorganize)?;
    let (index, parent) = board.mover(from)?;
    check_leaving(board, rule::TURN, parent, units)?;
    if board.name_is_used(name) {
        return Err(board.name_taken(name));
    }
    let event = Event::Detached {
        side: parent.side,
        units: units.iter().map(|&unit| play.game.card(unit).id.clone()).collect(),
        from: parent.id.clone(),
        force: name.clone(),
        at: parent.at,
    };
    play.events.push(event);
    split(play, index, units, name.clone());
    Ok(())
}

pub fn merge(play: &mut Play<'_>, force: &str, into: &str) -> Result<(), Refusal> {
    let board = play.board();
    board.check_step(Step::Reorganize)?;
    let ((leaving, guest), (staying, host)) = (board.mover(force)?, board.mover(into)?);
    if leaving == staying || guest.at != host.at {
        let beside = board.movers().filter(|(i, it)| *i != leaving && it.at == guest.at);
        let why = format!(
            "{} can merge only into another force in its hex, {}.",
            board.name(guest),
            play.game.map.label(guest.at)
        );
        let hint = format!("Other forces there: {}.", listed(beside.map(|(_, it)| &it.id)));
        return Err(Refusal::new(rule::TURN, why).hint(hint));
    }
    let (side, at, force, into) = (host.side, host.at, guest.id.clone(), host.id.clone());
    play.events.push(Event::Merged { side, force, into, at });
    let units = std::mem::take(&mut play.position.forces[leaving].units);
    let host = &mut play.position.forces[staying];
    host.units.extend(units);
    host.units.sort_unstable_by_key(|unit| unit.id);
    play.remove_empty_forces();
    Ok(())
}
