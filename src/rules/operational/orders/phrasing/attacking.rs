//! Sentences that order an attack.

use super::{Meanings, Reader};
use crate::hex::flat::Hex;
use crate::orders::Refusal;
use crate::orders::phrasing::{Carry, Flag, Role, Unclear};
use crate::rules::Meaning;
use crate::rules::operational::orders::notation::print;
use crate::rules::operational::{Action, AttackOrder, Force, rule};
use smol_str::SmolStr;

/// The forces that one name could mean, or that it means all of.
struct Party<'a> {
    forces: Vec<&'a Force>,
    every: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn attack(&mut self) -> Meanings {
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
}
