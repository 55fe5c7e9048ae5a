//! The views of the map against the orders that they speak of.

use super::{Move, bind, each_move, read};
use crate::dice::Neutral;
use crate::rules::errata::{Mode, Side};
use crate::rules::operational::view::{reach, supply, threats};
use crate::rules::operational::{
    Action, Chart, Event, Force, MarchOrder, Operational, Order, Position,
};
use crate::rules::{Rules, Seat, View};

fn after(game: &Operational, before: &Position, action: Action) -> Option<Position> {
    let (mut position, order) = (before.clone(), Order { side: before.to_move, action });
    game.apply(&mut position, &order, &mut Neutral, &mut Vec::new()).ok().map(|()| position)
}

#[test]
fn a_force_gets_to_each_hex_of_its_reach_and_by_no_via_to_any_other() {
    let (mut step, mut detours) = (0, 0);
    each_move(1, |game, Move { before, order, .. }| {
        let Action::March(march) = &order.action else { return };
        let (i, force) = game.board(&before).mover(&march.force).unwrap();
        let (told, supply) = (reach::reach(game.board(&before), force), force.side);
        let end = |to, via, mode| {
            let march = MarchOrder { via, ..MarchOrder::plain(force.id.clone(), to, mode, false) };
            after(game, &before, Action::March(march))
        };
        for (pace, &to) in told.paces.iter().flat_map(|it| it.hexes.iter().map(move |to| (it, to)))
        {
            let via = pace.detours.get(&to).cloned().unwrap_or_default();
            detours += usize::from(!via.is_empty());
            let after = end(to, via, pace.mode).unwrap();
            assert_eq!(after.forces[i].at, to);
            assert_eq!(
                game.board(&after).supply_lines(supply).reach(to),
                !told.unsupplied.contains(&to)
            );
        }
        step += 1;
        let normal =
            told.paces.iter().filter(|it| it.mode == Mode::Normal).flat_map(|it| &it.hexes);
        let normal: Vec<_> = normal.copied().chain([force.at]).collect();
        let near =
            || game.map.window.hexes().filter(|it| step % 8 == 0 && it.distance(force.at) < 5);
        for (via, to) in near().flat_map(|via| near().map(move |to| (via, to))) {
            let at = end(to, vec![via], Mode::Normal).map_or(force.at, |after| after.forces[i].at);
            assert!(normal.contains(&at), "{} gets to {at} via {via}", force.id);
        }
    });
    assert!(detours > 0);
}

#[test]
fn no_attack_comes_from_a_force_that_the_threats_left_out() {
    let (mut told, mut attacks) = (None::<threats::Threats>, 0);
    each_move(2, |game, Move { before, order, events, .. }| {
        let board = game.board(&before);
        if let (Action::Attack(attack), Some(told)) = (&order.action, &told) {
            // A defender who has retreated, or a force made since, is beyond what was told.
            let post = told.posts.iter().find(|post| post.at == attack.target);
            for (post, id) in post.into_iter().zip(&attack.forces) {
                let name = board.name(board.mover(id).unwrap().1);
                assert!(post.attackers.iter().any(|it| it.name == name), "{name} on {}", post.at);
                assert!(told.near.contains(&post.at) || told.far.contains(&post.at));
                attacks += 1;
            }
        }
        let regroups = |event: &Event| matches!(event, Event::March(it) if !it.drops.is_empty());
        match order.action {
            Action::Done => told = Some(threats::threats(board, order.side)),
            Action::Detach { .. } | Action::Merge { .. } => told = None,
            _ if events.iter().any(regroups) => told = None,
            _ => {}
        }
    });
    assert!(attacks > 0);
}

#[test]
fn a_force_would_have_a_line_in_just_the_hexes_that_are_shown_in_supply() {
    each_move(1, |game, Move { before, order, .. }| {
        let (Action::Done, Some(force)) = (&order.action, before.forces_of(order.side).next())
        else {
            return;
        };
        let told = supply::chart(game.board(&before), order.side);
        let free = |&hex: &_| {
            game.map.cells[hex].terrain.is_passable()
                && before.occupant(hex) != Some(order.side.enemy())
        };
        for at in game.map.window.hexes().filter(free) {
            let mut position = before.clone();
            position.forces.push(Force { at, ..force.clone() });
            let is_fed = game.board(&position).supply_lines(order.side).reach(at);
            assert_eq!(told.supplied.contains(&at), is_fed, "{at}");
        }
    });
}

const TWO_CORPS: &str = r#"
title = "Two corps"
rules = "operational"
edition = 2
year = 1848
turns = 1
map = { columns = 3, rows = 12 }
sides = { austrian = { sources = ["0201"] }, italian = { sources = ["0212"], staff = 0 } }
house.end.extra_turns = 0
forces = [
  { side = "austrian", id = "III", at = "0202", units = [{ id = "Wohlgemuth", cf = 4 }] },
  { side = "italian", id = "III", at = "0206", units = [{ id = "Bes", cf = 8 }] },
  { side = "italian", id = "Guard", at = "0209", units = [{ id = "Cuneo", cf = 5 }] },
]
"#;

#[test]
fn a_threat_has_the_odds_of_the_attack_and_ends_with_the_enemys_last_turn() {
    let game = read(TWO_CORPS).unwrap();
    let mut position = game.open(&mut Neutral, &mut Vec::new());
    let told = threats::threats(game.board(&position), Side::Austrian);
    let [normal, all] = &told.posts[0].assaults[..] else { panic!() };
    // At 2:1 it takes 7 or more on two dice. The Guard loses 1 CF of 5 to get there.
    assert_eq!((normal.cf, normal.odds.unwrap().by, all.cf), (8, 2, 12));
    assert!((normal.cleared - 21.0 / 36.0).abs() < 1e-9 && all.cleared > normal.cleared);

    let done = bind(&game, &position, "done").unwrap();
    game.apply(&mut position, &done, &mut Neutral, &mut Vec::new()).unwrap();
    let told = threats::threats(game.board(&position), Side::Italian);
    assert!(told.when == threats::When::Never && told.near.is_empty());
}

#[test]
fn a_tired_force_is_no_threat_for_the_rest_of_its_turn() {
    let game = read(TWO_CORPS).unwrap();
    let start = game.open(&mut Neutral, &mut Vec::new());
    for (mode, threatens) in [("", true), ("forced", false)] {
        let march = bind(&game, &start, &format!("march III to 0205 {mode}")).unwrap();
        let position = after(&game, &start, march.action).unwrap();
        let told = threats::threats(game.board(&position), Side::Italian);
        assert_eq!(!told.posts[0].attackers.is_empty(), threatens, "{mode}");
    }
}

#[test]
fn a_name_is_the_readers_own_force_before_the_enemys() {
    let game = read(TWO_CORPS).unwrap();
    let position = game.open(&mut Neutral, &mut Vec::new());
    let meant =
        |name: &str| match Chart::of(game.board(&position), &View::Reach(Seat::A, name.into())) {
            Ok(Some(Chart::Reach(reach))) => Some((reach.side, reach.later)),
            _ => None,
        };
    assert_eq!(meant("iii"), Some((Side::Austrian, false)));
    for name in ["enemy III", "Guard"] {
        assert_eq!(meant(name), Some((Side::Italian, true)));
    }
    for name in ["", "enemy", "enemy IV", "Wohlgemuth", "1. )", "\u{200b}"] {
        assert_eq!(meant(name), None, "{name}");
    }
}
