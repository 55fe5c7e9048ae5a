//! Secrecy in seeded random double-blind games. The rulings are in `tests/cases/double-blind`.

use super::{Move, pick, read, second_edition};
use crate::dice::Seeded;
use crate::game::{Recent, Scenario, ScenarioOf, Sketch, Table};
use crate::hex::flat::Hex;
use crate::report::{Templates, plain, topic};
use crate::rules::errata::Side;
use crate::rules::operational::{
    Action, Arm, Defence, Event, Fog, Force, Operational, Position, Size, Step,
};
use crate::rules::{Audience, Description, Notation, RuleSet, Rules, Source, Then, View};
use crate::{orders, registry};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;

struct Campaign {
    game: Operational,
    scenario: Arc<dyn Scenario>,
    moves: Vec<Move>,
}

/// Games in the crowded valley, and one of a battle scenario.
fn campaigns(valley_games: u64) -> [Campaign; 2] {
    let custoza = Operational::read(&Source::bundled("custoza-1866.toml").unwrap());
    [(read(&second_edition()), valley_games), (custoza, 1)].map(|(game, games)| {
        let (game, mut moves) = (game.unwrap().in_fog().unwrap(), Vec::new());
        for seed in 0..games {
            let luck = &mut Seeded::new(seed, 0);
            let mut position = game.open(luck, &mut Vec::new());
            while position.outcome.is_none() {
                let (before, mut events) = (position.clone(), Vec::new());
                let order = pick(&game, &game.board(&before).known_to(Some(before.to_move)), luck);
                game.apply(&mut position, &order, luck, &mut events).unwrap();
                moves.push(Move { before, order, events, after: position.clone() });
            }
        }
        Campaign { scenario: ScenarioOf::shared(game.clone(), 1, |_| None), game, moves }
    })
}

impl Campaign {
    fn known(&self, position: &Position, side: Side) -> Position {
        self.game.board(position).known_to(Some(side))
    }

    fn told(&self, events: &[Event], audience: Audience) -> Vec<Value> {
        let events: Vec<_> = events.iter().map(|event| json!(event)).collect();
        self.scenario.events_for(&events, audience)
    }

    /// The same position for all that `side` has seen, and for all else another.
    fn twin(&self, position: &Position, side: Side, luck: &mut Seeded) -> Position {
        let (board, mut twin) = (self.game.board(position), position.clone());
        let (seen, map) = (board.seen_by(side), &self.game.map);
        let is_dark = |&at: &Hex| !seen.contains(&at) && map.cells[at].terrain.is_passable();
        let dark: Vec<_> = map.window.hexes().filter(is_dark).collect();
        let (mut enemies, own): (Vec<Force>, _) =
            twin.forces.drain(..).partition(|force| force.side != side);
        for (n, force) in enemies.iter_mut().enumerate() {
            force.id = format!("Z{n}").into();
            force.defence = Defence::ALL[luck.below(3)];
            (force.marched, force.attacked) = (luck.below(2) == 0, luck.below(2) == 0);
            if !seen.contains(&force.at) {
                force.at = dark[luck.below(dark.len())];
                force.units.truncate(1 + luck.below(3));
                (force.units[0].cf, force.units[0].demoralized) = (1, luck.below(2) == 0);
            }
        }
        enemies.reverse();
        twin.forces = [enemies, own].concat();
        twin.defence[side.enemy()] = Defence::ALL[luck.below(3)];
        if twin.to_move != side {
            (twin.step, twin.staff, twin.rail, twin.attacked) = (Step::Battle, 0, 1, dark);
        } else {
            twin.claims.clear();
        }
        let Some(Fog::Umpired { sightings, .. }) = twin.fog.as_deref_mut() else { panic!() };
        sightings[side.enemy()].clear();
        twin
    }

    /// All that `side` can get from a position, with the answers to these messages.
    fn outputs(&self, position: &Position, side: Side, messages: &[String]) -> Vec<String> {
        let (scenario, seat, templates) = (&self.scenario, side.seat(), Templates::bundled());
        let table = Table::new(scenario, scenario.load(json!((position, ()))).unwrap());
        let (board, mut all) = (&*table.board, Vec::new());
        for audience in [seat.into(), Audience::Public] {
            all.extend(
                [table.position(audience), board.position(audience)].map(|it| it.to_string()),
            );
            all.push(templates.situation(&table, audience));
            let own =
                position.forces_of(side).next().map_or("I".to_owned(), |it| it.id.to_string());
            let reaches = [own, "enemy I".into(), "Z0".into()].map(|it| View::Reach(seat, it));
            let views = [View::Report, View::Threats(seat), View::Supply(seat)];
            for view in views.into_iter().chain(reaches).chain([View::Supply(seat.other())]) {
                all.push(format!("{:?}", board.view_facts(&view, audience)));
                let sketch = Sketch::new(board, audience, Recent::default(), None).showing(view);
                let picture = sketch.draw(&**scenario).unwrap();
                all.extend([picture.svg(), picture.alt]);
            }
        }
        for message in messages {
            all.push(match table.preview(seat, &orders::lines(message).unwrap()) {
                Ok(preview) => {
                    let after = preview.board.position(seat.into());
                    format!("{} {after}", templates.log(&**scenario, &preview.events))
                }
                Err(faults) => format!("{faults:?}"),
            });
        }
        if position.to_move == side {
            all.extend(board.example().into_iter().chain(board.can_act()));
            let items = |choosing: Option<&Value>| {
                let lists = board.menu(choosing).unwrap().lists;
                lists.into_iter().flat_map(|list| list.items).collect::<Vec<_>>()
            };
            for item in items(None) {
                let next =
                    if let Then::Ask(next) = &item.then { items(Some(next)) } else { vec![] };
                all.extend(
                    next.iter().chain([&item]).map(|it| format!("{} {:?}", it.label, it.detail)),
                );
            }
        }
        all
    }
}

/// Messages that would find the enemy, if any could.
fn probes(position: &Position, side: Side) -> Vec<String> {
    let mut messages = vec!["done".to_owned()];
    for own in position.forces_of(side).take(2) {
        for enemy in position.forces_of(side.enemy()).take(3) {
            let (id, name, at) = (&own.id, &enemy.id, enemy.at);
            let door = at.neighbours().min_by_key(|door| door.distance(own.at)).unwrap();
            messages.extend([
                format!("march {id} to {door} via {at}"),
                format!("march {id} to {door} forced; attack {at} with {id} advance; done"),
                format!("try attack {at} with {id}; scout {at}"),
                format!("march {id} to {name}; march {name} to {at}; attack {at} with {id}"),
            ]);
        }
    }
    messages
}

#[test]
fn positions_that_differ_only_in_what_a_side_has_not_seen_give_it_the_same_of_everything() {
    let (luck, mut assaults) = (&mut Seeded::new(16, 0), 0);
    for campaign in campaigns(2) {
        for Move { before, .. } in campaign.moves.iter().skip(3).step_by(campaign.moves.len() / 2) {
            for side in Side::BOTH {
                let (twin, messages) = (campaign.twin(before, side, luck), probes(before, side));
                assert_ne!(twin, *before);
                let [one, other] = [before, &twin].map(|it| campaign.outputs(it, side, &messages));
                assert_eq!(one.len(), other.len());
                one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other));
                assaults += one.iter().filter(|it| it.contains("Unseen reserves")).count();
            }
        }
    }
    assert!(assaults > 0);
}

#[test]
fn an_order_that_meets_nothing_unseen_is_told_alike_whatever_is_unseen() {
    let (luck, mut compared) = (&mut Seeded::new(16, 1), 0);
    for campaign in campaigns(6) {
        for (n, Move { before, order, .. }) in (0..).zip(&campaign.moves) {
            if matches!(order.action, Action::Attack(_) | Action::Done) {
                continue;
            }
            let twin = campaign.twin(before, order.side, luck);
            let [one, other] = [before.clone(), twin].map(|mut position| {
                let mut events = Vec::new();
                let dice = &mut Seeded::new(n, 2);
                campaign.game.apply(&mut position, order, dice, &mut events).unwrap();
                let told = campaign.told(&events, order.side.seat().into());
                let path = told[0]["path"].clone();
                ((campaign.known(&position, order.side), path), told)
            });
            if one.0 == other.0 {
                assert_eq!(one.1, other.1);
                compared += 1;
            }
        }
    }
    assert!(compared > 100);
}

#[test]
fn a_side_that_is_told_nothing_of_an_order_knows_what_it_knew() {
    let mut unseen = 0;
    for campaign in campaigns(10) {
        for Move { before, order, events, after } in &campaign.moves {
            let side = order.side.enemy();
            if campaign.told(events, side.seat().into()).is_empty() {
                assert_eq!(campaign.known(before, side), campaign.known(after, side));
                assert_eq!(campaign.told(events, Audience::Public), [(); 0].map(|()| json!(0)));
                unseen += usize::from(matches!(order.action, Action::March(_)));
            }
        }
    }
    assert!(unseen > 20);
}

#[test]
fn what_is_in_sight_is_just_what_stands_in_the_hexes_that_are_seen() {
    for campaign in campaigns(10) {
        for (Move { after, .. }, side) in campaign.moves.iter().zip(Side::BOTH.into_iter().cycle())
        {
            let known = campaign.known(after, side);
            let enemies = after.forces_of(side.enemy()).filter(|it| !known.is_unseen(it.at));
            let hexes: BTreeSet<_> = enemies.map(|force| force.at).collect();
            assert!(known.in_sight().map(|it| it.at).eq(hexes));
            assert!(known.sightings().iter().all(|it| it.in_sight != known.is_unseen(it.at)));
            assert!(known.sightings().is_sorted_by(|a, b| a.at < b.at));
            for sighting in known.in_sight() {
                let here = || after.forces.iter().filter(|force| force.at == sighting.at);
                let mut units = here().flat_map(|force| &force.units);
                assert!(match sighting.size {
                    Size::Cavalry => units.any(|it| campaign.game.card(it.id).arm == Arm::Cavalry),
                    size => size == Size::of(here().map(Force::cf).sum()),
                });
            }
        }
    }
}

#[test]
fn dispatches_have_words_name_no_enemy_unit_and_pass_the_umpire_twice_unchanged() {
    let (templates, mut kinds) = (Templates::bundled(), BTreeSet::new());
    let [valley, _] = campaigns(25);
    let Campaign { game, scenario, moves } = &valley;
    for Move { events, order, before, .. } in moves {
        for reader in [Some(Side::Austrian), Some(Side::Italian), None] {
            let audience = reader.map_or(Audience::Public, |side| side.seat().into());
            let told = valley.told(events, audience);
            assert_eq!(scenario.events_for(&told, audience), told);
            let secrets = game.units.iter().filter(|card| Some(card.side) != reader);
            let text = json!(told).to_string();
            assert!(
                secrets.into_iter().all(|it| !text.contains(&format!("\"unit\":\"{}\"", it.id)))
            );
            for event in &told {
                let words = templates.log(&**scenario, [event]);
                let gap = ["None", "none.", "  ", " .", " ,"].iter().any(|gap| words.contains(gap));
                assert!(
                    !words.trim().is_empty() && (!gap || words.contains("which is none")),
                    "{words}"
                );
                kinds.insert(event["event"].as_str().unwrap().to_owned());
            }
        }
        let learns =
            matches!(order.action, Action::March(_) | Action::Attack(_) | Action::Scout(_));
        let all = valley.told(events, Audience::Umpire);
        assert_eq!(scenario.needs_consent_to_undo(&all), learns, "{}", game.write(before, order));
    }
    for kind in ["passage", "sighted", "found_empty", "scouted", "battle_report", "occupied"] {
        assert!(kinds.contains(kind), "{kind}");
    }
}

#[test]
fn only_a_second_edition_game_has_fog_and_its_record_is_the_same() {
    let open = registry::bundled("custoza-1848").unwrap();
    let foggy = open.in_fog().unwrap();
    assert!(foggy.is_foggy() && !open.is_foggy() && foggy.to_record() == open.to_record());
    assert!(read(super::CROWDED).unwrap().in_fog().unwrap_err().contains("second-edition"));
    assert!(registry::bundled("calatafimi").unwrap().in_fog().err().unwrap().contains("tactical"));
    let manual = read(&second_edition()).unwrap().manual();
    for asked in ["fog", "scout"] {
        assert!(plain(&topic(&manual, asked).unwrap(), 10_000).contains("screen"), "{asked}");
    }
}
