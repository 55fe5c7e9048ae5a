//! Turns a person's lines into strict orders, on a rehearsal's board.
//!
//! A line that the strict grammar reads is left as it is. Any other is obeyed only if it has exactly
//! one reading.

use super::script::Rehearsal;
use crate::orders::phrasing::{Clause, Unclear};
use crate::orders::{self, Line, Refusal, RefusedLine};
use crate::rules::{Deed, Meaning, Phrasing, Seat};
use std::rc::Rc;

/// One order may have been wrapped over this many lines.
const MOST_WRAPS: usize = 4;
const MOST_READINGS: usize = 200;

/// An order that has passed.
struct Given<R: Phrasing> {
    line: Line,
    order: Option<R::Order>,
    before: Rehearsal<R::Position>,
    is_reworded: bool,
}

/// How an order stands to those before it.
#[derive(Clone, Copy, Default)]
struct Manner {
    is_reworded: bool,
    /// Its writer said "then".
    is_sequel: bool,
    /// It goes on from the clause before, as in "holds and fires".
    is_carried: bool,
}

struct Interpreter<'a, R: Phrasing> {
    rules: &'a R,
    seat: Seat,
    rehearsal: Rehearsal<R::Position>,
    given: Vec<Rc<Given<R>>>,
    staying: Vec<R::Actor>,
    /// Whom the last clause was about.
    subjects: Vec<R::Actor>,
}

impl<R: Phrasing> Clone for Interpreter<'_, R> {
    fn clone(&self) -> Self {
        let (given, staying) = (self.given.clone(), self.staying.clone());
        Self { rehearsal: self.rehearsal.clone(), given, staying, subjects: Vec::new(), ..*self }
    }
}

pub fn interpret<R: Phrasing>(
    rules: &R,
    seat: Seat,
    position: R::Position,
    lines: &[Line],
) -> Result<Vec<Line>, Vec<RefusedLine>> {
    let rehearsal = Rehearsal::new(rules, seat, position);
    let (given, staying, subjects) = (Vec::new(), Vec::new(), Vec::new());
    let mut now = Interpreter { rules, seat, rehearsal, given, staying, subjects };
    let (mut faults, mut passed) = (Vec::new(), Vec::<(Interpreter<R>, bool)>::new());
    for (at, line) in lines.iter().enumerate() {
        let before = now.clone();
        let read = now.read(line).and_then(|is_reworded| {
            passed.push((before, is_reworded));
            now.check_unwrapped(&lines[..=at], &passed)
        });
        if let Err(refusal) = read {
            faults.push(line.refused(refusal));
            passed.clear();
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    // The record must be able to hold what a few short lines have grown into.
    let strict: Vec<_> = now.given.iter().map(|given| given.line.clone()).collect();
    let texts: Vec<_> = strict.iter().map(|line| line.text.as_str()).collect();
    orders::lines(&texts.join("\n")).map_err(|fault| vec![fault])?;
    Ok(strict)
}

fn contradiction() -> Refusal {
    Refusal::unreadable("This message tells the same piece both to hold and to act.")
        .hint("Leave out one of the two. A piece that is to stay needs no order.")
}

fn may_be_wrapped() -> Refusal {
    Refusal::unreadable(
        "This line means one thing alone, and another as the end of the line above.",
    )
    .hint("If it is an order of its own, end the line above with \";\". If not, join the two.")
}

impl<R: Phrasing> Interpreter<'_, R> {
    /// The orders as the rules would write them, so that two wordings of one compare equal.
    fn meaning(&self) -> Vec<String> {
        let written = |given: &Rc<Given<R>>| match &given.order {
            Some(order) => self.rules.write(&given.before.position, order),
            None => given.line.text.clone(),
        };
        self.given.iter().map(written).collect()
    }

    /// Takes a line, and says whether it had to be reworded.
    fn read(&mut self, line: &Line) -> Result<bool, Refusal> {
        let ended = self.given.last().is_some_and(|it| it.is_reworded) && self.rehearsal.is_done();
        if ended && orders::key(&line.text) == "done" {
            return Ok(true);
        }
        let strictly = match self.give(line.clone(), Manner::default()) {
            Ok(()) => return Ok(false),
            Err(refusal) if self.rehearsal.bind(self.rules, line).is_some() => return Err(refusal),
            Err(refusal) => refusal,
        };
        let before = self.clone();
        self.reword(line).map(|()| true).map_err(|unclear| {
            *self = before;
            self.explain(line, unclear, strictly)
        })
    }

    fn reword(&mut self, line: &Line) -> Result<(), Unclear> {
        let mut words = line.words();
        let is_tried = words.eat("try");
        let text = match is_tried {
            true => {
                words.eat("to");
                words.free_text().to_owned()
            }
            false => line.with_telling_bullet(),
        };
        let clauses = self.rules.clauses(&self.rehearsal.position, self.seat, &text)?;
        if is_tried && clauses.len() != 1 {
            return Err(Unclear::shapeless("\"try\" needs exactly one order after it."));
        }
        self.subjects.clear();
        clauses.into_iter().try_for_each(|clause| self.obey(clause, line.number, is_tried))
    }

    fn obey(&mut self, clause: Clause, number: usize, is_tried: bool) -> Result<(), Unclear> {
        let mut manner = Manner { is_reworded: true, ..Manner::default() };
        let carried = std::mem::take(&mut self.subjects);
        let is_secret = matches!(clause, Clause::OneOf(_));
        let meanings = match clause {
            Clause::Done if self.rehearsal.is_done() => Vec::new(),
            Clause::Done => vec![Meaning::OneOf(vec!["done".to_owned()])],
            Clause::OneOf(readings) => vec![Meaning::OneOf(readings)],
            Clause::Sentence(sentence) => {
                (manner.is_sequel, manner.is_carried) = (sentence.is_sequel, sentence.is_carried());
                self.rules.meanings(&self.rehearsal.position, self.seat, sentence, &carried)?
            }
        };
        for meaning in meanings {
            match meaning {
                Meaning::OneOf(readings) => {
                    let strict = self.choose(&readings, is_secret)?;
                    let text = format!("{}{strict}", if is_tried { "try " } else { "" });
                    self.give(Line::new(number, &text), manner).map_err(|mut refusal| {
                        if !is_secret && strict != "done" {
                            refusal.why += &format!(" Your line was read as \"{text}\".");
                        }
                        Unclear::Refused(refusal)
                    })?;
                }
                Meaning::Stay { actors, is_placed } => {
                    let has_acted = |given: &Rc<Given<R>>| match given.order.as_ref().map(R::deed) {
                        Some(Deed::Moves(actor)) => !is_placed && actors.contains(&actor),
                        _ => false,
                    };
                    if !manner.is_carried && self.given.iter().any(has_acted) {
                        return Err(Unclear::Refused(contradiction()));
                    }
                    self.staying.extend(actors.iter().cloned());
                    self.subjects.extend(actors);
                }
            }
        }
        Ok(())
    }

    /// The one reading, or the one that is legal.
    fn choose<'r>(&self, readings: &'r [String], is_secret: bool) -> Result<&'r str, Unclear> {
        match readings {
            [] => return Err(Unclear::shapeless("Nothing on the board fits this order.")),
            [only] => return Ok(only),
            _ if readings.len() > MOST_READINGS => return Err(Unclear::between(readings)),
            _ => {}
        }
        let tried = |text: &String| self.rehearsal.clone().take(self.rules, &Line::new(1, text));
        let results: Vec<_> = readings.iter().map(|text| (text, tried(text).err())).collect();
        let legal: Vec<_> = results.iter().filter(|it| it.1.is_none()).map(|it| it.0).collect();
        let why = |n: usize| results[n].1.as_ref().map(|refusal| &refusal.why);
        match legal[..] {
            [only] => Ok(only),
            [] if (1..results.len()).all(|n| why(n) == why(0)) => Ok(&readings[0]),
            [] => Err(Unclear::Refused(
                Refusal::new("Orders", "No way of reading this gives a legal order.").hint(
                    format!(
                        "If you mean \"{}\": {}",
                        readings[0],
                        why(0).map_or("", String::as_str)
                    ),
                ),
            )),
            _ if is_secret => Err(Unclear::between(readings)),
            _ => Err(Unclear::between(&legal.into_iter().cloned().collect::<Vec<_>>())),
        }
    }

    fn give(&mut self, line: Line, manner: Manner) -> Result<(), Refusal> {
        let before = self.rehearsal.clone();
        let order = match self.rehearsal.take(self.rules, &line) {
            Ok(order) => order,
            Err(refusal) => {
                self.rehearsal = before;
                return self.give_earlier(line, manner).ok_or(refusal);
            }
        };
        let (actors, is_contrary) = match order.as_ref().map(R::deed) {
            Some(Deed::Moves(actor)) => (vec![actor], true),
            Some(Deed::Attacks(actors)) => (actors, !manner.is_carried),
            Some(Deed::Forms(actor)) => (vec![actor], false),
            Some(Deed::Other) | None => (Vec::new(), false),
        };
        if is_contrary && actors.iter().any(|actor| self.staying.contains(actor)) {
            self.rehearsal = before;
            return Err(contradiction());
        }
        self.subjects.retain(|subject| !actors.contains(subject));
        self.subjects.extend(actors);
        self.given.push(Rc::new(Given { line, order, before, is_reworded: manner.is_reworded }));
        Ok(())
    }

    /// People list a turn piece by piece, and the rules want every move before any attack.
    fn give_earlier(&mut self, line: Line, manner: Manner) -> Option<()> {
        let order = self.rehearsal.bind(self.rules, &line).filter(|_| !manner.is_sequel)?;
        let gives_way = |given: &&Rc<Given<R>>| {
            given.is_reworded && given.order.as_ref().is_some_and(|it| R::goes_before(&order, it))
        };
        let later = self.given.iter().rev().take_while(gives_way).count();
        let mut trial = self.clone();
        let later = trial.given.split_off(self.given.len() - later);
        trial.rehearsal = later.first()?.before.clone();
        trial.give(line, Manner { is_sequel: true, ..manner }).ok()?;
        let subjects = std::mem::take(&mut trial.subjects);
        for given in later {
            let again = Manner { is_reworded: true, is_sequel: true, is_carried: true };
            trial.give(given.line.clone(), again).ok()?;
        }
        trial.subjects = [std::mem::take(&mut self.subjects), subjects].concat();
        *self = trial;
        Some(())
    }

    /// Refuses the last of `lines` if, joined to those above it, it would mean something else.
    /// `passed` has the state before each line since the last fault, and whether it was reworded.
    fn check_unwrapped(&self, lines: &[Line], passed: &[(Self, bool)]) -> Result<(), Refusal> {
        for count in 2..=passed.len().min(MOST_WRAPS) {
            let (run, passed) = (&lines[lines.len() - count..], &passed[passed.len() - count..]);
            if run[0].is_closed || run[0].number + 1 != run[1].number {
                break;
            } else if !passed.iter().any(|(_, is_reworded)| *is_reworded) {
                continue;
            }
            // Any words at all would go on from free text, so only its length can tell.
            let head = passed[1].0.given.last().filter(|given| given.line.number == run[0].number);
            if head.is_some_and(|given| orders::ends_in_free_text(&given.line)) {
                let is_courtesy = self.given.len() == passed[1].0.given.len();
                let is_doubtful =
                    count == 2 && !is_courtesy && orders::looks_wrapped(&run[0], &run[1]);
                return if is_doubtful { Err(may_be_wrapped()) } else { Ok(()) };
            }
            let rows: Vec<_> = run.iter().map(Line::with_bullet).collect();
            let mut joined = passed[0].0.clone();
            let line = Line::new(run[0].number, &rows.join(" "));
            let swallows = |it: &Self| {
                it.given.last().is_some_and(|it| orders::ends_in_free_text(&it.line))
                    && it.given.len() < self.given.len()
            };
            if joined.read_plainly(&line)
                && joined.meaning() != self.meaning()
                && !swallows(&joined)
            {
                return Err(may_be_wrapped());
            }
        }
        Ok(())
    }

    fn read_plainly(&mut self, line: &Line) -> bool {
        self.give(line.clone(), Manner::default()).is_ok() || self.reword(line).is_ok()
    }

    /// The most useful account of a line that neither grammar could read.
    fn explain(&self, line: &Line, unclear: Unclear, strictly: Refusal) -> Refusal {
        let mut words = line.words();
        words.eat("try");
        let looks_strict = words.peek().is_none_or(|verb| R::VERBS.contains(&verb));
        let status = self.rules.status(&self.rehearsal.position);
        match unclear {
            Unclear::Doubt { why, rest } => {
                let mut trial = self.clone();
                let is_read = trial.read_plainly(&Line::new(line.number, &rest));
                let new = trial
                    .given
                    .iter()
                    .filter(|it| !self.given.iter().any(|old| Rc::ptr_eq(old, it)));
                let reading = new.map(|it| it.line.text.as_str()).collect::<Vec<_>>().join("; ");
                Refusal::unreadable(why).hint(match is_read && !reading.is_empty() {
                    true => {
                        format!("To order it, write \"{reading}\". Otherwise leave the line out.")
                    }
                    false => "A piece that is to do nothing needs no order.".to_owned(),
                })
            }
            Unclear::Unknown { word, .. }
                if looks_strict
                    && (line.verb() == "standing" || strictly.to_string().contains(&word)) =>
            {
                strictly
            }
            Unclear::Unknown { near: None, is_first: true, .. } => strictly,
            Unclear::Unknown { word, near, .. } => {
                let hint = near.map(|near| format!("Did you mean {near}?"));
                let advice = "Write orders with no remarks, and put any talk after \"say\".";
                Refusal::unreadable(format!(
                    "\"{word}\" is not a name here, or a word of any order."
                ))
                .hint(hint.unwrap_or_else(|| advice.to_owned()))
            }
            _ if status.to_move != self.seat && !looks_strict && self.given.is_empty() => {
                self.rules.out_of_turn(&self.rehearsal.position, self.seat)
            }
            Unclear::Shapeless(_) if looks_strict => strictly,
            Unclear::Shapeless(refusal) | Unclear::Refused(refusal) => refusal,
        }
    }
}
