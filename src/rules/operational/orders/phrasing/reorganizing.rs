//! Sentences that detach units or merge forces.

use super::{Meanings, Reader};
use crate::orders::phrasing::{Mention, Role, Unclear, Verb};
use crate::rules::Meaning;
use crate::rules::errata::Mode;
use crate::rules::operational::{Action, Force, MarchOrder, Units};
use smol_str::SmolStr;

impl<'a> Reader<'a> {
    pub(super) fn detach(&mut self) -> Meanings {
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

    pub(super) fn merge(&mut self, verb: Verb) -> Meanings {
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
