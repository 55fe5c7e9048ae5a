//! Parts a line into clauses, each of which is one order or one order for several pieces.

use super::Unclear;
use super::sentence::{Carry, Role, Sentence};
use super::terms::Terms;
use super::tokens::{Names, Token, tokens};
use super::vocabulary::{Break, Flag, Preposition, Verb};
use crate::orders::Refusal;

pub enum Clause {
    /// Strict orders of which one is meant, if it alone is legal. Which are legal may be a secret.
    OneOf(Vec<String>),
    Sentence(Sentence),
    Done,
}

/// The tokens between two breaks.
#[derive(Clone, Default)]
struct Piece {
    /// The breaks before it, as in ", and then".
    breaks: Vec<Break>,
    tokens: Vec<Token>,
}

impl Piece {
    fn strength(&self) -> Option<Break> {
        self.breaks.iter().copied().max()
    }

    fn verb(&self) -> Option<Verb> {
        self.tokens.iter().find_map(|token| match token {
            Token::Verb { verb, .. } => Some(*verb),
            Token::Preposition(Preposition::Versus) => Some(Verb::Attack),
            _ => None,
        })
    }

    fn has(&self, wanted: Preposition) -> bool {
        self.tokens.iter().any(|it| matches!(it, Token::Preposition(found) if *found == wanted))
    }

    fn opens_with_name(&self) -> bool {
        matches!(self.tokens.first(), Some(Token::Name(_)))
    }

    /// How many things it names, leaving aside where they are said to be.
    fn things(&self) -> usize {
        use Preposition::{As, At, From, On};
        let is_aside = |at: usize| match at.checked_sub(1).map(|before| &self.tokens[before]) {
            Some(Token::Preposition(As | At | From | On)) => true,
            Some(_) => matches!(&self.tokens[at], Token::Name(it) if it.in_brackets()),
            None => false,
        };
        let is_name = |at: &usize| matches!(self.tokens[*at], Token::Name(_));
        (0..self.tokens.len()).filter(is_name).filter(|&at| !is_aside(at)).count()
    }

    fn goes_somewhere(&self) -> bool {
        let linked =
            self.has(Preposition::To) || self.tokens.iter().any(|it| matches!(it, Token::Dash));
        let moves = self.verb().is_some_and(|it| matches!(it, Verb::Move | Verb::Advance));
        (self.things() > 1 && (moves || (linked && self.verb().is_none())))
            || (moves && self.has(Preposition::To) && self.things() > 0)
    }

    /// Whether it is an order, rather than more of the one before it or the first names of the next.
    fn is_order(&self, before: Option<&Piece>) -> bool {
        let after = |verb: Verb| before.is_some_and(|before| before.verb() == Some(verb));
        let is_own = matches!(self.tokens.first(), Some(Token::Name(it)) if it.known.is_own);
        match self.verb() {
            Some(Verb::Advance | Verb::Occupy) if after(Verb::Attack) => self.things() > 1,
            Some(Verb::Unload) => !before.is_some_and(Piece::goes_somewhere),
            Some(_) => true,
            None if self.opens_with_name() && before.is_some_and(Piece::awaits_more_names) => false,
            None if !is_own && before.is_some_and(|it| it.has(Preposition::Via)) => false,
            None => {
                let paced =
                    matches!(self.tokens.first(), Some(Token::Flag(Flag::Forced | Flag::Rail)));
                let carried =
                    paced && self.has(Preposition::To) && before.is_none_or(Piece::is_whole);
                carried
                    || ((self.opens_with_name() || paced) && self.things() > 1)
                    || (self.has(Preposition::From) && self.has(Preposition::To))
                    || (before.is_none()
                        && self.has(Preposition::With)
                        && self.has(Preposition::To))
            }
        }
    }

    /// As "march V" does, before "and VII to Custoza".
    fn awaits_more_names(&self) -> bool {
        let opens = |verb| matches!(verb, Verb::Move | Verb::Advance | Verb::Merge);
        self.verb().is_some_and(opens)
            && !self.opens_with_name()
            && self.things() == 1
            && !self.has(Preposition::To)
    }

    fn is_whole(&self) -> bool {
        self.things() > 1 || self.verb() == Some(Verb::Detach)
    }

    /// One piece of the writer's, and nothing more.
    fn is_actor(&self) -> bool {
        let plain = |token: &Token| matches!(token, Token::Name(_) | Token::Preposition(_));
        let is_own = matches!(self.tokens.first(), Some(Token::Name(it)) if it.known.is_own);
        (is_own && self.things() == 1 && self.tokens.iter().all(plain))
            || matches!(self.tokens[..], [Token::Pronoun])
    }
}

fn pieces(tokens: Vec<Token>) -> Vec<Piece> {
    let (mut pieces, mut piece) = (Vec::new(), Piece::default());
    for token in tokens {
        let mut parted = None;
        let attacks =
            matches!(token, Token::Preposition(Preposition::Versus)) && piece.goes_somewhere();
        let token = if attacks { Token::Verb { verb: Verb::Attack, plain: false } } else { token };
        match token {
            Token::Break(kind) => parted = Some(kind),
            Token::Verb { verb, .. } => {
                // As in "IX to attack", "V - march to Custoza" and "V to Custoza - attack".
                let link = |it: &mut Token| {
                    matches!(it, Token::Dash | Token::Preposition(Preposition::To))
                };
                let linked = piece.tokens.pop_if(link).is_some();
                // "Marches to join" says no more than "joins".
                let moves = |it: &mut Token| matches!(it, Token::Verb { verb: Verb::Move, .. });
                piece.tokens.pop_if(|it| linked && verb == Verb::Join && moves(it));
                let is_order = piece.verb().is_some() || piece.goes_somewhere();
                if (linked && is_order) || (verb == Verb::Attack && piece.goes_somewhere()) {
                    parted = Some(Break::And);
                } else if verb == Verb::Done && is_order {
                    parted = Some(Break::Stop);
                }
            }
            _ => {}
        }
        if parted.is_some() && !piece.tokens.is_empty() {
            pieces.push(std::mem::take(&mut piece));
        }
        piece.breaks.extend(parted);
        let is_sign = matches!(token, Token::Dash | Token::Colon) && piece.tokens.is_empty();
        if !is_sign && !matches!(token, Token::Break(_)) {
            piece.tokens.push(token);
        }
    }
    pieces.push(piece);
    pieces
}

/// In a line with no verb and no destination, "IX on Valeggio" is an attack.
fn read_on_as_versus(tokens: &mut [Token]) {
    let is_other = |it: &Token| {
        matches!(
            it,
            Token::Verb { .. }
                | Token::Dash
                | Token::Colon
                | Token::Preposition(Preposition::To | Preposition::Versus)
        )
    };
    for at in (1..tokens.len()).filter(|_| !tokens.iter().any(is_other)).collect::<Vec<_>>() {
        if let [Token::Preposition(on @ Preposition::On), Token::Name(it)] =
            &mut tokens[at - 1..=at]
            && !it.known.is_own
        {
            *on = Preposition::Versus;
        }
    }
}

/// Where the order whose own piece is the last of `run` begins, given that the first is an order too.
fn boundary(run: &[Piece]) -> Result<usize, Unclear> {
    let last = run.len() - 1;
    let actors = run[1..last].iter().rev().take_while(|piece| piece.is_actor()).count();
    let first = if run[last].opens_with_name() { last - actors } else { last };
    let strongest = (first..=last).map(|at| run[at].strength()).max().flatten();
    let mut candidates = (first..=last).filter(|&at| run[at].strength() == strongest);
    let takes_more = run[..first].iter().any(|piece| {
        !piece.goes_somewhere() || piece.has(Preposition::With) || piece.has(Preposition::Leaving)
    });
    match (candidates.next(), candidates.next()) {
        (Some(only), None) => Ok(only),
        (Some(at), Some(_)) if !takes_more && at == first => Ok(at),
        _ => Err(Unclear::Refused(
            Refusal::unreadable("It is not clear where one order ends and the next begins.")
                .hint("Put each order on a line of its own."),
        )),
    }
}

/// Reads a line from its term `from`. `implied` is the verb that something before that has supplied.
pub fn clauses(
    line: &Terms,
    from: usize,
    implied: Option<Verb>,
    names: &dyn Names,
) -> Result<Vec<Clause>, Unclear> {
    let mut read = tokens(line, from, names)?;
    read.all.splice(..0, implied.map(|verb| Token::Verb { verb, plain: true }));
    if let [
        ..,
        Token::Name(place),
        Token::Preposition(Preposition::To),
        Token::Verb { verb: Verb::Attack, .. },
    ] = &read.all[..]
        && place.known.is_place
        && read.all.len() > 3
    {
        return Err(Unclear::shapeless("It is not clear whether the attack is for now."));
    }
    read_on_as_versus(&mut read.all);
    let mut pieces = pieces(read.all);
    let open = pieces.pop_if(|piece| piece.tokens.is_empty());
    if open
        .is_some_and(|piece| piece.breaks.iter().any(|it| [Break::And, Break::Then].contains(it)))
    {
        return Err(Unclear::shapeless("The line breaks off."));
    }
    let says_nothing = match pieces.as_slice() {
        [] => read.has_courtesy || from > 0 || line.ends_with_colon(),
        // A heading, or a line of the reply's skeleton that was left blank.
        [only] => {
            let is_heading = matches!(only.tokens[..], [Token::Verb { plain, verb }] if verb != Verb::Done || !plain);
            let is_blank = only.things() == 1 && only.is_actor();
            line.ends_with_colon() && (is_heading || is_blank)
        }
        _ => false,
    };
    if says_nothing {
        return Ok(Vec::new());
    } else if line.ends_with_colon() {
        return Err(Unclear::shapeless("The line breaks off."));
    }

    let (mut orders, mut before) = (Vec::new(), None::<Piece>);
    for (at, piece) in pieces.iter().enumerate() {
        if piece.is_order(before.as_ref()) {
            orders.push(at);
            before = Some(piece.clone());
        } else if let Some(before) =
            before.as_mut().filter(|it| it.awaits_more_names() && piece.things() > 1)
        {
            before.tokens.extend(piece.tokens.iter().cloned());
        }
    }
    if orders.is_empty() {
        return Err(Unclear::shapeless(format!("\"{}\" is not an order.", line.text)));
    }
    let mut starts = vec![0];
    for pair in orders.windows(2) {
        starts.push(pair[0] + boundary(&pieces[pair[0]..=pair[1]])?);
    }
    starts.push(pieces.len());
    let is_done = |at: &&usize| pieces[**at].verb() == Some(Verb::Done);
    if read.reaches_back && orders.iter().filter(|at| !is_done(at)).count() > 1 {
        return Err(Unclear::shapeless("It is not clear which of these orders go together."));
    }

    let mut clauses: Vec<Clause> = Vec::new();
    for run in starts.windows(2).map(|ends| &pieces[ends[0]..ends[1]]) {
        let joined = run.iter().enumerate().flat_map(|(n, piece)| {
            let joint = piece.strength().filter(|_| n > 0).map(Token::Break);
            joint.into_iter().chain(piece.tokens.iter().cloned())
        });
        let mut sentence = Sentence::read(&joined.collect::<Vec<_>>())?;
        if sentence.ends_turn() {
            clauses.push(Clause::Done);
            continue;
        }
        let earlier: Vec<_> = (clauses.iter())
            .filter_map(|it| if let Clause::Sentence(it) = it { Some(it) } else { None })
            .collect();
        sentence.follow(&earlier, &run[0].breaks)?;
        clauses.push(Clause::Sentence(sentence));
    }
    Ok(clauses)
}

impl Sentence {
    /// Takes what this sentence leaves unsaid from the `earlier` ones of its line.
    fn follow(&mut self, earlier: &[&Sentence], breaks: &[Break]) -> Result<(), Unclear> {
        self.is_sequel = breaks.contains(&Break::Then);
        let last = earlier.last();
        if let Some(last) = last.filter(|_| self.verb.is_none()) {
            if last.verb == Some(Verb::Attack) && self.has(Role::With) {
                self.verb = last.verb;
                self.recast(Role::Subject, Role::Object);
            } else if last.style.opens_with_pace && !self.has_pace() {
                return Err(Unclear::shapeless(
                    "It is not clear whether the pace is for every march.",
                ));
            }
        }
        let one_subject = earlier.iter().skip(1).all(|it| it.carry >= Carry::Sure);
        let is_joined = breaks.iter().any(|it| [Break::And, Break::Then].contains(it));
        let is_parted = breaks.contains(&Break::Stop);
        let style = self.style;
        self.carry = match last {
            _ if self.has(Role::Subject) && !style.has_pronoun => Carry::None,
            None => Carry::None,
            Some(_) if style.has_pronoun && one_subject => Carry::Subject,
            Some(_) if style.has_pronoun => Carry::None,
            Some(_) if style.is_third_person => Carry::Subject,
            Some(last)
                if !is_parted && (last.style.is_addressed || last.carry == Carry::Subject) =>
            {
                Carry::Subject
            }
            Some(_) if is_joined && !is_parted && one_subject => Carry::Sure,
            Some(_) if is_joined || !is_parted => Carry::Perhaps,
            Some(_) => Carry::None,
        };
        let is_beside_name = self.has(Role::Subject) && self.verb != Some(Verb::Attack);
        if style.has_pronoun && (self.carry == Carry::None || is_beside_name) {
            return Err(Unclear::shapeless("It is not clear who is meant."));
        }
        // In "VII detaches Scudier and marches", it is VII that marches.
        let parent = last.filter(|it| it.verb == Some(Verb::Detach) && it.has(Role::Object));
        if let Some(parent) = parent.filter(|_| self.carry == Carry::Subject && !style.has_pronoun)
        {
            self.borrow_subject(parent);
        }
        Ok(())
    }
}
