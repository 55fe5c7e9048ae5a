//! What the enemy could attack in its next turn, found by marching it there and attacking.

use super::charts::next_turn;
use super::forecast::{Forecast, forecast};
use super::reach::{marches, rehearse};
use crate::hex::flat::Hex;
use crate::rules::errata::{Mode, Side};
use crate::rules::operational::{
    Action, AttackOrder, Board, Event, Force, MarchOrder, Odds, Order, Position,
};
use serde::Serialize;
use smol_str::SmolStr;
use std::cmp::Reverse;
use std::collections::BTreeSet;

#[derive(Serialize)]
pub struct Threats {
    /// The side that is threatened.
    pub side: Side,
    pub when: When,
    /// Each hex that the side occupies.
    pub posts: Vec<Post>,
    /// The places of value that the enemy does not hold and could march into.
    pub places: Vec<Exposed>,
    /// The hexes that the enemy could attack after a normal march or none.
    pub near: BTreeSet<Hex>,
    /// Those for which it needs a forced march or a train.
    pub far: BTreeSet<Hex>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    /// The enemy is on move.
    ThisTurn,
    NextTurn,
    /// The game ends first.
    Never,
}

#[derive(Serialize)]
pub struct Post {
    pub at: Hex,
    /// None for a fort that stands alone.
    pub forces: Vec<SmolStr>,
    pub has_fort: bool,
    pub cf: u32,
    pub attackers: Vec<Comer>,
    /// By all who need no more than a normal march, and then by all, if they are more.
    pub assaults: Vec<Assault>,
}

#[derive(Serialize)]
pub struct Exposed {
    pub at: Hex,
    pub value: u32,
    pub comers: Vec<Comer>,
}

#[derive(Serialize)]
pub struct Comer {
    pub name: String,
    pub cf: u32,
    /// None if it need not march.
    pub mode: Option<Mode>,
    /// Its CFs count some that have yet to rally.
    pub must_rally: bool,
    /// It is a reinforcement, and not yet on the map.
    pub is_due: bool,
}

#[derive(Serialize)]
pub struct Assault {
    /// Some of it comes by a forced march or by rail.
    pub hurried: bool,
    pub cf: u32,
    pub staff: bool,
    /// None in the first edition, and below the table's first column.
    pub odds: Option<Odds>,
    pub can_succeed: bool,
    pub cleared: f64,
    /// On average, the attacker's first.
    pub lost: [f64; 2],
}

/// An enemy force, with each hex in which it could end its marching.
struct Column<'a> {
    force: &'a Force,
    stations: Vec<Station>,
}

struct Station {
    at: Hex,
    /// None where it stands.
    march: Option<MarchOrder>,
}

impl Station {
    fn is_hurried(&self) -> bool {
        self.march.as_ref().is_some_and(|march| march.mode != Mode::Normal)
    }
}

impl Column<'_> {
    /// The stations from which it could attack `target`, the easiest first.
    fn doors(&self, board: Board<'_>, target: Hex) -> impl Iterator<Item = &Station> {
        let is_open = move |at| board.game.map.exit(at, target).is_some_and(|it| it.is_open());
        self.stations.iter().filter(move |station| self.force.is_steady() && is_open(station.at))
    }
}

pub fn threats(real: Board<'_>, side: Side) -> Threats {
    let (game, (when, position)) = (real.game, enemys_turn(real, side));
    let board = game.board(&position);
    let able = position
        .forces_of(side.enemy())
        .filter(|it| when != When::Never && !it.attacked && !it.tired);
    let mut columns: Vec<_> = able.map(|force| column(board, force)).collect();
    columns.sort_by_key(|column| Reverse(column.force.steady_cf()));
    let comer = |force: &Force, station: &Station| {
        let was = real.position.forces_of(force.side).find(|it| it.id == force.id);
        Comer {
            name: board.name(force).to_owned(),
            cf: force.steady_cf(),
            mode: station.march.as_ref().map(|march| march.mode),
            must_rally: was.is_some_and(|was| was.steady_cf() < force.steady_cf()),
            is_due: was.is_none(),
        }
    };

    let may_attack = |hex: &Hex| {
        position.occupant(*hex) != Some(side.enemy()) && !position.attacked.contains(hex)
    };
    let post = |at: Hex| {
        let columns = if may_attack(&at) { &columns[..] } else { &[] };
        let attackers =
            columns.iter().filter_map(|it| Some((it.force, it.doors(board, at).next()?)));
        let paces: BTreeSet<_> = attackers.clone().map(|(_, door)| door.is_hurried()).collect();
        Post {
            at,
            forces: board.ids(&board.stack(at)),
            has_fort: position.fort_at(at).is_some(),
            cf: board.strength(at),
            attackers: attackers.map(|(force, door)| comer(force, door)).collect(),
            assaults: paces.into_iter().filter_map(|it| assault(board, columns, at, it)).collect(),
        }
    };
    let places = game.objectives.iter().zip(&position.holders);
    let places = places.filter(|(_, holder)| **holder != Some(side.enemy())).map(|(place, _)| {
        let comers = columns.iter().filter_map(|Column { force, stations }| {
            Some(comer(force, stations.iter().find(|station| station.at == place.at)?))
        });
        Exposed { at: place.at, value: place.value, comers: comers.collect() }
    });
    let [near, far] = [false, true].map(|hurried| -> BTreeSet<_> {
        let steady = columns.iter().filter(|column| column.force.is_steady());
        let stations = steady.flat_map(|it| &it.stations).filter(|it| it.is_hurried() == hurried);
        let exits = stations.flat_map(|station| &game.map.cells[station.at].exits);
        exits.filter(|exit| exit.is_open()).map(|exit| exit.to).filter(may_attack).collect()
    });
    Threats {
        side,
        when,
        posts: board.occupied(side).collect::<BTreeSet<_>>().into_iter().map(post).collect(),
        places: places.filter(|place| !place.comers.is_empty()).collect(),
        far: &far - &near,
        near,
    }
}

/// The turn in which the enemy would attack. In one that has not begun, all its units rally.
fn enemys_turn(board: Board<'_>, side: Side) -> (When, Position) {
    if board.position.outcome.is_some() {
        return (When::Never, board.position.clone());
    } else if board.position.to_move != side {
        return (When::ThisTurn, board.position.clone());
    }
    let mut next = next_turn(board, side.enemy());
    let enemies = next.forces.iter_mut().filter(|force| force.side != side);
    enemies.flat_map(|force| &mut force.units).for_each(|unit| unit.demoralized = false);
    (if next.turn > board.game.last_turn() { When::Never } else { When::NextTurn }, next)
}

fn column<'a>(board: Board<'_>, force: &'a Force) -> Column<'a> {
    let mut stations = vec![Station { at: force.at, march: None }];
    if board.can_march(force) {
        let marches = marches(board, force).into_iter();
        stations.extend(marches.map(|march| Station { at: march.to, march: Some(march) }));
    }
    Column { force, stations }
}

/// One attack by all who can come. Each takes the hex with fewest CFs so far, since a hex can bring
/// only so many to bear and wings add to the dice.
fn assault(
    board: Board<'_>,
    columns: &[Column<'_>],
    target: Hex,
    hurried: bool,
) -> Option<Assault> {
    let (mut position, mut arrived) = (board.position.clone(), Vec::<(&Force, Hex)>::new());
    for column in columns {
        let crowd = |at: Hex| -> u32 {
            arrived.iter().filter(|it| it.1 == at).map(|it| it.0.steady_cf()).sum()
        };
        let doors = column.doors(board, target).filter(|door| hurried || !door.is_hurried());
        let crossing = |at: Hex| board.game.map.exit(at, target).map(|exit| exit.crossing);
        let Some(door) = doors.min_by_key(|it| (it.is_hurried(), crowd(it.at), crossing(it.at)))
        else {
            continue;
        };
        let tiring = board.game.house.tires(column.force.cf());
        // The railways may be full by now, or the Staff markers spent.
        let go = |march: MarchOrder| {
            let staff = tiring && march.mode == Mode::Forced;
            rehearse(board, &mut position, Action::March(MarchOrder { staff, ..march })).is_some()
        };
        if door.march.clone().is_none_or(go) {
            arrived.push((column.force, door.at));
        }
    }
    let (board, staff) = (board.game.board(&position), position.staff > 0);
    let forces = || arrived.iter().map(|(force, _)| force.id.clone());
    let action =
        Action::Attack(AttackOrder { target, forces: forces().collect(), staff, advance: false });
    let events = rehearse(board, &mut position.clone(), action.clone())?;
    let odds = events.iter().find_map(|event| match event {
        Event::OddsBattle(battle) => battle.odds,
        _ => None,
    });
    let order = Order { side: position.to_move, action };
    let Forecast::Attack(prospects) = forecast(board, &order)? else { return None };
    Some(Assault {
        hurried,
        cf: forces().filter_map(|id| Some(board.mover(&id).ok()?.1.steady_cf())).sum(),
        staff,
        odds,
        can_succeed: prospects.can_succeed,
        cleared: prospects.cleared,
        lost: prospects.lost,
    })
}
