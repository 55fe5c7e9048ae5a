//! What a replay needs of the lines behind it, in memory that does not grow with the rollbacks.

use super::{Entry, Opened, Record, begins_turn};
use crate::dice::{Dice, Hash, Links};
use crate::game::board::Turn;
use crate::game::state::Held;
use crate::game::{Game, Recent};
use crate::orders;
use std::collections::{HashMap, HashSet};

/// With more lines than this to return to, some positions are played again rather than kept.
pub const MOST_KEPT: usize = 1_000;

/// The most memory for the events of the last two turns, which need never end.
const MOST_RECENT: usize = 16 << 20;

/// The positions that a record's rollbacks return to.
pub struct Earlier<'a> {
    record: &'a Record<'a>,
    /// The game after each line that is to be kept, once the replay has got there.
    kept: HashMap<u32, Option<Game>>,
    /// How far the dice had gone before each rollback, which its position does not tell.
    dice: HashMap<u32, Dice>,
}

/// The line whose position this one starts from.
fn parent(record: &Record<'_>, line: u32) -> u32 {
    match &record.lines[line as usize - 1].0.entry {
        Entry::Rollback(rollback) if rollback.to < line => rollback.to,
        _ => line - 1,
    }
}

/// At most about `most` lines, from one of which each target is a short way to play.
fn lines_to_keep(record: &Record<'_>, most: usize) -> HashSet<u32> {
    let target = |entry: &Entry| match entry {
        Entry::Rollback(rollback) => Some(rollback.to),
        _ => None,
    };
    let targets: HashSet<_> = record.lines.iter().filter_map(|(it, _)| target(&it.entry)).collect();
    if targets.len() <= most {
        return targets;
    }
    let longest = record.lines.iter().map(|(_, text)| text.len()).sum::<usize>() / most;
    // For each line, the bytes to play from it to the farthest target that depends on it.
    let mut ways: HashMap<u32, usize> = targets.into_iter().map(|line| (line, 0)).collect();
    let mut kept = HashSet::new();
    for (index, (line, text)) in record.lines.iter().enumerate().rev() {
        let number = index as u32 + 1;
        let Some(way) = ways.remove(&number).map(|way| way + text.len()) else { continue };
        if way > longest || matches!(line.entry, Entry::Started { .. }) {
            kept.insert(number);
        } else {
            let from_parent = ways.entry(parent(record, number)).or_default();
            *from_parent = way.max(*from_parent);
        }
    }
    kept
}

impl<'a> Earlier<'a> {
    pub fn new(record: &'a Record<'a>, most_kept: usize) -> Self {
        let kept = lines_to_keep(record, most_kept).into_iter().map(|line| (line, None)).collect();
        Self { record, kept, dice: HashMap::new() }
    }

    /// The replay has played another line.
    pub fn note(&mut self, game: &Game) {
        if let Some(kept) = self.kept.get_mut(&game.progress.lines) {
            *kept = Some(game.bare());
        }
    }

    /// Plays the next line, a rollback to line `to`, if a position stood there.
    pub fn roll_back(&mut self, game: &mut Game, to: u32, deck_secret: Option<Hash>) -> Option<()> {
        let earlier = (to <= game.progress.lines).then(|| self.after(to, deck_secret))??;
        earlier.table.as_ref()?;
        let mut dice = game.progress.dice.clone();
        dice.take_deck(Dice::new(dice.salt));
        self.dice.insert(game.progress.lines + 1, dice);
        game.return_to(earlier, deck_secret);
        Some(())
    }

    /// The lines on the way have been checked already.
    fn after(&self, mut line: u32, deck_secret: Option<Hash>) -> Option<Game> {
        let mut way = Vec::new();
        while line > 0 && !self.kept.contains_key(&line) {
            way.push(line);
            line = parent(self.record, line);
        }
        let mut game = self.kept.get(&line)?.clone()?;
        for number in way.into_iter().rev() {
            let (line, _) = &self.record.lines[number as usize - 1];
            match &line.entry {
                Entry::Orders(orders) => {
                    let seat = game.scenario.seat(&orders.side).ok()?;
                    let resumed = game.table.as_ref()?.resumable().is_some();
                    let turn = if resumed { Turn::Resumed(seat) } else { Turn::Fresh(seat) };
                    let links = Links::Recorded(&line.throws, deck_secret);
                    let lines = orders::lines(&orders.text_under(deck_secret).ok()?).ok()?;
                    game.run(turn, &lines, links, line.witnessed_value()).ok()?;
                    game.progress.recent = Recent::default();
                    let waiting = game.progress.held.filter(|_| !resumed);
                    game.progress.held = Held::by(orders, number).or(waiting);
                }
                Entry::Rollback(_) => {
                    let earlier = game.clone();
                    game.progress.dice = self.dice.get(&number)?.clone();
                    game.return_to(earlier, deck_secret);
                }
                &Entry::Restored { n, .. } => game.forget_what_was_seen(n, deck_secret),
                _ => {}
            }
        }
        Some(game)
    }
}

/// The events of the last two turns as they stood after this line, which has been checked.
pub fn recent_events(record: &Record<'_>, opened: &Opened, mut line: u32) -> Recent {
    let (mut messages, mut turns, mut weight) = (Vec::new(), 0, 0);
    while line > 0 && turns < 2 {
        let (read, text) = (opened.line(record, line), record.lines[line as usize - 1].1);
        weight += read.entry.raw_events().map_or(text.len(), |events| events.weight());
        if weight > MOST_RECENT {
            break;
        }
        let events = read.entry.events();
        turns += events.iter().filter(|event| begins_turn(event)).count();
        messages.push(events);
        line = parent(record, line);
    }
    let mut recent = Recent::default();
    messages.iter().rev().for_each(|events| recent.add(events));
    recent
}
