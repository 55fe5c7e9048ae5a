//! Returning to an earlier line of the record, with no second look at any die or card.

use crate::game::record::{Entry, Orders, Rollback};
use crate::game::{Game, Record, Replay};
use crate::referee::effects::Topic;
use crate::referee::state::GameState;
use crate::registry;

/// The messages that have not been undone, newest first, each with its first line.
pub fn standing_messages<'a>(record: &'a Record<'_>) -> impl Iterator<Item = (u32, &'a Orders)> {
    let mut undone_after = u32::MAX;
    let numbered =
        record.lines.iter().enumerate().map(|(index, (line, _))| (index as u32 + 1, line));
    numbered.rev().filter_map(move |(number, line)| match &line.entry {
        _ if number > undone_after => None,
        Entry::Rollback(rollback) => {
            undone_after = rollback.to;
            None
        }
        Entry::Orders(orders) if orders.key.is_none() && !orders.shown_text().is_empty() => {
            Some((number - u32::from(line.witnessed.is_some()), orders))
        }
        _ => None,
    })
}

/// The game as it stood after this line.
pub fn game_after(state: &GameState, record: &Record<'_>, line: u32) -> anyhow::Result<Game> {
    Ok(Replay::new(record, registry::recorded, Some(state.secrets.deck))?.through(line)?)
}

/// The whole record played again, which brings back what a double-blind game's lines leave out.
pub fn replayed<'a>(state: &GameState, record: &'a Record<'a>) -> anyhow::Result<Replay<'a>> {
    let mut replay = Replay::new(record, registry::recorded, Some(state.secrets.deck))?;
    while replay.step()?.is_some() {}
    Ok(replay)
}

/// Both of those, for the work of one.
pub fn replayed_past<'a>(
    state: &GameState,
    record: &'a Record<'a>,
    line: u32,
) -> anyhow::Result<(Game, Replay<'a>)> {
    let mut replay = Replay::new(record, registry::recorded, Some(state.secrets.deck))?;
    while replay.game.progress.lines < line && replay.step()?.is_some() {}
    let earlier = replay.standing();
    while replay.step()?.is_some() {}
    Ok((earlier, replay))
}

/// `earlier` is the game after the line that is returned to.
///
/// Orders written for the undone position must not run on the new one, so both codes are retired.
pub fn roll_back(state: &mut GameState, rollback: Rollback, earlier: Game) {
    state.host(|host| host.roll_back(rollback, earlier));
    state.controls.proposals.retain(|(_, proposal)| proposal.topic() != Topic::Undo);
    state.controls.stuck = None;
    state.effects.new_codes = [true; 2];
}
