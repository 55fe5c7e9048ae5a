//! A forecast against the orders themselves, carried out with each throw written down.

use super::{Move, each_move};
use crate::dice::Scripted;
use crate::rules::Rules;
use crate::rules::operational::view::forecast::{Forecast, forecast};
use crate::rules::operational::{Action, Event, Operational, Order, Position};

/// What the order does on each of the ways that three dice can fall, the most that any throws.
fn on_all_dice(
    game: &Operational,
    before: &Position,
    order: &Order,
) -> Vec<(Position, Vec<Event>)> {
    let play = |n: u32| {
        let (mut after, mut events) = (before.clone(), Vec::new());
        let mut dice = Scripted::new(vec![n % 6 + 1, n / 6 % 6 + 1, n / 36 + 1]);
        game.apply(&mut after, order, &mut dice, &mut events).unwrap();
        assert_eq!(dice.fault, None);
        (after, events)
    };
    let ways = if matches!(order.action, Action::March(_)) { 6 } else { 216 };
    (0..ways).map(play).collect()
}

fn assert_share(chance: f64, matches: impl ExactSizeIterator<Item = bool>) {
    let ways = matches.len() as f64;
    let share = matches.filter(|it| *it).count() as f64 / ways;
    assert!((chance - share).abs() < 1e-9, "{chance} was told, and {share} is so");
}

#[test]
fn a_march_ends_where_and_as_often_as_its_forecast_says() {
    let mut astray = 0;
    each_move(2, |game, Move { before, order, .. }| {
        let Action::March(march) = &order.action else { return };
        let Some(Forecast::March { ends }) = forecast(game.board(&before), &order) else {
            panic!()
        };
        let played = on_all_dice(game, &before, &order);
        let (i, force) = game.board(&before).mover(&march.force).unwrap();
        assert!((ends.iter().map(|it| it.chance).sum::<f64>() - 1.0).abs() < 1e-9);
        for it in &ends {
            let (end, chance) = (&it.outcome, it.chance);
            let is_so = |(after, events): &(Position, Vec<Event>)| {
                matches!(&events[0], Event::March(march) if march.result == end.result)
                    && after.forces[i].at == end.at
                    && force.cf() - after.forces[i].cf() == end.lost
                    && game.board(after).supply_lines(force.side).reach(end.at) == end.supplied
            };
            assert_share(chance, played.iter().map(is_so));
            astray += usize::from(end.moved && !end.result.obeys());
        }
    });
    assert!(astray > 20);
}

#[test]
fn an_attack_costs_and_gains_what_its_forecast_says_on_every_throw() {
    let (mut hopeless, mut delayed) = (0, 0);
    each_move(4, |game, Move { before, order, .. }| {
        let Action::Attack(attack) = &order.action else { return };
        let Some(Forecast::Attack(told)) = forecast(game.board(&before), &order) else { panic!() };
        let (played, sides) =
            (on_all_dice(game, &before, &order), [order.side, order.side.enemy()]);
        let cf = |position: &Position, side| {
            let hexes = game.map.window.hexes().filter(|&it| position.occupant(it) == Some(side));
            hexes.map(|hex| game.board(position).strength(hex)).sum::<u32>()
        };
        let outcome = |(after, _): &(Position, _)| {
            let will = sides.map(|side| after.will[side] as i32 - before.will[side] as i32);
            let cleared = after.occupant(attack.target) != Some(sides[1]);
            (sides.map(|side| cf(&before, side) - cf(after, side)), will, cleared)
        };
        let outcomes: Vec<_> = played.iter().map(outcome).collect();
        for outcome in &outcomes {
            let ends = told.ends.iter();
            let ends = ends
                .filter(|it| (it.outcome.lost, it.outcome.will, it.outcome.cleared) == *outcome);
            assert_share(ends.map(|it| it.chance).sum(), outcomes.iter().map(|it| it == outcome));
        }
        assert_share(told.cleared, outcomes.iter().map(|it| it.2));
        let lost: u32 = outcomes.iter().map(|it| it.0[0]).sum();
        assert!((told.lost[0] - f64::from(lost) / 216.0).abs() < 1e-9);
        assert!(told.can_succeed || outcomes.iter().all(|it| !it.2 && it.1[1] >= 0));
        hopeless += usize::from(!told.can_succeed);
        delayed += usize::from(matches!(played[0].1[0], Event::Delay(_)));
    });
    assert!(hopeless > 0 && delayed > 0, "{hopeless} hopeless, {delayed} delayed");
}
