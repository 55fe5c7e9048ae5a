//! The link behind a letter's button, which opens a reply with its block ready.

use crate::report::Letter;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
/// A draft that would make a longer link is left out whole, since part of one would be other orders.
const LONGEST_DRAFT: usize = 4_000;
/// In bytes of the link. Some programs take no link of over 2,000, and a force with no line loses nothing.
const LONGEST_SKELETON: usize = 1_000;

fn escaped(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The lines that the letter offers back, if they fit.
pub fn draft(letter: &Letter) -> &[String] {
    let fits = letter.draft.iter().map(String::len).sum::<usize>() <= LONGEST_DRAFT;
    if fits { &letter.draft } else { &[] }
}

/// A line to fill in for each force. It has no `done`, so a reply that is sent by a slip costs nothing.
fn skeleton(letter: &Letter) -> impl Iterator<Item = String> {
    let mut length = 0;
    letter.can_act.iter().map(|force| format!("{force}:")).take_while(move |line| {
        length += escaped(line).len() + "%0D%0A".len();
        length <= LONGEST_SKELETON
    })
}

pub fn reply_link(letter: &Letter, own_address: &str, subject: &str) -> String {
    let opening = letter.code.as_ref().map_or("ORDERS".to_owned(), |code| format!("ORDERS {code}"));
    // In flowed text, a line that ends in a space runs on into the next.
    let drafted = draft(letter).iter().flat_map(|order| order.lines()).map(str::trim_end);
    let mut lines: Vec<_> = drafted.map(str::to_owned).collect();
    if lines.is_empty() {
        lines.extend(skeleton(letter).chain([String::new()]));
    }
    format!(
        "mailto:{}?subject={}&body={}",
        escaped(own_address).replace("%40", "@"),
        escaped(&format!("Re: {subject}")),
        escaped(&format!("{opening}\r\n{}\r\nEND\r\n", lines.join("\r\n"))),
    )
}
