use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// On Saturday 26 December 2026 at 20:25 in Rome, as times in Rome.
fn asked(typed: &str) -> Result<[String; 2], String> {
    let rome = TimeZone::get("Europe/Rome").unwrap();
    let read = absence(typed, "2026-12-26T19:25Z".parse().unwrap(), &rome);
    let Absence { at_least, until, .. } = read.map_err(|refusal| refusal.why)?;
    Ok([at_least, until].map(|at| rome.to_datetime(at).strftime("%F %R").to_string()))
}

#[test]
fn a_date_is_read_as_people_write_it() {
    let fifth = [
        "until Tuesday 5 January",
        "till 5 January",
        "'til Tues. Jan. 5th, 2027",
        "until the 5th of January.",
        "until: 5\u{a0}Jan 27",
        "until the 5th",
        "2027/01/05",
        "2027–01–05",
        "until Tuesday 05/01/2027",
        "from 2 January to 5 January",
        "from 2 to 5 January",
        "2 Jan – 5 Jan",
        "from Thursday until Tuesday",
        "until midnight on 5 January",
    ];
    for (due, forms) in [
        ("2027-01-05 23:59", &fifth[..]),
        ("2027-01-13 23:59", &["until 13/01/2027", "1/13/2027", "13.1.27", "13/1", "13Jan"]),
        ("2027-09-05 23:59", &["until 5 Sept"]),
        ("2026-12-27 23:59", &["until tomorrow", "until Sunday"]),
        ("2026-12-27 09:00", &["until 9am", "until tomorrow at 09:00", "until 9 a.m. tomorrow"]),
        ("2027-01-05 18:00", &["5 January 6pm", "18:00 on 5 January", "2027-01-05T17:00:00Z"]),
        ("2027-01-05 18:00", &["5 January, 12:00 EST", "until noon UTC-5, 5 January"]),
    ] {
        for typed in forms {
            assert_eq!(asked(typed), Ok([due; 2].map(String::from)), "{typed}");
        }
    }
}

#[test]
fn an_absence_begins_on_its_first_day_or_else_at_once() {
    for (typed, from) in [
        ("from 2 January to 5 January", "2027-01-02T00:00Z"),
        ("from 2 to 5 January", "2027-01-02T00:00Z"),
        ("from the 2nd to the 5th", "2027-01-02T00:00Z"),
        ("from 30 to 5 January", "2026-12-30T00:00Z"),
        ("from Thursday for 3 days", "2026-12-31T00:00Z"),
        ("from 24 to 5 January", "2026-12-26T19:25Z"),
        ("until 5 January", "2026-12-26T19:25Z"),
    ] {
        let read = absence(typed, "2026-12-26T19:25Z".parse().unwrap(), &TimeZone::UTC);
        assert_eq!(read.map(|it| it.from), Ok(from.parse().unwrap()), "{typed}");
    }
}

#[test]
fn a_length_is_never_cut_short_and_whole_days_run_to_the_end_of_the_last() {
    for (typed, at_least, until) in [
        ("for 12 hours", "2026-12-27 08:25", "2026-12-27 08:25"),
        ("for 1.5 days", "2026-12-28 08:25", "2026-12-28 08:25"),
        ("for 1½ days", "2026-12-28 08:25", "2026-12-28 08:25"),
        ("for a week", "2027-01-02 20:25", "2027-01-02 23:59"),
        ("10 days", "2027-01-05 20:25", "2027-01-05 23:59"),
        ("for 28 days", "2027-01-23 20:25", "2027-01-23 23:59"),
        ("for a month", "2027-01-26 20:25", "2027-01-26 23:59"),
        ("from 2 January for 3 days", "2027-01-05 00:00", "2027-01-05 23:59"),
    ] {
        assert_eq!(asked(typed), Ok([at_least, until].map(String::from)), "{typed}");
    }
}

#[test]
fn what_reads_two_ways_is_refused_with_its_readings() {
    for (typed, told) in [
        ("for 1m", "1 minute or 1 month"),
        ("1M", "1 minute or 1 month"),
        ("until 07/06/2030", "Friday 7 June 2030 or Saturday 6 July 2030"),
        ("until Monday 5 January", "Tuesday 5 January 2027 or Monday 4 January 2027"),
        ("until Saturday", "26 December 2026 or Saturday 2 January"),
        ("until next Sunday", "27 December 2026 or Sunday 3 January"),
        ("until tomorrow 5:30", "05:30 or 17:30"),
        ("until 5 January, 12:00 IST", "Asia/Kolkata or"),
        ("until 1 June 2026", "has passed"),
        ("until 31 February", "not a date"),
        ("until 5 January?", "not a date"),
        ("until 5 or 6 January", "not a date"),
        ("from 2 January", "not a date"),
        ("from 25 December to 5 January", "would begin on 25 December 2027"),
        ("from 5 January to 2027-01-02", "would end before it began"),
        ("10", "not a date"),
        ("for none", "not a date"),
        ("", "needs a date"),
    ] {
        let why = asked(typed).expect_err(typed);
        assert!(why.contains(told), "{typed}: {why}");
    }
}

#[test]
fn every_time_that_a_report_prints_reads_back() {
    let now: Timestamp = "2030-06-03T12:00Z".parse().unwrap();
    let names = ["UTC", "Europe/Rome", "Europe/Dublin", "Asia/Kathmandu", "America/Sao_Paulo"];
    for name in names.into_iter().chain(["Asia/Manila", "UTC-05:00", "UTC+05:30"]) {
        let zone = stored_zone(name).unwrap();
        let label = if zone.iana_name().is_some() { "%Z" } else { "UTC%:z" };
        // Both of Europe's 02:30s on the night when its clocks go back are among them.
        let twice = ["2030-10-27T00:30Z", "2030-10-27T01:30Z"].map(|at| at.parse().unwrap());
        for at in now.series(7_919.minutes()).skip(1).take(60).chain(twice) {
            let form = format!("until %A %-d %B, %H:%M {label}");
            let printed = at.to_zoned_datetime(zone.clone()).strftime(&form).to_string();
            assert_eq!(absence(&printed, now, &zone).map(|it| it.until), Ok(at), "{printed}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(500) })]

    #[test]
    fn any_words_are_refused_or_end_in_the_future(
        typed in "((from|to|for|next|mon|jan|days|m|pm|utc|[0-9]{1,5}|[0-9]{2}:[0-9]{2}|\\PC)[ /+-]?){0,6}",
    ) {
        let now = "2030-06-03T12:00Z".parse().unwrap();
        if let Ok(Absence { from, at_least, until }) = absence(&typed, now, &TimeZone::UTC) {
            prop_assert!(now <= from && from < until && now < at_least && at_least <= until);
        }
    }
}
