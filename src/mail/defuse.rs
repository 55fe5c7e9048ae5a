//! Our letters repeat players' words, and come back quoted and re-wrapped. No block may arise from that.

use super::parse::block::is_end;
use super::parse::parsed::Codeless;
use crate::orders::key;
use crate::referee::Code;

const OPENER: &str = "orders";
/// A word, since a wrap could leave any mere sign on a line of its own, to be passed over.
const WEDGE: &str = " (quoted)";

/// Parts the word ORDERS from a code or a codeless verb after it, even in the next of `texts`.
pub fn defuse(texts: &mut [&mut String]) {
    // Every letter and digit as the block reader would see it, with the place after it.
    let (mut signs, mut places) = (String::new(), Vec::new());
    for (index, text) in texts.iter().enumerate() {
        for (at, sign) in text.char_indices().filter(|(_, sign)| sign.is_alphanumeric()) {
            match sign.is_ascii() {
                true => signs.push(sign.to_ascii_lowercase()),
                false => signs.push_str(&key(&sign.to_string())),
            }
            places.resize(signs.len(), (index, at + sign.len_utf8()));
        }
    }
    for (at, _) in signs.rmatch_indices(OPENER) {
        let end = at + OPENER.len();
        // A list's number is no part of the order after it.
        let rest = &signs[end..];
        let order = rest.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let verb = |text: &str| Codeless::VERBS.iter().any(|verb| text.starts_with(verb));
        let coded = rest.get(..8).and_then(Code::parse).is_some_and(|code| code.is_issuable());
        // The reader passes over what is in brackets for a link or a picture.
        let (index, place) = places[end - 1];
        let bracketed = places.get(end).is_some_and(|&(next, after)| {
            texts[next][if next == index { place } else { 0 }..after].contains(['<', '['])
        });
        if coded || bracketed || verb(order) || order.get(1..).is_some_and(verb) {
            texts[index].insert_str(place, WEDGE);
        }
    }
    // Nor may a line of ours close a block that its writer left open above it.
    for text in texts.iter_mut().filter(|text| is_end(text)) {
        **text = format!("\"{text}\"");
    }
}
