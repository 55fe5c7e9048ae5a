//! Time zones as people name them.

use crate::orders::{Refusal, key, nearest};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use regex::Regex;
use std::sync::LazyLock;

/// Names that the database lacks, keeps in winter time all year, or gives to only one of several
/// places. Each has the zones that it may mean.
const EVERYDAY: &[(&str, &[&str])] = &[
    ("est edt et eastern", &["America/New_York"]),
    ("cdt ct central", &["America/Chicago"]),
    ("mst mdt mt mountain", &["America/Denver"]),
    ("pst pdt pt pacific", &["America/Los_Angeles"]),
    ("akst akdt", &["America/Anchorage"]),
    ("hst", &["Pacific/Honolulu"]),
    ("adt", &["America/Halifax"]),
    ("bst uk british", &["Europe/London"]),
    ("wet west westerneuropean", &["Europe/Lisbon"]),
    ("cet cest met mest mez mesz centraleuropean", &["Europe/Brussels"]),
    ("eet eest easterneuropean", &["Europe/Athens"]),
    ("msk", &["Europe/Moscow"]),
    ("italy italia italian roma", &["Europe/Rome"]),
    ("jst", &["Asia/Tokyo"]),
    ("aest aedt", &["Australia/Sydney"]),
    ("acst acdt", &["Australia/Adelaide"]),
    ("nzst nzdt", &["Pacific/Auckland"]),
    ("z", &["UTC"]),
    ("cst", &["America/Chicago", "America/Mexico_City", "Asia/Shanghai"]),
    ("ist", &["Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"]),
    ("ast", &["America/Halifax", "America/Puerto_Rico", "Asia/Riyadh"]),
    ("petersburg", &["Europe/Moscow", "America/Indiana/Petersburg"]),
    ("stpetersburg saintpetersburg", &["Europe/Moscow", "America/New_York"]),
    ("cordoba", &["Europe/Madrid", "America/Argentina/Cordoba"]),
    ("larioja", &["Europe/Madrid", "America/Argentina/La_Rioja"]),
    ("merida", &["Europe/Madrid", "America/Merida"]),
    ("sanjuan", &["America/Puerto_Rico", "America/Argentina/San_Juan"]),
    ("victoria", &["America/Vancouver", "Australia/Melbourne"]),
    ("samoa", &["Pacific/Apia", "Pacific/Pago_Pago"]),
];

/// The zones in these parts are named after villages and stations, whose namesakes are better known.
const VILLAGES: [&str; 4] =
    ["America/Indiana/", "America/Kentucky/", "America/North_Dakota/", "Antarctica/"];

/// A winter and a summer, in which zones are compared.
const SEASONS: [Timestamp; 2] =
    [Timestamp::constant(1_894_665_600, 0), Timestamp::constant(1_910_304_000, 0)];

const HINT: &str =
    "Name a zone such as Europe/Rome or America/New_York, or an offset such as UTC+1.";

/// The name to store for a zone's name, its city, its abbreviation, or an offset from UTC.
pub fn zone(typed: &str) -> Result<String, Refusal> {
    let typed = typed.trim();
    if let Some(offset) = offset(typed) {
        return Ok(offset_name(offset));
    }
    // By an old convention, the database's Etc/GMT+1 is an hour behind.
    if let Some(offset) = typed.to_lowercase().strip_prefix("etc/").and_then(offset) {
        return only_one(typed, &[&offset_name(offset), &offset_name(-offset)]);
    }
    let wanted = key(typed);
    let short = ["standardtime", "daylighttime", "summertime", "time"]
        .iter()
        .find_map(|ending| wanted.strip_suffix(ending))
        .unwrap_or(&wanted);
    if let Some(meanings) = everyday(short) {
        return only_one(typed, meanings);
    }
    let mut names: Vec<_> = jiff::tz::db().available().map(|name| name.to_string()).collect();
    // Leaves out Etc/GMT+1, and files such as `localtime`.
    names.retain(|name| {
        name.starts_with(char::is_uppercase) && !name.contains("GMT+") && !name.contains("GMT-")
    });
    names.sort_by_key(|name| (name.starts_with("Etc/"), !name.contains('/'), name.clone()));
    let all = || names.iter().map(String::as_str).filter(|name| *name != "Factory");
    if let Some(name) = all().find(|name| key(name) == short) {
        return only_one(typed, &[name]);
    }
    let mut found: Vec<_> = all().filter(|name| key(city(name)) == short).collect();
    let is_village = |name: &&str| VILLAGES.iter().any(|part| name.starts_with(part));
    if let Some(name) = found.first().filter(|_| found.iter().all(is_village)) {
        let why = format!("The only \"{typed}\" among the time zones is {name}.");
        let hint = format!("If you mean that one, write its whole name. {HINT}");
        return Err(Refusal::unreadable(why).hint(hint));
    }
    if found.is_empty() && (3..=5).contains(&short.len()) && !short.contains(char::is_numeric) {
        found.extend(all().filter(|name| is_abbreviated(name, short)));
    }
    match nearest(typed, all().map(city)).filter(|_| found.is_empty()) {
        Some(meant) => Err(unknown(typed).hint(format!("Did you mean {meant}? {HINT}"))),
        None => only_one(typed, &found),
    }
}

/// The zone of a name that `zone` gave, in this release or an earlier one.
pub fn stored_zone(stored: &str) -> Option<TimeZone> {
    match (offset(stored), everyday(&key(stored))) {
        (Some(offset), _) => Some(TimeZone::fixed(offset)),
        (_, Some([name])) => TimeZone::get(name).ok(),
        _ => TimeZone::get(stored).ok(),
    }
}

fn everyday(wanted: &str) -> Option<&'static [&'static str]> {
    let row = EVERYDAY.iter().find(|(names, _)| names.split(' ').any(|name| name == wanted));
    row.map(|(_, meanings)| *meanings)
}

fn city(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn is_abbreviated(name: &str, wanted: &str) -> bool {
    TimeZone::get(name).is_ok_and(|zone| {
        SEASONS
            .iter()
            .any(|at| zone.to_offset_info(*at).abbreviation().eq_ignore_ascii_case(wanted))
    })
}

fn unknown(typed: &str) -> Refusal {
    Refusal::unreadable(format!("\"{typed}\" is not a time zone.")).hint(HINT)
}

/// The first of these names, if they all keep the same time.
fn only_one(typed: &str, names: &[&str]) -> Result<String, Refusal> {
    let (mut clocks, mut readings) = (Vec::new(), Vec::new());
    for (name, zone) in names.iter().filter_map(|name| Some((*name, stored_zone(name)?))) {
        let clock = SEASONS.map(|at| zone.to_offset(at));
        if !clocks.contains(&clock) {
            clocks.push(clock);
            readings.push(name);
        }
    }
    match readings.as_slice() {
        [] => Err(unknown(typed)),
        [name] => Ok((*name).to_owned()),
        _ => Err(Refusal::unreadable(format!("\"{typed}\" could be {}.", readings.join(" or ")))
            .hint("Write the one that you mean.")),
    }
}

/// `UTC+1`, `GMT -5`, `+0530`, `UTC+5.5` or `(UTC+05:30)`. East of Greenwich is plus.
fn offset(typed: &str) -> Option<Offset> {
    static OFFSET: LazyLock<Regex> = LazyLock::new(|| {
        let (sign, minutes) = (r"[+−\p{Pd}]", "[:.]?([0-5][0-9])|([.,]5|[.,]75)");
        Regex::new(&format!(
            r"(?i)^\(?(?:utc|gmt)?\s*({sign})\s*([0-9]{{1,2}}?)(?:{minutes})?\)?\.?$"
        ))
        .expect("a fixed pattern")
    });
    let found = OFFSET.captures(typed)?;
    let minutes = match (found.get(3), found.get(4)) {
        (Some(minutes), _) => minutes.as_str().parse().ok()?,
        (_, Some(fraction)) if fraction.len() == 2 => 30,
        (_, Some(_)) => 45,
        _ => 0,
    };
    let sign = if &found[1] == "+" { 1 } else { -1 };
    let minutes = sign * (found[2].parse::<i32>().ok()? * 60 + minutes);
    let in_use = (-12 * 60..=14 * 60).contains(&minutes) && minutes % 15 == 0;
    Offset::from_seconds(minutes * 60).ok().filter(|_| in_use)
}

fn offset_name(offset: Offset) -> String {
    let (sign, minutes) =
        (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    match minutes {
        0 => "UTC".to_owned(),
        _ => format!("UTC{sign}{:02}:{:02}", minutes / 60, minutes % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Minutes ahead of UTC in January and in July.
    fn clock(stored: &str) -> [i32; 2] {
        SEASONS.map(|at| stored_zone(stored).unwrap().to_offset(at).seconds() / 60)
    }

    #[test]
    fn a_zone_is_read_by_name_city_abbreviation_or_offset() {
        for (minutes, forms) in [
            ([60, 60], &["UTC+1", "gmt +1", "+01", "UTC+01:00", "(UTC+01:00)", "WAT"][..]),
            ([-300, -300], &["UTC-05:00", "GMT−5", "utc – 5", "-0500"]),
            ([330, 330], &["+0530", "UTC+5:30", "UTC+5.5", "UTC+5.30", "Kolkata"]),
            ([600, 600], &["UTC+10", "+1000"]),
            ([-300, -240], &["EST", "edt", "Eastern Time", "new york", "Port-au-Prince"]),
            ([60, 120], &["CET", "CEST", "Europe/Rome", "Rome time", "Central European Time"]),
            ([180, 180], &["Istanbul"]),
            ([0, 0], &["UTC", "GMT", "UTC+0", "Etc/GMT+0"]),
        ] {
            for typed in forms {
                assert_eq!(clock(&zone(typed).unwrap()), minutes, "{typed}");
            }
        }
        assert_eq!(zone("gmt+1").unwrap(), "UTC+01:00");
    }

    #[test]
    fn a_name_that_may_mean_another_place_is_refused_with_its_readings() {
        for (typed, told) in [
            ("Petersburg", "Europe/Moscow or America/Indiana/Petersburg"),
            ("Marengo", "America/Indiana/Marengo"),
            ("IST", "Asia/Kolkata or Europe/Dublin"),
            ("Etc/GMT+1", "UTC+01:00 or UTC-01:00"),
            ("Lisbom", "Did you mean Lisbon?"),
            ("UTC+15", "not a time zone"),
            ("localtime", "not a time zone"),
            ("", "not a time zone"),
        ] {
            let refusal = zone(typed).unwrap_err().to_string();
            assert!(refusal.contains(told), "{refusal}");
        }
    }

    #[test]
    fn every_name_that_can_have_been_stored_is_a_zone() {
        let listed = EVERYDAY.iter().flat_map(|(_, meanings)| meanings.iter());
        listed.for_each(|name| assert_eq!(zone(name).as_deref(), Ok(*name)));
        for name in jiff::tz::db().available().filter(|name| TimeZone::get(name.as_str()).is_ok()) {
            assert!(stored_zone(name.as_str()).is_some(), "{name}");
        }
        assert_eq!(clock("EST"), [-300, -240]);
    }
}
