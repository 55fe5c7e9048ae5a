//! The map as one side finds it: where the enemy and its zones are, and the cheapest ways about.

use crate::hex::flat::{Grid, Hex};
use crate::rules::errata::Side;
use crate::rules::operational::{Board, Force, Halt, Map, Operational, Position};

pub const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub struct Presence {
    pub friend: bool,
    pub enemy: bool,
    /// An enemy zone.
    pub zone: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// Costed in movement points.
    Road,
    /// Costed in hexes.
    Track,
}

#[derive(Clone, Copy)]
pub enum Search {
    /// The cost from the nearest start to each hex, as far as this cost.
    Outward(u32),
    /// The cost from each hex to the nearest start, until this hex has its answer.
    Homeward(Option<Hex>),
    /// The same, as far as this cost.
    Inward(u32),
}

pub struct Field<'a> {
    pub map: &'a Map,
    pub hexes: Grid<Presence>,
}

/// The hexes that a search has yet to go on from, cheapest first. Costs are small and never fall,
/// so a list for each is much quicker than a heap.
struct Frontier {
    /// Each hex, with the place of the one before it in its list.
    hexes: Vec<(Hex, Option<u32>)>,
    /// The place of the last hex of each cost.
    lists: Vec<Option<u32>>,
    cost: usize,
}

impl Frontier {
    fn new() -> Self {
        Self { hexes: Vec::with_capacity(128), lists: Vec::with_capacity(64), cost: 0 }
    }

    fn push(&mut self, cost: u32, hex: Hex) {
        if self.lists.len() <= cost as usize {
            self.lists.resize(cost as usize + 16, None);
        }
        let before = self.lists[cost as usize].replace(self.hexes.len() as u32);
        self.hexes.push((hex, before));
    }

    fn pop(&mut self) -> Option<(u32, Hex)> {
        loop {
            let list = self.lists.get_mut(self.cost)?;
            if let Some(last) = *list {
                let (hex, before) = self.hexes[last as usize];
                *list = before;
                return Some((self.cost as u32, hex));
            }
            self.cost += 1;
        }
    }
}

impl<'a> Board<'a> {
    pub fn field(self, side: Side) -> Field<'a> {
        Field::new(self.game, self.position, side)
    }

    /// A side's forts, and those of its sources that the enemy does not occupy.
    pub fn bases(self, side: Side) -> impl Iterator<Item = Hex> {
        let forts = self.position.forts.iter().filter(move |fort| fort.side == side);
        let sources = self.game.armies[side].sources.iter().copied();
        let open = move |&hex: &Hex| self.position.occupant(hex) != Some(side.enemy());
        forts.map(|fort| fort.at).chain(sources.filter(open))
    }

    /// The hexes that a side's forces and forts occupy; some may come twice.
    pub fn occupied(self, side: Side) -> impl Iterator<Item = Hex> {
        let forts = self.position.forts.iter().filter(move |fort| fort.side == side);
        let sighted = self.position.in_sight().filter(move |it| it.side == side).map(|it| it.at);
        let forces = self.position.forces_of(side).map(|force| force.at);
        forces.chain(forts.map(|fort| fort.at)).chain(sighted)
    }
}

impl<'a> Field<'a> {
    pub fn new(game: &'a Operational, position: &Position, side: Side) -> Self {
        let (map, zone_cf) = (&game.map, u32::from(game.house.zone_cf));
        let mut hexes = Grid::new(map.window, Presence::default());
        let forts = position.forts.iter().map(|fort| (fort.side, fort.at));
        // A force destroyed in the battle in hand is still listed.
        let forces = position.forces.iter().filter(|it| !it.units.is_empty());
        let sighted = position.in_sight().map(|it| (it.side, it.at));
        for (owner, at) in forces.map(|it| (it.side, it.at)).chain(forts).chain(sighted) {
            (hexes[at].friend, hexes[at].enemy) = (owner == side, owner != side);
        }
        let has_zone =
            |it: &&Force| it.steady_cf() >= zone_cf || position.steady_cf(it.at) >= zone_cf;
        let sighted = position.in_sight().filter(|it| it.side != side && it.zone == Some(true));
        let zoned = position.forces_of(side.enemy()).filter(has_zone).map(|force| force.at);
        for at in zoned.chain(sighted.map(|it| it.at)) {
            for exit in map.cells[at].exits.iter().filter(|exit| exit.is_open()) {
                hexes[exit.to].zone = true;
            }
        }
        Self { map, hexes }
    }

    /// Each neighbour that `way` leads to, lowest first, with the cost there and the cost back.
    fn steps(&self, from: Hex, way: Way) -> impl Iterator<Item = (Hex, u32, u32)> {
        let cell = &self.map.cells[from];
        cell.exits.iter().filter_map(move |exit| match way {
            Way::Road => Some((exit.to, exit.mp.into(), exit.mp_back.into())),
            Way::Track => cell.track.contains(&exit.to).then_some((exit.to, 1, 1)),
        })
    }

    /// The cheapest costs through `open` hexes. The starts need not be open.
    pub fn costs(
        &self,
        starts: impl IntoIterator<Item = Hex>,
        way: Way,
        search: Search,
        open: impl Fn(Presence) -> bool,
    ) -> Grid<u32> {
        let mut costs = Grid::new(self.map.window, UNREACHED);
        let mut queue = Frontier::new();
        for start in starts {
            costs[start] = 0;
            queue.push(0, start);
        }
        while let Some((cost, hex)) = queue.pop() {
            if matches!(search, Search::Homeward(Some(until)) if until == hex) {
                break;
            }
            if cost > costs[hex] {
                continue;
            }
            for (next, there, back) in self.steps(hex, way) {
                let (total, most) = match search {
                    Search::Outward(most) => (cost + there, most),
                    Search::Homeward(_) => (cost + back, UNREACHED),
                    Search::Inward(most) => (cost + back, most),
                };
                if total <= most && total < costs[next] && open(self.hexes[next]) {
                    costs[next] = total;
                    queue.push(total, next);
                }
            }
        }
        costs
    }

    /// The hexes after `from` on the cheapest route, where a tie goes to the lowest next hex. Track
    /// that leads only through the enemy is still a route: the train halts short.
    pub fn route(&self, from: Hex, to: Hex, way: Way) -> Option<Vec<Hex>> {
        let search = Search::Homeward(Some(from));
        let mut costs = self.costs([to], way, search, |here| !here.enemy);
        if costs[from] == UNREACHED && way == Way::Track {
            costs = self.costs([to], way, search, |_| true);
        }
        let (mut route, mut here) = (Vec::new(), from);
        while here != to {
            let nearer = |&(next, cost, _): &(Hex, u32, u32)| {
                costs[next] != UNREACHED && costs[next] + cost == costs[here]
            };
            here = self.steps(here, way).find(nearer)?.0;
            route.push(here);
        }
        Some(route)
    }

    /// The goal that costs the fewest MP to reach, and of those the lowest. It may hold the enemy.
    pub fn nearest(&self, from: Hex, goals: impl Iterator<Item = Hex>) -> Option<Hex> {
        let costs = self.costs([from], Way::Road, Search::Outward(UNREACHED), |here| !here.enemy);
        let cost = |goal: Hex| {
            let doors = self.steps(goal, Way::Road).filter(|door| costs[door.0] != UNREACHED);
            doors.map(|(door, _, back)| costs[door] + back).fold(costs[goal], u32::min)
        };
        let (cost, goal) = goals.map(|goal| (cost(goal), goal)).min()?;
        (cost != UNREACHED).then_some(goal)
    }

    pub fn is_beside_enemy(&self, hex: Hex) -> bool {
        self.map.cells[hex].exits.iter().any(|exit| self.hexes[exit.to].enemy)
    }

    /// Why a force that has come to `here` cannot go on to `next`, at a cost of `total` in all.
    fn bar(&self, journey: Journey, here: Hex, next: Hex, total: u32, first: bool) -> Option<Halt> {
        if self.hexes[next].enemy {
            Some(Halt::Enemy)
        } else if (journey.way == Way::Track && self.hexes[next].zone)
            || (!first && self.hexes[here].zone)
        {
            Some(Halt::Zone)
        } else if first {
            None
        } else if journey.mandatory && self.is_beside_enemy(here) {
            Some(Halt::Enemy)
        } else {
            (total > journey.allowance).then_some(Halt::Allowance)
        }
    }

    /// How many hexes of its route a force covers, and what stops it short.
    pub fn follow(&self, journey: Journey, route: &[Hex]) -> (usize, Option<Halt>) {
        let (mut here, mut total) = (journey.from, 0);
        for (entered, &next) in route.iter().enumerate() {
            total += self.steps(here, journey.way).find(|it| it.0 == next).map_or(0, |it| it.1);
            if let Some(halt) = self.bar(journey, here, next, total, entered == 0) {
                return (entered, Some(halt));
            }
            here = next;
        }
        (route.len(), None)
    }

    /// Every destination at which a march with no `via` would arrive, lowest first.
    pub fn reach(&self, journey: Journey) -> Vec<Hex> {
        let mut reached: Vec<_> = self.reach_by_steps(journey).into_iter().map(|it| it.1).collect();
        reached.sort_unstable();
        reached
    }

    /// The last step of the route to each of those, after the steps that lead to it.
    pub fn reach_by_steps(&self, journey: Journey) -> Vec<(Hex, Hex)> {
        let Journey { from, way, allowance, .. } = journey;
        let most = self.steps(from, way).map(|step| step.1).fold(allowance, u32::max);
        let mut costs = self.costs([from], way, Search::Outward(most), |here| !here.enemy);
        let mut reached = Vec::new();
        // Depth first and lowest hex first, each hex is met by just the route that `route` picks.
        let mut stack = vec![(from, from, 0, true)];
        while let Some((last, here, cost, arrived)) = stack.pop() {
            if std::mem::replace(&mut costs[here], UNREACHED) == UNREACHED {
                continue;
            }
            if arrived && here != from {
                reached.push((last, here));
            }
            let below = stack.len();
            for (next, step, _) in self.steps(here, way) {
                if costs[next] == cost + step {
                    let bar = self.bar(journey, here, next, cost + step, here == from);
                    stack.push((here, next, cost + step, arrived && bar.is_none()));
                }
            }
            stack[below..].reverse();
        }
        reached
    }
}

#[derive(Clone, Copy)]
pub struct Journey {
    pub from: Hex,
    pub way: Way,
    pub allowance: u32,
    /// It ends beside any enemy, with or without a zone.
    pub mandatory: bool,
}
