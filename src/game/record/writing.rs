//! The host's side of a game: each step takes the secrets and writes lines of the record.

use super::hidden::without_purposes;
use super::{
    Act, Created, Ending, Entry, FORMAT, Hidden, Moderation, Orders, Pending, RawJson, Record,
    RecordLine, Rollback, SECOND_FORMAT, Sealed, SealedStep, Via, Witness, Witnessed, check_line,
    may_interrupt, sign_line,
};
use crate::dice::{Hash, LENGTH, Links, Secrets, Thrown};
use crate::game::board::Turn;
use crate::game::state::{Held, held_commitment};
use crate::game::{Game, Scenario, Table};
use crate::orders::{self, Line, RefusedLine};
use crate::rules::{Audience, Seat};
use crate::signing::PrivateKey;
use jiff::Timestamp;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// A game with fewer links than this is adjourned, and a restore passes over as many.
pub const RESERVE: u32 = 1_000;

const AWAITED: &str = "the game waits for the witness's answer to sealed orders";

/// New lines of the record, each with its exact text.
#[derive(Clone, Default)]
pub struct NewLines {
    pub lines: Vec<(RecordLine, String)>,
    pub skipped: usize,
    /// In a double-blind game, the sides that have given or seen any of these orders.
    pub seen_by: [bool; 2],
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
        witness: Option<Witness>,
        secrets: &Secrets,
        now: Timestamp,
    ) -> (Self, NewLines) {
        let (commitment, deck_commitment) = (secrets.chain.commitment(), secrets.deck.previous());
        let host_key = secrets.key.as_ref().map(PrivateKey::public);
        let created = Created {
            format: if witness.is_some() || scenario.is_foggy() { SECOND_FORMAT } else { FORMAT },
            game: id.to_owned(),
            commitment,
            deck_commitment,
            host_key,
            witness: witness.clone(),
            fog: scenario.is_foggy(),
            length: LENGTH,
            rules: scenario.rules().to_owned(),
            revision: scenario.revision(),
            sides: Seat::BOTH.map(|seat| scenario.side(seat).to_owned()),
            scenario: RawJson::of(&scenario.to_record()),
        };
        let mut game = Self::new(scenario, id.to_owned(), [commitment, deck_commitment]);
        (game.progress.host_key, game.progress.witness) = (host_key, witness);
        let mut hosting = game.host(secrets, now);
        hosting.write(Entry::Created(Box::new(created)));
        let written = hosting.written;
        (game, written)
    }

    pub fn host<'a>(&'a mut self, secrets: &'a Secrets, now: Timestamp) -> Hosting<'a> {
        Hosting { game: self, secrets, now, written: NewLines::default() }
    }
}

impl Hosting<'_> {
    pub fn start(&mut self, phrases: [String; 2]) -> Result<(), String> {
        if self.needs_witness(|game, links| game.open(&phrases, links, None).is_err()) {
            return self.seal(SealedStep::Start { phrases });
        }
        self.open(phrases, None)?;
        self.end_if_over();
        Ok(())
    }

    fn open(&mut self, phrases: [String; 2], answer: Option<Witnessed>) -> Result<(), String> {
        let value = answer.map(|answer| answer.value);
        let (events, throws) = self.game.open(&phrases, Links::Host(self.secrets), value)?;
        let started = Entry::Started { phrases, events: self.published(&events) };
        self.write_throws(started, throws, answer);
        Ok(())
    }

    /// Rehearses a message and, if it passes, runs it and any stopped message that it frees.
    /// In a witnessed game, whichever of them would throw a die is only sealed.
    pub fn orders(&mut self, seat: Seat, lines: &[Line], via: Via) -> Result<(), OrdersError> {
        let table = self.game.table.as_ref();
        let table =
            table.ok_or_else(|| OrdersError::Broken("the game has not started".to_owned()))?;
        table.rehearse(seat, lines).map_err(OrdersError::Refused)?;
        if self.game.progress.pending.is_some() && !lines.iter().all(may_interrupt) {
            return Err(OrdersError::Broken(AWAITED.to_owned()));
        }
        let run_all = |host: &mut Self| {
            host.run_or_seal(Turn::Fresh(seat), lines, via)?;
            host.resume()
        };
        self.whole_or_not_at_all(run_all).map_err(OrdersError::Broken)
    }

    /// Carries out the sealed line with the witness's answer, and then any stopped message that it frees.
    pub fn answered(&mut self, answer: Witnessed) -> Result<(), String> {
        // The lines take the seal's time, so a host that has lost them writes the very same again.
        let sealed_at = self.game.progress.pending.as_ref().ok_or("nothing is sealed")?.at;
        let now = std::mem::replace(&mut self.now, sealed_at);
        let done = self.whole_or_not_at_all(|host| {
            host.carry_out(answer)?;
            host.resume()
        });
        self.now = now;
        done
    }

    fn carry_out(&mut self, answer: Witnessed) -> Result<(), String> {
        let progress = &mut self.game.progress;
        let (seal, witness) = (progress.seal, progress.witness.as_ref());
        let pending = progress.pending.take().filter(|pending| pending.seal() == seal);
        let pending = pending.filter(|_| witness.is_some_and(|it| answer.is_from(it.key, seal)));
        match pending.ok_or("that is not the witness's answer to the last line")?.sealed.step {
            SealedStep::Start { phrases } => self.open(phrases, Some(answer)),
            SealedStep::Orders { side, via, text } => {
                let seat = self.game.scenario.seat(&side)?;
                let resumed = self.game.table.as_ref().and_then(Table::resumable).is_some();
                let turn = if resumed { Turn::Resumed(seat) } else { Turn::Fresh(seat) };
                self.run(turn, &read(&text)?, via, Some(answer))
            }
        }
    }

    /// Takes back a sealed line that this host wrote before it returned to a backup, if that comes next.
    pub fn take_back_sealed(&mut self, text: &str) -> bool {
        let (progress, record) = (&self.game.progress, Record::read(text));
        let [(line @ RecordLine { entry: Entry::Sealed(sealed), .. }, read)] = &record.lines[..]
        else {
            return false;
        };
        let comes_next = *read == text
            && line.prev == Some(progress.seal)
            && progress.host_key.is_some_and(|key| check_line(text, key).is_ok())
            && self.game.check_sealed(sealed).is_ok();
        if comes_next {
            self.append(line.clone(), text.to_owned());
        }
        comes_next
    }

    fn whole_or_not_at_all(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        let before = (self.game.clone(), self.written.lines.len());
        let ran = catch_unwind(AssertUnwindSafe(|| step(self)));
        if let Err(why) = ran.unwrap_or_else(|_| Err("the rules panicked".to_owned())) {
            *self.game = before.0;
            self.written.lines.truncate(before.1);
            return Err(why);
        }
        self.end_if_over();
        Ok(())
    }

    fn resume(&mut self) -> Result<(), String> {
        let resumable = self.game.table.as_ref().and_then(Table::resumable);
        let (Some((seat, rest)), None) = (resumable, &self.game.progress.pending) else {
            return Ok(());
        };
        let via = self.game.progress.held.ok_or("no orders are held")?.via;
        self.run_or_seal(Turn::Resumed(seat), &read(&rest)?, via)
    }

    fn run_or_seal(&mut self, turn: Turn, lines: &[Line], via: Via) -> Result<(), String> {
        if !self.needs_witness(|game, links| game.run(turn, lines, links, None).is_err()) {
            return self.run(turn, lines, via, None);
        }
        let (Turn::Fresh(seat) | Turn::Resumed(seat)) = turn;
        let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
        self.seal(SealedStep::Orders { side: self.game.scenario.side(seat).to_owned(), via, text })
    }

    /// Tries a step on a copy of the game with no links, on which it fails if it would throw a die.
    fn needs_witness(&self, fails: impl FnOnce(&mut Game, Links<'_>) -> bool) -> bool {
        self.game.progress.witness.is_some()
            && fails(&mut self.game.clone(), Links::Recorded(&[], None))
    }

    fn seal(&mut self, step: SealedStep) -> Result<(), String> {
        let progress = &self.game.progress;
        let host_key = progress.host_key.ok_or("a witnessed game must be signed")?;
        let (ask, commitment) = (progress.asks + 1, progress.commitment);
        self.write(Entry::Sealed(Box::new(Sealed { ask, commitment, host_key, step })));
        Ok(())
    }

    fn run(
        &mut self,
        turn: Turn,
        lines: &[Line],
        via: Via,
        answer: Option<Witnessed>,
    ) -> Result<(), String> {
        let (Turn::Fresh(seat) | Turn::Resumed(seat)) = turn;
        let freed = self.game.progress.held.take_if(|_| matches!(turn, Turn::Resumed(_)));
        let key =
            freed.filter(|held| held.commitment.is_some()).map(|held| self.held_key(held.line));
        let (links, value) = (Links::Host(self.secrets), answer.map(|answer| answer.value));
        let (resolution, throws) = self.game.run(turn, lines, links, value)?;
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
        let (mut text, mut hidden, events) =
            (resolution.text, None, self.published(&resolution.events));
        if self.game.scenario.is_foggy() {
            let hide = Hidden::new(&std::mem::take(&mut text), self.secrets.deck);
            hidden = Some(hide.map_err(|error| error.to_string())?);
            let seen = self.game.scenario.events_for(&resolution.events, seat.other().into());
            self.written.seen_by[seat.other()] |= !seen.is_empty();
            self.written.seen_by[seat] = true;
        }
        let is_own = !matches!(via, Via::Computer | Via::Deadline);
        let door = self.game.progress.doors[seat].filter(|_| is_own);
        let orders = Orders { side, text, hidden, via, door, key, held, events };
        self.write_throws(Entry::Orders(orders), throws, answer);
        Ok(())
    }

    fn published(&self, events: &[Value]) -> RawJson {
        match self.game.scenario.is_foggy() {
            true => RawJson::of_list(&self.game.scenario.events_for(events, Audience::Public)),
            false => RawJson::of_list(events),
        }
    }

    /// Without a secret key, the few orders that could be held might be guessed from their hash.
    fn held_key(&self, line: u32) -> Hash {
        Hash::of(format!("risorgimento/1/held\n{}\n{line}", self.secrets.deck))
    }

    pub fn moderate(&mut self, moderation: Moderation) -> Result<(), String> {
        if self.game.progress.pending.is_some() && moderation.act != Act::Adjourn {
            return Err(AWAITED.to_owned());
        }
        let ending = self.game.ending_by(&moderation)?;
        self.write(Entry::Moderation(moderation));
        ending.into_iter().for_each(|ending| self.end(ending));
        Ok(())
    }

    /// `earlier` is this game as it stood after the line that the rollback returns to.
    pub fn roll_back(&mut self, rollback: Rollback, earlier: Game) {
        self.game.return_to(earlier, Some(self.secrets.deck));
        self.write(Entry::Rollback(rollback));
    }

    /// Passes over `links` links, which players may have seen before a backup was restored, and
    /// the asks that the witness has answered up to `last_ask`. Nothing may be sealed and waiting.
    pub fn restored(&mut self, links: u32, last_ask: u32) {
        let n = (self.game.progress.dice.spent + links).min(LENGTH);
        let Some(link) = self.secrets.chain.link(n) else { return };
        self.game.forget_what_was_seen(n, Some(self.secrets.deck));
        let ask = Some(last_ask).filter(|last| *last > self.game.progress.asks);
        self.game.progress.asks = ask.unwrap_or(self.game.progress.asks);
        self.write(Entry::Restored { n, link, ask });
        self.end_if_over();
    }

    fn end_if_over(&mut self) {
        if let Some(ending) = self.game.table.as_ref().and_then(|table| table.ending()) {
            self.end(ending);
        } else if LENGTH - self.game.progress.dice.spent < RESERVE {
            let why = "The chain of dice has fewer than 1,000 links left.".to_owned();
            let by = "the referee".to_owned();
            self.moderate(Moderation { act: Act::Adjourn, by, why, side: None, terms: None })
                .expect("an adjournment names no side");
        }
    }

    fn end(&mut self, result: Ending) {
        self.game.close(result.clone());
        self.write(Entry::Ended { deck_secret: self.secrets.deck, result });
    }

    fn write(&mut self, entry: Entry) {
        self.write_throws(entry, Vec::new(), None);
    }

    fn write_throws(&mut self, entry: Entry, throws: Vec<Thrown>, answer: Option<Witnessed>) {
        let progress = &self.game.progress;
        let prev = (progress.lines > 0).then_some(progress.seal);
        let at = Timestamp::from_second(self.now.as_second()).unwrap_or(self.now);
        let throws = if self.game.scenario.is_foggy() { without_purposes(&throws) } else { throws };
        let line = RecordLine { entry, throws, witnessed: answer.map(Box::new), at, prev };
        let text = serde_json::to_string(&line).expect("a line has only text for keys");
        let signed = self.secrets.key.as_ref().map(|key| sign_line(&text, key));
        self.append(line, signed.unwrap_or(text));
    }

    fn append(&mut self, line: RecordLine, text: String) {
        self.game.sealed(&text);
        if let Entry::Sealed(sealed) = &line.entry {
            let sealed = (**sealed).clone();
            self.game.await_answer(Pending { sealed, line: text.clone(), at: line.at });
        }
        self.written.lines.push((line, text));
    }
}

fn read(text: &str) -> Result<Vec<Line>, String> {
    orders::lines(text).map_err(|fault| fault.refusal.why)
}
