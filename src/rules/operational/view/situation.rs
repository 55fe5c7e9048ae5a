//! A position as JSON: its public pieces, and what the templates tell a reader.

use crate::hex::flat::Hex;
use crate::rules::errata::{self, Mode, Side};
use crate::rules::operational::play::march;
use crate::rules::operational::{
    Board, Claim, Edition, Force, Fort, Operational, Step, SupplyLines,
};
use serde_json::{Map, Value, json};

pub fn names(game: &Operational) -> Value {
    let places: Map<_, _> = (game.map.window.hexes())
        .filter_map(|hex| Some((hex.to_string(), game.map.name(hex)?.into())))
        .collect();
    let forces = |side: Side| -> Map<_, _> {
        let units = game.units.iter().filter(|it| it.side == side).map(|it| &it.id);
        let forces = game.musters.iter().map(|it| &it.force).filter(|it| it.side == side);
        let ids = units.chain(forces.map(|force| &force.id));
        ids.map(|id| (id.to_string(), game.force_name(side, id).into())).collect()
    };
    json!({
        "places": places,
        "forces": { "austrian": forces(Side::Austrian), "italian": forces(Side::Italian) },
        "march": game.house.march,
        "clear_mp": game.house.terrain.clear.mp,
        "year": game.year,
        "fog": game.is_foggy,
        "second_edition": game.edition.second(),
        "high_will_fire": match &game.edition {
            Edition::First(numbers) => numbers.battle.high_will,
            Edition::Second(_) => 0,
        },
        "most_cover": game.house.cover.most,
        "siege_hits_on": game.house.siege.hits_on,
    })
}

pub fn describe(board: Board<'_>) -> Map<String, Value> {
    let Board { game, position } = board;
    let second_edition = game.edition.second().is_some();
    let units = position.forces.iter().flat_map(|force| {
        force.units.iter().map(move |unit| {
            let card = game.card(unit.id);
            let mut piece = json!({
                "side": force.side, "kind": card.arm, "at": force.at, "strength": unit.cf,
                "id": card.id, "force": force.id, "demoralized": unit.demoralized,
                "class": card.class,
            });
            if second_edition {
                piece["defence"] = json!(force.defence);
            }
            piece
        })
    });
    let (sighted, forts): (Vec<&Fort>, Vec<_>) =
        position.forts.iter().partition(|it| position.hides(it.side));
    let forts = forts.into_iter().map(|fort| {
        json!({
            "side": fort.side, "kind": "fort", "at": fort.at, "strength": fort.cf,
            "id": format!("fort-{}", fort.at), "force": null, "demoralized": false,
        })
    });
    let objectives = game.objectives.iter().zip(&position.holders).map(|(it, holder)| {
        let mut place = json!({ "at": it.at, "value": it.value, "held_by": holder });
        if second_edition {
            let claim = board.claim(it.at).filter(|claim| claim.bar.is_none());
            place["claimed_by"] = json!(claim.map(|claim| claim.side));
        }
        place
    });
    let mut described = Map::from_iter([
        ("step".to_owned(), json!(position.step)),
        ("staff".to_owned(), json!(position.staff)),
        ("rail".to_owned(), json!(position.rail)),
        ("objectives".to_owned(), objectives.collect()),
        ("pieces".to_owned(), units.chain(forts).collect()),
    ]);
    if game.is_foggy {
        let forts = sighted.into_iter().map(|&Fort { side, at, cf }| {
            json!({ "side": side, "at": at, "size": "fort", "strength": cf, "turn": position.turn })
        });
        let sightings = position.sightings().iter().map(|it| json!(it));
        described.insert("sightings".to_owned(), sightings.chain(forts).collect());
    }
    if position.hides(position.to_move) {
        described.extend(["step", "staff", "rail"].map(|key| (key.to_owned(), Value::Null)));
    }
    described
}

pub fn situation(board: Board<'_>, reader: Option<Side>) -> Value {
    let Board { game, position } = board;
    let first = reader.unwrap_or(position.to_move);
    let armies = [first, first.enemy()].map(|side| army(board, side, reader));
    let fronts = game.fronts.iter().filter(|front| {
        let thrown_this_turn = front.side == game.first || position.to_move != game.first;
        front.turn > position.turn || (front.turn == position.turn && !thrown_this_turn)
    });
    let objectives = Side::BOTH.map(Some).into_iter().chain([None]).map(|side| {
        let held = game.objectives.iter().zip(&position.holders).filter(|it| *it.1 == side);
        let places = held.map(|(it, _)| format!("{} {}", game.map.label(it.at), it.value));
        json!({ "side": side, "places": places.collect::<Value>() })
    });
    let claims = game.objectives.iter().filter_map(|place| {
        let (Claim { side, bar }, at) = (board.claim(place.at)?, game.map.label(place.at));
        Some(json!({ "side": side, "bar": bar, "at": at, "value": place.value }))
    });
    json!({
        "turn": position.turn,
        "turns": game.turns,
        "last_turn": game.last_turn(),
        "first": game.first,
        "claims": claims.collect::<Value>(),
        "over": position.outcome.is_some(),
        "to_move": position.to_move,
        "date": game.date(position.turn),
        "step": position.step,
        "may_reorganize": position.step == Step::Reorganize,
        "staff": position.staff,
        "rail": position.rail,
        "armies": armies,
        "objectives": objectives.collect::<Value>(),
        "fronts": fronts.collect::<Vec<_>>(),
    })
}

/// A force goes by its id if its name is shared, or has signs that could mean something in an order.
pub fn can_act(board: Board<'_>) -> Vec<String> {
    let forces = || board.movers().map(|(_, force)| force);
    let is_plain = |name: &str| {
        name.chars().all(|sign| sign.is_alphanumeric() || sign == ' ')
            && forces().filter(|force| board.name(force) == name).count() == 1
    };
    let ready = forces().filter(|it| board.can_march(it) || board.targets(it).next().is_some());
    ready
        .map(|it| Some(board.name(it)).filter(|name| is_plain(name)).unwrap_or(&it.id).to_owned())
        .collect()
}

/// A player sees the enemy in brief; a spectator sees both sides in full.
fn army(board: Board<'_>, side: Side, reader: Option<Side>) -> Value {
    let Board { game, position } = board;
    let lines = board.supply_lines(side);
    let forces = position.forces_of(side).map(|force| force_facts(board, force, &lines, reader));
    let forts = position.forts.iter().filter(|fort| fort.side == side).map(|fort| {
        let besieged = lines.field.is_besieged(fort.at);
        json!({ "at": game.map.label(fort.at), "cf": fort.cf, "besieged": besieged })
    });
    let awaited = position.awaited.iter().map(|&i| &game.musters[i]);
    let awaited = awaited.filter(|muster| muster.force.side == side).map(|muster| {
        let force = &muster.force;
        let at = game.map.word(force.at);
        json!({ "name": board.name(force), "cf": force.cf(), "at": at, "turn": muster.arrives })
    });
    let mut sightings: Vec<_> = position.sightings().iter().filter(|it| it.side == side).collect();
    sightings.sort_by_key(|it| std::cmp::Reverse((it.in_sight, it.turn)));
    json!({
        "side": side,
        "own": reader == Some(side),
        "brief": reader == Some(side.enemy()) || position.hides(side),
        "hidden": position.hides(side),
        "sightings": sightings,
        "will_level": board.will_level(side),
        "forces": forces.collect::<Value>(),
        "forts": forts.collect::<Value>(),
        "sources": game.armies[side].sources.iter().map(|&it| game.map.word(it)).collect::<Value>(),
        "awaited": awaited.collect::<Value>(),
    })
}

fn force_facts(
    board: Board<'_>,
    force: &Force,
    lines: &SupplyLines<'_>,
    reader: Option<Side>,
) -> Value {
    let Board { game, position } = board;
    let units = force.units.iter().map(|unit| {
        let card = game.card(unit.id);
        json!({
            "id": card.id, "cf": unit.cf, "class": card.class, "arm": card.arm,
            "demoralized": unit.demoralized,
        })
    });
    let on_move = force.side == position.to_move && position.outcome.is_none();
    let ordering = on_move && reader != Some(force.side.enemy());
    let may_march = ordering && board.can_march(force);
    let reach = |mode: Mode, possible: bool| {
        if possible { lines.field.reach(march::journey(board, force, mode)) } else { Vec::new() }
    };
    let normal = reach(Mode::Normal, may_march);
    let mut forced = reach(Mode::Forced, may_march);
    forced.retain(|hex| !normal.contains(hex));
    let rail = reach(Mode::Rail, may_march && board.can_entrain(force));
    let [normal, forced, rail] = [(normal, 7), (forced, 3), (rail, 3)]
        .map(|(hexes, most)| landmarks(board, force, hexes, most));
    let targets = board.targets(force).filter(|_| ordering);
    let targets = targets.map(|it| {
        let seen = position.sighting_at(it).map(|sighting| sighting.size.phrase());
        json!({ "at": game.map.label(it), "cf": board.strength(it), "seen": seen })
    });
    json!({
        "id": force.id,
        "name": board.name(force),
        "commander": game.muster(force.side, &force.id).and_then(|it| it.commander.as_ref()),
        "at": game.map.label(force.at),
        "cf": force.cf(),
        "units": units.collect::<Value>(),
        "defence": force.defence,
        "steady": force.is_steady(),
        "shaken": force.has_demoralized(),
        "supplied": lines.reach(force.at),
        "marched": force.marched,
        "attacked": force.attacked,
        "tired": force.tired,
        "may_march": may_march,
        "mp": march::journey(board, force, Mode::Normal).allowance,
        "size_modifier": errata::size_modifier(force.units.len() as u32),
        "reach": { "normal": normal, "forced": forced, "rail": rail },
        "targets": targets.collect::<Value>(),
    })
}

/// The `prizes` among these hexes, which are the places of value that the side does not hold. A
/// club's own wording may instead list the first few `places` with names, and count the `more`.
fn landmarks(board: Board<'_>, force: &Force, mut hexes: Vec<Hex>, most: usize) -> Value {
    let map = &board.game.map;
    let places = board.game.objectives.iter().zip(&board.position.holders);
    let prizes =
        places.filter(|(it, holder)| **holder != Some(force.side) && hexes.contains(&it.at));
    let prizes: Vec<_> = prizes.map(|(it, _)| map.word(it.at)).collect();
    hexes.retain(|&hex| map.name(hex).is_some());
    hexes.sort_by_cached_key(|&hex| {
        let enemy = board.occupied(force.side.enemy()).map(|it| it.distance(hex)).min();
        (board.game.objectives.iter().all(|objective| objective.at != hex), enemy)
    });
    let names: Vec<_> = hexes.iter().take(most).map(|&hex| map.word(hex)).collect();
    json!({ "prizes": prizes, "places": names, "more": hexes.len() - names.len() })
}
