//! Rules 1 and 3: who moves, and what opens and closes a side's turn.

use super::{battle, first_edition, march, places, rally, reorganize, standing, supply};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::Side;
use crate::rules::operational::fog::{assault, scout};
use crate::rules::operational::{
    Action, Change, Edition, Ending, Event, Fog, Operational, Order, Play, Position, Roll, Step,
    rule,
};

/// The board at the start of `side`'s turn, with only the starting forces on it.
pub fn set_up(game: &Operational, turn: u32, side: Side) -> Position {
    let starting = game.musters.iter().filter(|muster| muster.arrives.is_none());
    Position {
        turn,
        to_move: side,
        step: Step::Reorganize,
        will: game.armies.each_ref().map(|army| army.will),
        staff: game.armies[side].staff,
        rail: game.armies[side].rail,
        forces: starting.map(|muster| muster.force.clone()).collect(),
        forts: game.forts.clone(),
        holders: game.objectives.iter().map(|objective| objective.held_by).collect(),
        awaited: (0..game.musters.len()).filter(|&i| game.musters[i].arrives.is_some()).collect(),
        attacked: Vec::new(),
        outcome: None,
        defence: Default::default(),
        claims: Vec::new(),
        fog: game.is_foggy.then(|| Box::new(Fog::at_start(game))),
    }
}

pub fn must_wait(game: &Operational, position: &Position) -> Refusal {
    let year = game.year;
    let [first, mover] = [game.first, position.to_move].map(|side| side.name(year));
    let why = format!(
        "The {mover} are on move in turn {}. By the errata's turn order, the {first} move \
         first in {year}.",
        position.turn
    );
    Refusal::new(rule::TURN_ORDER, why)
        .hint(format!("Send your orders once the {mover} have sent done."))
}

pub fn carry_out(play: &mut Play<'_>, order: &Order) -> Result<(), Refusal> {
    if play.position.outcome.is_some() {
        return Err(Refusal::new(rule::WILL, "The game is over."));
    }
    if order.side != play.position.to_move {
        return Err(must_wait(play.game, play.position));
    }
    match &order.action {
        // These come before any die, so luck cannot make them legal.
        Action::Detach { from, units, name } => {
            reorganize::detach(play, from, units, name).map_err(Refusal::hopeless)?
        }
        Action::Merge { force, into } => {
            reorganize::merge(play, force, into).map_err(Refusal::hopeless)?
        }
        Action::March(order) => march::march(play, order)?,
        Action::Scout(at) => scout::scout(play, *at)?,
        Action::Attack(order) => match &play.game.edition {
            Edition::First(numbers) => first_edition::attack(play, &numbers.battle, order)?,
            Edition::Second(numbers) if play.position.is_concealed() => {
                assault::rehearse(play, &numbers.battle, order)?;
            }
            Edition::Second(numbers) => {
                battle::attack(play, numbers, order)?;
                places::review_claims(play);
            }
        },
        Action::Standing { defence, forces } => standing::give(play, *defence, forces)?,
        Action::Done => end_turn(play),
    }
    play.judge();
    Ok(())
}

/// `claims` are the places that the side has had troops enough in since its last turn ended.
pub fn begin_turn(play: &mut Play<'_>, claims: &[Hex]) {
    let Position { to_move: side, turn, .. } = *play.position;
    play.events.push(Event::TurnBegan { side, turn, date: play.game.date(turn) });
    play.look_about();
    if !claims.is_empty() {
        places::take_claimed(play, side, claims);
        if play.position.will.contains(&0) {
            return play.judge();
        }
    }
    if !play.position.hides(side) {
        reinforce(play, side, turn);
    }
    play.look_about();
    play.judge();
    play.throw_fronts();
    if play.position.outcome.is_none() {
        rally::rally(play);
        replace(play);
    }
    play.look_about();
}

fn end_turn(play: &mut Play<'_>) {
    let side = play.position.to_move;
    play.events.push(Event::TurnEnded { side });
    supply::press_sieges(play);
    supply::throw_supply(play);
    if side != play.game.first && is_last_turn(play) {
        return end_game(play);
    }
    let due = places::stake_claims(play);
    hand_over(play.game, play.position);
    begin_turn(play, &due);
}

/// Gives the move to the other side, with all that is fresh each turn.
pub fn hand_over(game: &Operational, position: &mut Position) {
    let side = position.to_move;
    position.turn += u32::from(side != game.first);
    let army = &game.armies[side.enemy()];
    (position.to_move, position.step) = (side.enemy(), Step::Reorganize);
    (position.staff, position.rail) = (army.staff, army.rail);
    position.attacked.clear();
    for force in &mut position.forces {
        (force.marched, force.attacked) = (false, false);
        (force.delayed, force.tired) = (false, false);
    }
}

/// Rule 12, once both sides have played a turn.
fn is_last_turn(play: &mut Play<'_>) -> bool {
    let (game, turn) = (play.game, play.position.turn);
    match game.edition.second() {
        Some(numbers) if (game.turns..game.last_turn()).contains(&turn) => {
            let roll = Roll::throw(play.luck, &[], format_args!("end of the game on turn {turn}"));
            let needs = numbers.end.ends_on.into();
            let ends = roll.as_ref().is_some_and(|roll| roll.die >= needs);
            play.events.push(Event::EndThrow { needs, roll, ends });
            ends
        }
        _ => turn >= game.turns,
    }
}

/// The side that would move next takes what it has claimed. The other's claims have had no answer.
fn end_game(play: &mut Play<'_>) {
    let due = std::mem::take(&mut play.position.claims);
    places::take_claimed(play, play.game.first, &due);
    if play.game.edition.second().is_some() {
        play.judge();
    }
    if play.position.outcome.is_none() {
        let will = play.position.will;
        let winner = Side::BOTH.into_iter().find(|&side| will[side] > will[side.enemy()]);
        play.decide(winner, Ending::LastTurn);
    }
}

/// Brings on the side's reinforcements that are due by `turn`.
pub fn reinforce(play: &mut Play<'_>, side: Side, turn: u32) {
    let map = &play.game.map;
    for i in play.position.awaited.clone() {
        let muster = &play.game.musters[i];
        if muster.force.side != side || muster.arrives > Some(turn) {
            continue;
        }
        let mut force = muster.force.clone();
        let due_at = force.at;
        let free = |&hex: &Hex| {
            map.cells[hex].terrain.is_passable()
                && play.position.occupant(hex) != Some(side.enemy())
        };
        let nearest = || map.window.hexes().filter(free).min_by_key(|it| it.distance(due_at));
        let Some(at) = Some(due_at).filter(free).or_else(nearest) else { continue };
        (force.at, force.defence) = (at, play.position.defence[side]);
        let cf = force.cf();
        play.events.push(Event::Arrived { side, force: force.id.clone(), cf, at, due_at });
        play.position.forces.push(force);
        play.position.awaited.retain(|&other| other != i);
        places::enter(play, side, &[at]);
    }
}

/// One CF at a time to the weakest unit that has lost any; ties go to the better class.
fn replace(play: &mut Play<'_>) {
    let (game, side) = (play.game, play.position.to_move);
    if game.armies[side].replacements == 0 {
        return;
    }
    let lines = play.board().supply_lines(side);
    let quiet = |hex| !lines.field.hexes[hex].zone && lines.reach(hex);
    let served: Vec<_> =
        play.position.forces.iter().map(|it| it.side == side && quiet(it.at)).collect();
    let forces = play.position.forces.iter_mut().zip(served).filter(|(_, served)| *served);
    let units = forces.flat_map(|(force, _)| &mut force.units);
    let mut units: Vec<_> = units.map(|unit| (unit.cf, unit)).collect();
    for _ in 0..game.armies[side].replacements {
        let all = units.iter_mut().map(|(_, unit)| unit);
        let worn = all.filter(|unit| unit.cf < game.card(unit.id).full_cf);
        if let Some(weakest) = worn.min_by_key(|it| (it.cf, game.card(it.id).class, it.id)) {
            weakest.cf += 1;
        }
    }
    let grown = units.into_iter().filter(|(was, unit)| unit.cf > *was);
    let gains: Vec<_> = grown
        .map(|(was, unit)| Change {
            unit: game.card(unit.id).id.clone(),
            cf: unit.cf - was,
            now: unit.cf,
        })
        .collect();
    if !gains.is_empty() {
        play.events.push(Event::Replacements { side, gains });
    }
}
