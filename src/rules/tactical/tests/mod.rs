//! Properties of whole games. The rulings are in `tests/cases/tactical`.

mod charts;
mod files;
mod orders;
mod secrets;
mod wording;

use super::{Draft, Event, Order, Position, Tactical};
use crate::dice::Seeded;
use crate::orders::{Line, Refusal};
use crate::rules::{Choice, Description, Menus, Notation, RuleSet, Rules, Seat, Source};

const BATTLES: [&str; 5] = ["calatafimi", "palermo", "milazzo", "volturno", "volturno-train"];

fn bundled(id: &str) -> Tactical {
    Tactical::read(&Source::bundled(&format!("{id}.toml")).unwrap()).unwrap()
}

fn read(rules: &Tactical, position: &Position, seat: Seat, text: &str) -> Result<Order, Refusal> {
    let line = Line::new(1, text);
    let mut words = line.words();
    let notation = Tactical::parse(&mut words)?;
    words.finish()?;
    rules.bind(position, seat, &notation)
}

/// Every order that the menus lead to.
fn listed(rules: &Tactical, position: &Position, draft: Draft) -> Vec<Order> {
    let mut choices = Vec::new();
    rules.choices(position, &draft, &mut choices);
    assert!(!choices.is_empty(), "{draft:?} is a dead end");
    let unfold = |choice| match choice {
        Choice::Order(order) => vec![order],
        Choice::Draft(next) => listed(rules, position, next),
    };
    choices.into_iter().flat_map(unfold).collect()
}

/// Plays up to `most` random orders, and shows each with the position before it. On odd seeds both
/// sides are asked for their retreats.
fn wander(
    rules: &Tactical,
    seed: u64,
    most: usize,
    mut visit: impl FnMut(&Position, &Order),
) -> Vec<Event> {
    let (mut luck, mut picks, mut events) =
        (Seeded::new(seed, 0), Seeded::new(seed, 1), Vec::new());
    let mut position = rules.open(&mut luck, &mut events);
    let mut opening = if seed % 2 == 1 { Seat::BOTH.to_vec() } else { Vec::new() };
    for _ in 0..most {
        if position.outcome.is_some() {
            break;
        }
        let order = match opening.pop() {
            Some(seat) => read(rules, &position, seat, "standing retreat ask").unwrap(),
            None => {
                let mut orders = listed(rules, &position, Draft::Start);
                orders.swap_remove(picks.below(orders.len()))
            }
        };
        visit(&position, &order);
        rules.apply(&mut position, &order, &mut luck, &mut events).unwrap();
    }
    events
}

/// Visits every `stride`th position of two games of each battle.
fn sample(stride: usize, mut visit: impl FnMut(&Tactical, &Position, &Order)) {
    for (id, seed) in BATTLES.into_iter().flat_map(|id| [(id, 1), (id, 2)]) {
        let (rules, mut step) = (bundled(id), 0);
        wander(&rules, seed, 500, |position, order| {
            step += 1;
            if step % stride == 0 || position.asked.is_some() {
                visit(&rules, position, order);
            }
        });
    }
}
