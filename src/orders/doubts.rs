//! Lines that the grammar would take, but that their writer may not have meant as orders.
//!
//! This is asked only of what a player sends. A record holds what was obeyed, and is replayed without it.

use super::message::{Line, rows};
use super::refusal::Refusal;

/// Mail programs wrap at 64 columns or more.
const NARROWEST_WRAP: usize = 60;
/// Of `standing`.
const LONGEST_VERB: usize = 8;
/// No purpose ends in one of these.
const DANGLING: &[&str] = &["and", "are", "be", "is", "not", "of", "or", "the", "then", "to"];
const QUOTES: [char; 9] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '`'];

/// For each of a message's `lines`, why it is not to be obeyed, if there is a doubt.
pub fn doubts<'a>(message: &str, lines: &'a [Line], may_be_wrapped: bool) -> Vec<Option<Refusal>> {
    let rows: Vec<_> = rows(message).map(str::trim_end).collect();
    let row = |line: &Line| rows.get(line.number - 1).copied().unwrap_or_default();
    let (mut last, mut in_brackets) = (None::<&Line>, false);
    let doubt = |line: &'a Line| {
        let above = last.replace(line).filter(|last| may_be_wrapped && last.number < line.number);
        let bracketed = in_brackets || lead(line).contains('(');
        in_brackets = leaves_bracket_open(&line.text, in_brackets);
        if bracketed || lead(line).starts_with('>') {
            let why = "This line is in brackets or quoted, so it may be only a remark.";
            Some(Refusal::unreadable(why).hint(
                "If it is an order, write it with nothing around it. If it is not, leave it out.",
            ))
        } else if above.is_some_and(|above| may_run_on(above, row(above), line, row(line))) {
            let why = "This may be the end of the line above, wrapped by a mail program.";
            Some(Refusal::unreadable(why).hint(
                "If it is an order of its own, end the line above with \";\". If it is not, shorten that line.",
            ))
        } else if line.verb() == "resign" && line.words().count() == 1 && !is_bare(line) {
            let why = "To resign is final, and the signs around this word may make it a remark.";
            Some(Refusal::unreadable(why).hint("If you mean it, write the word alone."))
        } else {
            None
        }
    };
    lines.iter().map(doubt).collect()
}

/// An order written so that no line beneath it could be taken for its tail.
pub fn closed(line: &Line) -> String {
    let open = ends_in_free_text(line) && is_cut_short(line, &line.text, LONGEST_VERB);
    format!("{}{}", line.with_telling_bullet(), if open { ";" } else { "" })
}

/// Whether a line begins with a quotation mark.
pub fn is_in_quotes(line: &Line) -> bool {
    lead(line).contains(QUOTES)
}

/// The signs before the first word.
fn lead(line: &Line) -> &str {
    line.text.split(char::is_alphanumeric).next().unwrap_or_default()
}

fn is_bare(line: &Line) -> bool {
    let text = line.text.strip_suffix('.').unwrap_or(&line.text);
    !text.contains(['.', '…', ',', ':', '(', ')', '=', '>']) && !text.contains(QUOTES)
}

/// A bracket with no word straight after it is a smiley's.
fn leaves_bracket_open(text: &str, was_open: bool) -> bool {
    let opens = |(at, _): &(usize, &str)| text[at + 1..].starts_with(char::is_alphanumeric);
    match text.rmatch_indices('(').find(opens) {
        Some((at, _)) => !text[at..].contains(')'),
        None => was_open && !text.contains(')'),
    }
}

/// Any words may follow `for` or `note`, so the order is sound wherever it is cut.
pub fn ends_in_free_text(line: &Line) -> bool {
    let mut words = line.words();
    words.eat("try");
    // A standing order is `for` forces, whose names are checked.
    !["away", "join", "say"].contains(&line.verb())
        && !words.eat("standing")
        && (words.eat("note") || words.any(|word| word.key == "for"))
}

/// Whether `line` may be the rest of the free text in `above`.
pub fn looks_wrapped(above: &Line, line: &Line) -> bool {
    let next_word = line.words().next().map_or(0, |word| word.typed.chars().count());
    let is_one_word = line.words().count() == 1 && !["done", "pass"].contains(&line.verb());
    line.with_bullet() == line.text
        && (is_cut_short(above, &above.text, next_word) || above.text.ends_with(',') || is_one_word)
}

/// Whether `row`, which ends with `line`, could have gone on with a word of this length.
fn is_cut_short(line: &Line, row: &str, next_word: usize) -> bool {
    row.chars().count() + 1 + next_word > NARROWEST_WRAP
        || line.words().last().is_some_and(|word| DANGLING.contains(&word.key.as_str()))
}

fn may_run_on(above: &Line, its_row: &str, line: &Line, row: &str) -> bool {
    let is_item =
        |row: &str| Line::new(1, row).text.split(' ').next() != row.split_whitespace().next();
    let next_word = row.split_whitespace().next().map_or(0, |word| word.chars().count());
    ends_in_free_text(above)
        && !its_row.ends_with(';')
        && !(is_item(its_row) && is_item(row))
        && (line.verb() == "resign" || is_cut_short(above, its_row, next_word))
}
