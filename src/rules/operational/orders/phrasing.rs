//! What a person's sentence means in strict orders.

use super::names::Cast;
use super::notation::print;
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::orders::phrasing::{
    Carry, Clause, Flag, Mention, Role, Sentence, Terms, Unclear, Verb, clauses,
};
use crate::rules::errata::{Mode, Side};
use crate::rules::operational::{
    Action, AttackOrder, Board, Defence, Force, MarchOrder, Operational, Order, Position, Units,
    rule,
};
use crate::rules::{Deed, Meaning, Phrasing, Seat};
use smol_str::SmolStr;

type Meanings = Result<Vec<Meaning<SmolStr>>, Unclear>;

impl Phrasing for Operational {
    type Actor = SmolStr;

    fn clauses(&self, position: &Position, seat: Seat, text: &str) -> Result<Vec<Clause>, Unclear> {
        clauses(&Terms::of_order(text)?, 0, None, &Cast::new(self.board(position), seat.into()))
    }

    fn meanings(
        &self,
        position: &Position,
        seat: Seat,
        sentence: Sentence,
        carried: &[SmolStr],
    ) -> Meanings {
        let (board, side) = (self.board(position), seat.into());
        let carried =
            carried.iter().filter_map(|id| position.forces_of(side).find(|it| it.id == *id));
        let cast = Cast::new(board, side);
        let mut reader = Reader { board, side, cast, sentence, carried: carried.collect() };
        let meanings = reader.read()?;
        reader.sentence.finish().map(|()| meanings)
    }

    fn deed(order: &Order) -> Deed<SmolStr> {
        match &order.action {
            Action::March(march) => Deed::Moves(march.force.clone()),
            Action::Attack(attack) => Deed::Attacks(attack.forces.to_vec()),
            Action::Detach { name: force, .. } | Action::Merge { into: force, .. } => {
                Deed::Forms(force.clone())
            }
            Action::Scout(_) | Action::Standing { .. } | Action::Done => Deed::Other,
        }
    }

    fn goes_before(order: &Order, earlier: &Order) -> bool {
        let involves = |id: &SmolStr| match &earlier.action {
            Action::March(march) => march.force == *id,
            Action::Attack(attack) => attack.forces.contains(id),
            Action::Scout(_) | Action::Standing { .. } => false,
            _ => true,
        };
        match (&order.action, &earlier.action) {
            (Action::March(march), Action::Attack(attack)) => {
                !involves(&march.force) && march.to != attack.target
            }
            (Action::March(_), Action::Standing { .. }) => true,
            (Action::Scout(_), Action::Attack(_) | Action::Standing { .. }) => true,
            (Action::Detach { from, .. }, _) => !involves(from),
            (Action::Merge { force, into }, _) => !involves(force) && !involves(into),
            _ => false,
        }
    }
}

struct Reader<'a> {
    board: Board<'a>,
    side: Side,
    cast: Cast<'a>,
    sentence: Sentence,
    /// The subjects of the sentence before.
    carried: Vec<&'a Force>,
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Meanings {
        let is_standing = self.sentence.flag(Flag::Standing);
        match self.sentence.verb {
            Some(Verb::Delay) => self.standing(Defence::Delay),
            Some(Verb::Hold) if is_standing => self.standing(Defence::Hold),
            Some(Verb::Stand) if is_standing => self.standing(Defence::Stand),
            _ if is_standing => {
                Err(Unclear::shapeless("A standing order is stand, hold or delay."))
            }
            None | Some(Verb::Move | Verb::Advance | Verb::Occupy) => self.march(),
            Some(Verb::Attack) => self.attack(),
            Some(Verb::Scout) => self.scout(),
            Some(Verb::Hold | Verb::Stand | Verb::Stay | Verb::Pass) => self.stay(),
            Some(Verb::Detach) => self.detach(),
            Some(verb @ (Verb::Merge | Verb::Absorb | Verb::Join)) => self.merge(verb),
            Some(_) => Err(Unclear::shapeless("This is not an order in this game.")),
        }
    }

    fn only(&self, action: &Action) -> Meaning<SmolStr> {
        Meaning::OneOf(vec![print(self.board.game, action)])
    }

    fn all_of(&self, mentions: &[Mention]) -> Result<Vec<&'a Force>, Unclear> {
        let forces = mentions.iter().map(|mention| self.cast.chosen(mention));
        Ok(forces.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Those whom the sentence names or takes over from the last one.
    fn subjects(&mut self) -> Result<Vec<&'a Force>, Unclear> {
        let named = self.sentence.take(&[Role::Subject]);
        match self.all_of(&named)? {
            none if none.is_empty() && self.sentence.is_carried() => Ok(self.carried.clone()),
            forces => Ok(forces),
        }
    }

    fn march(&mut self) -> Meanings {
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
    fn plan(&mut self, way: &[Mention]) -> Result<MarchOrder, Unclear> {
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

    fn scout(&mut self) -> Meanings {
        self.sentence.flag(Flag::Staff);
        let places = self.sentence.take(&[Role::Object, Role::To]);
        if places.is_empty() {
            return Err(Unclear::shapeless("The order does not say which place to scout."));
        }
        places.iter().map(|it| Ok(self.only(&Action::Scout(self.cast.place(it)?)))).collect()
    }

    fn attack(&mut self) -> Meanings {
        let (board, enemy) = (self.board, self.side.enemy());
        let targets = match self.sentence.take_one(&[Role::Object, Role::To, Role::Step])? {
            Some(target) => self.cast.hexes(&target, enemy)?,
            None => {
                let all =
                    board.position.forces_of(self.side).flat_map(|force| board.targets(force));
                all.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
            }
        };
        let (mut parties, mut advancer) = (self.attackers()?, None);
        let mut advances_into = None;
        for mention in self.sentence.take(&[Role::Advancing]) {
            match mention.known.is_own {
                true => advancer = self.cast.chosen(&mention)?.pop(),
                false => advances_into = Some((self.cast.hexes(&mention, enemy)?, mention)),
            }
        }
        let (staff, advance) = (self.sentence.flag(Flag::Staff), self.sentence.flag(Flag::Advance));
        if self.sentence.flag(Flag::Alone) && parties.len() > 1 {
            parties.clear();
        }

        let mut readings = Vec::new();
        for &target in &targets {
            if let Some((hexes, mention)) = &advances_into
                && !hexes.contains(&target)
            {
                return Err(Unclear::out_of_place(&mention.typed()));
            }
            for mut forces in self.line_ups(&parties, target, targets.len() == 1) {
                let is_unordered = parties.iter().any(|party| party.every) && forces.len() > 1;
                match advancer.map(|it| forces.iter().position(|id| *id == it.id)) {
                    Some(Some(at)) => forces[..=at].rotate_right(1),
                    Some(None) => continue,
                    None if advance && is_unordered => {
                        return Err(Unclear::shapeless(
                            "The order does not say which force advances.",
                        ));
                    }
                    None => {}
                }
                let order = AttackOrder { target, forces: forces.into(), staff, advance };
                readings.push(print(board.game, &Action::Attack(order)));
            }
        }
        if readings.is_empty() {
            let refusal = Refusal::new(rule::BATTLE, "None of your forces can make this attack.");
            return Err(Unclear::Shapeless(
                refusal.hint("A force must be next to the enemy that it attacks."),
            ));
        }
        Ok(vec![Meaning::OneOf(readings)])
    }

    /// Who the sentence says will attack. With nobody named, it is some of the whole army.
    fn attackers(&mut self) -> Result<Vec<Party<'a>>, Unclear> {
        let adds = self.sentence.adds_to_carried();
        let (named, from) =
            (self.sentence.take(&[Role::Subject, Role::With]), self.sentence.take(&[Role::From]));
        let carries = match self.sentence.carry {
            Carry::Subject => adds,
            Carry::Sure => named.is_empty() && from.is_empty(),
            Carry::Perhaps | Carry::None => false,
        };
        let carried = self.carried.iter().filter(|_| carries);
        let mut parties: Vec<_> =
            carried.map(|&it| Party { forces: vec![it], every: false }).collect();
        let is_unnamed = parties.is_empty() && named.is_empty();
        for mention in if is_unnamed { &from } else { &named } {
            parties.push(Party { forces: self.cast.forces(mention)?, every: mention.every });
        }
        if let Some(first) = from.first() {
            let hexes = from.iter().map(|it| self.cast.place(it)).collect::<Result<Vec<_>, _>>()?;
            for party in &mut parties {
                let stray = party.forces[0];
                party.forces.retain(|force| hexes.contains(&force.at));
                if party.forces.is_empty() {
                    return Err(self.cast.elsewhere(stray, first));
                }
            }
            let is_used =
                |hex: &Hex| parties.iter().flat_map(|it| &it.forces).any(|it| it.at == *hex);
            if let Some(at) = hexes.iter().position(|hex| !is_used(hex)) {
                return Err(Unclear::out_of_place(&from[at].typed()));
            }
        }
        if parties.is_empty() {
            let forces = self.board.position.forces_of(self.side).collect();
            parties.push(Party { forces, every: false });
        }
        Ok(parties)
    }

    /// The lists of forces that these parties could send against a hex.
    fn line_ups(&self, parties: &[Party<'a>], target: Hex, is_named: bool) -> Vec<Vec<SmolStr>> {
        let mut line_ups = vec![Vec::new(); usize::from(!parties.is_empty())];
        for party in parties {
            // A force that is plainly meant is kept, so that the rules can say why it cannot attack.
            let is_meant = is_named && party.forces.len() == 1;
            let is_able = |force: &&&'a Force| {
                is_meant || self.board.attackable(force).any(|it| it == target)
            };
            let able: Vec<_> =
                party.forces.iter().filter(is_able).map(|it| it.id.clone()).collect();
            let singly =
                able.iter().filter(|_| !party.every || able.len() == 1).map(|id| vec![id.clone()]);
            let choices: Vec<_> = singly.chain((able.len() > 1).then(|| able.clone())).collect();
            let longer = line_ups.iter().take(20).flat_map(|old: &Vec<SmolStr>| {
                let new = |ids: &Vec<SmolStr>| {
                    ids.iter().filter(|id| !old.contains(id)).cloned().collect()
                };
                choices.iter().map(move |ids| [old.clone(), new(ids)].concat())
            });
            line_ups = longer.collect();
        }
        line_ups
    }

    fn stay(&mut self) -> Meanings {
        if std::mem::take(&mut self.sentence.is_about_others) && !self.sentence.has(Role::Subject) {
            return Ok(Vec::new());
        }
        let (forces, is_placed) = self.holders()?;
        if forces.is_empty() {
            return Err(Unclear::shapeless("The order does not say who holds."));
        }
        Ok(vec![Meaning::Stay {
            actors: forces.iter().map(|it| it.id.clone()).collect(),
            is_placed,
        }])
    }

    /// Who is to defend, and whether the sentence says where they are.
    fn holders(&mut self) -> Result<(Vec<&'a Force>, bool), Unclear> {
        let mut named = self.sentence.take(&[Role::Subject]);
        let mut place = self.sentence.take_one(&[Role::Object, Role::To, Role::Step])?;
        if named.is_empty() && !self.sentence.is_carried() {
            named.extend(place.take());
        }
        // All who are in a place hold it.
        named.iter_mut().for_each(|it| it.every |= it.known.is_place);
        let is_placed =
            place.is_some() || named.iter().any(|it| it.known.is_place || it.at.is_some());
        let forces = match self.all_of(&named)? {
            none if none.is_empty() && self.sentence.is_carried() => self.carried.clone(),
            forces => forces,
        };
        if let Some(place) = &place {
            if !place.known.is_place {
                return Err(Unclear::out_of_place(&place.typed()));
            }
            let hex = self.cast.place(place)?;
            if let Some(force) = forces.iter().find(|force| force.at != hex) {
                return Err(self.cast.elsewhere(force, place));
            }
        }
        Ok((forces, is_placed))
    }

    fn standing(&mut self, defence: Defence) -> Meanings {
        let forces: Vec<_> = self.holders()?.0.iter().map(|it| it.id.clone()).collect();
        if forces.is_empty() {
            return Err(Unclear::shapeless("The order does not say which forces it is for."));
        }
        let is_for_all =
            forces.len() > 1 && forces.len() == self.board.position.forces_of(self.side).count();
        let forces = if is_for_all { Vec::new() } else { forces };
        Ok(vec![self.only(&Action::Standing { defence, forces })])
    }

    fn detach(&mut self) -> Meanings {
        let sentence = &mut self.sentence;
        if sentence.has(Role::Object) {
            sentence.recast(Role::Subject, Role::From);
        }
        let (named, parent) =
            (sentence.take(&[Role::Subject, Role::Object]), sentence.take_one(&[Role::From])?);
        let name = sentence.take_one(&[Role::As])?.map(|it| it.typed().into());
        let parent =
            parent.map(|it| self.cast.chosen(&it)).transpose()?.and_then(|mut it| it.pop());
        let (detach, name) = self.detachment(&named, parent, name)?;
        let mut meanings = vec![detach];
        if self.sentence.has(Role::To) {
            let (_, way) = self.sentence.take_route()?;
            if let Some(force) = way.iter().find(|it| !it.known.is_place) {
                return Err(Unclear::out_of_place(&force.typed()));
            }
            let march = MarchOrder { force: name, ..self.plan(&way)? };
            meanings.push(self.only(&Action::March(march)));
        }
        Ok(meanings)
    }

    /// The order that detaches these units, and the new force's name.
    fn detachment(
        &self,
        named: &[Mention],
        mut parent: Option<&'a Force>,
        name: Option<SmolStr>,
    ) -> Result<(Meaning<SmolStr>, SmolStr), Unclear> {
        let mut units = Units::new();
        for mention in named {
            let (force, unit) = self.cast.unit(mention, parent)?;
            if let Some(at) = &mention.at
                && self.cast.place(at)? != force.at
            {
                return Err(self.cast.elsewhere(force, at));
            }
            parent = Some(force);
            units.push(unit);
        }
        let (Some(parent), Some(&first)) = (parent, units.first()) else {
            return Err(Unclear::shapeless("The order does not say which units to detach."));
        };
        let name = name.unwrap_or_else(|| self.board.name_after(&self.board.game.card(first).id));
        Ok((
            self.only(&Action::Detach { from: parent.id.clone(), units, name: name.clone() }),
            name,
        ))
    }

    fn merge(&mut self, verb: Verb) -> Meanings {
        let other = self.sentence.take(&[Role::Object, Role::To, Role::With, Role::As]);
        let parent = self.sentence.take_one(&[Role::From])?;
        let (guests, hosts) = match verb {
            Verb::Absorb => (other, self.subjects()?),
            _ => (self.sentence.take(&[Role::Subject]), self.all_of(&other)?),
        };
        let [host] = hosts[..] else {
            let ids: Vec<_> = self.all_of(&guests)?.iter().map(|it| &it.id).collect();
            return Err(match ids[..] {
                [a, b] if hosts.is_empty() => Unclear::between(&[
                    format!("merge {a} into {b}"),
                    format!("merge {b} into {a}"),
                ]),
                _ => Unclear::shapeless("The order does not say into which force."),
            });
        };
        let merge = |force: SmolStr| Action::Merge { force, into: host.id.clone() };
        let (mut meanings, mut forces) = (Vec::new(), Vec::new());
        for guest in &guests {
            match self.cast.chosen(guest) {
                Ok(whole) if parent.is_none() => forces.extend(whole),
                Err(unclear) if self.cast.unit(guest, None).is_err() => return Err(unclear),
                _ => {
                    let parent = parent.as_ref().map(|it| self.cast.chosen(it)).transpose()?;
                    let parent = parent.and_then(|mut it| it.pop());
                    let (detach, name) =
                        self.detachment(std::slice::from_ref(guest), parent, None)?;
                    meanings.extend([detach, self.only(&merge(name))]);
                }
            }
        }
        if guests.is_empty() && self.sentence.is_carried() {
            forces = self.carried.clone();
        }
        for force in forces.into_iter().filter(|force| force.id != host.id) {
            meanings.push(self.only(&match verb {
                Verb::Join if force.at != host.at => {
                    Action::March(MarchOrder::plain(force.id.clone(), host.at, Mode::Normal, false))
                }
                _ => merge(force.id.clone()),
            }));
        }
        if meanings.is_empty() {
            return Err(Unclear::shapeless("The order does not say which force to merge."));
        }
        Ok(meanings)
    }
}

/// The forces that one name could mean, or that it means all of.
struct Party<'a> {
    forces: Vec<&'a Force>,
    every: bool,
}
