//! Dates and times as people write them, and as reports print them.

use super::terms::{DAY, minutes_or_months, months, span};
pub use super::zones::{stored_zone, zone};
use crate::orders::Refusal;
use jiff::civil::{Date, DateTime, Time, Weekday, time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use regex::Regex;
use std::sync::LazyLock;

const END_OF_DAY: Time = time(23, 59, 0, 0);
/// In days.
const FARTHEST_START: i32 = 180;
const LONGEST_HOLIDAY: i32 = 90;
const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// When an absence begins and ends. A number of whole days is rounded up to the end of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Absence {
    /// Never in the past.
    pub from: Timestamp,
    /// What was asked for.
    pub at_least: Timestamp,
    /// What is given, as far as the allowance goes.
    pub until: Timestamp,
}

/// Why some words give no one time.
enum Doubt {
    Unreadable,
    Readings(Vec<String>),
    /// A sentence without its full stop.
    Because(String),
}

/// What follows `away`: `until DATE`, `for LENGTH`, either alone, or `from DATE` and then either.
pub fn absence(typed: &str, now: Timestamp, zone: &TimeZone) -> Result<Absence, Refusal> {
    time_off(["away", "absence"], typed, now, zone)
}

/// Likewise after `holiday`: when it begins and ends.
pub fn holiday(
    typed: &str,
    now: Timestamp,
    zone: &TimeZone,
) -> Result<(Timestamp, Timestamp), Refusal> {
    let Absence { from, until, .. } = time_off(["holiday"; 2], typed, now, zone)?;
    // A last day that has just passed would be read as next year's.
    if until.duration_since(from) > DAY * (LONGEST_HOLIDAY + 1) {
        let last = zone.to_datetime(until).strftime("%-d %B %Y");
        let why = format!(
            "That holiday would end on {last}, and one may last {LONGEST_HOLIDAY} days at most."
        );
        return Err(Refusal::new("Deadlines", why));
    }
    Ok((from, until))
}

fn time_off(
    [verb, noun]: [&str; 2],
    typed: &str,
    now: Timestamp,
    zone: &TimeZone,
) -> Result<Absence, Refusal> {
    let today = zone.to_datetime(now).date();
    let absence = read(&tidied(typed), now, zone).map_err(|doubt| {
        let (typed, soon) = (typed.trim(), today.saturating_add(7.days()).strftime("%-d %B"));
        let why = match doubt {
            Doubt::Unreadable if typed.is_empty() => {
                format!("\"{verb}\" needs a date or a length.")
            }
            Doubt::Unreadable => format!("\"{typed}\" is not a date or a length of time."),
            Doubt::Readings(readings) => format!(
                "\"{typed}\" could be {}, and a date must read only one way.",
                readings.join(" or ")
            ),
            Doubt::Because(why) => format!("{why}."),
        };
        Refusal::unreadable(why)
            .hint(format!("Write it as \"{verb} until {soon}\" or \"{verb} for 7 days\"."))
    })?;
    if absence.until <= now {
        let passed = zone.to_datetime(absence.until).strftime("%-d %B %Y, %H:%M");
        return Err(Refusal::new("Deadlines", format!("{passed} has passed.")));
    }
    if absence.until <= absence.from {
        return Err(Refusal::new("Deadlines", format!("That {noun} would end before it began.")));
    }
    // A first day that has just passed would be read as next year's.
    if absence.from.duration_since(now) > DAY * FARTHEST_START {
        let first = zone.to_datetime(absence.from).strftime("%-d %B %Y");
        let why =
            format!("That {noun} would begin on {first}, over {FARTHEST_START} days from now.");
        return Err(Refusal::new("Deadlines", why).hint("If it has begun, leave out \"from\"."));
    }
    Ok(absence)
}

/// A time as letters give it.
pub fn written(time: Timestamp, zone: TimeZone) -> String {
    let has_name = zone.iana_name().is_some();
    let form = if has_name { "%A %-d %B, %H:%M %Z" } else { "%A %-d %B, %H:%M UTC%:z" };
    time.to_zoned_datetime(zone).strftime(form).to_string()
}

/// Lower case, with plain spaces and dashes, and without what a phone puts around it.
fn tidied(typed: &str) -> String {
    let plain: Vec<_> = typed.split('½').map(deunicode::deunicode).collect();
    let text = plain.join("½").to_lowercase().replace("--", "-");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.trim_start_matches([':', ',', '=', '"', '\'', '*', '_', ' ']);
    let text = text.strip_prefix("- ").unwrap_or(text);
    text.trim_end_matches(['.', '!', ',', '"', '\'', '*', '_', ' ']).to_owned()
}

fn read(text: &str, now: Timestamp, zone: &TimeZone) -> Result<Absence, Doubt> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let link = r"\b(?:for|until|untill|till|til|up to|to|through|thru)\b[: ]*| - ";
        Regex::new(&format!("^(?:from )?(.*?) ?({link})(.*)$")).expect("a fixed pattern")
    });
    let (first, link, last) = match PARTS.captures(text).map(|parts| parts.extract()) {
        Some((_, [first, link, last])) => (first, link, last),
        None => ("", "", text),
    };
    let from = match first {
        "" | "now" | "today" => now,
        // As in "from 2 to 9 January".
        day if ordinal(day).is_some() && !link.starts_with("for") && ordinal(last).is_none() => {
            let end = zone.to_datetime(moment(last, END_OF_DAY, now, zone)?).date();
            let mut before = end.series(-1.day()).take(62);
            let first = before.find(|it| Some(it.day()) == ordinal(day));
            instant(first.ok_or(Doubt::Unreadable)?.to_datetime(Time::midnight()), zone)?.max(now)
        }
        day => moment(day, Time::midnight(), now, zone)?.max(now),
    };
    if link.starts_with("for") {
        return lasting(last, from, zone);
    }
    match moment(last, END_OF_DAY, from, zone) {
        Ok(until) => Ok(Absence { from, at_least: until, until }),
        Err(Doubt::Unreadable) if link.is_empty() => lasting(last, from, zone).map_err(|doubt| {
            if minutes_or_months(last).is_some() { doubt } else { Doubt::Unreadable }
        }),
        Err(doubt) => Err(doubt),
    }
}

fn lasting(text: &str, from: Timestamp, zone: &TimeZone) -> Result<Absence, Doubt> {
    let text = text.trim_start_matches("the next ");
    let first = zone.to_datetime(from).date();
    let length = match months(text) {
        Some(count) => first.duration_until(first.saturating_add(i32::from(count).months())),
        None => span(text).map_err(Doubt::Because)?.ok_or(Doubt::Unreadable)?,
    };
    let at_least = from.checked_add(length).map_err(|_| Doubt::Unreadable)?;
    if length.as_secs() % DAY.as_secs() != 0 {
        return Ok(Absence { from, at_least, until: at_least });
    }
    let end = instant(first.saturating_add(length).to_datetime(END_OF_DAY), zone)?;
    Ok(Absence { from, at_least, until: end.max(at_least) })
}

fn instant(time: DateTime, zone: &TimeZone) -> Result<Timestamp, Doubt> {
    zone.to_timestamp(time).map_err(|_| Doubt::Unreadable)
}

/// A date, a time of day with perhaps a zone, or both. A date alone has the time `usual`.
fn moment(text: &str, usual: Time, now: Timestamp, own: &TimeZone) -> Result<Timestamp, Doubt> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
        let half = r" ?[ap]\.?m\b\.?";
        let digits =
            format!(r"[0-9]{{1,2}}(?:(?:[:.][0-9]{{2}})?{half}|:[0-9]{{2}}(?::[0-9]{{2}})?)");
        Regex::new(&format!(r"^(|.*?[ ,]|.*?[0-9]t)({digits}|noon|midday|midnight)(.*)$"))
            .expect("a fixed pattern")
    });
    let here = own.to_datetime(now);
    let Some((_, [before, clock, after])) = CLOCK.captures(text).map(|parts| parts.extract())
    else {
        return instant(date(text, here.date())?.to_datetime(usual), own);
    };
    let (time, before) = (time_of_day(clock)?, before.trim_end_matches('t'));
    let after = after.trim_matches([' ', ',', '(', ')']);
    // A zone follows its time, whether the date comes before or after.
    let (day, named) = match (words(before).is_empty(), after.split_once([' ', ','])) {
        (false, _) => (before, after),
        (true, _) if !matches!(date(after, here.date()), Err(Doubt::Unreadable)) => (after, ""),
        (true, split) => split.map_or(("", after), |(named, day)| (day, named)),
    };
    let on_clock = |zone: &TimeZone| {
        let there = zone.to_datetime(now);
        Ok(match day {
            "" if time > there.time() => there.date(),
            "" => there.date().saturating_add(1.day()),
            day => date(day, there.date())?,
        }
        .to_datetime(time))
    };
    if named.is_empty() {
        return instant(on_clock(own)?, own);
    }
    // The reader's own abbreviation settles what IST means, and which 02:30 when clocks go back.
    let local = on_clock(own)?;
    let either = || own.to_ambiguous_timestamp(local);
    let is_named =
        |at: &Timestamp| own.to_offset_info(*at).abbreviation().eq_ignore_ascii_case(named);
    if let Some(at) = [either().earlier(), either().later()].into_iter().flatten().find(is_named) {
        return Ok(at);
    }
    let name = zone(named).map_err(|it| Doubt::Because(it.why.trim_end_matches('.').into()))?;
    let zone = stored_zone(&name).ok_or(Doubt::Unreadable)?;
    instant(on_clock(&zone)?, &zone)
}

fn time_of_day(clock: &str) -> Result<Time, Doubt> {
    let mut numbers = clock.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<i8>);
    let (hour, minute) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    let either =
        |other: String| Err(Doubt::Readings(vec![format!("{:02}:{minute:02}", hour % 12), other]));
    let hour = match (clock, hour) {
        ("noon" | "midday", _) => 12,
        ("midnight" | "24:00", _) => return Ok(END_OF_DAY),
        (_, 12) if clock.contains('a') && minute == 0 => return either("23:59".to_owned()),
        (_, 1..=12) if clock.contains('a') => hour % 12,
        (_, 1..=12) if clock.contains('p') => hour % 12 + 12,
        _ if clock.contains('m') => return Err(Doubt::Unreadable),
        (_, 1..=9) if !clock.starts_with('0') => {
            return either(format!("{}:{minute:02}", hour + 12));
        }
        _ => hour,
    };
    Time::new(hour, minute, numbers.next().unwrap_or(0), 0).map_err(|_| Doubt::Unreadable)
}

/// Runs of digits, with any ending such as `th`, and runs of letters. Any other sign is a word too.
fn words(text: &str) -> Vec<&str> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[0-9]+(?:(?:st|nd|rd|th)\b)?|[a-z]+|[^ ,./()'-]").expect("a fixed pattern")
    });
    let idle = |word: &&str| ["the", "of", "on", "at", "this", "inclusive"].contains(word);
    WORD.find_iter(text).map(|word| word.as_str()).filter(|word| !idle(word)).collect()
}

/// The place, from 1, of the name that `word` is or begins.
fn place(names: &str, word: &str) -> Option<i8> {
    let mut names = names.split(' ').zip(1..);
    names.find(|(name, _)| word.len() >= 3 && name.starts_with(word)).map(|(_, place)| place)
}

fn ordinal(word: &str) -> Option<i8> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    digits.unwrap_or(word).parse().ok().filter(|day| (1..=31).contains(day))
}

fn readings(days: &[Date]) -> Doubt {
    Doubt::Readings(days.iter().map(|day| day.strftime("%A %-d %B %Y").to_string()).collect())
}

/// One day. Without a year it is the next such day, and a weekday must fit.
fn date(text: &str, today: Date) -> Result<Date, Doubt> {
    let mut words = words(text);
    let named = words.iter().enumerate().find_map(|(at, word)| Some((at, place(WEEKDAYS, word)?)));
    let Some((at, weekday)) = named else { return only_one(days_meant(&words, today)) };
    words.remove(at);
    let weekday = Weekday::from_monday_one_offset(weekday).map_err(|_| Doubt::Unreadable)?;
    let from = |day: Date| day.saturating_add(i32::from(day.weekday().until(weekday)).days());
    let (coming, week) = (from(today), 7.days());
    let days = match words.as_slice() {
        [] if coming > today => return Ok(coming),
        ["next"] if coming == today => return Ok(coming.saturating_add(week)),
        [] | ["next"] => return Err(readings(&[coming, coming.saturating_add(week)])),
        words => days_meant(words, today),
    };
    let fitting: Vec<_> = days.iter().copied().filter(|day| day.weekday() == weekday).collect();
    match (days.as_slice(), fitting.is_empty()) {
        (&[day], true) => {
            let nearest = from(day.saturating_sub(3.days()));
            Err(readings(&[day, nearest]))
        }
        (_, true) => only_one(days),
        (_, false) => only_one(fitting),
    }
}

fn only_one(days: Vec<Date>) -> Result<Date, Doubt> {
    match days.as_slice() {
        [] => Err(Doubt::Unreadable),
        [day] => Ok(*day),
        days => Err(readings(days)),
    }
}

/// Every day that these words may mean, with day, month and year in any usual order.
fn days_meant(words: &[&str], today: Date) -> Vec<Date> {
    let on = |year: Option<&str>, month: &str, day: &str| {
        let (month, day) = (place(MONTHS, month).or(month.parse().ok())?, ordinal(day)?);
        let in_year = |year| Date::new(year, month, day).ok();
        let Some(year) = year else {
            return (0..2).filter_map(|n| in_year(today.year() + n)).find(|day| *day >= today);
        };
        match (year.len(), year.parse::<i16>().ok()?) {
            (4, year @ 2000..3000) => in_year(year),
            // Two digits are a year only if it is near, or "5 January 18" would be long ago.
            (2, year) if (0..2).contains(&(2000 + year - today.year())) => in_year(2000 + year),
            _ => None,
        }
    };
    let mut days: Vec<_> = match *words {
        ["today" | "tonight"] => vec![Some(today)],
        ["tomorrow"] | ["tomorrow", "night"] => vec![today.tomorrow().ok()],
        ["day", "after", "tomorrow"] => vec![today.checked_add(2.days()).ok()],
        [day] if day.ends_with(char::is_alphabetic) => {
            vec![today.series(1.day()).take(62).find(|it| Some(it.day()) == ordinal(day))]
        }
        [a, b] => vec![on(None, b, a), on(None, a, b)],
        [year, month, day] if year.parse::<i16>().is_ok_and(|year| year > 99) => {
            vec![on(Some(year), month, day)]
        }
        [a, b, year] => vec![on(Some(year), b, a), on(Some(year), a, b)],
        _ => Vec::new(),
    }
    .into_iter()
    .flatten()
    .collect();
    days.sort();
    days.dedup();
    days
}

#[cfg(test)]
mod tests;
