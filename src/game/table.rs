//! A board, and what passes between its two players: offers, resignation, and a stopped message.

use super::board::Turn;
use super::record::{EndedBy, Ending, Remark};
use super::script::Detail;
use super::{Board, Scenario};
use crate::dice::Luck;
use crate::orders::{self, Line, Refusal, RefusedLine};
use crate::rules::{Audience, Outcome, Seat};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;

pub struct Table {
    pub scenario: Arc<dyn Scenario>,
    pub board: Box<dyn Board>,
    pub(super) state: TableState,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TableState {
    draw_offer: Option<Seat>,
    /// An ending from outside the rules.
    pub ending: Option<Ending>,
    /// The side whose message was stopped, and the lines of it that have not run.
    pub stopped: Option<(Seat, String)>,
}

/// What a message would do with neutral dice.
pub struct Preview {
    pub board: Box<dyn Board>,
    pub events: Vec<Value>,
}

pub(super) struct Resolution {
    /// The lines that have run.
    pub text: String,
    pub events: Vec<Value>,
    pub skipped: usize,
    pub stopped: bool,
}

/// Whether a turn with nothing left to order is ended for the player. A case's is not.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Closing {
    Automatic,
    ByOrder,
}

impl Clone for Table {
    fn clone(&self) -> Self {
        let (board, state) = (self.board.fork(), self.state.clone());
        Self { scenario: Arc::clone(&self.scenario), board, state }
    }
}

fn is_parley(line: &Line) -> bool {
    matches!(line.verb(), "draw" | "resign")
}

fn text_of<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    lines.into_iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

impl Table {
    pub fn new(scenario: &Arc<dyn Scenario>, board: Box<dyn Board>) -> Self {
        Self { scenario: Arc::clone(scenario), board, state: TableState::default() }
    }

    pub fn ending(&self) -> Option<Ending> {
        let by_play = || Some(self.ended(self.board.status().outcome?, EndedBy::Play));
        self.state.ending.clone().or_else(by_play)
    }

    fn ended(&self, outcome: Outcome, by: EndedBy) -> Ending {
        Ending { winner: Some(self.scenario.winner(outcome).to_owned()), by }
    }

    pub fn to_move(&self) -> Option<Seat> {
        self.ending().is_none().then(|| self.board.status().to_move)
    }

    pub fn draw_offer(&self) -> Option<Seat> {
        self.state.draw_offer
    }

    /// The lines of this side's message that wait for the other's answer. They are for it alone.
    pub fn held(&self, seat: Seat) -> Option<&str> {
        let (by, lines) = self.state.stopped.as_ref()?;
        (*by == seat && self.ending().is_none()).then_some(lines)
    }

    /// The position as public JSON.
    pub fn position(&self, audience: Audience) -> Value {
        let status = self.board.status();
        let mut position = json!({
            "to_move": self.to_move().map(|seat| self.scenario.side(seat)),
            "turn": status.turn,
            "winner": self.ending().and_then(|ending| ending.winner),
            "score": self.scenario.by_side(|seat| status.score[seat]),
        });
        for (key, value) in self.board.describe(audience) {
            position[key] = value;
        }
        position
    }

    /// A person's lines as strict orders. Offers and resignation are never reworded.
    pub fn interpret(&self, seat: Seat, lines: &[Line]) -> Result<Vec<Line>, Vec<RefusedLine>> {
        if self.ending().is_some() {
            return Ok(lines.to_vec());
        }
        let (parley, orders): (Vec<_>, Vec<_>) = lines.iter().cloned().partition(is_parley);
        let strict = self.board.interpret(seat, &orders)?;
        Ok(if strict == orders { lines.to_vec() } else { [strict, parley].concat() })
    }

    pub fn rehearse(&self, seat: Seat, lines: &[Line]) -> Result<Preview, Vec<RefusedLine>> {
        self.rehearse_turn(Turn::Fresh(seat), lines, Detail::Events)
    }

    /// A rehearsal for the player to read, with the chances of each order.
    pub fn preview(&self, seat: Seat, lines: &[Line]) -> Result<Preview, Vec<RefusedLine>> {
        self.rehearse_turn(Turn::Fresh(seat), lines, Detail::Forecasts)
    }

    pub(super) fn rehearse_turn(
        &self,
        turn: Turn,
        lines: &[Line],
        detail: Detail,
    ) -> Result<Preview, Vec<RefusedLine>> {
        if let (Some(_), Some(line)) = (self.ending(), lines.first()) {
            return Err(vec![line.refused(Refusal::new("Orders", "The game is over."))]);
        }
        let (parley, orders): (Vec<_>, Vec<_>) = lines.iter().cloned().partition(is_parley);
        let wordy = |line: &Line| {
            let mut words = line.words();
            words.next();
            words.finish().err().map(|refusal| line.refused(refusal))
        };
        let mut faults: Vec<_> = parley.iter().filter_map(wordy).collect();
        match self.board.rehearse(turn, &orders, detail) {
            Ok((board, events)) if faults.is_empty() => return Ok(Preview { board, events }),
            Ok(_) => {}
            Err(more) => faults.extend(more),
        }
        faults.sort_by_key(|fault| fault.line);
        Err(faults)
    }

    /// Plays a message that no record keeps, and gives its events and how many lines were skipped.
    pub fn play(
        &mut self,
        seat: Seat,
        message: &str,
        luck: &mut dyn Luck,
    ) -> Result<(Vec<Value>, usize), Vec<RefusedLine>> {
        let lines = orders::lines(message).map_err(|refused| vec![refused])?;
        let lines = self.interpret(seat, &lines)?;
        self.rehearse(seat, &lines)?;
        let (mut events, mut skipped, mut next) = (Vec::new(), 0, Some((Turn::Fresh(seat), lines)));
        while let Some((turn, lines)) = next {
            let resolution = self.resolve(turn, &lines, Closing::ByOrder, luck);
            skipped += resolution.skipped;
            events.extend(resolution.events);
            let resumed = |(seat, rest): (Seat, String)| {
                Some((Turn::Resumed(seat), orders::lines(&rest).ok()?))
            };
            next = self.resumable().and_then(resumed);
        }
        Ok((events, skipped))
    }

    /// Carries out lines that have passed their rehearsal.
    pub(super) fn resolve(
        &mut self,
        turn: Turn,
        lines: &[Line],
        closing: Closing,
        luck: &mut dyn Luck,
    ) -> Resolution {
        let (Turn::Fresh(seat) | Turn::Resumed(seat)) = turn;
        let (parley, orders): (Vec<_>, Vec<_>) = lines.iter().cloned().partition(is_parley);
        let turns_begun = self.board.status().turns_begun;
        let mut run = self.board.resolve(turn, &orders, luck);

        let (ran, rest) = orders.split_at(run.stopped_after.unwrap_or(orders.len()));
        let resumed = matches!(turn, Turn::Resumed(_));
        if resumed || run.stopped_after.is_some() {
            self.state.stopped = run.stopped_after.map(|_| (seat, text_of(rest)));
        }
        let nothing_held = resumed && orders.is_empty() && self.to_move() == Some(seat);
        if closing == Closing::Automatic
            && (run.turn_open || nothing_held)
            && let Some(events) = self.board.close_spent_turn(luck)
        {
            run.events.push(json!(Remark::DoneAdded { side: self.side(seat) }));
            run.events.extend(events);
        }

        for line in &parley {
            let remark = self.parley(seat, line);
            run.skipped += usize::from(matches!(remark, Remark::Skipped { .. }));
            run.events.push(json!(remark));
        }
        let passed_over = self.board.status().turns_begun != turns_begun && self.ending().is_none();
        if passed_over && self.state.draw_offer == Some(seat.other()) {
            self.state.draw_offer = None;
            run.events.push(json!(Remark::DrawLapsed { side: self.side(seat.other()) }));
        }
        let (text, stopped) = (text_of(ran.iter().chain(&parley)), run.stopped_after.is_some());
        Resolution { text, events: run.events, skipped: run.skipped, stopped }
    }

    /// The side whose stopped message may now go on, and the rest of that message.
    pub(super) fn resumable(&self) -> Option<(Seat, String)> {
        let free = self.ending().is_none() && !self.board.status().answering;
        self.state.stopped.clone().filter(|_| free)
    }

    fn parley(&mut self, seat: Seat, line: &Line) -> Remark {
        let side = self.side(seat);
        if self.ending().is_some() {
            let why = "The game was already over.".to_owned();
            let side = self.scenario.is_foggy().then_some(side);
            Remark::Skipped { order: line.text.clone(), why, side }
        } else if line.verb() == "resign" {
            self.state.ending = Some(self.ended(Outcome::Won(seat.other()), EndedBy::Resignation));
            Remark::Resigned { side }
        } else if self.state.draw_offer == Some(seat.other()) {
            self.state.ending = Some(self.ended(Outcome::Draw, EndedBy::Agreement));
            Remark::DrawAgreed { side }
        } else {
            self.state.draw_offer = Some(seat);
            Remark::DrawOffered { side }
        }
    }

    fn side(&self, seat: Seat) -> String {
        self.scenario.side(seat).to_owned()
    }
}
