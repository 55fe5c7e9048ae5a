//! What the players say to each other.

use crate::channel::Account;
use crate::orders::MOST_LINES;
use crate::referee::denied::{CommandError, refuse};
use crate::referee::effects::Note;
use crate::referee::state::{GameState, Said};
use crate::report::{one_line, without_links};
use crate::rules::Seat;

/// The board shows so many sayings, of so many characters. Letters and posts have all of them, whole.
const MOST_SHOWN: (usize, usize) = (8, 600);

pub fn say(state: &mut GameState, seat: Seat, text: &str) -> Result<(), CommandError> {
    if state.is_over() && !state.has_started() {
        return refuse("Joining", "The invitation is withdrawn, so nothing is passed on.");
    }
    let (lines, hearer): (Vec<_>, _) =
        (without_links(text).lines().map(one_line).collect(), seat.other());
    // Someone who has not accepted an invitation is sent nothing more until they do.
    let kept = !state.has_started()
        && state.awaits(hearer)
        && state.reader(hearer).is_some_and(Account::gets_letters);
    if kept {
        let talk = &mut state.seats[hearer].details.kept_talk;
        talk.extend(lines.clone());
        if talk.len() > MOST_LINES {
            return refuse(
                "Limits",
                "No more can be kept for your opponent until they have joined.",
            );
        }
    }
    let turn = state.decision().map_or(0, |(_, turn)| turn);
    let (text, talk) = (shortened(&lines.join("\n")), &mut state.controls.talk);
    talk.push(Said { seat, turn, text });
    talk.drain(..talk.len().saturating_sub(MOST_SHOWN.0));
    state.effects.notes.push(Note::Said { side: state.side(seat), lines, kept });
    Ok(())
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_SHOWN.1) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
