//! The next order.

use super::survey::Survey;
use super::{cards, tally};
use crate::computer::{Computer, Tally, Thought};
use crate::rules::tactical::{Act, Command, Event, Order, Position, Side, Tactical};

/// The baseline that fires as well as it can and never takes a step.
const HOLD: &str = "hold";

impl Computer for Tactical {
    const SIDES: [&'static str; 2] = ["bourbon", "garibaldini"];
    const BASELINES: &'static [&'static str] = &[HOLD];

    /// Every order is chosen afresh from the board.
    type Plan = ();

    fn choose(&self, position: &Position, thought: &mut Thought<Self>) -> Order {
        let (board, side) = (self.board(position), position.to_move());
        let survey = Survey::new(board, side, thought.baseline == Some(HOLD));
        let act = match (position.asked, &position.command) {
            (Some(asked), _) => survey.retreat(asked),
            (None, None) => cards::card(&survey, &mut thought.rng),
            (None, Some(command)) => next_order(&survey, command),
        };
        Order { side, act: act.unwrap_or(Act::Done) }
    }

    /// The figures of the land units.
    fn strength(&self) -> [u32; 2] {
        let pieces = || self.battles.iter().flat_map(|field| &field.pieces);
        Side::BOTH.map(|side| {
            let units = pieces().filter(|piece| piece.side == side && piece.kind.is_unit());
            units.map(|unit| u32::from(unit.strength)).sum()
        })
    }

    fn special_rules(&self) -> &'static [&'static str] {
        tally::SPECIAL_RULES
    }

    fn tally(&self, event: &Event, tally: &mut Tally) {
        tally::count(self, event, tally);
    }
}

fn next_order(survey: &Survey<'_>, command: &Command) -> Option<Act> {
    (cards::best_task(survey, command).map(|(_, act)| act))
        .or_else(|| survey.next_move(command))
        .or_else(|| survey.next_attack(command))
        .or_else(|| survey.next_run(command))
}
