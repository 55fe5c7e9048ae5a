//! Orders as written: read with no board, and printed.

use super::spelling::KEYWORDS;
use crate::orders::{Name, Refusal, Word, Words};
use crate::rules::errata::Mode;
use crate::rules::operational::{Action, Defence, Operational};

pub const MOST_VIAS: usize = 10;

/// The words that name one thing or several; only a board can tell where a name ends.
pub type Phrase = Vec<Word>;

#[derive(Clone, Debug)]
pub enum Written {
    Detach { units: Phrase, from: Option<Phrase>, name: Option<Phrase> },
    Merge { force: Phrase, into: Phrase },
    March(WrittenMarch),
    Scout(Phrase),
    Attack { target: Phrase, forces: Phrase, staff: bool, advance: bool },
    Standing { defence: Defence, forces: Phrase },
    Done,
}

#[derive(Clone, Debug, Default)]
pub struct WrittenMarch {
    /// With no `to`, it holds the destination too; likewise each drop with no `at`.
    pub force: Phrase,
    pub to: Option<Phrase>,
    pub via: Vec<Phrase>,
    pub mode: Option<Mode>,
    pub staff: bool,
    pub drops: Vec<(Phrase, Option<Phrase>)>,
}

/// An order as its opening phrase, then keywords that each have a phrase, perhaps an empty one.
struct Clauses<'w, 'a> {
    words: &'w mut Words<'a>,
    /// Shown with every refusal.
    form: &'static str,
}

impl<'a> Clauses<'_, 'a> {
    fn refuse(&self, why: impl Into<String>) -> Refusal {
        Refusal::unreadable(why).hint(format!("Write it like this: {}.", self.form))
    }

    fn phrase(&mut self) -> Phrase {
        let phrase = self.words.until(KEYWORDS);
        match phrase.split_last() {
            Some((last, rest)) if last.key == "and" && self.words.peek().is_some() => rest.to_vec(),
            _ => phrase.to_vec(),
        }
    }

    fn needed(&mut self, what: &str) -> Result<Phrase, Refusal> {
        let phrase = self.phrase();
        self.present(phrase, what)
    }

    fn present(&self, phrase: Phrase, what: &str) -> Result<Phrase, Refusal> {
        if phrase.is_empty() {
            return Err(self.refuse(format!("The order does not say {what}.")));
        }
        Ok(phrase)
    }

    /// The next keyword; "with staff" is "staff", and "by rail" is "rail".
    fn keyword(&mut self) -> Option<&'a str> {
        let key = self.words.next()?.key.as_str();
        match (key, self.words.peek()) {
            ("with", Some("staff")) | ("by" | "via", Some("rail" | "railroad")) => self.keyword(),
            ("by", Some("train" | "railway")) => self.words.next().and(Some("rail")),
            _ => Some(key),
        }
    }

    /// Refuses words after a keyword that takes none.
    fn bare(&mut self) -> Result<(), Refusal> {
        match self.phrase().as_slice() {
            [] => Ok(()),
            extra => Err(self.stray(&Name::of(extra).typed)),
        }
    }

    fn stray(&self, words: &str) -> Refusal {
        self.refuse(format!("\"{words}\" is out of place in this order."))
    }
}

pub fn parse(words: &mut Words<'_>) -> Result<Written, Refusal> {
    match words.next().map(|verb| verb.key.as_str()) {
        Some("march" | "move") => march(&mut Clauses {
            words,
            form: "march FORCE to PLACE, then any of via PLACE, forced or rail, staff, drop UNIT at PLACE",
        }),
        Some("scout") => scout(&mut Clauses { words, form: "scout PLACE" }),
        Some("attack") => attack(&mut Clauses {
            words,
            form: "attack PLACE with FORCES, then staff or advance if you want them",
        }),
        Some("detach") => detach(&mut Clauses { words, form: "detach UNITS from FORCE as NAME" }),
        Some("merge") => merge(&mut Clauses { words, form: "merge FORCE into FORCE" }),
        Some("standing") => standing(&mut Clauses {
            words,
            form: "standing defence stand, hold or delay, then for FORCE unless it is for all",
        }),
        Some("done") => Ok(Written::Done),
        _ => Err(Refusal::unreadable(
            "An order starts with march, attack, detach, merge, standing or done.",
        )),
    }
}

fn march(clauses: &mut Clauses<'_, '_>) -> Result<Written, Refusal> {
    let mut march = WrittenMarch { force: clauses.phrase(), ..WrittenMarch::default() };
    while let Some(keyword) = clauses.keyword() {
        let mode = match keyword {
            "normal" => Some(Mode::Normal),
            "forced" => Some(Mode::Forced),
            "rail" | "railroad" => Some(Mode::Rail),
            _ => None,
        };
        match keyword {
            "to" if march.to.is_none() => march.to = Some(clauses.needed("where to march")?),
            "via" => march.via.push(clauses.needed("which place to go by")?),
            "drop" => {
                let units = clauses.needed("which unit to drop")?;
                let at = clauses.words.eat("at").then(|| clauses.needed("where to drop the unit"));
                march.drops.push((units, at.transpose()?));
            }
            "staff" if !march.staff => march.staff = true,
            _ if mode.is_some() && march.mode.is_none() => march.mode = mode,
            _ if mode.is_some() => {
                return Err(clauses.refuse("A march is of one kind: normal, forced or rail."));
            }
            _ => return Err(clauses.stray(keyword)),
        }
        if march.force.is_empty() {
            march.force = clauses.phrase();
        }
        clauses.bare()?;
    }
    march.force = clauses.present(march.force, "which force marches")?;
    Ok(Written::March(march))
}

/// Keeps a route's search short.
pub fn check_vias(count: usize) -> Result<(), Refusal> {
    if count > MOST_VIAS {
        return Err(Refusal::unreadable(format!("A march may go via {MOST_VIAS} places at most.")));
    }
    Ok(())
}

fn scout(clauses: &mut Clauses<'_, '_>) -> Result<Written, Refusal> {
    let _ = clauses.words.eat("at") || clauses.words.eat("to");
    Ok(Written::Scout(clauses.needed("which place to scout")?))
}

fn attack(clauses: &mut Clauses<'_, '_>) -> Result<Written, Refusal> {
    clauses.words.eat("at");
    let target = clauses.needed("which place to attack")?;
    let (mut forces, mut staff, mut advance) = (Vec::new(), false, false);
    while let Some(keyword) = clauses.keyword() {
        match keyword {
            "with" if forces.is_empty() => forces = clauses.needed("which forces attack")?,
            "staff" if !staff => staff = true,
            "advance" if !advance => advance = true,
            _ => return Err(clauses.stray(keyword)),
        }
        clauses.bare()?;
    }
    let forces = clauses.present(forces, "which forces attack")?;
    Ok(Written::Attack { target, forces, staff, advance })
}

fn detach(clauses: &mut Clauses<'_, '_>) -> Result<Written, Refusal> {
    let units = clauses.needed("which units to detach")?;
    let (mut from, mut name) = (None, None);
    while let Some(keyword) = clauses.keyword() {
        match keyword {
            "from" if from.is_none() => from = Some(clauses.needed("which force they leave")?),
            "as" if name.is_none() => name = Some(clauses.needed("a name that a force may have")?),
            _ => return Err(clauses.stray(keyword)),
        }
    }
    Ok(Written::Detach { units, from, name })
}

fn merge(clauses: &mut Clauses<'_, '_>) -> Result<Written, Refusal> {
    let force = clauses.needed("which force to merge")?;
    if !clauses.words.eat("into") && !clauses.words.eat("to") {
        return Err(clauses.refuse("The order does not say into which force."));
    }
    Ok(Written::Merge { force, into: clauses.needed("into which force")? })
}

fn standing(clauses: &mut Clauses<'_, '_>) -> Result<Written, Refusal> {
    while ["order", "orders", "defence", "defense"].iter().any(|word| clauses.words.eat(word)) {}
    let Some(defence) = Defence::ALL.into_iter().find(|it| clauses.words.eat(it.word())) else {
        return Err(clauses.refuse("The order does not say stand, hold or delay."));
    };
    let forces = clauses.words.eat("for").then(|| clauses.needed("for which force")).transpose()?;
    clauses.bare()?;
    Ok(Written::Standing { defence, forces: forces.unwrap_or_default() })
}

pub fn print(game: &Operational, action: &Action) -> String {
    let place = |&hex| game.map.word(hex);
    let unit = |&unit| game.card(unit).id.as_str();
    let flag = |set: bool, word: &'static str| if set { word } else { "" };
    match action {
        Action::Detach { from, units, name } => {
            let units: Vec<_> = units.iter().map(unit).collect();
            format!("detach {} from {from} as {name}", units.join(" and "))
        }
        Action::Merge { force, into } => format!("merge {force} into {into}"),
        Action::March(order) => {
            let mut text = format!("march {} to {}", order.force, place(&order.to));
            text.extend(order.via.iter().map(|hex| format!(" via {}", place(hex))));
            text += flag(order.mode == Mode::Forced, " forced");
            text += flag(order.mode == Mode::Rail, " rail");
            text += flag(order.staff, " staff");
            let drops = order.drops.iter();
            text.extend(drops.map(|(it, at)| format!(" drop {} at {}", unit(it), place(at))));
            text
        }
        Action::Scout(at) => format!("scout {}", place(at)),
        Action::Attack(order) => format!(
            "attack {} with {}{}{}",
            place(&order.target),
            order.forces.join(" and "),
            flag(order.staff, " staff"),
            flag(order.advance, " advance")
        ),
        Action::Standing { defence, forces } => {
            let whom = flag(!forces.is_empty(), " for ");
            format!("standing defence {}{whom}{}", defence.word(), forces.join(" and "))
        }
        Action::Done => "done".to_owned(),
    }
}
