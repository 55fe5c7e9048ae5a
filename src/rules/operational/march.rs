//! Rule 5: the March table and what each result does.

use super::board::{Board, Group, Play};
use super::events::{Dropped, March, Reason, Roll};
use super::order::{MarchOrder, Units};
use super::position::{Force, Step};
use super::routes::{Field, Journey, Way};
use super::scenario::Arm;
use super::spelling::listed;
use super::{Event, rule};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::rules::errata::{self, MarchResult, Mode};

impl Board<'_> {
    pub fn can_march(self, force: &Force) -> bool {
        self.position.step <= Step::March
            && !force.marched
            && !self.game.map.cells[force.at].exits.is_empty()
    }

    pub fn can_entrain(self, force: &Force) -> bool {
        !self.game.map.cells[force.at].track.is_empty() && force.cf() <= self.position.rail
    }

    /// How the force would travel if the march went as ordered.
    pub fn journey(self, force: &Force, mode: Mode) -> Journey {
        let numbers = &self.game.house.march;
        let speeds = force.units.iter().map(|unit| match self.game.card(unit.id).arm {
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
    fn plan(self, order: &MarchOrder, field: &Field<'_>) -> Result<(usize, Vec<Hex>), Refusal> {
        self.check_step(Step::March)?;
        let (index, force) = self.mover(&order.force)?;
        if force.marched {
            let fresh = self.movers().filter(|(_, it)| self.can_march(it)).map(|(_, it)| &it.id);
            let why = format!("{} has already marched this turn.", self.name(force));
            let hint = format!("Forces that can still march: {}.", listed(fresh));
            return Err(Refusal::new(rule::MARCH, why).hint(hint));
        }
        self.check_staff(order.staff)?;
        let route = self.route(force, order, field)?;
        if order.mode == Mode::Rail && force.cf() > self.position.rail {
            let (name, cf, left) = (self.name(force), force.cf(), self.position.rail);
            let why =
                format!("{name} has {cf} CF, and the railways can carry {left} more this turn.");
            let hint = "Leave out \"rail\" to go by road.";
            return Err(Refusal::new(rule::MARCH, why).hint(hint));
        }
        let dropped: Units = order.drops.iter().map(|&(unit, _)| unit).collect();
        self.check_leaving(rule::MARCH, force, &dropped)?;
        let astray = order.drops.iter().find(|(_, at)| *at != force.at && !route.contains(at));
        if let Some(&(_, at)) = astray {
            let map = &self.game.map;
            let why = format!("{} is not on the route of {}.", map.label(at), self.name(force));
            let hexes = listed(route.iter().take(12).map(|&hex| map.word(hex)));
            let hint = format!("Add \"via {}\", or drop on the way by {hexes}.", map.word(at));
            return Err(Refusal::new(rule::MARCH, why).hint(hint));
        }
        Ok((index, route))
    }

    fn route(
        self,
        force: &Force,
        order: &MarchOrder,
        field: &Field<'_>,
    ) -> Result<Vec<Hex>, Refusal> {
        let map = &self.game.map;
        let refuse = |why: String, hint: &str| Refusal::new(rule::MARCH, why).hint(hint);
        if let Some(&hex) = order.via.iter().find(|&&hex| field.hexes[hex].enemy) {
            let why = format!("The enemy holds {}, so no route leads through it.", map.label(hex));
            return Err(refuse(why, "Make it the destination, to march up to it."));
        }
        let way = self.journey(force, order.mode).way;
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
            let why = format!("{} is already at {}.", self.name(force), map.label(force.at));
            return Err(refuse(why, "A force that is to stay needs no order.").hopeless());
        }
        Ok(route)
    }
}

impl Play<'_> {
    pub fn march(&mut self, order: &MarchOrder) -> Result<(), Refusal> {
        let side = self.position.to_move;
        let field = Field::new(&self.game.map, self.position, side);
        let (index, route) = self.board().plan(order, &field)?;
        self.position.step = Step::March;
        self.position.staff -= u32::from(order.staff);
        self.position.forces[index].marched = true;

        let mut march = self.throw_march(index, order);
        match march.result {
            MarchResult::NoMove => {}
            MarchResult::FallBack | MarchResult::Impetuous => {
                self.stray(index, &field, &mut march);
            }
            _ => self.march_as_ordered(index, order, &field, &route, &mut march),
        }
        let path = march.path.clone();
        self.events.push(Event::March(march));
        self.enter(side, &path[1..]);
        Ok(())
    }

    /// Throws the die, for a march that has not yet left its hex.
    fn throw_march(&mut self, index: usize, order: &MarchOrder) -> March {
        let Force { side, at, ref id, ref units, .. } = self.position.forces[index];
        let MarchOrder { mode, staff, to, .. } = *order;
        let size = units.len() as u32;
        let modifiers = [
            (if staff { errata::STAFF_BONUS } else { 0 }, Reason::Staff),
            (errata::size_modifier(size), Reason::Units),
        ];
        let roll = Roll::throw(self.luck, &modifiers, format_args!("march of {} {id}", side.id()));
        let result = match (&roll, mode) {
            (Some(roll), _) => errata::march(mode, roll.die, size, staff),
            (None, Mode::Normal) => MarchResult::March,
            (None, Mode::Forced) => MarchResult::Forced,
            (None, Mode::Rail) => MarchResult::Rail,
        };
        let drop = |&(unit, at)| Dropped { unit: self.game.card(unit).id.clone(), at, force: None };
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
        }
    }

    /// A mandatory move.
    fn stray(&mut self, index: usize, field: &Field<'_>, march: &mut March) {
        let board = self.board();
        let force = &board.position.forces[index];
        let impetuous = march.result == MarchResult::Impetuous;
        march.toward = if impetuous {
            field.nearest(force.at, board.occupied(force.side.enemy()))
        } else {
            field.nearest(force.at, board.bases(force.side))
        };
        let goal = march.toward.filter(|goal| !(impetuous && goal.touches(force.at)));
        let route = goal.and_then(|goal| field.route(force.at, goal, Way::Road));
        let journey = Journey { mandatory: true, ..board.journey(force, Mode::Normal) };
        self.travel(index, field, journey, &route.unwrap_or_default(), march);
    }

    fn march_as_ordered(
        &mut self,
        index: usize,
        order: &MarchOrder,
        field: &Field<'_>,
        route: &[Hex],
        march: &mut March,
    ) {
        march.demoralized =
            march.result == MarchResult::Congestion && march.units > errata::MOST_UNCONGESTED;
        let mode = if march.demoralized { Mode::Normal } else { order.mode };
        let cf = self.position.forces[index].cf();
        match mode {
            Mode::Normal => {}
            Mode::Rail => self.position.rail -= cf,
            Mode::Forced => {
                march.forced_cf = Some(cf);
                march.losses = self.lose(&[index], errata::loss(cf, errata::ATTRITION), |_| true);
            }
        }
        let journey = self.board().journey(&self.position.forces[index], mode);
        self.travel(index, field, journey, route, march);

        let mut column = Group::from_slice(&[index]);
        for (&(unit, at), dropped) in order.drops.iter().zip(&mut march.drops) {
            // The forced march's loss may have taken the unit, or the last of the others.
            let units = &self.position.forces[index].units;
            if march.path.contains(&at) && units.len() > 1 && units.iter().any(|it| it.id == unit) {
                let name = self.board().name_after(&dropped.unit);
                dropped.force = Some(name.clone());
                let left_behind = self.split(index, &[unit], name);
                self.position.forces[left_behind].at = at;
                column.push(left_behind);
            }
        }
        if march.demoralized {
            self.demoralize(&column);
        }
    }

    fn travel(
        &mut self,
        index: usize,
        field: &Field<'_>,
        journey: Journey,
        route: &[Hex],
        march: &mut March,
    ) {
        let (entered, halt) = field.follow(journey, route);
        march.path.extend(&route[..entered]);
        (march.halt, march.allowance) = (halt, journey.allowance);
        self.position.forces[index].at = march.path[entered];
    }
}
