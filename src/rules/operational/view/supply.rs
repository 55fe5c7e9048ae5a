//! Where one side has a supply line, and what feeds it.

use crate::hex::flat::Hex;
use crate::rules::errata::Side;
use crate::rules::operational::{Board, Force};
use serde::Serialize;
use smol_str::SmolStr;

#[derive(Serialize)]
pub struct SupplyChart {
    pub side: Side,
    /// The longest line, in MP.
    pub range: u32,
    pub bases: Vec<Base>,
    pub forces: Vec<Fed>,
    /// The hexes in which a force has a line, or would have one if it stood there.
    pub supplied: Vec<Hex>,
    /// The hexes that an enemy zone closes to a line.
    pub closed: Vec<Hex>,
    /// The places of value that are not among the `supplied`, nor occupied by the enemy.
    pub dry_places: Vec<Hex>,
}

#[derive(Serialize)]
pub struct Base {
    pub at: Hex,
    pub is_fort: bool,
    pub is_open: bool,
}

#[derive(Serialize)]
pub struct Fed {
    pub id: SmolStr,
    pub at: Hex,
    /// The length of its line, if it has one.
    pub mp: Option<u32>,
}

pub fn chart(board: Board<'_>, side: Side) -> SupplyChart {
    let (Board { game, position }, lines) = (board, board.supply_lines(side));
    let (field, sources) = (&lines.field, &game.armies[side].sources);
    let is_free = |&hex: &Hex| game.map.cells[hex].terrain.is_passable() && !field.hexes[hex].enemy;
    let is_closed = |&hex: &Hex| field.hexes[hex].zone && !field.hexes[hex].friend;
    let forts = position.forts.iter().filter(|fort| fort.side == side);
    // By standing in a zone a force opens it, and by standing beside a fort it may close a siege.
    let matters = |hex| field.hexes[hex].zone || forts.clone().any(|fort| fort.at.touches(hex));
    let is_fed = |&at: &Hex| match position.forces_of(side).next().filter(|_| matters(at)) {
        Some(force) => {
            let mut position = position.clone();
            position.forces.push(Force { at, ..force.clone() });
            game.board(&position).supply_lines(side).reach(at)
        }
        None => lines.reach(at),
    };
    let forts = forts.clone().map(|it| Base {
        at: it.at,
        is_fort: true,
        is_open: !field.is_besieged(it.at),
    });
    let source = |&at: &Hex| Base { at, is_fort: false, is_open: is_free(&at) && !is_closed(&at) };
    let forces = position.forces_of(side);
    let places = game.objectives.iter().map(|place| place.at);
    SupplyChart {
        side,
        range: game.house.supply.range.into(),
        bases: sources.iter().map(source).chain(forts).collect(),
        forces: forces
            .map(|it| Fed { id: it.id.clone(), at: it.at, mp: lines.length(it.at) })
            .collect(),
        supplied: game.map.window.hexes().filter(is_free).filter(is_fed).collect(),
        closed: game.map.window.hexes().filter(is_free).filter(is_closed).collect(),
        dry_places: places.filter(|hex| is_free(hex) && !is_fed(hex)).collect(),
    }
}
