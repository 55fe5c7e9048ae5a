//! Every hex to which one force could march, and what it would find there.

use super::charts::next_turn;
use super::forecast::{Forecast, forecast};
use crate::dice::Neutral;
use crate::hex::flat::Hex;
use crate::rules::errata::{MarchResult, Mode, Side};
use crate::rules::operational::orders::notation::MOST_VIAS;
use crate::rules::operational::play::turn;
use crate::rules::operational::{
    Action, Board, Event, Field, Force, Journey, MarchOrder, Order, Play, Position, Search,
    UNREACHED, Way, journey,
};
use serde::Serialize;
use smol_str::SmolStr;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Reach {
    pub side: Side,
    pub id: SmolStr,
    pub name: String,
    pub at: Hex,
    pub cf: u32,
    /// It cannot march now, so this is for its next turn.
    pub later: bool,
    /// Each has the hexes that those before it lack.
    pub paces: Vec<Pace>,
    /// Those of all the paces' hexes that lie in an enemy zone.
    pub zones: Vec<Hex>,
    /// Those in which it would have no supply line.
    pub unsupplied: Vec<Hex>,
    /// Each hex that it could attack, with the hexes from which.
    pub attacks: BTreeMap<Hex, Vec<Hex>>,
}

#[derive(Serialize)]
pub struct Pace {
    pub mode: Mode,
    pub allowance: u32,
    /// That the die lets it go so far: without a Staff marker, and with one if the side has any.
    pub chance: f64,
    pub with_staff: Option<f64>,
    pub lost: u32,
    /// Unless it has a Staff marker.
    pub tires: bool,
    pub hexes: Vec<Hex>,
    /// The `via` for those of them whose cheapest route a zone would halt.
    pub detours: BTreeMap<Hex, Vec<Hex>>,
}

pub fn reach(board: Board<'_>, force: &Force) -> Reach {
    let Board { game, position } = board;
    let now = position.outcome.is_none() && force.side == position.to_move;
    let later = !(now && board.can_march(force));
    let position = if later { next_turn(board, force.side) } else { position.clone() };
    let board = game.board(&position);
    let (field, marches) = (board.field(force.side), marches(board, force));
    let mut reach = Reach {
        side: force.side,
        id: force.id.clone(),
        name: board.name(force).to_owned(),
        at: force.at,
        cf: force.cf(),
        later,
        paces: marches.chunk_by(|a, b| a.mode == b.mode).map(|it| pace(board, force, it)).collect(),
        zones: Vec::new(),
        unsupplied: Vec::new(),
        attacks: BTreeMap::new(),
    };
    let arrivals = marches.into_iter().filter_map(|march| {
        let (to, mut after) = (march.to, position.clone());
        rehearse(board, &mut after, Action::March(march)).map(|_| (to, after))
    });
    let mut ends: BTreeMap<_, _> = arrivals.collect();
    ends.insert(force.at, position.clone());
    for (&to, after) in &ends {
        let after = game.board(after);
        if to != force.at {
            reach.zones.extend(field.hexes[to].zone.then_some(to));
            reach.unsupplied.extend((!after.supply_lines(force.side).reach(to)).then_some(to));
        }
        let arrived = after.mover(&force.id).ok();
        for target in arrived.into_iter().flat_map(|(_, force)| after.targets(force)) {
            reach.attacks.entry(target).or_default().push(to);
        }
    }
    reach
}

/// Carries out an order of the side on move on `position`, with no dice.
pub fn rehearse(board: Board<'_>, position: &mut Position, action: Action) -> Option<Vec<Event>> {
    let (order, mut events) = (Order { side: position.to_move, action }, Vec::new());
    let play = &mut Play { game: board.game, position, luck: &mut Neutral, events: &mut events };
    turn::carry_out(play, &order).ok()?;
    Some(events)
}

/// An order for each hex that the force can get to, by the first of the paces that will do.
pub fn marches(board: Board<'_>, force: &Force) -> Vec<MarchOrder> {
    let (field, mut marches) = (board.field(force.side), Vec::<MarchOrder>::new());
    let rail = board.can_entrain(force).then_some(Mode::Rail);
    for mode in [Mode::Normal, Mode::Forced].into_iter().chain(rail) {
        let mut ways = ways(&field, journey(board, force, mode));
        ways.retain(|to, _| marches.iter().all(|march| march.to != *to));
        marches.extend(ways.into_iter().map(|(to, via)| MarchOrder {
            via,
            ..MarchOrder::plain(force.id.clone(), to, mode, false)
        }));
    }
    marches
}

/// Each destination with the `via` that it needs. Routes take no notice of zones, but a player does.
fn ways(field: &Field<'_>, journey: Journey) -> BTreeMap<Hex, Vec<Hex>> {
    let mut ways: BTreeMap<_, _> =
        field.reach(journey).into_iter().map(|to| (to, Vec::new())).collect();
    if journey.way == Way::Track {
        return ways;
    }
    let Journey { from, allowance, .. } = journey;
    let costs =
        field.costs([from], Way::Road, Search::Outward(allowance), |it| !it.enemy && !it.zone);
    // The cheapest last step into a hex, from one that is reached with no halt.
    let step_into = |hex: Hex| {
        let doors = field.map.cells[hex].exits.iter().filter(|exit| costs[exit.to] != UNREACHED);
        doors.map(|exit| (costs[exit.to] + u32::from(exit.mp_back), exit.to)).min()
    };
    for to in field.map.window.hexes().filter(|&to| to != from && !field.hexes[to].enemy) {
        if ways.contains_key(&to) || step_into(to).is_none_or(|(cost, _)| cost > allowance) {
            continue;
        }
        let back = std::iter::successors(Some(to), |&hex| Some(step_into(hex)?.1)).skip(1);
        let back = back.take_while(|&hex| hex != from).take(MOST_VIAS);
        let mut path: Vec<_> = back.collect();
        path.reverse();
        let mut vias = path.chunks(1).chain([&path[..]]);
        if let Some(via) = vias.find(|via| arrives(field, journey, via, to)) {
            ways.insert(to, via.to_vec());
        }
    }
    ways
}

fn arrives(field: &Field<'_>, journey: Journey, via: &[Hex], to: Hex) -> bool {
    let stops = [&[journey.from], via, &[to]].concat();
    let legs = stops.windows(2).map(|leg| field.route(leg[0], leg[1], journey.way));
    let route = legs.collect::<Option<Vec<_>>>();
    route.is_some_and(|legs| field.follow(journey, &legs.concat()).1.is_none())
}

/// `marches` are all at one pace, and there is one at least.
pub fn pace(board: Board<'_>, force: &Force, marches: &[MarchOrder]) -> Pace {
    let first = &marches[0];
    let arrivals = |staff| {
        let action = Action::March(MarchOrder { staff, ..first.clone() });
        let Forecast::March { mut ends } = forecast(board, &Order { side: force.side, action })?
        else {
            return None;
        };
        // A force that strays to this one hex by luck would miss the others.
        let strays = [MarchResult::FallBack, MarchResult::Impetuous];
        ends.retain(|it| it.outcome.at == first.to && !strays.contains(&it.outcome.result));
        let lost = ends.iter().map(|it| it.outcome.lost).max();
        Some((ends.iter().map(|it| it.chance).sum(), lost.unwrap_or(0)))
    };
    let (chance, lost) = arrivals(false).unwrap_or_default();
    let detours = marches.iter().filter(|march| !march.via.is_empty());
    Pace {
        mode: first.mode,
        allowance: journey(board, force, first.mode).allowance,
        chance,
        with_staff: arrivals(true).map(|(chance, _)| chance),
        lost,
        tires: first.mode == Mode::Forced && board.game.house.tires(force.cf()),
        hexes: marches.iter().map(|march| march.to).collect(),
        detours: detours.map(|march| (march.to, march.via.clone())).collect(),
    }
}
