//! A game as far as its record has gone. The host and a verifier move it on by the same steps.

use super::board::Turn;
use super::record::{
    Act, Door, EndedBy, Ending, Moderation, Orders, Pending, Via, Witness, begins_turn,
};
use super::table::{Closing, Resolution, TableState};
use super::{Scenario, Table};
use crate::dice::{Committed, Dice, Hash, Links, Thrown, salt};
use crate::orders::Line;
use crate::rules::{Audience, Outcome, Seat};
use crate::signing::PublicKey;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(Clone)]
pub struct Game {
    pub scenario: Arc<dyn Scenario>,
    /// Nothing until both sides have joined.
    pub table: Option<Table>,
    pub progress: Progress,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    pub id: String,
    pub commitment: Hash,
    pub deck_commitment: Hash,
    /// How many lines the record has.
    pub lines: u32,
    pub seal: Hash,
    pub phrases: Option<[String; 2]>,
    pub dice: Dice,
    pub recent: Recent,
    /// Set by the `ended` line.
    pub ending: Option<Ending>,
    pub(super) held: Option<Held>,
    #[serde(default)]
    pub host_key: Option<PublicKey>,
    #[serde(default)]
    pub witness: Option<Witness>,
    /// The number of the last ask.
    #[serde(default)]
    pub asks: u32,
    #[serde(default)]
    pub pending: Option<Pending>,
    /// Of each seat's latest orders, whose line may be written only after a wait. No replay sets it.
    #[serde(default)]
    pub doors: [Option<Door>; 2],
}

/// A message that was stopped by a question to the other side.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Held {
    pub via: Via,
    /// The record line on which it stopped.
    pub line: u32,
    /// The commitment to its rest, unless a rollback or a restore has voided that.
    pub commitment: Option<Hash>,
}

impl Held {
    /// What these orders, on this line of the record, leave waiting.
    pub fn by(orders: &Orders, line: u32) -> Option<Self> {
        orders.held.map(|commitment| Self { via: orders.via, line, commitment: Some(commitment) })
    }
}

/// The events of the last two turns.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Recent {
    pub last_turn: Vec<Value>,
    pub this_turn: Vec<Value>,
}

impl Recent {
    pub fn add(&mut self, events: &[Value]) {
        for event in events {
            if begins_turn(event) {
                self.last_turn = std::mem::take(&mut self.this_turn);
            }
            self.this_turn.push(event.clone());
        }
    }
}

/// What a step came to, or the purpose of a throw for which it had no link.
type Stepped<T> = Result<(T, Vec<Thrown>), String>;

impl Game {
    /// A game whose record has no line yet.
    pub(super) fn new(scenario: Arc<dyn Scenario>, id: String, commitments: [Hash; 2]) -> Self {
        let [commitment, deck_commitment] = commitments;
        let progress = Progress {
            id,
            commitment,
            deck_commitment,
            lines: 0,
            seal: commitment,
            phrases: None,
            dice: Dice::new(commitment),
            recent: Recent::default(),
            ending: None,
            held: None,
            host_key: None,
            witness: None,
            asks: 0,
            pending: None,
            doors: [None; 2],
        };
        Self { scenario, table: None, progress }
    }

    /// Only what `return_to` takes from it, less its events.
    pub(super) fn bare(&self) -> Self {
        let Progress { commitment, deck_commitment, dice, held, .. } = &self.progress;
        let mut bare =
            Self::new(Arc::clone(&self.scenario), String::new(), [*commitment, *deck_commitment]);
        (bare.table, bare.progress.dice, bare.progress.held) =
            (self.table.clone(), dice.clone(), *held);
        bare
    }

    /// All but the scenario. It holds both hands.
    pub fn save(&self) -> String {
        let table = self.table.as_ref().map(|table| (table.board.save(), &table.state));
        json!({ "progress": self.progress, "table": table }).to_string()
    }

    pub fn load(scenario: Arc<dyn Scenario>, saved: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Saved {
            progress: Progress,
            table: Option<(Value, TableState)>,
        }
        let Saved { progress, table } = serde_json::from_str(saved)?;
        let table = table.map(|(board, state)| {
            scenario.load(board).map(|board| Table { state, ..Table::new(&scenario, board) })
        });
        Ok(Self { table: table.transpose()?, scenario, progress })
    }

    /// The position as public JSON. Before the start it has no pieces and nobody on move.
    pub fn position(&self, audience: Audience) -> Value {
        let unstarted = || {
            let winner = self.progress.ending.as_ref().and_then(|ending| ending.winner.as_ref());
            json!({ "to_move": null, "turn": 0, "winner": winner, "score": {}, "pieces": [] })
        };
        self.table.as_ref().map_or_else(unstarted, |table| table.position(audience))
    }

    /// The events of the last two turns.
    pub fn recent(&self, audience: Audience) -> Recent {
        let Recent { last_turn, this_turn } = &self.progress.recent;
        let told = |events| self.scenario.events_for(events, audience);
        Recent { last_turn: told(last_turn), this_turn: told(this_turn) }
    }

    /// Once a double-blind game is over, the public sees all that the umpire did.
    pub fn opened_to(&self, audience: Audience) -> Audience {
        let is_open = self.scenario.is_foggy() && self.progress.ending.is_some();
        if is_open && audience == Audience::Public { Audience::Umpire } else { audience }
    }

    /// Or the side that was last on move, once the game is over.
    pub fn side_on_move(&self) -> Seat {
        self.table.as_ref().map_or(Seat::A, |table| table.board.status().to_move)
    }

    pub fn has_secrets(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.board.has_secrets())
    }

    /// Whether the record could stop here: one message may write several lines, which belong together.
    pub fn is_at_rest(&self) -> bool {
        if let Some(pending) = &self.progress.pending {
            return pending.seal() == self.progress.seal;
        }
        self.table.as_ref().is_none_or(|table| {
            table.resumable().is_none() && table.ending() == self.progress.ending
        })
    }

    pub(super) fn sealed(&mut self, line: &str) {
        self.progress.lines += 1;
        self.progress.seal = Hash::of(line);
    }

    /// Its last line is a sealed one.
    pub(super) fn await_answer(&mut self, pending: Pending) {
        (self.progress.asks, self.progress.pending) = (pending.sealed.ask, Some(pending));
    }

    pub(super) fn open(
        &mut self,
        phrases: &[String; 2],
        links: Links<'_>,
        witnessed: Option<Hash>,
    ) -> Stepped<Vec<Value>> {
        self.progress.dice.salt = salt([&phrases[0], &phrases[1]]);
        self.progress.phrases = Some(phrases.clone());
        let mut luck = Committed::new(&mut self.progress.dice, links).with(witnessed);
        let (board, events) = self.scenario.open(&mut luck);
        let throws = luck.finish()?;
        self.table = Some(Table::new(&self.scenario, board));
        self.progress.recent.add(&events);
        Ok((events, throws))
    }

    /// Runs rehearsed lines; a game that has not started has none.
    pub(super) fn run(
        &mut self,
        turn: Turn,
        lines: &[Line],
        links: Links<'_>,
        witnessed: Option<Hash>,
    ) -> Stepped<Resolution> {
        let table = self.table.as_mut().ok_or("orders before the start")?;
        let mut luck = Committed::new(&mut self.progress.dice, links).with(witnessed);
        let resolution = table.resolve(turn, lines, Closing::Automatic, &mut luck);
        let throws = luck.finish()?;
        self.progress.recent.add(&resolution.events);
        Ok((resolution, throws))
    }

    /// The ending that this act brings, if it is of that kind.
    pub(super) fn ending_by(&self, moderation: &Moderation) -> Result<Option<Ending>, String> {
        let seat = moderation.side.as_deref().map(|side| self.scenario.seat(side)).transpose()?;
        Ok(match (moderation.act, seat) {
            (Act::Forfeit, None) => return Err("a forfeit names the side that loses".to_owned()),
            (Act::Forfeit, Some(loser)) => {
                let winner = self.scenario.winner(Outcome::Won(loser.other()));
                Some(Ending { winner: Some(winner.to_owned()), by: EndedBy::Forfeit })
            }
            (Act::Adjourn, _) => Some(Ending { winner: None, by: EndedBy::Adjournment }),
            _ => None,
        })
    }

    pub(super) fn close(&mut self, ending: Ending) {
        if let Some(table) = &mut self.table {
            table.state.ending = Some(ending.clone());
        }
        (self.progress.ending, self.progress.pending) = (Some(ending), None);
    }

    /// Takes the position of an earlier self. No link and no shuffle comes back with it.
    pub(super) fn return_to(&mut self, earlier: Self, deck_secret: Option<Hash>) {
        self.table = earlier.table;
        self.progress.recent = earlier.progress.recent;
        self.progress.held = earlier.progress.held;
        self.progress.dice.take_deck(earlier.progress.dice);
        self.forget_what_was_seen(self.progress.dice.spent, deck_secret);
    }

    /// Passes over the links up to `n`, shuffles the undrawn cards anew, and voids held orders.
    pub(super) fn forget_what_was_seen(&mut self, n: u32, deck_secret: Option<Hash>) {
        self.progress.dice.pass_over(n, deck_secret);
        if let Some(held) = &mut self.progress.held {
            held.commitment = None;
        }
        if let Some((_, rest)) = self.table.as_mut().and_then(|table| table.state.stopped.as_mut())
        {
            rest.clear();
        }
    }
}

/// What a record shows of held orders until they run.
pub(super) fn held_commitment(key: Hash, text: &str) -> Hash {
    Hash::of(format!("{key}\n{text}"))
}
