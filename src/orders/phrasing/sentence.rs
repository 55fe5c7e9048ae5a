//! One clause as a verb, its flags, and names that each have a role.

use super::tokens::{Mention, Token};
use super::vocabulary::{Break, Flag, Preposition, Verb};
use super::{Fit, Unclear};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Subject,
    Object,
    /// A destination, or a point on the way to a later one.
    To,
    /// As `To`, with no word before it, so that the first of several may be the starting point.
    Step,
    From,
    Via,
    With,
    As,
    Or,
    Leaving,
    Unloading,
    /// Who advances after an attack, and where to.
    Advancing,
}

/// Whether a sentence with no subject is about whoever the last one was about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Carry {
    #[default]
    None,
    /// "V to Custoza, attack Valeggio".
    Perhaps,
    /// "Move V to Custoza and attack Valeggio".
    Sure,
    /// "V moves to Custoza and attacks Valeggio", where "with IX" would add to V.
    Subject,
}

/// What the wording says about the sentences around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    /// The subject comes before the verb or a colon, and so may have further verbs.
    pub is_addressed: bool,
    pub is_third_person: bool,
    pub has_pronoun: bool,
    pub opens_with_pace: bool,
}

/// A game takes from it what it understands, and `finish` refuses the rest.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pub verb: Option<Verb>,
    pub carry: Carry,
    /// It follows "then".
    pub is_sequel: bool,
    /// It is about "everything else".
    pub is_about_others: bool,
    pub(super) style: Style,
    flags: Vec<Flag>,
    parts: Vec<(Role, Mention)>,
}

/// What stands between the last name and the next.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    /// A verb, or the start.
    Open,
    /// A preposition, which a name or a flag must follow.
    Owed,
    /// "at" or "on" after a name.
    Locates,
    Listed,
    Dash,
    Beside,
}

struct Reader {
    sentence: Sentence,
    role: Role,
    joint: Joint,
}

fn misshapen() -> Unclear {
    Unclear::shapeless("The parts of this line do not make one order.")
}

impl Sentence {
    pub(super) fn read(tokens: &[Token]) -> Result<Self, Unclear> {
        let mut reader =
            Reader { sentence: Self::default(), role: Role::Subject, joint: Joint::Open };
        for (at, token) in tokens.iter().enumerate() {
            reader.take(token, &tokens[at + 1..])?;
        }
        if matches!(reader.joint, Joint::Owed | Joint::Locates) {
            return Err(Unclear::shapeless("The line breaks off."));
        }
        let mut sentence = reader.sentence;
        sentence.settle()?;
        Ok(sentence)
    }

    /// Finds the subject of a command, which comes after its verb.
    fn settle(&mut self) -> Result<(), Unclear> {
        let is_command = !self.has(Role::Subject) && !self.style.has_pronoun;
        let object = self.parts.iter().find(|(role, _)| *role == Role::Object).map(|it| it.1.known);
        let could_act = object.is_some_and(|it| it.is_own || it.is_place);
        let goes_on = self.has(Role::To) || self.has(Role::Step);
        match self.verb {
            Some(Verb::Done) if !self.ends_turn() => return Err(misshapen()),
            Some(Verb::Attack) if is_command && could_act && goes_on && !self.has(Role::With) => {
                self.recast(Role::Object, Role::Subject);
            }
            Some(Verb::Attack) if self.has(Role::Object) => self.locate_by_step()?,
            // "Solferino: attack with II".
            Some(Verb::Attack)
                if matches!(&self.parts[..], [(Role::Subject, it), (Role::With, _), ..] if !it.known.is_own)
                    && !goes_on =>
            {
                self.recast(Role::Subject, Role::Object);
            }
            None if is_command => self.recast(Role::With, Role::Subject),
            Some(Verb::Attack | Verb::Scout | Verb::Detach) | None => {}
            Some(Verb::Merge | Verb::Absorb | Verb::Join)
                if is_command && !self.style.is_third_person =>
            {
                let is_alone = self.parts.len() == 1;
                if !is_alone {
                    self.recast(Role::Object, Role::Subject);
                }
            }
            Some(Verb::Build | Verb::Restore | Verb::Recall | Verb::Snipe | Verb::Unload) => {}
            Some(_)
                if is_command
                    && self.has(Role::With)
                    && object.is_none_or(|it| it.is_place)
                    && (object.is_none() || !goes_on) =>
            {
                self.recast(Role::With, Role::Subject);
            }
            Some(Verb::Occupy) if !goes_on => {}
            Some(_)
                if is_command
                    && !(self.style.is_third_person
                        && object.is_some_and(|it| it.is_place)
                        && !goes_on) =>
            {
                self.recast(Role::Object, Role::Subject);
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// "Dunne h5 attacks artillery h4".
    fn locate_by_step(&mut self) -> Result<(), Unclear> {
        let Some(at) = self.parts.iter().position(|(role, _)| *role == Role::Step) else {
            return Ok(());
        };
        let (_, place) = self.parts.remove(at);
        locate(at.checked_sub(1).and_then(|before| self.parts.get_mut(before)), place)
    }

    pub(super) fn ends_turn(&self) -> bool {
        let is_bare = self.parts.is_empty() && self.flags.is_empty() && !self.is_about_others;
        let passes = self.verb == Some(Verb::Pass) && !self.style.has_pronoun;
        is_bare && (self.verb == Some(Verb::Done) || (passes && !self.style.is_third_person))
    }

    pub(super) fn has_pace(&self) -> bool {
        self.flags.iter().any(|it| [Flag::Forced, Flag::Rail, Flag::Normal].contains(it))
    }

    pub(super) fn borrow_subject(&mut self, other: &Self) {
        let subjects = other.parts.iter().filter(|(role, _)| *role == Role::Subject);
        self.parts.splice(..0, subjects.cloned());
    }

    /// Whether it is surely about whoever the last one was about.
    pub fn is_carried(&self) -> bool {
        self.carry >= Carry::Sure
    }

    /// Whether those who attack are whoever the last sentence was about, with any that it names.
    pub fn adds_to_carried(&self) -> bool {
        self.carry == Carry::Subject && (self.style.has_pronoun || !self.has(Role::Subject))
    }

    pub fn has(&self, role: Role) -> bool {
        self.parts.iter().any(|(it, _)| *it == role)
    }

    pub fn recast(&mut self, from: Role, to: Role) {
        self.parts.iter_mut().filter(|(role, _)| *role == from).for_each(|(role, _)| *role = to);
    }

    /// Takes the names that have any of these roles, in the order of the line.
    pub fn take(&mut self, roles: &[Role]) -> Vec<Mention> {
        let taken = self.parts.extract_if(.., |(role, _)| roles.contains(role));
        taken.map(|(_, mention)| mention).collect()
    }

    /// As `take`, where there can be only one.
    pub fn take_one(&mut self, roles: &[Role]) -> Result<Option<Mention>, Unclear> {
        let mut taken = self.take(roles).into_iter();
        match (taken.next(), taken.next()) {
            (_, Some(second)) => Err(Unclear::out_of_place(&second.typed())),
            (first, None) => Ok(first),
        }
    }

    /// Takes a move's starting point, if it is given, and the points from there to its end.
    pub fn take_route(&mut self) -> Result<(Option<Mention>, Vec<Mention>), Unclear> {
        const WAY: [Role; 3] = [Role::Object, Role::Step, Role::To];
        let is_placed = |(role, it): &(Role, Mention)| *role == Role::Subject && it.known.is_place;
        let first = self.parts.iter().map(|(role, _)| *role).find(|role| WAY.contains(role));
        let names_start = first != Some(Role::To) && !self.parts.iter().any(is_placed);
        let objects = self.parts.iter().filter(|(role, _)| *role == Role::Object).count();
        let (from, mut way) = (self.take_one(&[Role::From])?, self.take(&WAY));
        let from = match from {
            None if names_start && way.len() > 1 => Some(way.remove(0)),
            from => from,
        };
        let Some(end) = way.pop() else {
            return Err(Unclear::shapeless("The order does not say where to."));
        };
        if objects > 1 || (!way.is_empty() && self.has(Role::Via)) {
            return Err(misshapen());
        }
        way.extend(self.take(&[Role::Via]));
        match from.iter().chain(&way).find(|it| !it.known.is_place) {
            Some(piece) => Err(Unclear::out_of_place(&piece.typed())),
            None if !end.known.is_place && self.verb.is_none() && first != Some(Role::To) => {
                Err(Unclear::out_of_place(&end.typed()))
            }
            None => Ok((from, way.into_iter().chain([end]).collect())),
        }
    }

    pub fn flag(&mut self, flag: Flag) -> bool {
        self.flags.extract_if(.., |it| *it == flag).count() > 0
    }

    pub fn finish(&self) -> Result<(), Unclear> {
        match (self.parts.first(), self.flags.first()) {
            (Some((_, mention)), _) => Err(Unclear::out_of_place(&mention.typed())),
            (_, Some(flag)) => Err(Unclear::out_of_place(&format!("{flag:?}").to_lowercase())),
            _ if self.is_about_others => Err(Unclear::shapeless("Name those who are to do this.")),
            _ => Ok(()),
        }
    }
}

/// Records where a thing is said to be. Only in brackets can that be another name for it.
fn locate(part: Option<&mut (Role, Mention)>, place: Mention) -> Result<(), Unclear> {
    match part {
        Some((_, it)) if it.at.is_none() && (place.known.is_place || place.in_brackets()) => {
            it.at = Some(Box::new(place));
            Ok(())
        }
        _ => Err(Unclear::out_of_place(&place.typed())),
    }
}

impl Reader {
    fn take(&mut self, token: &Token, later: &[Token]) -> Result<(), Unclear> {
        let is_owed = matches!(self.joint, Joint::Owed | Joint::Locates);
        match token {
            Token::Name(mention) => return self.name(mention.clone(), later),
            Token::Verb { verb, plain } => return self.verb(*verb, *plain),
            Token::Preposition(_) | Token::Break(_) | Token::Dash if is_owed => {
                return Err(misshapen());
            }
            Token::Preposition(preposition) => return self.preposition(*preposition, later),
            Token::Flag(flag) => {
                let is_pace = matches!(flag, Flag::Forced | Flag::Rail);
                self.sentence.style.opens_with_pace |= is_pace && self.sentence.parts.is_empty();
                self.sentence.flags.push(*flag);
                // "With staff and IX" goes on with the list, and "by rail" leads to no name.
                self.joint = match (self.sentence.parts.last(), self.joint) {
                    (None, _) => Joint::Open,
                    (Some(_), Joint::Open) => Joint::Open,
                    (Some(_), _) => Joint::Beside,
                };
            }
            Token::Break(Break::Then) if self.is_on_the_way() => {
                (self.role, self.joint) = (Role::To, Joint::Open);
            }
            Token::Break(Break::Then | Break::Stop)
                if matches!(later.first(), Some(Token::Name(_))) && !advances_next(later) =>
            {
                return Err(misshapen());
            }
            Token::Break(Break::Comma)
                if self.sentence.parts.iter().all(|(role, _)| *role == Role::From)
                    && self.sentence.verb.is_none() =>
            {
                (self.role, self.joint) = (Role::Subject, Joint::Open);
            }
            Token::Break(_) => self.joint = Joint::Listed,
            Token::Dash if self.joint == Joint::Beside => self.joint = Joint::Dash,
            Token::Colon if self.joint == Joint::Beside && self.role == Role::Subject => {
                (self.sentence.style.is_addressed, self.joint) = (true, Joint::Dash);
            }
            Token::Colon if self.role == Role::Step => return Err(misshapen()),
            Token::Dash | Token::Colon => {}
            Token::Others => self.sentence.is_about_others = true,
            // As the target of an attack it might be anything.
            Token::Pronoun
                if self.sentence.verb == Some(Verb::Attack) && self.role != Role::With =>
            {
                return Err(Unclear::shapeless("It is not clear what is to be attacked."));
            }
            Token::Pronoun => (self.sentence.style.has_pronoun, self.joint) = (true, Joint::Open),
        }
        Ok(())
    }

    fn is_on_the_way(&self) -> bool {
        matches!(self.role, Role::To | Role::Step)
            && matches!(self.sentence.verb, None | Some(Verb::Move | Verb::Advance))
    }

    fn verb(&mut self, verb: Verb, plain: bool) -> Result<(), Unclear> {
        let sentence = &mut self.sentence;
        self.role = match (sentence.verb, verb) {
            (Some(Verb::Attack), Verb::Advance | Verb::Occupy) => {
                sentence.flags.push(Flag::Advance);
                Role::Advancing
            }
            (_, Verb::Unload) if sentence.has(Role::To) || sentence.has(Role::Step) => {
                Role::Unloading
            }
            (Some(_), _) => return Err(misshapen()),
            (None, _) => {
                if sentence.flags.contains(&Flag::Standing) {
                    sentence.recast(Role::To, Role::Subject);
                }
                sentence.locate_by_step()?;
                sentence.verb = Some(verb);
                sentence.style.is_addressed |= sentence.has(Role::Subject);
                sentence.style.is_third_person = !plain;
                Role::Object
            }
        };
        self.joint = Joint::Open;
        Ok(())
    }

    fn preposition(&mut self, preposition: Preposition, later: &[Token]) -> Result<(), Unclear> {
        let attacks = self.sentence.verb == Some(Verb::Attack);
        let is_listed = self.joint == Joint::Listed;
        let role = match preposition {
            Preposition::At | Preposition::On if self.joint == Joint::Beside => {
                if !self.aims(preposition, later) {
                    self.joint = Joint::Locates;
                    return Ok(());
                }
                Role::To
            }
            Preposition::To | Preposition::At | Preposition::On => match self.role {
                kept @ (Role::Advancing | Role::Unloading) => kept,
                // "To Custoza and to Verona" need not be one way.
                Role::To if is_listed && self.is_on_the_way() => return Err(misshapen()),
                _ => Role::To,
            },
            Preposition::Versus if attacks => Role::To,
            Preposition::Versus if self.sentence.verb.is_none() => {
                return self.verb(Verb::Attack, true);
            }
            Preposition::Versus
                if matches!(self.sentence.verb, Some(Verb::Snipe | Verb::Recall)) =>
            {
                Role::To
            }
            Preposition::Versus => return Err(misshapen()),
            Preposition::From => Role::From,
            Preposition::With => Role::With,
            Preposition::By if attacks => Role::With,
            Preposition::Via | Preposition::By => Role::Via,
            Preposition::As => Role::As,
            Preposition::Or => Role::Or,
            Preposition::Leaving => match later.first() {
                Some(Token::Name(it)) if it.known.is_place && !self.sentence.has(Role::To) => {
                    Role::From
                }
                _ => Role::Leaving,
            },
        };
        let leads_to_flag = matches!(later.first(), Some(Token::Flag(_)));
        if !leads_to_flag || (role == Role::With && attacks) {
            self.role = role;
        }
        self.joint = Joint::Owed;
        Ok(())
    }

    /// Whether "at" or "on" leads from a piece to its goal, as in "fire h5 at h4" and "march V on Goito".
    fn aims(&self, preposition: Preposition, later: &[Token]) -> bool {
        let sentence = &self.sentence;
        let Some((role, last)) = sentence.parts.last() else { return false };
        let has_goal = sentence.has(Role::To)
            || later
                .iter()
                .any(|it| matches!(it, Token::Preposition(Preposition::To | Preposition::Versus)));
        let is_exact = last.known.is_own && last.known.fit < Fit::Described;
        let is_on = preposition == Preposition::On;
        let aims = match (sentence.verb, role) {
            (Some(Verb::Attack), Role::Object) => !sentence.has(Role::Subject),
            (Some(Verb::Attack), Role::With | Role::From) => {
                !sentence.has(Role::Object) && (is_on || last.known.is_place)
            }
            (Some(Verb::Move | Verb::Advance), Role::Object) => {
                later.iter().filter(|it| matches!(it, Token::Name(_))).count() == 1
            }
            _ => false,
        };
        aims && is_exact && !has_goal
    }

    fn name(&mut self, mention: Mention, later: &[Token]) -> Result<(), Unclear> {
        let parts = &mut self.sentence.parts;
        let is_id = |it: &Mention| it.known.fit == Fit::Id && !it.known.is_place;
        let after_id = parts.last().is_some_and(|(_, last)| is_id(last));
        let joint = std::mem::replace(&mut self.joint, Joint::Beside);
        let is_begun = parts.last().is_some_and(|(role, _)| *role == self.role);
        self.role = match (joint, self.role) {
            (Joint::Beside, _)
                if parts.last().is_some_and(|(_, last)| last.typed() == mention.typed()) =>
            {
                return Err(Unclear::out_of_place(&mention.typed()));
            }
            (Joint::Locates, _) => return locate(parts.last_mut(), mention),
            (Joint::Beside, _) if mention.in_brackets() => {
                return locate(parts.last_mut(), mention);
            }
            (Joint::Listed, _)
                if advances_next(later) && self.sentence.verb == Some(Verb::Attack) =>
            {
                Role::Advancing
            }
            (Joint::Open | Joint::Owed, role) => role,
            (Joint::Listed, Role::To)
                if !matches!(self.sentence.verb, Some(Verb::Build | Verb::Restore)) =>
            {
                return Err(Unclear::out_of_place(&mention.typed()));
            }
            (Joint::Listed, Role::Step | Role::As | Role::Or) => {
                return Err(Unclear::out_of_place(&mention.typed()));
            }
            (Joint::Listed, role) | (_, role @ (Role::Via | Role::Unloading)) => role,
            (Joint::Beside, role) if !is_begun => role,
            (Joint::Beside, role @ (Role::Subject | Role::Object | Role::With))
                if after_id && is_id(&mention) =>
            {
                role
            }
            (Joint::Dash, Role::To | Role::From)
            | (_, Role::Subject | Role::Object | Role::Step) => Role::Step,
            (Joint::Beside, _) => return locate(parts.last_mut(), mention),
            (Joint::Dash, _) => return Err(Unclear::out_of_place(&mention.typed())),
        };
        parts.push((self.role, mention));
        Ok(())
    }
}

/// Whether the verb "advance" comes next, or after one name.
fn advances_next(tokens: &[Token]) -> bool {
    let after_name = tokens.iter().find(|token| !matches!(token, Token::Name(_)));
    matches!(after_name, Some(Token::Verb { verb: Verb::Advance, .. }))
}
