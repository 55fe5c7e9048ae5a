//! Rule 7: sieges, and then supply.

use super::routes::UNREACHED;
use crate::hex::flat::{Grid, Hex};
use crate::rules::errata::{self, Side, SupplyResult};
use crate::rules::operational::{
    Board, Event, Exit, Field, Operational, Play, Position, Presence, Reason, Roll, Search, Supply,
    Way,
};

impl Field<'_> {
    /// For a city or a fort of this field's side.
    pub fn is_besieged(&self, hex: Hex) -> bool {
        let around = self.map.cells[hex].exits.iter().map(|exit| self.hexes[exit.to]);
        let mut ring = around.filter(|there| !there.friend).peekable();
        ring.peek().is_some() && ring.all(|there| there.enemy || there.zone)
    }
}

/// Where one side is in supply without a throw.
pub struct SupplyLines<'a> {
    pub field: Field<'a>,
    costs: Grid<u32>,
    range: u32,
}

impl<'a> SupplyLines<'a> {
    pub fn new(game: &'a Operational, position: &Position, side: Side) -> Self {
        let field = Field::new(game, position, side);
        let free = |here: Presence| !here.enemy && (here.friend || !here.zone);
        let forts = position.forts.iter().filter(|it| it.side == side && !field.is_besieged(it.at));
        let sources = game.armies[side].sources.iter().copied().filter(|&it| free(field.hexes[it]));
        let bases = forts.map(|fort| fort.at).chain(sources);
        let linked = field.costs(bases, Way::Track, Search::Outward(UNREACHED), free);
        let depots = game.map.window.hexes().filter(|&hex| linked[hex] != UNREACHED);
        let range = game.house.supply.range.into();
        let costs = field.costs(depots, Way::Road, Search::Inward(range), free);
        Self { field, costs, range }
    }

    pub fn reach(&self, hex: Hex) -> bool {
        self.costs[hex] <= self.range
    }

    /// The MP along a hex's line, if it has one.
    pub fn length(&self, hex: Hex) -> Option<u32> {
        self.reach(hex).then(|| self.costs[hex])
    }

    /// Whether they would reach a force that marched to `hex`, which may lie in an enemy zone.
    pub fn would_reach(&self, hex: Hex) -> bool {
        let by = |exit: &Exit| self.costs[exit.to].saturating_add(exit.mp.into()) <= self.range;
        self.reach(hex) || self.field.map.cells[hex].exits.iter().any(by)
    }
}

impl<'a> Board<'a> {
    pub fn supply_lines(self, side: Side) -> SupplyLines<'a> {
        SupplyLines::new(self.game, self.position, side)
    }
}

pub fn press_sieges(play: &mut Play<'_>) {
    let (side, numbers) = (play.position.to_move, &play.game.house.siege);
    let field = play.board().field(side.enemy());
    let forts = play.position.forts.iter().filter(|fort| fort.side != side).map(|it| it.at);
    for at in forts.filter(|&at| field.is_besieged(at)).collect::<Vec<_>>() {
        let roll = Roll::throw(play.luck, &[], format_args!("{} siege of {at}", side.id()));
        let hit = roll.as_ref().is_some_and(|roll| roll.die >= numbers.hits_on.into());
        let lost = if hit { play.batter(at, numbers.loss.into()) } else { 0 };
        let left = play.board().fort_cf(at);
        play.events.push(Event::Siege { side, at, roll, lost, left });
    }
}

pub fn throw_supply(play: &mut Play<'_>) {
    let side = play.position.to_move;
    let lines = SupplyLines::new(play.game, play.position, side);
    let hexes = play.position.forces_of(side).map(|force| force.at);
    let mut cut_off: Vec<_> = hexes.filter(|&hex| !lines.reach(hex)).collect();
    cut_off.sort_unstable();
    cut_off.dedup();
    for at in cut_off {
        let cell = &play.game.map.cells[at];
        forage(play, at, cell.city && !cell.fort_site && lines.field.is_besieged(at));
    }
}

fn forage(play: &mut Play<'_>, at: Hex, besieged: bool) {
    let (game, side) = (play.game, play.position.to_move);
    let modifier = (if besieged { errata::BESIEGED } else { 0 }, Reason::Besieged);
    let roll = Roll::throw(play.luck, &[modifier], format_args!("{} supply at {at}", side.id()));
    let result =
        roll.as_ref().map_or(SupplyResult::Supplied, |it| errata::supply(it.die, besieged));
    let board = play.board();
    let stack = board.stack(at);
    let (cf, forces, cell) = (board.cf(&stack), board.ids(&stack), &game.map.cells[at]);
    let starved = match result {
        SupplyResult::Supplied => false,
        SupplyResult::Forage => cf > errata::MOST_FORAGING && !cell.city && !cell.fort_site,
        SupplyResult::Out => true,
    };
    let (mut shaken_cf, mut losses, mut demoralized) = (0, Vec::new(), Vec::new());
    if starved {
        for unit in stack.iter().flat_map(|&i| &play.position.forces[i].units) {
            if unit.demoralized {
                shaken_cf += unit.cf;
            } else {
                demoralized.push(game.card(unit.id).id.clone());
            }
        }
        let loss = errata::loss(shaken_cf, errata::ATTRITION);
        losses = play.lose(&stack, loss, |unit| unit.demoralized);
        play.demoralize(&stack);
        play.remove_empty_forces();
    }
    let supply =
        Supply { side, at, forces, cf, roll, result, starved, shaken_cf, losses, demoralized };
    play.events.push(Event::Supply(supply));
}
