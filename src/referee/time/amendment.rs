//! A change to a game's terms of time, and the words in which it is asked for and recorded.

use super::terms::{Expiry, Terms, span, spoken};
use jiff::SignedDuration;
use regex::Regex;
use std::fmt;
use std::sync::LazyLock;

const HOW: &str = "write terms as \"deadline 5 days, bank 1 week\"; \
                   the others are \"grace\", \"away\" and \"on expiry\"";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Term {
    Deadline(Option<SignedDuration>),
    Grace(SignedDuration),
    Away(SignedDuration),
    Bank(SignedDuration),
    OnExpiry(Expiry),
}

impl Term {
    fn read(name: &str, value: &str) -> Result<Self, String> {
        let name = crate::orders::key(name);
        if value.is_empty() {
            return Err(format!("a term has no value; {HOW}"));
        }
        let length = || span(value).map(Option::unwrap_or_default);
        Ok(match name.as_str() {
            "deadline" | "perturn" => Self::Deadline(span(value)?),
            "grace" => Self::Grace(length()?),
            "away" => Self::Away(length()?),
            "bank" | "timebank" => Self::Bank(length()?),
            _ => Self::OnExpiry(value.parse()?),
        })
    }

    fn all_of(terms: Terms) -> [Self; 5] {
        let Terms { per_turn, grace, away, bank, on_expiry } = terms;
        [
            Self::Deadline(per_turn),
            Self::Grace(grace),
            Self::Bank(bank),
            Self::Away(away),
            Self::OnExpiry(on_expiry),
        ]
    }
}

/// One new term or more, each of another kind. It prints as `read` takes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Amendment(Vec<Term>);

impl Amendment {
    pub const NAMES: [&str; 5] = ["deadline", "bank", "grace", "away", "on_expiry"];

    /// Such as `deadline 5 days, bank 1 week, on expiry pass`.
    pub fn read(text: &str) -> Result<Self, String> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            let name = r"deadline|per[ _-]turn|grace|away|(?:time )?bank|on[ _-]expiry";
            Regex::new(&format!(r"(?i)(?:\b(?:and|with) )?\b({name})\b(?: (?:to|of|is)\b)?"))
                .expect("a fixed pattern")
        });
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut values =
            NAME.split(&text).map(|it| it.trim_matches([' ', ',', ';', ':', '=', '.', '"']));
        if values.next().is_some_and(|before| !before.is_empty()) {
            return Err(HOW.to_owned());
        }
        let names = NAME.captures_iter(&text).map(|found| found.extract::<1>().1[0]);
        Self::of(names.zip(values.map(Some)))
    }

    /// From a form, or from flags: each term's name, and its value if one was given.
    pub fn of<'a>(
        named: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Result<Self, String> {
        let mut terms = Vec::new();
        for (name, value) in named {
            let Some(value) = value else { continue };
            let term = Term::read(name, value.trim())?;
            if terms.iter().any(|it| std::mem::discriminant(it) == std::mem::discriminant(&term)) {
                return Err(format!("\"{name}\" is given twice"));
            }
            terms.push(term);
        }
        if terms.is_empty() {
            return Err("give at least one of deadline, bank, grace, away and on expiry".to_owned());
        }
        Ok(Self(terms))
    }

    /// What turns `old` into `new`, if they differ.
    pub fn between(old: Terms, new: Terms) -> Option<Self> {
        let old = Term::all_of(old);
        let changed: Vec<_> =
            Term::all_of(new).into_iter().filter(|it| !old.contains(it)).collect();
        (!changed.is_empty()).then_some(Self(changed))
    }

    pub fn applied_to(&self, mut terms: Terms) -> Terms {
        for term in &self.0 {
            match *term {
                Term::Deadline(per_turn) => terms.per_turn = per_turn,
                Term::Grace(grace) => terms.grace = grace,
                Term::Away(away) => terms.away = away,
                Term::Bank(bank) => terms.bank = bank,
                Term::OnExpiry(on_expiry) => terms.on_expiry = on_expiry,
            }
        }
        terms
    }
}

impl fmt::Display for Amendment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = |it: SignedDuration| if it.is_zero() { "none".to_owned() } else { spoken(it) };
        let told = self.0.iter().map(|term| match *term {
            Term::Deadline(it) => format!("deadline {}", length(it.unwrap_or_default())),
            Term::Grace(it) => format!("grace {}", length(it)),
            Term::Away(it) => format!("away {}", length(it)),
            Term::Bank(it) => format!("bank {}", length(it)),
            Term::OnExpiry(it) => format!("on expiry {it:?}").to_lowercase(),
        });
        out.write_str(&told.collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_read_as_people_write_them_and_as_they_are_recorded() {
        let clean = "deadline 5 days, bank 7 days, grace none, on expiry pass";
        for typed in [
            clean,
            "Deadline: 5 days; Bank: 1 week; Grace: None; On-expiry: Pass.",
            "deadline to five days and time bank of a week\ngrace\u{a0}none on_expiry=pass",
            "per turn 4 days and 24 hours with bank 168h, grace none, and on expiry pass",
        ] {
            assert_eq!(Amendment::read(typed).map(|it| it.to_string()).as_deref(), Ok(clean));
        }
    }

    #[test]
    fn doubtful_terms_are_refused_with_their_cause() {
        for (typed, why) in [
            ("", "at least one"),
            ("5 days", "write terms as"),
            ("not deadline 5 days", "write terms as"),
            ("bank", "no value"),
            ("bank 1 day, bank 2 days", "twice"),
            ("deadline 2m", "2 minutes or 2 months"),
            ("deadline 2 days, pace 3 days", "not a length"),
            ("on expiry lose", "tell, pass and forfeit"),
        ] {
            let refusal = Amendment::read(typed).unwrap_err();
            assert!(refusal.contains(why), "{typed}: {refusal}");
        }
    }
}
