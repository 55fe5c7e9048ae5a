//! The checks that many keys of a scenario share.

use crate::rules::KeyError;
use crate::rules::operational::orders::spelling;
use std::fmt::Display;
use std::ops::RangeInclusive;

fn last_part(key: &str) -> &str {
    key.rsplit('.').find(|part| part.parse::<usize>().is_err()).unwrap_or(key)
}

pub fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, KeyError> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (name, least, most) = (last_part(key), range.start(), range.end());
    Err(KeyError::new(key, format!("`{name}` must be from {least} to {most}, not {value}")))
}

/// House numbers, each with its key and its least and most.
pub fn each_within(numbers: &[(&str, u8, u8, u8)]) -> Result<(), KeyError> {
    numbers.iter().try_for_each(|&(key, value, least, most)| {
        within(&format!("house.{key}"), value, least..=most).map(drop)
    })
}

pub fn at_most<T>(key: &str, list: &[T], most: usize) -> Result<(), KeyError> {
    if list.len() <= most {
        return Ok(());
    }
    let (name, count) = (last_part(key), list.len());
    Err(KeyError::new(key, format!("`{name}` may have {most} entries at most, not {count}")))
}

/// A title or a caption, which must not break the lines of a report.
pub fn one_line(key: &str, text: &str, most: usize) -> Result<(), KeyError> {
    if text.trim().is_empty() || text.chars().count() > most || text.contains(char::is_control) {
        let message = format!("`{}` must be one line of 1 to {most} characters", last_part(key));
        return Err(KeyError::new(key, message));
    }
    Ok(())
}

pub fn prose(key: &str, text: &str) -> Result<(), KeyError> {
    if text.chars().count() > 10_000 {
        return Err(KeyError::new(key, "a briefing may have 10,000 characters at most"));
    }
    Ok(())
}

/// A name that players will type. Returns its words.
pub fn name(key: &str, text: &str) -> Result<Vec<String>, KeyError> {
    one_line(key, text, 60)?;
    let words = spelling::words(text);
    match spelling::unfit(&words) {
        Some(why) => Err(KeyError::new(key, format!("\"{text}\" cannot be a name: {why}"))),
        None => Ok(words),
    }
}

pub fn id(key: &str, text: &str) -> Result<Vec<String>, KeyError> {
    if !spelling::is_id(text) {
        let message = format!(
            "\"{text}\" cannot be an id: use 1 to {} letters and digits, with no spaces",
            spelling::LONGEST_ID
        );
        return Err(KeyError::new(key, message));
    }
    name(key, text)
}
