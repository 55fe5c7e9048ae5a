//! What the rules and the dice allow in a record, but a referee would not have done; and what each
//! rollback undid.

use super::{Act, Created, Entry, Orders, RecordLine, Rollback};
use crate::game::Game;
use crate::orders;
use crate::rules::Seat;
use serde::Serialize;
use std::ops::Range;

/// So many questions are kept, and so many rollbacks. The rest are only counted.
const MOST_QUESTIONS: usize = 100;
pub const MOST_UNDOINGS: usize = 1_000;

/// Something that the host should explain. `templates/verdict/question.txt` words it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    /// `sides` says whose phrase is whose.
    WrongSides {
        line: u32,
    },
    /// A player's own undo, with no consent, went back over line `over`.
    UnlawfulUndo {
        line: u32,
        over: u32,
        seen: Seen,
    },
    ReturnToUndone {
        line: u32,
        to: u32,
    },
    OrdersInPause {
        line: u32,
        side: &'static str,
        paused_at: u32,
    },
}

/// What makes an undo need consent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Seen {
    Throw,
    Card,
    Orders,
}

pub struct Undoing {
    pub line: u32,
    /// It was this side's own undo, of a kind that needs no consent.
    pub free_for: Option<Seat>,
    /// The lines of the orders that it undid.
    pub undone: Vec<u32>,
    /// The score before it, and after.
    pub scores: [[i32; 2]; 2],
}

#[derive(Default)]
pub struct Scrutiny {
    pub questions: Vec<Question>,
    pub more_questions: usize,
    pub undoings: Vec<Undoing>,
    /// The lines of the orders that stand.
    standing: Vec<u32>,
    /// In order, and none overlaps another.
    undone: Vec<Range<u32>>,
    paused_at: Option<u32>,
    /// The latest line of each kind, or 0.
    last_throw: u32,
    last_card: u32,
    last_orders: [u32; 2],
    /// As they were after the line before.
    drawn: u32,
    score: [i32; 2],
}

impl Scrutiny {
    /// `game` has just played `line`.
    pub(super) fn note(&mut self, line: &RecordLine, game: &Game) {
        let (number, drawn) = (game.progress.lines, game.progress.dice.drawn);
        let score = game.table.as_ref().map_or([0; 2], |table| table.board.status().score);
        match &line.entry {
            Entry::Created(created) => self.created(created, game),
            Entry::Orders(orders) => {
                self.orders(orders, game);
                if drawn > self.drawn {
                    self.last_card = number;
                }
            }
            Entry::Rollback(rollback) => self.rollback(rollback, game, score),
            Entry::Moderation(act) if act.act == Act::Pause => self.paused_at = Some(number),
            Entry::Moderation(act) if act.act == Act::Resume => self.paused_at = None,
            _ => {}
        }
        if !line.throws.is_empty() {
            self.last_throw = number;
        }
        (self.drawn, self.score) = (drawn, score);
    }

    fn ask(&mut self, question: Question) {
        match self.questions.len() < MOST_QUESTIONS {
            true => self.questions.push(question),
            false => self.more_questions += 1,
        }
    }

    fn created(&mut self, created: &Created, game: &Game) {
        if created.sides != Seat::BOTH.map(|seat| game.scenario.side(seat)) {
            self.ask(Question::WrongSides { line: 1 });
        }
    }

    fn orders(&mut self, orders: &Orders, game: &Game) {
        let (line, Ok(seat)) = (game.progress.lines, game.scenario.seat(&orders.side)) else {
            return;
        };
        self.standing.push(line);
        self.last_orders[seat] = line;
        if let Some(paused_at) = self.paused_at.filter(|_| is_a_move(orders)) {
            self.ask(Question::OrdersInPause { line, side: game.scenario.side(seat), paused_at });
        }
    }

    fn rollback(&mut self, rollback: &Rollback, game: &Game, score: [i32; 2]) {
        let (line, to, scenario) = (game.progress.lines, rollback.to, &*game.scenario);
        let after = self.undone.partition_point(|lines| lines.start <= to);
        let mut first = to + 1;
        if let Some(lines) = self.undone[..after].last().filter(|lines| lines.contains(&to)) {
            first = lines.start;
            self.ask(Question::ReturnToUndone { line, to });
        }
        self.undone.truncate(after - usize::from(first <= to));
        self.undone.push(first..line);

        let asked = |seat: &Seat| {
            let own = &scenario.heading().sides[*seat];
            rollback
                .side
                .as_deref()
                .map_or(rollback.by == format!("the {}", own.name), |it| it == own.id)
        };
        let asker = Seat::BOTH.into_iter().find(asked);
        let agreed = |seat: Seat| rollback.agreed.iter().any(|side| side == scenario.side(seat));
        let is_free =
            rollback.why == Rollback::FREE_UNDO || asker.is_some_and(|seat| !agreed(seat.other()));
        let others_orders = asker.map_or(0, |seat| self.last_orders[seat.other()]);
        let bars = [
            (self.last_throw, Seen::Throw),
            (self.last_card, Seen::Card),
            (others_orders, Seen::Orders),
        ];
        let bar = bars.into_iter().find(|(over, _)| is_free && *over > to);
        if let Some((over, seen)) = bar {
            self.ask(Question::UnlawfulUndo { line, over, seen });
        }

        let undone = self.standing.split_off(self.standing.partition_point(|line| *line <= to));
        if self.undoings.len() < MOST_UNDOINGS {
            let free_for = asker.filter(|_| is_free && bar.is_none() && first > to);
            self.undoings.push(Undoing { line, free_for, undone, scores: [self.score, score] });
        }
    }
}

/// A pause lets through an offer, a resignation, a standing order, and whatever that sets free.
fn is_a_move(orders: &Orders) -> bool {
    let done_was_added = || orders.events.text().contains(r#""event":"done_added""#);
    let moves = |line: &orders::Line| match line.verb() {
        "draw" | "resign" | "standing" => false,
        "done" => !done_was_added(),
        _ => true,
    };
    orders.key.is_none() && orders::lines(&orders.text).is_ok_and(|lines| lines.iter().any(moves))
}
