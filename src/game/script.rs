//! A message as a script: rehearsed whole with no dice, then run line by line with them.

use super::record::Remark;
use crate::dice::{Luck, Neutral};
use crate::orders::{COMMON_VERBS, Line, Refusal, RefusedLine, nearest};
use crate::rules::{Description, Notation, Seat, Timing};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const DECIDED: &str = "The fight was already decided.";

struct ParsedLine<R: Notation> {
    notation: R::Written,
    timing: Timing,
    tried: bool,
}

fn read<R: Notation>(rules: &R, line: &Line) -> Result<ParsedLine<R>, Refusal> {
    let mut words = line.words();
    let tried = words.eat("try");
    let verb = words.peek().unwrap_or_default();
    if !R::VERBS.contains(&verb) {
        return Err(unknown_verb(words.next().map(|word| &*word.typed), rules.offered_verbs()));
    }
    let notation = R::parse(&mut words).map_err(Refusal::hopeless)?;
    words.finish()?;
    let timing = R::timing(&notation);
    if tried && matches!(timing, Timing::Firm | Timing::EndsTurn) {
        let why = format!("\"{verb}\" never depends on luck, so it cannot follow \"try\".");
        return Err(Refusal::unreadable(why).hint("Leave out the \"try\"."));
    }
    Ok(ParsedLine { notation, timing, tried })
}

fn unknown_verb(typed: Option<&str>, verbs: &[&str]) -> Refusal {
    let Some(typed) = typed else {
        return Refusal::unreadable("\"try\" needs an order after it, on the same line.");
    };
    let hint = match nearest(typed, verbs.iter().chain(COMMON_VERBS).copied()) {
        Some(meant) if meant != crate::orders::key(typed) => format!("Did you mean \"{meant}\"?"),
        _ => format!("An order starts with one of: {}.", verbs.join(", ")),
    };
    Refusal::unreadable(format!("\"{typed}\" is not an order in this game.")).hint(hint)
}

/// A copy of the position on which one side's message is played with neutral dice.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rehearsal<P> {
    pub position: P,
    seat: Seat,
    turns_begun: u32,
    /// The message answers a question in the other side's turn.
    answers: bool,
    done: bool,
}

/// What a line comes to on the rehearsal's board.
enum LineResult<O> {
    Bound(O),
    /// Only the real board can tell, though the line may already name its pieces.
    Excused(Option<O>, Refusal),
    Idle,
}

impl<P> Rehearsal<P> {
    pub fn new<R: Notation<Position = P>>(rules: &R, seat: Seat, position: P) -> Self {
        let status = rules.status(&position);
        let answers = status.answering && status.to_move == seat;
        Self { position, seat, turns_begun: status.turns_begun, answers, done: false }
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Plays one strict line, and gives its order if it has one on this board.
    pub fn take<R: Notation<Position = P>>(
        &mut self,
        rules: &R,
        line: &Line,
    ) -> Result<Option<R::Order>, Refusal> {
        Ok(match self.play(rules, &read(rules, line)?, &mut Vec::new())? {
            LineResult::Bound(order) => Some(order),
            LineResult::Excused(order, _) => order,
            LineResult::Idle => None,
        })
    }

    /// The order that a line gives in the strict grammar, legal or not.
    pub fn bind<R: Notation<Position = P>>(&self, rules: &R, line: &Line) -> Option<R::Order> {
        rules.bind(&self.position, self.seat, &read(rules, line).ok()?.notation).ok()
    }

    fn play<R: Notation<Position = P>>(
        &mut self,
        rules: &R,
        line: &ParsedLine<R>,
        events: &mut Vec<R::Event>,
    ) -> Result<LineResult<R::Order>, Refusal> {
        let status = rules.status(&self.position);
        let ends_turn = line.timing == Timing::EndsTurn;
        let decided = || LineResult::Excused(None, Refusal::new("Orders", DECIDED));
        if line.timing != Timing::Anytime {
            if self.done {
                return Err(Refusal::new(
                    "Orders",
                    "This comes after \"done\", which ends your turn.",
                )
                .hint("Put \"done\" last."));
            }
            // Players close every message with `done`, though an answer is no turn of theirs.
            if ends_turn && self.answers && !status.answering {
                return Ok(LineResult::Idle);
            }
            let lapsed = status.outcome.is_some() || status.turns_begun != self.turns_begun;
            if !lapsed && status.to_move != self.seat {
                return Err(rules.out_of_turn(&self.position, self.seat));
            }
            self.done = ends_turn;
            if lapsed && status.outcome.is_none() {
                return Ok(decided());
            }
        }
        // The real dice may not bring this ending, so a slip after it must still be refused.
        if status.outcome.is_some() {
            let slip = rules.bind(&self.position, self.seat, &line.notation).err();
            return slip.filter(|refusal| refusal.hopeless).map_or_else(|| Ok(decided()), Err);
        }
        let (order, refusal) = match rules.bind(&self.position, self.seat, &line.notation) {
            Ok(order) => match rules.apply(&mut self.position, &order, &mut Neutral, events) {
                Ok(()) => return Ok(LineResult::Bound(order)),
                Err(refusal) => (Some(order), refusal),
            },
            Err(refusal) => (None, refusal),
        };
        if line.tried && !refusal.hopeless {
            Ok(LineResult::Excused(order, refusal))
        } else {
            Err(refusal)
        }
    }
}

/// In the fog, the id of the side for which a remark on its orders is kept.
fn privy<R: Description>(rules: &R, seat: Seat) -> Option<String> {
    rules.is_foggy().then(|| rules.heading().sides[seat].id.to_owned())
}

/// How much a rehearsal tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Events,
    /// Each order's chances as well, which take far longer to find.
    Forecasts,
}

/// Plays every line on the rehearsal's board, and returns the events or each line's fault.
pub fn rehearse<R: Notation + Description>(
    rules: &R,
    rehearsal: &mut Rehearsal<R::Position>,
    lines: &[Line],
    detail: Detail,
) -> Result<Vec<Value>, Vec<RefusedLine>> {
    let (mut told, mut faults, mut events) = (Vec::new(), Vec::new(), Vec::new());
    let seat = rehearsal.seat;
    let side = || privy(rules, seat);
    for line in lines {
        let before = (detail == Detail::Forecasts).then(|| rehearsal.position.clone());
        match read(rules, line).and_then(|order| rehearsal.play(rules, &order, &mut events)) {
            Ok(LineResult::Excused(_, refusal)) if line.verb() == "try" => {
                told.push(json!(Remark::Excused {
                    order: line.text.clone(),
                    why: refusal.why,
                    side: side()
                }));
            }
            Ok(LineResult::Bound(order)) => {
                let forecast = before.and_then(|before| rules.forecast(&before, &order));
                told.extend(events.drain(..).map(|event| json!(event)));
                told.extend(
                    forecast.map(|forecast| json!(Remark::Forecast { forecast, side: side() })),
                );
            }
            Ok(_) => told.extend(events.drain(..).map(|event| json!(event))),
            Err(refusal) => faults.push(line.refused(refusal)),
        }
    }
    if faults.is_empty() { Ok(told) } else { Err(faults) }
}

#[derive(Default)]
pub struct Run {
    pub events: Vec<Value>,
    pub skipped: usize,
    /// Some line was an order of the side's own turn, and that turn is still open.
    pub turn_open: bool,
    /// How many lines had run when the other side was asked a question.
    pub stopped_after: Option<usize>,
}

/// Runs accepted lines on the real board. The rehearsal keeps step, since it says which piece a line names.
pub fn resolve<R: Notation + Description>(
    rules: &R,
    position: &mut R::Position,
    rehearsal: &mut Rehearsal<R::Position>,
    lines: &[Line],
    luck: &mut dyn Luck,
) -> Run {
    let (seat, turns_begun) = (rehearsal.seat, rehearsal.turns_begun);
    let mut run = Run::default();
    for (index, line) in lines.iter().enumerate() {
        let before = rules.status(position);
        let mut events = Vec::new();
        let outcome = read(rules, line).and_then(|parsed| {
            let result = rehearsal.play(rules, &parsed, &mut Vec::new())?;
            let on_move = parsed.timing != Timing::Anytime;
            if before.outcome.is_some() || (on_move && before.turns_begun != turns_begun) {
                let idle = parsed.timing == Timing::EndsTurn;
                return if idle { Ok(()) } else { Err(Refusal::new("Orders", DECIDED)) };
            }
            let order = match result {
                LineResult::Bound(order) | LineResult::Excused(Some(order), _) => order,
                LineResult::Excused(None, _) if rules.is_foggy() => {
                    let mut known = position.clone();
                    rules.conceal(&mut known, seat.into());
                    rules.bind(&known, seat, &parsed.notation)?
                }
                LineResult::Excused(None, _) => rules.bind(position, seat, &parsed.notation)?,
                LineResult::Idle => return Ok(()),
            };
            run.turn_open |= on_move && !rehearsal.answers;
            rules.apply(position, &order, luck, &mut events)
        });
        run.events.extend(events.iter().map(|event| json!(event)));
        if let Err(refusal) = outcome {
            run.skipped += 1;
            let (order, side) = (line.text.clone(), privy(rules, seat));
            run.events.push(json!(Remark::Skipped { order, why: refusal.why, side }));
        }
        let after = rules.status(position);
        if after.answering && !before.answering {
            run.stopped_after = Some(index + 1);
            break;
        }
    }
    let status = rules.status(position);
    run.turn_open &=
        status.outcome.is_none() && !status.answering && status.turns_begun == turns_begun;
    run
}
