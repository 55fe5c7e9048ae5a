//! The game that a member would like to play, and how it is written.

use crate::game::Scenario;
use crate::orders::{Line, Name, key};
use crate::referee::Amendment;
use crate::registry;
use crate::rules::Seat;
use regex::Regex;
use std::sync::{Arc, LazyLock};

#[derive(Clone)]
pub struct Wish {
    pub scenario: String,
    /// The side that its maker takes, as it was typed.
    pub side: Option<String>,
    pub fog: bool,
    /// Where they are not to be the club's.
    pub terms: Option<Amendment>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// The text without its words for a double-blind game, and whether it had them.
pub fn split_fog(text: &str) -> (String, bool) {
    static FOG: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i),?\s+-{0,2}(?:(?:in|with)\s+(?:the\s+)?)?(?:fog(?:\s+of\s+war)?|double[\s-]blind)[,.]?(\s|$)",
        )
    });
    (FOG.replace_all(text, "$1").into_owned(), FOG.is_match(text))
}

impl Wish {
    /// What follows `offer`: the scenario, and then any of `as SIDE`, `in fog` and terms of time.
    pub fn read(text: &str) -> Result<Self, String> {
        static CLEAR: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i),?\s+(?:with\s+no|no|without)\s+fog\b"));
        static PACE: LazyLock<Regex> = LazyLock::new(|| {
            let length = r"(?:[0-9][0-9.,]*\s?|(?:an?|one|two|three|four|five|six|seven)\s)[a-z]+";
            pattern(&format!(r"(?i)\b(?:(?:at|with)\s)?({length})\s(?:a|per)\s(?:turn|move)\b"))
        });
        static PACE_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\bpace\b"));
        static TERM: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)\b(?:with )?(?:deadline|bank|on[ _-]expiry)\b"));
        let (text, fog) = split_fog(&CLEAR.replace(text, ""));
        let text = PACE.replace(&text, "deadline $1");
        let text = PACE_WORD.replace(&text, "deadline");
        let (game, terms) = text.split_at(TERM.find(&text).map_or(text.len(), |it| it.start()));
        let line = Line::new(1, game);
        let mut words = line.words();
        for filler in ["a", "game", "of"] {
            words.eat(filler);
        }
        let scenario = Name::of(words.until(&["as", "against", "to"])).typed;
        let side = words.eat("as").then(|| {
            words.eat("the");
            Name::of(words.until(&["against", "to"])).typed
        });
        let rest = Name::of(words.until(&[])).key;
        if scenario.is_empty() || !["", "toanyone", "againstanyone"].contains(&rest.as_str()) {
            return Err("an offer is open to anyone. Write it like \
                        \"offer custoza-1848 as austrian, 2 days a turn\""
                .to_owned());
        }
        let terms = (!terms.is_empty()).then(|| Amendment::read(terms)).transpose()?;
        Ok(Self { scenario, side, fog, terms })
    }

    pub fn scenario(&self) -> Result<Arc<dyn Scenario>, String> {
        let bundled = registry::bundled(&self.scenario).map_err(|why| why.to_string())?;
        registry::with_fog(bundled, self.fog)
    }

    /// Nothing if its maker will take either.
    pub fn seat(&self, scenario: &dyn Scenario) -> Result<Option<Seat>, String> {
        let is_either =
            |side: &&str| ["random", "any", "either"].contains(&key(side).trim_end_matches("side"));
        self.side.as_deref().filter(|it| !is_either(it)).map(|it| scenario.seat(it)).transpose()
    }
}
