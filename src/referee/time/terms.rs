//! A game's terms of time, and lengths of time in words.

use jiff::{SignedDuration, Span, SpanRelativeTo};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub const DAY: SignedDuration = SignedDuration::from_hours(24);
pub const NO_TIME_TO_SAVE: &str = "a game with no deadline has no time to save in a bank";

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

/// A game's terms of time. Once it is made, only a moderator can change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub per_turn: Option<SignedDuration>,
    pub grace: SignedDuration,
    /// How long each player may be away in all.
    pub away: SignedDuration,
    /// The most that each side may save of the time that it does not use. With 0 there is no bank.
    #[serde(default)]
    pub bank: SignedDuration,
    pub on_expiry: Expiry,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            per_turn: Some(DAY * 3),
            grace: DAY / 2,
            away: DAY * 28,
            bank: SignedDuration::ZERO,
            on_expiry: Expiry::Tell,
        }
    }
}

impl Terms {
    /// These terms, but for what a new game's maker has asked.
    pub fn with(self, per_turn: Option<&str>, on_expiry: Option<Expiry>) -> Result<Self, String> {
        let per_turn = per_turn.map_or(Ok(self.per_turn), span)?;
        Ok(Self { per_turn, on_expiry: on_expiry.unwrap_or(self.on_expiry), ..self })
    }

    /// Likewise for the bank.
    pub fn with_bank(self, most: Option<&str>) -> Result<Self, String> {
        let bank = most.map_or(Ok(Some(self.bank)), span)?.unwrap_or_default();
        if most.is_some() && bank.is_positive() && self.per_turn.is_none() {
            return Err(NO_TIME_TO_SAVE.to_owned());
        }
        Ok(Self { bank, ..self })
    }

    pub fn has_bank(self) -> bool {
        self.per_turn.is_some() && self.bank.is_positive()
    }
}

/// A length of time such as `3 days`, `36h`, `a week` or `1.5 days`; `none` is none.
pub fn span(typed: &str) -> Result<Option<SignedDuration>, String> {
    let (typed, text) = (typed.trim(), tidied(typed));
    if text == "none" {
        return Ok(None);
    }
    if let Some(minutes) = minutes_or_months(typed) {
        let (count, minutes) = (minutes.as_secs_f64() / 60.0, spoken(minutes));
        let (months, days) =
            (if count == 1.0 { "month" } else { "months" }, (count * 30.0).round());
        return Err(format!(
            "\"{typed}\" could be {minutes} or {count} {months}; write \"{minutes}\" or \"{days} days\""
        ));
    }
    match length(&text).or_else(|| sum_of_parts(&text)) {
        Some(span) if span >= SignedDuration::from_mins(1) && span <= DAY * 366 => Ok(Some(span)),
        Some(_) => Err(format!("\"{typed}\" is not between a minute and a year")),
        None if text.contains("month") || text.contains("year") => {
            Err(format!("\"{typed}\" has no fixed length; write it in days, such as \"30 days\""))
        }
        None => {
            Err(format!("\"{typed}\" is not a length of time such as \"3 days\" or \"36 hours\""))
        }
    }
}

/// The minutes in `1m` to `12m`, which could as well be months. More months would be over a year.
pub fn minutes_or_months(typed: &str) -> Option<SignedDuration> {
    let text = tidied(typed);
    let count = number(text.strip_suffix('m')?.trim())?;
    length(&text).filter(|_| (1.0..=12.0).contains(&count))
}

/// The count in `a month` or `2 months`, which have a length only from a given day.
pub fn months(typed: &str) -> Option<u8> {
    let text = tidied(typed);
    let count = text.trim_end_matches('s').strip_suffix("month")?.trim();
    number(count)?.to_string().parse().ok().filter(|count| (1..=12).contains(count))
}

fn tidied(typed: &str) -> String {
    let words: Vec<_> = typed.split_whitespace().collect();
    words.join(" ").trim_end_matches(['.', '!']).to_lowercase()
}

fn length(text: &str) -> Option<SignedDuration> {
    text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()
}

fn number(text: &str) -> Option<f64> {
    const WORDS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen \
                         fourteen fifteen sixteen seventeen eighteen nineteen twenty";
    match text {
        "a" | "an" => Some(1.0),
        "half" | "half a" | "half an" | "a half" | "½" => Some(0.5),
        _ => match WORDS.split(' ').zip(1..).find(|(word, _)| *word == text) {
            Some((_, count)) => Some(count.into()),
            None => text.replace(',', ".").parse().ok().filter(|count: &f64| count.is_finite()),
        },
    }
}

/// What jiff does not read: numbers in words, parts of a day or a week, and `and`.
fn sum_of_parts(mut text: &str) -> Option<SignedDuration> {
    // Three digits after a comma or a point may be thousands, so they are not read.
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        let count = r"[0-9]{1,6}(?:[.,][0-9]{1,2})?|½|(?:half an?|a half|[a-z]+)\b";
        let half = "( ?½| and a half)?";
        Regex::new(&format!("^({count}){half}[ -]?([a-z]+){half}(?:,? and |, ?| )?"))
            .expect("a fixed pattern")
    });
    let mut minutes = 0.0;
    while !text.is_empty() {
        let part = PART.captures(text)?;
        let half = part.get(2).or(part.get(4)).map_or(0.0, |_| 0.5);
        let unit = match &part[3] {
            "fortnight" | "fortnights" => DAY * 14,
            // Only after a larger unit is it surely minutes.
            "m" if minutes == 0.0 => return None,
            unit => length(&format!("1 {unit}"))?,
        };
        minutes += (number(&part[1])? + half) * unit.as_secs_f64() / 60.0;
        text = &text[part[0].len()..];
    }
    SignedDuration::try_from_secs_f64(minutes.round() * 60.0).ok().filter(|_| minutes > 0.0)
}

fn counted(count: i64, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// A length of time in words, such as "36 hours" or "4 days 20 hours". Seconds are told only within an hour.
pub fn spoken(span: SignedDuration) -> String {
    let minutes = span.as_mins();
    let seconds = if minutes < 60 { span.as_secs() % 60 } else { 0 };
    let hours = minutes / 60;
    let days = if hours < 96 && hours % 24 != 0 { 0 } else { hours / 24 };
    let parts = [days, hours - days * 24, minutes % 60, seconds];
    let parts = parts.into_iter().zip(["day", "hour", "minute", "second"]);
    let told: Vec<_> = parts.filter(|(n, _)| *n > 0).map(|(n, unit)| counted(n, unit)).collect();
    if told.is_empty() { counted(0, "minute") } else { told.join(" ") }
}

/// Likewise, rounded down: to the hour from three hours on, and otherwise to the minute.
pub fn roughly(span: SignedDuration) -> String {
    match span.as_hours() {
        hours @ 3.. => spoken(SignedDuration::from_hours(hours)),
        _ => spoken(SignedDuration::from_mins(span.as_mins())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_in_words_or_fractions_is_read() {
        for (hours, forms) in [
            (168, &["a week", "One week", "7\u{a0}days", "P7D", "1w"][..]),
            (36, &["1.5 days", "1,5 days", "1½ days", "a day and a half", "one and a half days"]),
            (116, &["4 days 20 hours", "4 days, 20 hours", "4 days and 20 hours", "4d20h"]),
            (12, &["half a day", "twelve hours", "11h 60m", "720m", "0.5d"]),
            (336, &["a fortnight", "two weeks"]),
        ] {
            for typed in forms {
                assert_eq!(span(typed), Ok(Some(SignedDuration::from_hours(hours))), "{typed}");
            }
        }
    }

    #[test]
    fn a_length_that_reads_two_ways_is_refused() {
        for typed in ["1M", "1m", "1 m."] {
            assert!(span(typed).unwrap_err().contains("1 minute or 1 month"), "{typed}");
        }
        assert!(span("a month").unwrap_err().contains("30 days"));
        for typed in
            ["1.5m", "1m 2d", "1,000 days", "2 or 3 days", "2-3 days", "a few days", "inf d"]
        {
            assert!(span(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn a_length_is_told_exactly_and_reads_back() {
        assert_eq!(spoken(SignedDuration::from_hours(116)), "4 days 20 hours");
        assert_eq!(spoken(SignedDuration::from_hours(36)), "36 hours");
        assert_eq!(spoken(SignedDuration::from_secs(90)), "1 minute 30 seconds");
        for length in (1..527_040).step_by(997).map(SignedDuration::from_mins) {
            assert_eq!(span(&spoken(length)), Ok(Some(length)));
        }
    }
}
