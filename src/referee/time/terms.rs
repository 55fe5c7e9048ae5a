//! A game's terms of time, and lengths of time in words.

use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::{Deserialize, Serialize};

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expiry {
    /// Tell the moderators.
    #[default]
    Tell,
    Pass,
    Forfeit,
}

impl std::str::FromStr for Expiry {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        serde_json::from_value(crate::orders::key(typed).into())
            .map_err(|_| format!("\"{typed}\" is not one of tell, pass and forfeit"))
    }
}

/// A game's terms of time, fixed when it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub per_turn: Option<SignedDuration>,
    pub grace: SignedDuration,
    /// How long each player may be away in all.
    pub away: SignedDuration,
    pub on_expiry: Expiry,
}

impl Default for Terms {
    fn default() -> Self {
        Self { per_turn: Some(DAY * 3), grace: DAY / 2, away: DAY * 28, on_expiry: Expiry::Tell }
    }
}

impl Terms {
    /// These terms, but for what a new game's maker has asked.
    pub fn with(self, per_turn: Option<&str>, on_expiry: Option<Expiry>) -> Result<Self, String> {
        let per_turn = per_turn.map_or(Ok(self.per_turn), span)?;
        Ok(Self { per_turn, on_expiry: on_expiry.unwrap_or(self.on_expiry), ..self })
    }
}

/// A length of time such as `3 days`, `36h` or `1 week`; `none` is none.
pub fn span(typed: &str) -> Result<Option<SignedDuration>, String> {
    let typed = typed.trim().trim_end_matches('.').to_lowercase();
    if typed == "none" {
        return Ok(None);
    }
    let read = typed
        .parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    match read {
        Ok(span) if span >= SignedDuration::from_mins(1) && span <= DAY * 366 => Ok(Some(span)),
        Ok(_) => Err(format!("\"{typed}\" is not between a minute and a year")),
        Err(_) => {
            Err(format!("\"{typed}\" is not a length of time such as \"3 days\" or \"36 hours\""))
        }
    }
}

/// A length of time in words.
pub fn spoken(span: SignedDuration) -> String {
    let (count, unit) = match span.as_mins() {
        minutes if minutes % 1440 == 0 || minutes > 1440 * 4 => (minutes / 1440, "day"),
        minutes if minutes % 60 == 0 || minutes > 180 => (minutes / 60, "hour"),
        minutes => (minutes, "minute"),
    };
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}
