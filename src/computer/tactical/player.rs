//! The next order.

use super::survey::Survey;
use super::weights::Weights;
use super::{appraisal, cards, tally};
use crate::computer::player::Work;
use crate::computer::{Computer, Tally, Thought};
use crate::dice::{Drawn, Luck, Seeded};
use crate::rules::Seat;
use crate::rules::tactical::{Act, Command, Event, Order, Position, Side, Tactical};

/// The baseline that fires as well as it can and never takes a step.
const HOLD: &str = "hold";

impl Computer for Tactical {
    const SIDES: [&'static str; 2] = ["bourbon", "garibaldini"];
    const BASELINES: &'static [&'static str] = &[HOLD];

    /// Every order is chosen afresh from the board.
    type Plan = ();

    type Weights = Weights;
    const GREEDY: Weights = Weights::GREEDY;
    const PLANNER: Weights = Weights::PLANNER;
    const WORK: Work = Work { drafts: 20, glances: 4, trials: 90, turns: 3 };

    fn choose(&self, position: &Position, thought: &mut Thought<Self>) -> Order {
        let (board, side) = (self.board(position), position.to_move());
        let survey = Survey::new(
            board,
            side,
            thought.baseline == Some(HOLD),
            thought.weights,
            thought.leaning,
        );
        let act = match (position.asked, &position.command) {
            (Some(asked), _) => survey.retreat(asked),
            (None, None) => cards::card(&survey, &mut thought.rng),
            (None, Some(command)) => next_order(&survey, command),
        };
        Order { side, act: act.unwrap_or(Act::Done) }
    }

    /// Deals the enemy a hand from the cards that this side does not hold and has not just played.
    fn imagine(&self, view: &Position, rng: &mut Seeded) -> Position {
        let (mut position, mut deck) = (view.clone(), self.field(view).numbers.deck());
        let played = view.last_played[view.mover].map(|played| played.card);
        for card in view.hands[view.mover].iter().flatten().chain(&played) {
            deck.iter().position(|it| it == card).map(|i| deck.remove(i));
        }
        rng.new_deck(&deck);
        for slot in &mut position.hands[view.mover.enemy()] {
            *slot = if let Drawn::Card(card) = rng.draw() { Some(card) } else { None };
        }
        position
    }

    fn appraise(&self, position: &Position, seat: Seat) -> f32 {
        appraisal::appraise(self.board(position), Side::of(seat))
    }

    fn stakes(&self, position: &Position, seat: Seat) -> f32 {
        appraisal::stakes(self.board(position), Side::of(seat))
    }

    fn is_battle(order: &Order) -> bool {
        matches!(order.act, Act::Attack { .. })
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
