//! What a person's sentence means in strict orders.

mod attacking;
mod marching;
mod reorganizing;

use super::names::Cast;
use super::notation::print;
use crate::orders::phrasing::{
    Clause, Flag, Mention, Role, Sentence, Terms, Unclear, Verb, clauses,
};
use crate::rules::errata::Side;
use crate::rules::operational::{Action, Board, Defence, Force, Operational, Order, Position};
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

    fn scout(&mut self) -> Meanings {
        self.sentence.flag(Flag::Staff);
        let places = self.sentence.take(&[Role::Object, Role::To]);
        if places.is_empty() {
            return Err(Unclear::shapeless("The order does not say which place to scout."));
        }
        places.iter().map(|it| Ok(self.only(&Action::Scout(self.cast.place(it)?)))).collect()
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
}
