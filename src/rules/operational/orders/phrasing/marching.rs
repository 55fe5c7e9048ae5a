//! Sentences that order a march.

use super::{Meanings, Reader};
use crate::orders::phrasing::{Flag, Mention, Role, Unclear, Verb};
use crate::rules::Meaning;
use crate::rules::errata::Mode;
use crate::rules::operational::orders::notation::print;
use crate::rules::operational::{Action, AttackOrder, MarchOrder};
use smol_str::SmolStr;

impl Reader<'_> {
    pub(super) fn march(&mut self) -> Meanings {
        let (from, way) = self.sentence.take_route()?;
        let mut named = self.sentence.take(&[Role::Subject]);
        if let ([only], Some(from)) = (&mut named[..], &from) {
            only.at.get_or_insert_with(|| Box::new(from.clone()));
        }
        let mut candidates = Vec::new();
        for mention in named
            .iter()
            .chain(from.iter().filter(|_| named.is_empty() && !self.sentence.is_carried()))
        {
            let forces = self.cast.forces(mention)?;
            match mention.every {
                true => candidates.extend(forces.into_iter().map(|force| vec![force])),
                false => candidates.push(forces),
            }
        }
        if candidates.is_empty() && self.sentence.is_carried() {
            candidates.extend(self.carried.iter().map(|&force| vec![force]));
        }
        if candidates.is_empty() {
            return Err(Unclear::shapeless("The order does not say which force marches."));
        }
        let plan = self.plan(&way)?;
        let others = self.sentence.take(&[Role::Or]);
        let others = others.iter().map(|it| self.cast.place(it)).collect::<Result<Vec<_>, _>>()?;
        let left = self.sentence.take(&[Role::Leaving]);

        let mut meanings = Vec::new();
        for forces in candidates {
            let mut readings = Vec::new();
            for force in forces {
                if let Some(from) = &from
                    && self.cast.place(from)? != force.at
                {
                    return Err(self.cast.elsewhere(force, from));
                }
                let mut order = MarchOrder { force: force.id.clone(), ..plan.clone() };
                order.via.retain(|&hex| hex != force.at);
                for mention in &left {
                    let at = mention.at.as_ref().map_or(Ok(force.at), |at| self.cast.place(at))?;
                    let is_placed = mention.at.is_some() || left.iter().all(|it| it.at.is_none());
                    let unit = self.cast.unit(mention, Some(force)).ok().filter(|_| is_placed);
                    order
                        .drops
                        .push((unit.ok_or_else(|| Unclear::out_of_place(&mention.typed()))?.1, at));
                }
                let ends = std::iter::once(order.to).chain(others.iter().copied());
                readings.extend(ends.map(|to| Action::March(MarchOrder { to, ..order.clone() })));
                if self.sentence.verb != Some(Verb::Move)
                    && self.board.targets(force).any(|hex| hex == plan.to)
                {
                    let forces = [force.id.clone()].into_iter().collect();
                    readings.push(Action::Attack(AttackOrder {
                        target: plan.to,
                        forces,
                        staff: plan.staff,
                        advance: true,
                    }));
                }
            }
            // Nearly any march is legal, so legality would say nothing of what was meant.
            let readings: Vec<_> = readings.iter().map(|it| print(self.board.game, it)).collect();
            if readings.len() > 1 {
                return Err(Unclear::between(&readings));
            }
            meanings.push(Meaning::OneOf(readings));
        }
        Ok(meanings)
    }

    /// A march along these points, for a force that is yet to be named.
    pub(super) fn plan(&mut self, way: &[Mention]) -> Result<MarchOrder, Unclear> {
        let mut via = way.iter().map(|it| self.cast.place(it)).collect::<Result<Vec<_>, _>>()?;
        via.dedup();
        let to = via.pop().ok_or_else(|| Unclear::shapeless("The order does not say where to."))?;
        let is_held = self.board.position.occupant(to) == Some(self.side.enemy());
        if is_held && self.sentence.verb == Some(Verb::Occupy) {
            let place = self.board.game.map.word(to);
            return Err(Unclear::between(&[
                format!("march to {place}"),
                format!("attack {place}"),
            ]));
        }
        let paces =
            [(Flag::Normal, Mode::Normal), (Flag::Forced, Mode::Forced), (Flag::Rail, Mode::Rail)];
        let mode =
            paces.into_iter().find(|(flag, _)| self.sentence.flag(*flag)).map(|(_, mode)| mode);
        let staff = self.sentence.flag(Flag::Staff);
        Ok(MarchOrder {
            via,
            ..MarchOrder::plain(SmolStr::default(), to, mode.unwrap_or_default(), staff)
        })
    }
}
