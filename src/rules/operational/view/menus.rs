//! A turn as menus. A destination implies its pace; other paces, routes and drops are only typed.

use super::forecast::{Forecast, forecast};
use super::reach::{self, Pace, Reach};
use crate::hex::flat::Hex;
use crate::rules::errata::{Mode, STAFF_BONUS};
use crate::rules::operational::orders::notation;
use crate::rules::operational::orders::spelling::listed;
use crate::rules::operational::{
    Action, AttackOrder, Board, Defence, Event, Force, MarchOrder, Odds, Operational, Order, Step,
    Units, journey,
};
use crate::rules::{Item, Menu, Spot, Then, View};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// Forces go by id.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choosing {
    #[default]
    Turn,
    March {
        force: SmolStr,
        staff: bool,
    },
    Attack {
        target: Hex,
        forces: Vec<SmolStr>,
        staff: bool,
    },
    Scout,
    Reorganize,
    Detach {
        force: SmolStr,
        units: Units,
    },
    Standing,
    /// For one force, or for all.
    Defence(Option<SmolStr>),
}

pub fn menu(board: Board<'_>, choosing: &Choosing) -> Option<Menu<Choosing>> {
    let mover = |id: &str| board.mover(id).ok().map(|(_, force)| force);
    Some(match choosing {
        Choosing::Turn => turn(board),
        Choosing::March { force, staff } => march(board, mover(force)?, *staff),
        Choosing::Attack { target, forces, staff } => attack(board, *target, forces, *staff),
        Choosing::Scout => scout(board),
        Choosing::Reorganize => Menu::new("Which force do you divide or merge?")
            .list("Divide or merge", reorganizations(board)),
        Choosing::Detach { force, units } => detach(board, mover(force)?, units),
        Choosing::Standing => standing(board),
        Choosing::Defence(None) => defence(board, None),
        Choosing::Defence(Some(force)) => defence(board, Some(mover(force)?)),
    })
}

fn forces(board: Board<'_>) -> impl Iterator<Item = &Force> {
    board.movers().map(|(_, force)| force)
}

fn order(board: Board<'_>, action: Action) -> Then<Choosing> {
    Then::Order(notation::print(board.game, &action))
}

fn whereabouts(board: Board<'_>, force: &Force) -> String {
    format!("{} CF at {}", force.cf(), board.game.map.label(force.at))
}

/// What can happen never shows as 0%, nor what can fail as 100%.
fn per_cent(chance: f64) -> String {
    let doubtful = chance > 1e-9 && chance < 1.0 - 1e-9;
    format!("{:.0}%", if doubtful { chance.clamp(0.01, 0.99) } else { chance.abs() } * 100.0)
}

fn span(low: String, high: String) -> String {
    if low == high { low } else { format!("{low} to {high}") }
}

/// With `it` taken out, or else put in.
fn toggled<T: Clone + PartialEq, C: FromIterator<T>>(chosen: &[T], it: &T) -> C {
    let others = chosen.iter().filter(|other| *other != it);
    others.chain((!chosen.contains(it)).then_some(it)).cloned().collect()
}

fn turn(board: Board<'_>) -> Menu<Choosing> {
    let field = board.field(board.position.to_move);
    let can_go = |force: &&Force| {
        board.can_march(force) && !field.reach(journey(board, force, Mode::Normal)).is_empty()
    };
    let marches = forces(board).filter(can_go).map(|force| {
        let next = Choosing::March { force: force.id.clone(), staff: false };
        Item::new(format!("March {}", board.name(force)), Then::Ask(next))
            .detail(whereabouts(board, force))
            .at(Spot::Piece { at: force.at.to_string(), with: false })
    });
    let mut targets: Vec<_> = forces(board).flat_map(|force| board.targets(force)).collect();
    targets.sort_unstable();
    targets.dedup();
    let attacks = targets.into_iter().map(|target| {
        let forces: Vec<_> = able(board, target).map(|force| force.id.clone()).collect();
        let detail = format!("with {}, {}", listed(&forces), odds(board, target, &forces, false));
        let next = Choosing::Attack { target, forces, staff: false };
        Item::new(format!("Attack {}", board.game.map.word(target)), Then::Ask(next))
            .detail(detail)
            .at(Spot::Target { at: target.to_string() })
    });
    let others = [
        board.scoutable().next().map(|_| {
            Item::new("Scout", Then::Ask(Choosing::Scout)).detail("spends a Staff marker")
        }),
        (!reorganizations(board).is_empty())
            .then(|| Item::new("Detach or merge", Then::Ask(Choosing::Reorganize))),
        board
            .game
            .edition
            .second()
            .map(|_| Item::new("Standing orders", Then::Ask(Choosing::Standing))),
        Some(Item::end_turn()),
    ];
    Menu::new("What are your orders?")
        .list("March a force", marches)
        .list("Attack", attacks)
        .list("Other orders", others.into_iter().flatten())
}

fn staff_switch(board: Board<'_>, on: bool, to: Choosing, gain: &str) -> Option<Item<Choosing>> {
    let left = board.position.staff;
    let detail = format!("spends one of your {left} Staff markers, {gain}");
    let detail = if left == 1 { format!("spends your last Staff marker, {gain}") } else { detail };
    (left > 0).then(|| Item::new("Staff", Then::Switch { on, to }).detail(detail))
}

fn march(board: Board<'_>, force: &Force, staff: bool) -> Menu<Choosing> {
    let (map, chart) = (&board.game.map, reach::reach(board, force));
    let rail = by_rail(board, force, &chart);
    let paces = chart.paces.iter().filter(|pace| pace.mode != Mode::Rail).chain(&rail);
    let mut marches: Vec<_> =
        paces.flat_map(|pace| pace.hexes.iter().map(move |&to| (to, pace))).collect();
    marches.sort_by_key(|&(to, _)| (map.name(to), to));
    let item = |&(to, pace): &(Hex, &Pace)| {
        let via = pace.detours.get(&to).cloned().unwrap_or_default();
        let march = MarchOrder { via, ..MarchOrder::plain(force.id.clone(), to, pace.mode, staff) };
        let how = if pace.mode == Mode::Rail { " by rail" } else { "" };
        let at = to.to_string();
        let spot = match pace.mode {
            Mode::Normal => Spot::Move { at },
            Mode::Forced => Spot::Forced { at },
            Mode::Rail => Spot::Rail { at },
        };
        Item::new(map.word(to) + how, order(board, Action::March(march)))
            .detail(prospect(board, &chart, pace, to, staff))
            .at(spot)
    };
    let (places, hexes): (Vec<_>, Vec<_>) =
        marches.iter().partition(|(to, _)| map.name(*to).is_some());
    let switched = Choosing::March { force: force.id.clone(), staff: !staff };
    let gain = format!("for +{STAFF_BONUS} on the die");
    Menu::new(format!("Where does {} march?", board.name(force)))
        .list("To a place", places.into_iter().map(item))
        .list("To a hex", hexes.into_iter().map(item))
        .list("Staff", staff_switch(board, staff, switched, &gain))
        .showing(View::Reach(force.side.seat(), force.id.to_string()))
}

/// Every station beyond a normal march. A forced march may get there too, but at a cost.
fn by_rail(board: Board<'_>, force: &Force, chart: &Reach) -> Option<Pace> {
    let walks =
        |to: &Hex| chart.paces.iter().any(|it| it.mode == Mode::Normal && it.hexes.contains(to));
    let stations = board.field(force.side).reach(journey(board, force, Mode::Rail));
    let journeys: Vec<_> = stations
        .into_iter()
        .filter(|to| board.can_entrain(force) && !walks(to))
        .map(|to| MarchOrder::plain(force.id.clone(), to, Mode::Rail, false))
        .collect();
    (!journeys.is_empty()).then(|| reach::pace(board, force, &journeys))
}

/// "forced march, 50% to arrive, costs 1 CF; no supply line there"
fn prospect(board: Board<'_>, chart: &Reach, pace: &Pace, to: Hex, staff: bool) -> String {
    let how = match pace.mode {
        Mode::Normal => "normal march",
        Mode::Forced => "forced march",
        Mode::Rail => "by rail",
    };
    let chance = pace.with_staff.filter(|_| staff).unwrap_or(pace.chance);
    let mut words = format!("{how}, {} to arrive", per_cent(chance));
    words.extend((pace.lost > 0).then(|| format!(", costs {} CF", pace.lost)));
    let tired = pace.tires && !staff;
    words.extend(tired.then_some(", then too tired to attack"));
    words.extend(chart.unsupplied.contains(&to).then_some("; no supply line there"));
    let targets = chart.attacks.iter().filter(|(_, from)| !tired && from.contains(&to));
    let targets: Vec<_> = targets.map(|(&target, _)| board.game.map.word(target)).collect();
    words.extend((!targets.is_empty()).then(|| format!("; could attack {}", listed(targets))));
    words
}

fn scout(board: Board<'_>) -> Menu<Choosing> {
    let Board { game: Operational { map, .. }, position } = board;
    let item = |at: Hex| {
        Item::new(map.word(at), order(board, Action::Scout(at)))
            .at(Spot::Move { at: at.to_string() })
    };
    let markers = board
        .scoutable()
        .filter_map(|at| position.sighting_at(at))
        .map(|it| item(it.at).detail(format!("{} on turn {}", it.size.phrase(), it.turn)));
    let mut places: Vec<_> = board.scoutable().filter(|&at| map.name(at).is_some()).collect();
    places.sort_by_key(|&at| map.name(at));
    let others = board.scoutable().filter(|&at| map.cells[at].terrain.is_passable());
    Menu::new("Where do you send scouts? They see that hex and the six around it.")
        .list("To a marker", markers)
        .list("To a place", places.into_iter().map(item))
        .list("To a hex", others.filter(|&at| map.name(at).is_none()).map(item))
}

fn able(board: Board<'_>, target: Hex) -> impl Iterator<Item = &Force> {
    forces(board).filter(move |force| board.targets(force).any(|hex| hex == target))
}

/// "odds 2:1, 58% to clear the hex; you lose about 1.2 CF, the enemy 2.3"
fn odds(board: Board<'_>, target: Hex, forces: &[SmolStr], staff: bool) -> String {
    let action =
        Action::Attack(AttackOrder { target, forces: forces.into(), staff, advance: false });
    let events = reach::rehearse(board, &mut board.position.clone(), action.clone());
    let ratio = |it: Odds| format!("{}:{}", it.attacker, it.defender);
    let column = events.into_iter().flatten().find_map(|event| match event {
        Event::OddsBattle(battle) => battle.odds.map(|it| format!("odds {}, ", ratio(it))),
        Event::Assault(assault) => {
            let [best, worst] = assault.odds.map(|it| it.map_or("hopeless".to_owned(), ratio));
            Some(format!("odds {}, ", span(worst, best)))
        }
        _ => None,
    });
    let prospects = match forecast(board, &Order { side: board.position.to_move, action }) {
        Some(Forecast::Attack(prospects)) => prospects,
        Some(Forecast::Assault { weakest, strongest }) => {
            let chance = span(per_cent(strongest.cleared), per_cent(weakest.cleared));
            let column = column.unwrap_or_default();
            return format!("{column}{chance} to clear the hex; unseen reserves are not counted");
        }
        _ => return String::new(),
    };
    let chance = match prospects.can_succeed {
        true => format!("{} to clear the hex", per_cent(prospects.cleared)),
        false => "it cannot succeed".to_owned(),
    };
    let [own, enemy] = prospects.lost;
    format!(
        "{}{chance}; you lose about {own:.1} CF, the enemy {enemy:.1}",
        column.unwrap_or_default()
    )
}

fn attack(board: Board<'_>, target: Hex, chosen: &[SmolStr], staff: bool) -> Menu<Choosing> {
    let map = &board.game.map;
    let able: Vec<_> = able(board, target).collect();
    let switches = able.iter().filter(|_| able.len() > 1).map(|force| {
        let to = Choosing::Attack { target, forces: toggled(chosen, &force.id), staff };
        Item::new(board.name(force), Then::Switch { on: chosen.contains(&force.id), to })
            .detail(whereabouts(board, force))
    });
    let attackers: Vec<_> = able.iter().filter(|force| chosen.contains(&force.id)).collect();
    let led_by = |leader: &Force, advance: bool| {
        let rest = attackers.iter().map(|force| &force.id).filter(|id| **id != leader.id);
        let forces = [&leader.id].into_iter().chain(rest).cloned().collect();
        order(board, Action::Attack(AttackOrder { target, forces, staff, advance }))
    };
    let plain = attackers.first().map(|leader| {
        Item::new("Attack", led_by(leader, false)).detail(odds(board, target, chosen, staff))
    });
    let advances = attackers.iter().map(|leader| {
        Item::new(format!("Attack, and advance {}", leader.id), led_by(leader, true))
            .detail("the same, and that force enters the hex if it is cleared")
    });
    let switched = Choosing::Attack { target, forces: chosen.to_vec(), staff: !staff };
    let from = attackers.iter().map(|force| force.at.to_string()).collect();
    let mut prompt = format!("How do you attack {}?", map.label(target));
    let unmarched = forces(board).any(|force| board.can_march(force));
    prompt.extend(unmarched.then_some(" No force can march after an attack."));
    Menu::new(prompt)
        .list("Attack", plain.into_iter().chain(advances))
        .list("Who takes part", switches)
        .list("Staff", staff_switch(board, staff, switched, "for better odds"))
        .showing(View::Aim { from, at: vec![target.to_string()] })
}

fn reorganizations(board: Board<'_>) -> Vec<Item<Choosing>> {
    let mut items = Vec::new();
    for force in forces(board).filter(|_| board.position.step == Step::Reorganize) {
        let (name, next) =
            (board.name(force), Choosing::Detach { force: force.id.clone(), units: Units::new() });
        let divide = Item::new(format!("Divide {name}"), Then::Ask(next));
        items.extend((force.units.len() > 1).then(|| divide.detail(whereabouts(board, force))));
        for host in forces(board).filter(|host| host.id != force.id && host.at == force.at) {
            let merge = Action::Merge { force: force.id.clone(), into: host.id.clone() };
            items.push(Item::new(
                format!("Merge {} into {}", force.id, host.id),
                order(board, merge),
            ));
        }
    }
    items
}

fn detach(board: Board<'_>, force: &Force, chosen: &Units) -> Menu<Choosing> {
    let switches = force.units.iter().map(|unit| {
        let to = Choosing::Detach { force: force.id.clone(), units: toggled(chosen, &unit.id) };
        let label = format!("{}, {} CF", board.game.card(unit.id).id, unit.cf);
        Item::new(label, Then::Switch { on: chosen.contains(&unit.id), to })
    });
    let first = chosen.first().filter(|_| chosen.len() < force.units.len());
    let detachment = first.map(|&first| {
        let name = board.name_after(&board.game.card(first).id);
        let label = format!("Detach them as {name}");
        let action = Action::Detach { from: force.id.clone(), units: chosen.clone(), name };
        Item::new(label, order(board, action))
    });
    Menu::new(format!("Which units leave {}? One at least must stay.", board.name(force)))
        .list("Units", switches)
        .list("Detach", detachment)
}

fn standing(board: Board<'_>) -> Menu<Choosing> {
    let each = forces(board).map(|force| {
        Item::new(board.name(force), Then::Ask(Choosing::Defence(Some(force.id.clone()))))
            .detail(format!("will now {}", force.defence.word()))
    });
    let all = Item::new("All forces", Then::Ask(Choosing::Defence(None)));
    Menu::new("Whose standing order do you change?").list("Forces", [all].into_iter().chain(each))
}

fn defence(board: Board<'_>, force: Option<&Force>) -> Menu<Choosing> {
    let item = |defence| {
        let (label, detail) = match defence {
            Defence::Stand => ("Stand", "fight, and give ground as the table says"),
            Defence::Hold => ("Hold", "when pushed back, stay and lose more"),
            Defence::Delay => ("Delay", "try to slip away before the battle"),
        };
        let forces = force.iter().map(|force| force.id.clone()).collect();
        Item::new(label, order(board, Action::Standing { defence, forces })).detail(detail)
    };
    let who =
        force.map_or("do all your forces".to_owned(), |it| format!("does {}", board.name(it)));
    Menu::new(format!("What {who} do when attacked?")).list("Orders", Defence::ALL.map(item))
}
