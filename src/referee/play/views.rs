//! `map reach`, `map threats`, `map supply` and `map all`, as lines of a message.

use crate::game::Table;
use crate::orders::{Line, Refusal, RefusedLine};
use crate::rules::{Seat, View};

/// Each is told in full, so more would bury the rest of the letter.
const MOST_VIEWS: usize = 12;

pub fn read_view(line: &Line, seat: Seat) -> Result<View, Refusal> {
    let mut words = line.words();
    words.next();
    View::read(&mut words, seat)
}

/// The lines whose views this table cannot show.
pub fn refused_views(table: Option<&Table>, seat: Seat, lines: &[Line]) -> Vec<RefusedLine> {
    if let Some(line) = lines.get(MOST_VIEWS) {
        let why = format!("A message may ask for {MOST_VIEWS} maps at most.");
        return vec![line.refused(Refusal::new("Limits", why))];
    }
    let mut sound = Vec::new();
    let mut check = |line: &Line| -> Result<(), Refusal> {
        let view = read_view(line, seat)?;
        if !sound.contains(&view) {
            table.ok_or_else(View::too_early)?.board.view_facts(&view, seat.into())?;
            sound.push(view);
        }
        Ok(())
    };
    lines.iter().filter_map(|line| Some(line.refused(check(line).err()?))).collect()
}
