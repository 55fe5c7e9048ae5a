//! Rule 3: `detach` and `merge`.

use super::board::{Board, Play};
use super::position::{Force, Step, UnitId};
use super::spelling::listed;
use super::{Event, rule};
use crate::orders::Refusal;
use smol_str::SmolStr;

impl Board<'_> {
    pub fn unit_roll(self, force: &Force) -> String {
        let units = force.units.iter().map(|unit| &self.game.card(unit.id).id);
        format!("The units of {}: {}.", force.id, listed(units))
    }

    /// Refuses units that are to leave a force, unless it has each of them and one more.
    pub fn check_leaving(self, rule: &str, force: &Force, units: &[UnitId]) -> Result<(), Refusal> {
        for (i, &unit) in units.iter().enumerate() {
            let id = &self.game.card(unit).id;
            if !force.units.iter().any(|member| member.id == unit) {
                let why = format!("{id} is not in {}.", self.name(force));
                return Err(Refusal::new(rule, why).hint(self.unit_roll(force)));
            }
            if units[..i].contains(&unit) {
                let why = format!("{id} is named twice.");
                return Err(Refusal::new(rule, why).hint("Name each unit once.").hopeless());
            }
        }
        if units.len() >= force.units.len() {
            let why = format!("That would leave {} with no unit.", self.name(force));
            return Err(Refusal::new(rule, why).hint("Keep at least one unit in the force."));
        }
        Ok(())
    }

    pub fn name_taken(self, name: &str) -> Refusal {
        let used = listed(self.names_in_use(self.position.to_move));
        Refusal::new(
            rule::TURN,
            format!("A detached force needs an unused name, and {name} is taken."),
        )
        .hint(format!("Choose any but {used}."))
    }
}

impl Play<'_> {
    /// Makes a new force of these units, in the same hex, and returns its place.
    pub fn split(&mut self, from: usize, units: &[UnitId], name: SmolStr) -> usize {
        let parent = &mut self.position.forces[from];
        let mut force = Force::new(parent.side, name, parent.at);
        force.marched = parent.marched;
        force.units.extend(parent.units.iter().copied().filter(|unit| units.contains(&unit.id)));
        parent.units.retain(|unit| !units.contains(&unit.id));
        self.position.forces.push(force);
        self.position.forces.len() - 1
    }

    pub fn detach(&mut self, from: &str, units: &[UnitId], name: &SmolStr) -> Result<(), Refusal> {
        let board = self.board();
        board.check_step(Step::Reorganize)?;
        let (index, parent) = board.mover(from)?;
        board.check_leaving(rule::TURN, parent, units)?;
        if board.name_is_used(name) {
            return Err(board.name_taken(name));
        }
        let event = Event::Detached {
            side: parent.side,
            units: units.iter().map(|&unit| self.game.card(unit).id.clone()).collect(),
            from: parent.id.clone(),
            force: name.clone(),
            at: parent.at,
        };
        self.events.push(event);
        self.split(index, units, name.clone());
        Ok(())
    }

    pub fn merge(&mut self, force: &str, into: &str) -> Result<(), Refusal> {
        let board = self.board();
        board.check_step(Step::Reorganize)?;
        let ((leaving, guest), (staying, host)) = (board.mover(force)?, board.mover(into)?);
        if leaving == staying || guest.at != host.at {
            let beside = board.movers().filter(|(i, it)| *i != leaving && it.at == guest.at);
            let why = format!(
                "{} can merge only into another force in its hex, {}.",
                board.name(guest),
                self.game.map.label(guest.at)
            );
            let hint = format!("Other forces there: {}.", listed(beside.map(|(_, it)| &it.id)));
            return Err(Refusal::new(rule::TURN, why).hint(hint));
        }
        let (side, at, force, into) = (host.side, host.at, guest.id.clone(), host.id.clone());
        self.events.push(Event::Merged { side, force, into, at });
        let units = std::mem::take(&mut self.position.forces[leaving].units);
        let host = &mut self.position.forces[staying];
        host.units.extend(units);
        host.units.sort_unstable_by_key(|unit| unit.id);
        self.remove_empty_forces();
        Ok(())
    }
}
