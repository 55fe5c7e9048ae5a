//! Dates and time zones as people write them.

use super::terms::span;
use crate::orders::{self, Line, Refusal};
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// `until DATE`, a date alone, or `for LENGTH`.
pub fn last_day_away(typed: &str, today: Date) -> Result<Date, Refusal> {
    let line = Line::new(1, &format!("away {typed}"));
    let mut words = line.words();
    words.next();
    if words.eat("for") {
        let length = span(words.free_text()).map_err(Refusal::unreadable)?;
        return Ok(today.saturating_add(length.unwrap_or_default()));
    }
    words.eat("until");
    date(words.free_text(), today)
}

/// A zone's name, or just its city.
pub fn zone(typed: &str) -> Result<String, Refusal> {
    let wanted = orders::key(typed);
    let named = |name: &str| {
        [name, name.rsplit('/').next().unwrap_or(name)].map(orders::key).contains(&wanted)
    };
    // "GMT+1" is a zone's name too, but by an old convention it means an hour behind.
    let found = jiff::tz::db()
        .available()
        .find(|name| !name.as_str().contains(['+', '-']) && named(name.as_str()));
    let found = found.map(|name| name.to_string()).filter(|name| TimeZone::get(name).is_ok());
    found.ok_or_else(|| {
        Refusal::unreadable(format!("\"{typed}\" is not a time zone."))
            .hint("Name one as in \"zone Europe/Rome\" or \"zone America/New_York\".")
    })
}

/// `2027-01-05`, `5 January` or `Jan 5th, 2027`. With no year, the next such day.
fn date(typed: &str, today: Date) -> Result<Date, Refusal> {
    let line = Line::new(1, &format!("until {typed}"));
    let words = line
        .words()
        .skip(1)
        .map(|word| word.key.as_str())
        .filter(|word| !["the", "of"].contains(word));
    let day = |word: &str| match word.starts_with(|c: char| c.is_ascii_digit()) {
        true => word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).to_owned(),
        false => word.to_owned(),
    };
    let text = words.map(day).collect::<Vec<_>>().join(" ");
    let read = |text: &str| {
        let forms = ["%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
        let mut dates = forms.iter().filter_map(|form| Date::strptime(form, text).ok());
        dates.find(|date| (2000..3000).contains(&date.year()))
    };
    let in_year = |year: i16| read(&format!("{text} {year}")).filter(|date| *date >= today);
    read(&text).or_else(|| in_year(today.year())).or_else(|| in_year(today.year() + 1)).ok_or_else(
        || {
            let soon = today.saturating_add(jiff::Span::new().days(7));
            Refusal::unreadable(format!("\"{typed}\" is not a date that can be read only one way."))
                .hint(format!(
                    "Write it as \"away until {}\" or \"away until {soon}\".",
                    soon.strftime("%-d %B")
                ))
        },
    )
}
