//! Why a person's line has no single reading.

use crate::orders::Refusal;

const MOST_SHOWN: usize = 6;

#[derive(Debug)]
pub enum Unclear {
    /// A word that means nothing here, and the name for which it may be a slip.
    Unknown {
        word: String,
        near: Option<String>,
        is_first: bool,
    },
    /// A negation, a question or a condition, and what is left of the line without it.
    Doubt {
        why: String,
        rest: String,
    },
    /// The words are known, but make no order. The strict grammar may be able to say more.
    Shapeless(Refusal),
    Refused(Refusal),
}

impl Unclear {
    pub fn shapeless(why: impl Into<String>) -> Self {
        let hint = "Say who does what, and where. Your report ends with an example.";
        Self::Shapeless(Refusal::unreadable(why).hint(hint))
    }

    pub fn out_of_place(words: &str) -> Self {
        Self::shapeless(format!("It is not clear what \"{words}\" does in this order."))
    }

    /// The line could be any of these strict orders.
    pub fn between(readings: &[String]) -> Self {
        let shown: Vec<_> =
            readings.iter().take(MOST_SHOWN).map(|it| format!("\"{it}\"")).collect();
        let more = if readings.len() > MOST_SHOWN { ", or others" } else { "" };
        let hint = format!("Write the one that you mean: {}{more}.", shown.join(" or "));
        Self::Refused(Refusal::unreadable("This can be read in more than one way.").hint(hint))
    }

    /// A piece is not where the line says that it is.
    pub fn elsewhere(who: &str, is_at: &str, said: &str) -> Self {
        let why = format!("{who} is at {is_at}, not at {said}.");
        let hint = format!("Write {is_at}, or name whoever is at {said}.");
        Self::Refused(Refusal::unreadable(why).hint(hint))
    }
}
