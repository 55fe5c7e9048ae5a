//! The views of the map against the orders that they speak of.

use super::*;
use crate::dice::Neutral;
use crate::hex::pointy::Hex;
use crate::rules::View;
use crate::rules::tactical::view::{reach, threats};
use crate::rules::tactical::{Act, Chart, Side};

/// The dice of the attack that these lines end with, if they are all legal.
fn dice(rules: &Tactical, position: &Position, lines: &[String]) -> Option<u8> {
    let (mut position, mut events) = (position.clone(), Vec::new());
    for line in lines {
        let order = read(rules, &position, rules.status(&position).to_move, line).ok()?;
        rules.apply(&mut position, &order, &mut Neutral, &mut events).ok()?;
    }
    events
        .iter()
        .find_map(|it| if let Event::Attacked(it) = it { Some(it.fire.dice) } else { None })
}

#[test]
fn the_fire_that_a_piece_draws_is_the_most_that_any_orders_could_throw_at_it() {
    let mut shots = 0;
    sample(41, |rules, position, order| {
        if !matches!(order.act, Act::Play { .. }) {
            return;
        }
        let (board, enemy) = (rules.board(position), position.mover);
        // A card whose face is unknown may be played as any, and this one orders every section.
        let mut blind = position.clone();
        blind.hands[enemy].push(None);
        for at in position.occupied[enemy.enemy()].iter() {
            let told = threats::fire_on(board, enemy.enemy(), at);
            let lone_generals = position.generals[enemy] - position.units[enemy];
            for from in
                (position.occupied[enemy] - lone_generals).iter().filter(|it| it.distance(at) <= 10)
            {
                let attack = |to: Hex| {
                    let mut lines = vec!["play forward".to_owned(), format!("attack {to} {at}")];
                    if to != from {
                        lines.insert(1, format!("move {from} {to}"));
                    }
                    dice(rules, &blind, &lines).unwrap_or(0)
                };
                let shot = told.shots.iter().find(|shot| shot.from == from);
                assert_eq!(shot.map_or(0, |it| it.standing), attack(from), "{from} on {at}");
                if let Some(shot) = shot {
                    assert_eq!(shot.moving, attack(shot.to.unwrap_or(from)), "{from} on {at}");
                    shots += 1;
                }
                let best =
                    from.within(1).iter().filter(|_| from.distance(at) < 6).map(attack).max();
                assert!(best.unwrap_or(0) <= shot.map_or(0, |it| it.moving), "{from} on {at}");
            }
        }
    });
    assert!(shots > 50);
}

#[test]
fn a_move_that_is_made_was_in_the_pieces_reach() {
    sample(7, |rules, position, order| {
        let Act::Move { piece, to, .. } = order.act else { return };
        let board = rules.board(position);
        let told = reach::reach(board, board.present(piece).unwrap());
        assert!(told.in_play && told.moves.iter().any(|it| it.drawn.at == to));
    });
}

#[test]
fn cover_and_range_set_the_fire_on_an_empty_hex() {
    let text = "terrain.town = ['f7']\npieces = [\
        { side = 'garibaldini', kind = 'infantry', at = 'a9', name = 'The Thousand' },\
        { side = 'bourbon', kind = 'infantry', at = 'f5' }]";
    let rules = Tactical::read(&Source::new("fire.toml", text)).unwrap();
    let position = rules.open(&mut Neutral, &mut Vec::new());
    let board = rules.board(&position);
    let ground = threats::threats(board, Side::Garibaldini).ground;
    for (hex, fire) in
        [("g5", (4, 4)), ("h5", (3, 4)), ("k5", (0, 1)), ("l5", (0, 0)), ("f7", (1, 2))]
    {
        let drawn = ground.iter().find(|it| it.at.to_string() == hex).unwrap();
        assert_eq!((drawn.standing, drawn.moving), fire, "{hex}");
    }
    let shown = |name: &str| Chart::of(board, &View::Reach(Seat::B, name.into())).is_ok();
    assert!(["a9", "F5", "the thousand"].into_iter().all(shown));
    assert!(!["", "general", "general a9", "a1", "z0", "a9 f5"].into_iter().any(shown));
}
