//! The checks that many keys of a scenario share.

use crate::rules::KeyError;

pub fn check_text(key: &str, text: &str, most: usize) -> Result<(), KeyError> {
    match text.chars().nth(most) {
        Some(_) => Err(KeyError::new(key, format!("this may be {most} characters long at most"))),
        None => Ok(()),
    }
}

/// A name goes into lists and menus, so it is one short line.
pub fn check_name(key: &str, name: &str) -> Result<(), KeyError> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(KeyError::new(key, "a name is one line, and not an empty one"));
    }
    check_text(key, name, 40)
}

pub fn bounded(key: &str, number: Option<i64>, default: u16, most: u16) -> Result<u16, KeyError> {
    let number = number.unwrap_or(default.into());
    let fit = u16::try_from(number).ok().filter(|fit| (1..=most).contains(fit));
    fit.ok_or_else(|| {
        KeyError::new(key, format!("{number} is out of range: it must be 1 to {most}"))
    })
}
