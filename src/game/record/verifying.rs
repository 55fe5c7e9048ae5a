//! The verdict on a whole record.

use super::luck::luck_of_sides;
use super::{
    Entry, Opened, Record, RecordError, RecordLine, Replay, ScenarioLoader, Scrutiny, SideLuck,
    Witness,
};
use crate::dice::Hash;
use crate::game::Game;
use crate::signing::PublicKey;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Verified<'a> {
    pub game: Game,
    pub throws: usize,
    /// Cards were drawn, and the deck secret is not out to show which.
    pub cards_on_trust: bool,
    /// The game is double-blind and not over, so its orders could not be played again.
    pub rules_wait: bool,
    pub opened: Opened,
    /// Every rollback, restore and moderator's act, with its line.
    pub interventions: Vec<(u32, &'a RecordLine)>,
    pub scrutiny: Scrutiny,
    pub luck: [SideLuck; 2],
    /// The key that signed every line, unless the record is unsigned.
    pub host_key: Option<PublicKey>,
    pub witness: Option<Witness>,
    pub passed_over_asks: Vec<PassedOver>,
    /// The ask of a last sealed line that was not carried out, whether or not the game has ended since.
    pub unanswered_ask: Option<u32>,
}

/// Asks that the witness had answered, and whose dice a restore has left out of the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct PassedOver {
    /// The `restored` line.
    pub line: u32,
    pub first: u32,
    pub last: u32,
}

/// The signatures are checked on a second thread, beside the replay.
pub fn verify<'a>(
    record: &'a Record<'a>,
    loader: ScenarioLoader,
    seal: Option<Hash>,
) -> Result<Verified<'a>, RecordError> {
    let last_line = AtomicU32::new(u32::MAX);
    let (replayed, unsigned) = std::thread::scope(|threads| {
        let unsigned = threads.spawn(|| record.first_unsigned_through(&last_line));
        let replayed = replay(record, loader, seal);
        if let Err(wrong) = &replayed {
            last_line.store(wrong.line, Ordering::Relaxed);
        }
        (replayed, unsigned.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    match (replayed, unsigned) {
        (Err(wrong), Some(unsigned)) if wrong.line == unsigned.line => {
            Err(RecordError::new(wrong.line, &format!("{}; and {}", unsigned.why, wrong.why)))
        }
        (Err(wrong), Some(unsigned)) if wrong.line < unsigned.line => Err(wrong),
        (_, Some(unsigned)) => Err(unsigned),
        (replayed, None) => replayed,
    }
}

fn replay<'a>(
    record: &'a Record<'a>,
    loader: ScenarioLoader,
    seal: Option<Hash>,
) -> Result<Verified<'a>, RecordError> {
    let mut replay = Replay::new(record, loader, None)?;
    let (mut throws, mut interventions, mut has_seal) = (0, Vec::new(), seal.is_none());
    let (mut asks, mut passed_over_asks, mut unanswered_ask) = (0, Vec::new(), None);
    let mut scrutiny = Scrutiny::default();
    while let Some(line) = replay.step()? {
        scrutiny.note(replay.last_line(), &replay.game);
        let progress = &replay.game.progress;
        match line.entry {
            Entry::Sealed(_) => unanswered_ask = Some(progress.asks),
            Entry::Restored { ask: Some(last), .. } if last > asks => {
                passed_over_asks.push(PassedOver { line: progress.lines, first: asks + 1, last });
            }
            _ if line.witnessed.is_some() => unanswered_ask = None,
            _ => {}
        }
        asks = progress.asks;
        throws += line.throws.len();
        if matches!(line.entry, Entry::Moderation(_) | Entry::Rollback(_) | Entry::Restored { .. })
        {
            interventions.push((progress.lines, line));
        }
        has_seal |= seal == Some(progress.seal);
    }
    let game = replay.standing();
    if !has_seal {
        let why = "the record ends here, and none of its lines has the seal that was given: it was \
                   cut short or rewritten, or the seal is another game's";
        return Err(RecordError { line: game.progress.lines, why: why.to_owned() });
    }
    let cards_on_trust = game.progress.dice.drawn > 0 && game.progress.ending.is_none();
    let rules_wait = replay.is_blind();
    let luck = luck_of_sides(&*game.scenario, replay.lines().filter(|_| !rules_wait));
    let (host_key, witness) = (game.progress.host_key, game.progress.witness.clone());
    Ok(Verified {
        game,
        throws,
        cards_on_trust,
        rules_wait,
        opened: replay.opened,
        interventions,
        scrutiny,
        luck,
        host_key,
        witness,
        passed_over_asks,
        unanswered_ask,
    })
}
