//! The host's side of a game: each step takes the secrets and writes lines of the record.

use super::{
    Act, Created, Ending, Entry, FORMAT, Moderation, Orders, RawJson, RecordLine, Rollback, Via,
};
use crate::dice::{Hash, LENGTH, Links, Secrets, Thrown};
use crate::game::board::Turn;
use crate::game::state::{Held, held_commitment};
use crate::game::{Game, Scenario};
use crate::orders::{self, Line, RefusedLine};
use crate::rules::Seat;
use jiff::Timestamp;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// A game with fewer links than this is adjourned, and a restore passes over as many.
pub const RESERVE: u32 = 1_000;

/// New lines of the record, each with its exact text.
#[derive(Clone, Default)]
pub struct NewLines {
    pub lines: Vec<(RecordLine, String)>,
    pub skipped: usize,
}

pub enum OrdersError {
    Refused(Vec<RefusedLine>),
    /// The orders were sound but the rules failed on the real dice. The game is as it was.
    Broken(String),
}

/// One transaction's changes to a game.
pub struct Hosting<'a> {
    pub game: &'a mut Game,
    pub secrets: &'a Secrets,
    pub now: Timestamp,
    pub written: NewLines,
}

impl Game {
    pub fn create(
        scenario: Arc<dyn Scenario>,
        id: &str,
        secrets: &Secrets,
        now: Timestamp,
    ) -> (Self, NewLines) {
        let (commitment, deck_commitment) = (secrets.chain.commitment(), secrets.deck.previous());
        let created = Created {
            format: FORMAT,
            game: id.to_owned(),
            commitment,
            deck_commitment,
            length: LENGTH,
            rules: scenario.rules().to_owned(),
            revision: scenario.revision(),
            sides: Seat::BOTH.map(|seat| scenario.side(seat).to_owned()),
            scenario: RawJson::of(&scenario.to_record()),
        };
        let mut game = Self::new(scenario, id.to_owned(), [commitment, deck_commitment]);
        let mut hosting = game.host(secrets, now);
        hosting.write(Entry::Created(Box::new(created)), Vec::new());
        let written = hosting.written;
        (game, written)
    }

    pub fn host<'a>(&'a mut self, secrets: &'a Secrets, now: Timestamp) -> Hosting<'a> {
        Hosting { game: self, secrets, now, written: NewLines::default() }
    }
}

impl Hosting<'_> {
    pub fn start(&mut self, phrases: [String; 2]) -> Result<(), String> {
        let (events, throws) = self.game.open(&phrases, Links::Host(self.secrets))?;
        self.write(Entry::Started { phrases, events: RawJson::of_list(&events) }, throws);
        self.end_if_over();
        Ok(())
    }

    /// Rehearses a message and, if it passes, runs it and any stopped message that it frees.
    pub fn orders(&mut self, seat: Seat, lines: &[Line], via: Via) -> Result<(), OrdersError> {
        let table = self.game.table.as_ref();
        let table =
            table.ok_or_else(|| OrdersError::Broken("the game has not started".to_owned()))?;
        table.rehearse(seat, lines).map_err(OrdersError::Refused)?;

        let before = (self.game.clone(), self.written.lines.len());
        let ran = catch_unwind(AssertUnwindSafe(|| self.run_all(seat, lines, via)));
        if let Err(why) = ran.unwrap_or_else(|_| Err("the rules panicked".to_owned())) {
            *self.game = before.0;
            self.written.lines.truncate(before.1);
            return Err(OrdersError::Broken(why));
        }
        self.end_if_over();
        Ok(())
    }

    fn run_all(&mut self, seat: Seat, lines: &[Line], via: Via) -> Result<(), String> {
        self.run(Turn::Fresh(seat), lines, via, None)?;
        if let Some((seat, rest)) = self.game.table.as_ref().and_then(|table| table.resumable()) {
            let held = self.game.progress.held.take().ok_or("no orders are held")?;
            let lines = orders::lines(&rest).map_err(|fault| fault.refusal.why)?;
            let key = held.commitment.map(|_| self.held_key(held.line));
            self.run(Turn::Resumed(seat), &lines, held.via, key)?;
        }
        Ok(())
    }

    fn run(
        &mut self,
        turn: Turn,
        lines: &[Line],
        via: Via,
        key: Option<Hash>,
    ) -> Result<(), String> {
        let (Turn::Fresh(seat) | Turn::Resumed(seat)) = turn;
        let (resolution, throws) = self.game.run(turn, lines, Links::Host(self.secrets))?;
        let stopped = self.game.table.as_ref().and_then(|table| table.state.stopped.clone());
        let line = self.game.progress.lines + 1;
        let held = stopped
            .filter(|_| resolution.stopped)
            .map(|(_, rest)| held_commitment(self.held_key(line), &rest));
        if held.is_some() {
            self.game.progress.held = Some(Held { via, line, commitment: held });
        }
        self.written.skipped += resolution.skipped;
        let side = self.game.scenario.side(seat).to_owned();
        let (text, events) = (resolution.text, RawJson::of_list(&resolution.events));
        self.write(Entry::Orders(Orders { side, text, via, key, held, events }), throws);
        Ok(())
    }

    /// Without a secret key, the few orders that could be held might be guessed from their hash.
    fn held_key(&self, line: u32) -> Hash {
        Hash::of(format!("risorgimento/1/held\n{}\n{line}", self.secrets.deck))
    }

    pub fn moderate(&mut self, moderation: Moderation) -> Result<(), String> {
        let ending = self.game.ending_by(&moderation)?;
        self.write(Entry::Moderation(moderation), Vec::new());
        ending.into_iter().for_each(|ending| self.end(ending));
        Ok(())
    }

    /// `earlier` is this game as it stood after the line that the rollback returns to.
    pub fn roll_back(&mut self, rollback: Rollback, earlier: Game) {
        self.game.return_to(earlier, Some(self.secrets.deck));
        self.write(Entry::Rollback(rollback), Vec::new());
    }

    /// Passes over `links` links, which players may have seen before a backup was restored.
    pub fn restored(&mut self, links: u32) {
        let n = (self.game.progress.dice.spent + links).min(LENGTH);
        let Some(link) = self.secrets.chain.link(n) else { return };
        self.game.forget_what_was_seen(n, Some(self.secrets.deck));
        self.write(Entry::Restored { n, link }, Vec::new());
        self.end_if_over();
    }

    fn end_if_over(&mut self) {
        if let Some(ending) = self.game.table.as_ref().and_then(|table| table.ending()) {
            self.end(ending);
        } else if LENGTH - self.game.progress.dice.spent < RESERVE {
            let why = "The chain of dice has fewer than 1,000 links left.".to_owned();
            let by = "the referee".to_owned();
            self.moderate(Moderation { act: Act::Adjourn, by, why, side: None })
                .expect("an adjournment names no side");
        }
    }

    fn end(&mut self, result: Ending) {
        self.game.close(result.clone());
        self.write(Entry::Ended { deck_secret: self.secrets.deck, result }, Vec::new());
    }

    fn write(&mut self, entry: Entry, throws: Vec<Thrown>) {
        let progress = &self.game.progress;
        let prev = (progress.lines > 0).then_some(progress.seal);
        let at = Timestamp::from_second(self.now.as_second()).unwrap_or(self.now);
        let line = RecordLine { entry, throws, at, prev };
        let text = serde_json::to_string(&line).expect("a line has only text for keys");
        self.game.sealed(&text);
        self.written.lines.push((line, text));
    }
}
