//! The verdict on a whole record.

use super::luck::luck_of_sides;
use super::{Entry, Record, RecordError, RecordLine, Replay, ScenarioLoader, SideLuck};
use crate::dice::Hash;
use crate::game::Game;

pub struct Verified<'a> {
    pub game: Game,
    pub throws: usize,
    /// Cards were drawn, and the deck secret is not out to show which.
    pub cards_on_trust: bool,
    /// Every rollback, restore and moderator's act, with its line.
    pub interventions: Vec<(u32, &'a RecordLine)>,
    /// The line that has the seal, if one was given.
    pub sealed_at: Option<u32>,
    pub luck: [SideLuck; 2],
}

pub fn verify<'a>(
    record: &'a Record<'a>,
    loader: ScenarioLoader,
    seal: Option<Hash>,
) -> Result<Verified<'a>, RecordError> {
    let mut replay = Replay::new(record, loader, None)?;
    let (mut throws, mut interventions, mut sealed_at) = (0, Vec::new(), None);
    while let Some(line) = replay.step()? {
        let progress = &replay.game.progress;
        throws += line.throws.len();
        if matches!(line.entry, Entry::Moderation(_) | Entry::Rollback(_) | Entry::Restored { .. })
        {
            interventions.push((progress.lines, line));
        }
        if seal == Some(progress.seal) {
            sealed_at = Some(progress.lines);
        }
    }
    let game = replay.standing();
    if seal.is_some() && sealed_at.is_none() {
        let why = "the record ends here, and none of its lines has the seal that was given: it was \
                   cut short or rewritten, or the seal is another game's";
        return Err(RecordError { line: game.progress.lines, why: why.to_owned() });
    }
    let cards_on_trust = game.progress.dice.drawn > 0 && game.progress.ending.is_none();
    let luck = luck_of_sides(&*game.scenario, record.lines.iter().map(|(line, _)| line));
    Ok(Verified { game, throws, cards_on_trust, interventions, sealed_at, luck })
}
