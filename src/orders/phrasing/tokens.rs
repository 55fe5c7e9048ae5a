//! From terms to tokens: the longest name or phrase at each point.

use super::terms::{Gap, Term, Terms, spelt};
use super::vocabulary::{self, Break, Doubt, Flag, LONGEST_PHRASE, Preposition, Sense, Verb};
use super::{Fit, Unclear};
use crate::orders::nearest;

const LONGEST_NAME: usize = 7;
const ADDRESSEES: &[&str] = &["bot", "referee", "ref", "umpire", "sir", "mate"];
/// What may stand before "force" in the name of a sighting.
const SIGHTED: &[&str] = &["small", "medium", "large", "enemy"];
/// A full stop after one of these may only shorten it.
const SHORTENED: &[&str] = &[
    "art", "arty", "atk", "bde", "cav", "div", "gen", "inf", "mv", "regt", "res", "s", "st", "sta",
    "vs",
];

/// The names of a position, as one side would use them.
pub trait Names {
    fn know(&self, terms: &[Term]) -> Option<Known>;
    /// The name for which a word may be a slip.
    fn suggest(&self, word: &str) -> Option<String>;
    fn turn(&self) -> u32;
}

/// For a game that keeps no map, in this turn.
pub struct NoNames(pub u32);

impl Names for NoNames {
    fn know(&self, _: &[Term]) -> Option<Known> {
        None
    }

    fn suggest(&self, _: &str) -> Option<String> {
        None
    }

    fn turn(&self) -> u32 {
        self.0
    }
}

/// As much of a name as the grammar needs. What it means is settled later, on the board of that moment.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub fit: Fit,
    pub is_place: bool,
    /// It could be a piece of the writer's.
    pub is_own: bool,
}

/// A piece or a place, or several.
#[derive(Clone, Debug)]
pub struct Mention {
    /// There are none in "everything".
    pub terms: Vec<Term>,
    pub known: Known,
    /// It is all that fit, and not just one of them.
    pub every: bool,
    /// It says "both", so there must be two.
    pub is_pair: bool,
    /// Where it is said to be.
    pub at: Option<Box<Mention>>,
}

impl Mention {
    pub fn new(terms: &[Term], known: Known) -> Self {
        Self { terms: terms.to_vec(), known, every: terms.is_empty(), is_pair: false, at: None }
    }

    pub fn typed(&self) -> String {
        let words: Vec<_> = self.terms.iter().map(|term| term.typed.as_str()).collect();
        if words.is_empty() { "everything".to_owned() } else { words.join(" ") }
    }

    pub fn in_brackets(&self) -> bool {
        self.terms.first().is_some_and(|term| term.in_brackets)
    }
}

#[derive(Clone, Debug)]
pub enum Token {
    Name(Mention),
    Verb { verb: Verb, plain: bool },
    Flag(Flag),
    Preposition(Preposition),
    Break(Break),
    Dash,
    Colon,
    Others,
    Pronoun,
}

#[derive(Default)]
pub struct Tokens {
    pub all: Vec<Token>,
    pub has_courtesy: bool,
    /// A word such as "both" may be about more than its own clause.
    pub reaches_back: bool,
}

const OWN: Known = Known { fit: Fit::Described, is_place: false, is_own: true };

/// The longest phrase of the vocabulary that opens `terms`.
fn phrase(terms: &[Term]) -> Option<(usize, Sense)> {
    let run = terms.iter().skip(1).take_while(|term| term.gap <= Gap::Hyphen).count() + 1;
    let lengths = (1..=run.min(terms.len()).min(LONGEST_PHRASE)).rev();
    lengths.into_iter().find_map(|n| Some((n, vocabulary::sense(&spelt(&terms[..n]))?)))
}

/// How many of `terms` are a courtesy or say nothing, if they open with such a phrase.
pub fn is_padding(terms: &[Term]) -> Option<usize> {
    match phrase(terms) {
        Some((n, Sense::Filler | Sense::Bearing | Sense::Courtesy | Sense::Greeting)) => Some(n),
        _ => terms.first().filter(|term| term.key == "i").map(|_| 1),
    }
}

/// Refuses free text that holds a negation, a question or a condition.
pub fn raise_doubts(line: &Terms) -> Result<(), Unclear> {
    (0..line.all.len()).try_for_each(|at| match phrase(&line.all[at..]) {
        Some((n, Sense::Doubt(doubt))) => Err(doubted(line, &line.all[at..at + n], doubt)),
        _ => Ok(()),
    })
}

fn doubted(line: &Terms, terms: &[Term], doubt: Doubt) -> Unclear {
    let (start, end) = (terms[0].start, terms[terms.len() - 1].end());
    let (before, word, after) = (&line.text[..start], &line.text[start..end], &line.text[end..]);
    let governs_rest = doubt == Doubt::Condition || (doubt == Doubt::Negation && start > 0);
    let rest = format!("{before} {}", if governs_rest { "" } else { after });
    let why = match doubt {
        Doubt::Negation => {
            format!("\"{word}\" may take back part of this line. Write only what is to be done.")
        }
        Doubt::Question => format!("\"{word}\" makes this a question or a thought, not an order."),
        Doubt::Condition => format!("\"{word}\" sets a condition, and orders can have none."),
        Doubt::Strict => {
            "To resign, offer a draw or undo, write \"resign\", \"draw\" or \"undo\" alone on a line."
                .to_owned()
        }
    };
    Unclear::Doubt { why, rest: rest.replace('?', "") }
}

struct Reader<'a> {
    line: &'a Terms,
    names: &'a dyn Names,
    tokens: Tokens,
    /// What this line has called a new force.
    coined: Vec<&'a str>,
    previous: Option<Sense>,
}

pub fn tokens(line: &Terms, from: usize, names: &dyn Names) -> Result<Tokens, Unclear> {
    let mut reader =
        Reader { line, names, tokens: Tokens::default(), coined: Vec::new(), previous: None };
    let (mut at, mut unknown) = (from, None);
    while at < line.all.len() {
        let taken = reader.read(at)?;
        unknown = unknown.or(taken.is_none().then_some(at));
        at += taken.unwrap_or(1);
    }
    let Some(at) = unknown else { return Ok(reader.tokens) };
    let word = line.all[at].typed.clone();
    let common = || nearest(&word, vocabulary::common_words()).map(|it| format!("\"{it}\""));
    let near = names.suggest(&word).or_else(|| common().filter(|_| at > 0));
    Err(Unclear::Unknown { word, near, is_first: at == 0 })
}

impl<'a> Reader<'a> {
    /// Takes what begins at this term and gives its length, unless it is unknown.
    fn read(&mut self, at: usize) -> Result<Option<usize>, Unclear> {
        let terms = &self.line.all[at..];
        let (previous, phrase) = (self.previous.take(), phrase(terms));
        let is_idle = self.is_speaker(at) || self.counts_orders(at);
        let name = self.name(terms).filter(|_| !is_idle).filter(|(length, known)| {
            phrase.is_none_or(|(n, _)| *length > n || (*length == n && known.fit <= Fit::Name))
        });
        self.punctuate(at, name.is_some());
        let is_new_name = previous == Some(Sense::Preposition(Preposition::As));
        match (self.remark(at), name, phrase) {
            (Some(length), ..) => Ok(Some(length)),
            (_, Some((length, known)), _) => {
                self.push_name(Mention::new(&terms[..length], known), previous);
                Ok(Some(length))
            }
            (_, _, Some((length, sense))) if !(is_new_name && terms.len() == 1) => {
                self.push_phrase(at, length, sense)?;
                Ok(Some(length))
            }
            _ if is_idle => Ok(Some(1)),
            _ if is_new_name => {
                self.coined.push(&terms[0].key);
                self.push_name(Mention::new(&terms[..1], OWN), None);
                Ok(Some(1))
            }
            _ => {
                let is_last = terms.get(1).is_none_or(|next| next.gap >= Gap::Dash);
                let is_person = previous == Some(Sense::Greeting)
                    && is_last
                    && (terms[0].typed.starts_with(char::is_uppercase)
                        || ADDRESSEES.contains(&&*terms[0].key));
                Ok(is_person.then_some(1))
            }
        }
    }

    fn name(&self, terms: &[Term]) -> Option<(usize, Known)> {
        let runs_on = |pair: &[Term]| match pair[1].gap {
            Gap::Stop => SHORTENED.contains(&pair[0].key.as_str()) || pair[0].typed.len() <= 2,
            gap => gap <= Gap::Hyphen,
        };
        let run = terms.windows(2).take(LONGEST_NAME - 1).take_while(|it| runs_on(it)).count() + 1;
        let coined = self.coined.contains(&terms[0].key.as_str());
        // The "force" of "Rodich force marches" is no part of his description.
        let ends_in_phrase = |n: usize| {
            let (last, owner) = (&terms[n - 1], &terms[n - 2]);
            phrase(&terms[n - 1..]).is_some_and(|(length, _)| length > 1)
                || (last.key == "force"
                    && !owner.key.ends_with('s')
                    && !SIGHTED.contains(&&*owner.key))
        };
        let is_whole = |&(n, known): &(usize, Known)| {
            n == 1 || known.fit < Fit::Described || !ends_in_phrase(n)
        };
        let known =
            (1..=run).rev().filter_map(|n| Some((n, self.names.know(&terms[..n])?))).find(is_whole);
        known.or(coined.then_some((1, Known { fit: Fit::Id, ..OWN })))
    }

    /// Whether this "I" is the writer, as in "I march V", and not I Corps, as in "V and I attack".
    fn is_speaker(&self, at: usize) -> bool {
        let terms = &self.line.all[at..];
        if terms[0].key != "i" {
            return false;
        }
        let is_corps = self.names.know(&terms[..1]).is_some_and(|known| known.is_own);
        let in_list = match self.tokens.all.last() {
            Some(Token::Break(Break::And) | Token::Preposition(_)) => true,
            Some(Token::Name(_)) => terms[0].gap != Gap::Stop,
            _ => false,
        };
        let opens = match phrase(&terms[1..]).filter(|_| terms[1].gap == Gap::Space) {
            Some((_, Sense::Verb { plain, .. })) => plain || terms[1].key == "am",
            Some((_, Sense::Flag(flag))) => flag == Flag::Forced && terms[1].key == "force",
            Some((_, sense)) => matches!(sense, Sense::Auxiliary | Sense::Break(Break::Then)),
            None => false,
        };
        opens && !(is_corps && in_list)
    }

    /// Whether this word only puts the orders in sequence, as in "First V to Custoza".
    fn counts_orders(&self, at: usize) -> bool {
        let [word, rest @ ..] = &self.line.all[at..] else { return false };
        let opens = matches!(self.tokens.all.last(), None | Some(Token::Break(Break::Stop)));
        let before_order =
            matches!(phrase(rest), Some((_, Sense::Verb { plain: true, .. } | Sense::Filler)))
                || (!rest.is_empty() && rest[0].gap == Gap::Space && self.name(rest).is_some());
        let is_in_name = self.name(&self.line.all[at..]).is_some_and(|(length, _)| length > 1);
        ["first", "next"].contains(&word.key.as_str()) && opens && before_order && !is_in_name
    }

    fn punctuate(&mut self, at: usize, before_name: bool) {
        let Some(last) = at.checked_sub(1).map(|last| &self.line.all[last]) else { return };
        let after_name = matches!(self.tokens.all.last(), Some(Token::Name(_)));
        let shortens = SHORTENED.contains(&last.key.as_str()) && !(before_name && after_name);
        self.tokens.all.extend(match self.line.all[at].gap {
            Gap::Space => None,
            Gap::Hyphen | Gap::Dash => Some(Token::Dash),
            Gap::Colon => Some(Token::Colon),
            Gap::Arrow => Some(Token::Preposition(Preposition::To)),
            Gap::Stop if shortens => None,
            Gap::Stop => Some(Token::Break(Break::Stop)),
            Gap::Comma => Some(Token::Break(Break::Comma)),
        });
    }

    /// The length of a figure that changes nothing: "4 dice", "at 2:1", or this turn as a heading.
    fn remark(&mut self, at: usize) -> Option<usize> {
        let terms = &self.line.all[at..];
        let key = |n: usize| terms.get(n).map_or("", |term| term.key.as_str());
        let small = |n: usize| terms.get(n).is_some_and(|it| it.is_number() && it.key.len() <= 2);
        let lead = usize::from(["at", "with", "for", "rolling"].contains(&key(0)));
        let is_count = small(lead) || ["one", "two", "three", "four", "five"].contains(&key(lead));
        if key(lead) == "turn" && key(lead + 1) == self.names.turn().to_string() {
            self.tokens.has_courtesy = true;
            return Some(lead + 2);
        }
        let says_nothing = match key(lead + 1) {
            "dice" | "die" => true,
            "hex" | "hexes" => terms[0].in_brackets || key(lead + 2) == "to",
            // Outside brackets, a strength may mean a part of the force.
            "cf" | "cfs" | "mp" | "mps" | "figures" => terms[0].in_brackets,
            _ => small(lead + 1) && matches!(terms[lead + 1].gap, Gap::Colon | Gap::Hyphen),
        };
        (is_count && says_nothing).then_some(lead + 2 + usize::from(key(lead + 2) == "odds"))
    }

    fn push_name(&mut self, mention: Mention, previous: Option<Sense>) {
        let every = previous == Some(Sense::Every) && !mention.known.is_place;
        if previous == Some(Sense::Both) && mention.known.fit == Fit::Described {
            self.tokens.all.push(Token::Name(Mention { every: true, is_pair: true, ..mention }));
        } else if every && mention.terms[0].gap == Gap::Space {
            self.tokens.all.pop();
            self.tokens.all.push(Token::Name(Mention { every, ..mention }));
        } else {
            self.tokens.all.push(Token::Name(mention));
        }
    }

    fn push_phrase(&mut self, at: usize, length: usize, sense: Sense) -> Result<(), Unclear> {
        let (terms, rest) = self.line.all[at..].split_at(length);
        let after_name = matches!(self.tokens.all.last(), Some(Token::Name(_)));
        let next = phrase(rest).map(|(_, sense)| sense);
        let before_verb = matches!(next, Some(Sense::Verb { .. } | Sense::Flag(Flag::Forced)));
        let before_name = !rest.is_empty() && self.name(rest).is_some();
        let goes_on = before_verb || next == Some(Sense::Preposition(Preposition::To));
        self.previous = Some(sense);
        let token = match sense {
            Sense::Doubt(doubt) => return Err(doubted(self.line, terms, doubt)),
            Sense::Auxiliary if !after_name && !before_verb => {
                return Err(doubted(self.line, terms, Doubt::Question));
            }
            // "V to Sona is forced" is a remark.
            Sense::Auxiliary if !before_verb || rest[0].key == "forced" => {
                return Err(Unclear::out_of_place(&terms[0].typed));
            }
            Sense::Bearing if before_name && rest[0].gap == Gap::Space => {
                return Err(Unclear::out_of_place(&terms[0].typed));
            }
            Sense::Every if after_name && goes_on && terms[0].gap == Gap::Space => {
                self.previous = None;
                return Ok(());
            }
            Sense::Both => {
                self.tokens.reaches_back |=
                    !(before_name || (after_name && (goes_on || rest.is_empty())));
                return Ok(());
            }
            Sense::Verb { verb, .. } if terms[0].in_brackets && verb != Verb::Advance => {
                return Err(Unclear::out_of_place(&terms[0].typed));
            }
            Sense::Verb { verb, plain } => Token::Verb { verb, plain },
            Sense::Flag(flag) => Token::Flag(flag),
            Sense::Preposition(preposition) => Token::Preposition(preposition),
            Sense::Break(kind) => Token::Break(kind),
            Sense::Every => Token::Name(Mention::new(&[], OWN)),
            Sense::Others => Token::Others,
            Sense::Pronoun => Token::Pronoun,
            Sense::Courtesy | Sense::Greeting => {
                self.tokens.has_courtesy = true;
                return Ok(());
            }
            Sense::Auxiliary | Sense::Bearing | Sense::Filler => return Ok(()),
        };
        self.tokens.all.push(token);
        Ok(())
    }
}
