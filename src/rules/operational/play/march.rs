//! Rule 5: the March table and what each result does.

use super::{places, reorganize};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::{self, MarchResult, Mode};
use crate::rules::operational::orders::spelling::listed;
use crate::rules::operational::{
    Arm, Board, Dropped, Event, Field, Force, Group, Journey, March, MarchOrder, Play, Reason,
    Roll, Step, Units, Way, rule,
};

/// How the force would travel if the march went as ordered.
pub fn journey(board: Board<'_>, force: &Force, mode: Mode) -> Journey {
    let numbers = &board.game.house.march;
    let speeds = force.units.iter().map(|unit| match board.game.card(unit.id).arm {
        Arm::Infantry => u32::from(numbers.infantry),
        Arm::Cavalry => u32::from(numbers.cavalry),
    });
    let slowest = speeds.min().unwrap_or(0);
    let (way, allowance) = match mode {
        Mode::Normal => (Way::Road, slowest),
        Mode::Forced => (Way::Road, slowest + slowest / 2),
        Mode::Rail => (Way::Track, numbers.rail_hexes.into()),
    };
    Journey { from: force.at, way, allowance, mandatory: false }
}

/// Checks a march, and gives the force and the hexes of its route.
fn plan(
    board: Board<'_>,
    order: &MarchOrder,
    field: &Field<'_>,
) -> Result<(usize, Vec<Hex>), Refusal> {
    board.check_step(Step::March)?;
    let (index, force) = board.mover(&order.force)?;
    if force.marched {
        let fresh = board.movers().filter(|(_, it)| board.can_march(it)).map(|(_, it)| &it.id);
        let why = format!("{} has already marched this turn.", board.name(force));
        let hint = format!("Forces that can still march: {}.", listed(fresh));
        return Err(Refusal::new(rule::MARCH, why).hint(hint));
    }
    board.check_staff(order.staff)?;
    let route = order.route.clone().map_or_else(|| route(board, force, order, field), Ok)?;
    if order.mode == Mode::Rail && force.cf() > board.position.rail {
        let (name, cf, left) = (board.name(force), force.cf(), board.position.rail);
        let why = format!("{name} has {cf} CF, and the railways can carry {left} more this turn.");
        let hint = "Leave out \"rail\" to go by road.";
        return Err(Refusal::new(rule::MARCH, why).hint(hint));
    }
    let dropped: Units = order.drops.iter().map(|&(unit, _)| unit).collect();
    reorganize::check_leaving(board, rule::MARCH, force, &dropped)?;
    let astray = order.drops.iter().find(|(_, at)| *at != force.at && !route.contains(at));
    if let Some(&(_, at)) = astray {
        let map = &board.game.map;
        let why = format!("{} is not on the route of {}.", map.label(at), board.name(force));
        let hexes = listed(route.iter().take(12).map(|&hex| map.word(hex)));
        let hint = format!("Add \"via {}\", or drop on the way by {hexes}.", map.word(at));
        return Err(Refusal::new(rule::MARCH, why).hint(hint));
    }
    Ok((index, route))
}

/// On a side's own knowledge, chooses the route once and for all, if there is one.
pub fn fix_route(board: Board<'_>, order: &mut MarchOrder) {
    if let Ok((_, force)) = board.mover(&order.force)
        && board.position.is_concealed()
        && order.route.is_none()
    {
        order.route = route(board, force, order, &board.field(force.side)).ok();
    }
}

fn route(
    board: Board<'_>,
    force: &Force,
    order: &MarchOrder,
    field: &Field<'_>,
) -> Result<Vec<Hex>, Refusal> {
    let map = &board.game.map;
    let refuse = |why: String, hint: &str| Refusal::new(rule::MARCH, why).hint(hint);
    if let Some(&hex) = order.via.iter().find(|&&hex| field.hexes[hex].enemy) {
        let why = format!("The enemy holds {}, so no route leads through it.", map.label(hex));
        return Err(refuse(why, "Make it the destination, to march up to it."));
    }
    let way = journey(board, force, order.mode).way;
    let (mut route, mut here) = (Vec::new(), force.at);
    for &next in order.via.iter().chain([&order.to]) {
        route.extend(field.route(here, next, way).ok_or_else(|| {
            let (from, to) = (map.label(here), map.label(next));
            match (map.cells[next].terrain, way) {
                (terrain, _) if !terrain.is_passable() => {
                    let why = format!("{to} is {}, which is impassable.", terrain.name());
                    refuse(why, "Name a hex of clear, hills, marsh or pass.").hopeless()
                }
                (_, Way::Track) => refuse(
                    format!("No track joins {from} to {to}."),
                    "Both ends must be on one railway. Leave out \"rail\" to go by road.",
                )
                .hopeless(),
                (_, Way::Road) => refuse(
                    format!("No route leads from {from} to {to}."),
                    "The enemy or impassable ground bars every way; name a nearer hex.",
                ),
            }
        })?);
        here = next;
    }
    if route.is_empty() {
        let why = format!("{} is already at {}.", board.name(force), map.label(force.at));
        return Err(refuse(why, "A force that is to stay needs no order.").hopeless());
    }
    Ok(route)
}

pub fn march(play: &mut Play<'_>, order: &MarchOrder) -> Result<(), Refusal> {
    let side = play.position.to_move;
    let field = Field::new(play.game, play.position, side);
    let (index, route) = plan(play.board(), order, &field)?;
    play.position.step = Step::March;
    play.position.staff -= u32::from(order.staff);
    play.position.forces[index].marched = true;

    let mut march = throw_march(play, index, order);
    let mut column = Group::from_slice(&[index]);
    match march.result {
        MarchResult::NoMove => {}
        MarchResult::FallBack | MarchResult::Impetuous => {
            stray(play, index, &field, &mut march);
        }
        _ => {
            march_as_ordered(play, index, order, &field, &route, &mut march);
            column.extend(drop_units(play, index, order, &mut march));
        }
    }
    let (path, demoralized) = (march.path.clone(), march.demoralized);
    play.events.push(Event::March(march));
    play.watch(&column, &path, false);
    if demoralized {
        play.demoralize(&column);
    }
    places::enter(play, side, &path[1..]);
    Ok(())
}

/// Throws the die, for a march that has not yet left its hex.
fn throw_march(play: &mut Play<'_>, index: usize, order: &MarchOrder) -> March {
    let Force { side, at, ref id, ref units, .. } = play.position.forces[index];
    let MarchOrder { mode, staff, to, .. } = *order;
    let size = units.len() as u32;
    let modifiers = [
        (if staff { errata::STAFF_BONUS } else { 0 }, Reason::Staff),
        (errata::size_modifier(size), Reason::Units),
    ];
    let roll = Roll::throw(play.luck, &modifiers, format_args!("march of {} {id}", side.id()));
    let result = match (&roll, mode) {
        (Some(roll), _) => errata::march(mode, roll.die, size, staff),
        (None, Mode::Normal) => MarchResult::March,
        (None, Mode::Forced) => MarchResult::Forced,
        (None, Mode::Rail) => MarchResult::Rail,
    };
    let drop = |&(unit, at)| Dropped { unit: play.game.card(unit).id.clone(), at, force: None };
    March {
        side,
        force: id.clone(),
        mode,
        staff,
        to,
        via: order.via.clone(),
        drops: order.drops.iter().map(drop).collect(),
        units: units.len(),
        roll,
        result,
        toward: None,
        allowance: 0,
        path: vec![at],
        halt: None,
        forced_cf: None,
        losses: Vec::new(),
        demoralized: false,
        tired: false,
    }
}

/// A mandatory move.
fn stray(play: &mut Play<'_>, index: usize, field: &Field<'_>, march: &mut March) {
    let board = play.board();
    let force = &board.position.forces[index];
    let impetuous = march.result == MarchResult::Impetuous;
    // An Impetuous March must be no way of finding the enemy.
    let known =
        (impetuous && board.position.is_umpired()).then(|| board.known_to(Some(force.side)));
    let known_field = known.as_ref().map(|known| Field::new(board.game, known, force.side));
    let guide = known_field.as_ref().unwrap_or(field);
    march.toward = if impetuous {
        let known = known.as_ref().unwrap_or(board.position);
        let marked = known.sightings().iter().map(|it| it.at);
        guide.nearest(force.at, board.game.board(known).occupied(force.side.enemy()).chain(marked))
    } else {
        field.nearest(force.at, board.bases(force.side))
    };
    let goal = march.toward.filter(|goal| !(impetuous && goal.touches(force.at)));
    let route = goal.and_then(|goal| guide.route(force.at, goal, Way::Road));
    let journey = Journey { mandatory: true, ..journey(board, force, Mode::Normal) };
    travel(play, index, field, journey, &route.unwrap_or_default(), march);
}

fn march_as_ordered(
    play: &mut Play<'_>,
    index: usize,
    order: &MarchOrder,
    field: &Field<'_>,
    route: &[Hex],
    march: &mut March,
) {
    march.demoralized =
        march.result == MarchResult::Congestion && march.units > errata::MOST_UNCONGESTED;
    let mode = if march.demoralized { Mode::Normal } else { order.mode };
    let cf = play.position.forces[index].cf();
    match mode {
        Mode::Normal => {}
        Mode::Rail => play.position.rail -= cf,
        Mode::Forced => {
            march.forced_cf = Some(cf);
            march.tired = !order.staff && play.game.house.tires(cf);
            play.position.forces[index].tired = march.tired;
            march.losses = play.lose(&[index], errata::loss(cf, errata::ATTRITION), |_| true);
        }
    }
    let journey = journey(play.board(), &play.position.forces[index], mode);
    travel(play, index, field, journey, route, march);
}

/// Returns the forces that are left behind.
fn drop_units(play: &mut Play<'_>, index: usize, order: &MarchOrder, march: &mut March) -> Group {
    let mut column = Group::new();
    for (&(unit, at), dropped) in order.drops.iter().zip(&mut march.drops) {
        // The forced march's loss may have taken the unit, or the last of the others.
        let units = &play.position.forces[index].units;
        if march.path.contains(&at) && units.len() > 1 && units.iter().any(|it| it.id == unit) {
            let name = play.board().name_after(&dropped.unit);
            dropped.force = Some(name.clone());
            let left_behind = reorganize::split(play, index, &[unit], name);
            play.position.forces[left_behind].at = at;
            column.push(left_behind);
        }
    }
    column
}

fn travel(
    play: &mut Play<'_>,
    index: usize,
    field: &Field<'_>,
    journey: Journey,
    route: &[Hex],
    march: &mut March,
) {
    let (entered, halt) = field.follow(journey, route);
    march.path.extend(&route[..entered]);
    (march.halt, march.allowance) = (halt, journey.allowance);
    play.position.forces[index].at = march.path[entered];
}
