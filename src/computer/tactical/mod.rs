//! The computer for the tactical game. It values each piece's hex and fire in medals, gives a card's
//! orders to the pieces that gain most by them, and searches no further.

mod attacks;
mod cards;
mod danger;
mod moves;
mod survey;
mod tally;
#[cfg(test)]
mod tests;

use super::{Computer, Thought};
use crate::game::simulate::Tally;
use crate::rules::tactical::{Act, Command, Event, Order, Position, Side, Tactical};
use survey::Survey;

/// The foil that fires as well as it can and never takes a step.
const HOLD: &str = "hold";

impl Computer for Tactical {
    const SIDES: [&'static str; 2] = ["bourbon", "garibaldini"];
    const FOILS: &'static [&'static str] = &[HOLD];
    const SPECIAL_RULES: &'static [&'static str] = tally::SPECIAL_RULES;

    /// Every order is chosen afresh from the board.
    type Plan = ();

    fn choose(&self, position: &Position, thought: &mut Thought<Self>) -> Order {
        let (view, side) = (self.view(position), position.to_move());
        let survey = Survey::new(view, side, thought.foil == Some(HOLD));
        let act = match (position.asked, &position.command) {
            (Some(asked), _) => survey.retreat(asked),
            (None, None) => survey.card(&mut thought.whim),
            (None, Some(command)) => survey.next_order(command),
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

    fn tally(&self, event: &Event, tally: &mut Tally) {
        tally::count(self, event, tally);
    }
}

impl Survey<'_> {
    fn next_order(&self, command: &Command) -> Option<Act> {
        (self.best_task(command).map(|(_, act)| act))
            .or_else(|| self.next_move(command))
            .or_else(|| self.next_attack(command))
            .or_else(|| self.next_run(command))
    }
}

/// The option that is worth most; the first of equals.
fn best<T>(options: impl IntoIterator<Item = (f32, T)>) -> Option<(f32, T)> {
    options.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
}
